#!/usr/bin/env bash
# Files that hold faces, or values made from them, are readable by their owner alone.
# shellcheck source=tests/cli/support.sh
source "$(dirname "$0")/support.sh"
umask 022

# has_mode MODE FILE...
has_mode() {
    [[ $(stat -c %a "${@:2}" | sort -u) == "$1" ]] || fail "not of mode $1: ${*:2}"
}

draw_faces faces 3 4 >out
exits 0 train faces -o people.fsp --detect never
exits 0 train faces -o pixels.fsp -p 'pca | knn'
touch older.csv
exits 0 transform people.fsp faces -o older.csv
exits 0 transform pixels.fsp faces -o components.npy
exits 0 select faces -p 'fisher_score(k=5)' -o chosen.csv
exits 0 detect faces --crops crops
exits 0 predict people.fsp faces --annotate pictures
has_mode 600 older.csv components.npy chosen.csv crops/* pictures/*
has_mode 700 crops pictures

write_table ash elm >table.csv
exits 0 select table.csv -p 'fisher_score(k=1)' -o columns.csv
has_mode 644 columns.csv
