#!/usr/bin/env bash
# With 1 GB of memory, a size past a limit is refused for that reason, not for want of memory.
# shellcheck source=tests/cli/support.sh
source "$(dirname "$0")/support.sh"

draw_faces faces 2 2 >/dev/null
write_table low high >table.csv
exits 0 train faces -o faces.fsp
# The address sanitizer reserves far more than this, so it gets a cap of its own.
export ASAN_OPTIONS=$ASAN_OPTIONS:max_allocation_size_mb=1000
grep -q __asan_init "$build/facespace" || ulimit -v 1000000

# Headers of 60000x60000 pixels (ea60), or for WebP's first form its largest, 16384x16384.
mkdir huge
printf 'P5 60000 60000 255\n\1' >huge/binary.pgm
printf 'P3 60000 60000 65535\n1' >huge/text.ppm
bytes 89504e470d0a1a0a 0000000d 49484452 0000ea60 0000ea60 0800000000 a5b92a9e \
    00000000 49444154 35af061e 00000000 49454e44 ae426082 >huge/a.png
bytes ffd8 ffc0 000b 08 ea60 ea60 01 011100 ffda 0008 01 0100 003f00 00 ffd9 >huge/a.jpg
bytes 474946383961 60ea 60ea 800000 000000ffffff 2c 00000000 60ea 60ea 00 02 024401 00 3b >huge/a.gif
bytes 424d 00000000 00000000 36000000 28000000 60ea0000 60ea0000 0100 1800 \
    "$(printf %056d 0)" >huge/a.bmp
bytes 49492a00 08000000 0600 0001 0400 01000000 60ea0000 0101 0400 01000000 60ea0000 \
    0201 0300 01000000 08000000 0601 0300 01000000 01000000 1101 0400 01000000 08000000 \
    1701 0400 01000000 01000000 00000000 >huge/a.tif
bytes 52494646 14000000 57454250 5650384c 08000000 2f ffffff0f 000000 >huge/a.webp
for image in huge/*; do
    refuses 1 "past the limit of 250000000" transform faces.fsp "$image" -o rows.npy
    refuses 1 "past the limit of 250000000" enroll faces.fsp ada "$image"
    cp "$image" "$(dirname "$(find faces -name '*.pgm' -print -quit)")/huge"
    refuses 1 "past the limit of 250000000" train faces -o other.fsp
    rm faces/*/huge
done
truncate -s 3G huge/a.gif
refuses 1 "an image file's limit" predict faces.fsp huge/a.gif
refuses 2 "at most 10000000 pixels" train faces -o other.fsp --size 60000x60000

# The longer shape takes the place of padding.
LC_ALL=C sed -E "s/('shape': \([0-9]+)(,[^}]*\}) {10}/\10000000000\2/" faces.fsp >huge.fsp
refuses 1 "past the limit of 8000000000 values" inspect huge.fsp

# Streams without an end. A lone one given to `predict` may be a table, and has a table's limits.
refuses 1 "past the limit" predict faces.fsp <(printf 'P5 92 112 255\n' && yes)
refuses 1 "not an image" detect <(printf 'P5 92 112 255\n' && yes)
refuses 1 "/dev/zero" predict faces.fsp /dev/zero
refuses 1 "/dev/zero" inspect /dev/zero
refuses 2 "at most 1000000 bytes" reproduce /dev/zero table.csv

# Pipelines, splits and experiments.
refuses 2 "at most 10000 candidates" evaluate table.csv -p 'knn(k={1..1e9})'
refuses 2 "at most 10000 candidates" evaluate table.csv -p "$(printf 'mi(k={1..99}) | %.0s' {1..20})knn"
refuses 2 "64 stages" evaluate table.csv -p "$(printf 'unit | %.0s' {1..9999})knn"
refuses 2 "deep" evaluate table.csv -p "$(printf 'concat([%.0s' {1..9999})"
refuses 2 "100000" evaluate table.csv --repeats 100000000
printf '{"title": "Large", "split": "kfold:2", "columns": [{"name": "a", "pipeline": "knn(k={1..1e9})"}],
    "rows": [{"name": "b", "pipeline": "unit"}]}' >grid.json
refuses 2 "at most 10000 candidates" reproduce grid.json table.csv
jq '.columns[0].pipeline = "knn" | .rows = [.rows[0] | limit(1001; repeat(.))]' grid.json >long.json
refuses 2 "1000" reproduce long.json table.csv
