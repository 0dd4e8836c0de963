#!/usr/bin/env bash
# Input of several batches prints what its pieces do, as one table or document.
# shellcheck source=tests/cli/support.sh
source "$(dirname "$0")/support.sh"

write_table low high >small.csv
exits 0 train small.csv -o table.fsp -p naive_bayes
awk 'NR == 1 {print; next} {rows = rows $0 "\n"} END {for (i = 0; i < 420; i++) printf "%s", rows}' \
    small.csv >large.csv
exits 0 predict table.fsp small.csv --top 2
awk '{sub(/^row [0-9]+/, ""); rest[NR - 1] = $0}
    END {for (i = 0; i < 16800; i++) print "row " i + 1 rest[i % 40]}' out >expected
exits 0 predict table.fsp large.csv --top 2
cmp out expected || fail "the batches differ from the small table"
holds err "16800 rows"
exits 0 predict table.fsp large.csv --json
json '.predictions | length == 16800 and .[-1].input == "row 16800"'
echo 1,oops,3,low >>large.csv
refuses 1 "row 16801 (line 16802)" predict table.fsp large.csv --json

draw_faces faces 3 4 >/dev/null
photos=(faces/*/*.pgm)
exits 0 train faces -o face.fsp
touch empty.png
mapfile -t many < <(for _ in {1..160}; do printf '%s\n' "${photos[@]}"; done)
exits 1 predict face.fsp empty.png "${many[@]}" --json
json '.predictions | length == 1921 and .[1].label == .[1909].label'
holds err "Read 1920 images"
holds err "could not read 1 image: empty.png"
refuses 2 "can show one photo" predict face.fsp "${many[@]}" --annotate one.png

refuses 1 "PNM image, and only tables are read from a pipe" predict face.fsp <(cat "${photos[0]}")

# An accent as part of its letter, and after it.
draw_faces others 4 1 >/dev/null
exits 0 enroll face.fsp $'Zo\xc3\xab' others/synthetic04/1.pgm
exits 0 forget face.fsp $'Zoe\xcc\x88'
