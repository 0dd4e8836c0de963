#!/usr/bin/env bash
# A probe of another size, in colour or turned by its tag gets the name of the upright grey one.
# shellcheck source=tests/cli/support.sh
source "$(dirname "$0")/support.sh"

draw_faces faces 6 5 >/dev/null
people=(faces/*/)
mkdir probes
mv "${people[2]}/1.pgm" probes/original.pgm

# redraw PROGRAM: runs awk on the original's pixels, which it finds as grey[x, y].
redraw() {
    tail -c $((92 * 112)) probes/original.pgm | od -An -v -tu1 -w92 |
        LC_ALL=C awk "{for (x = 0; x < NF; x++) grey[x, NR - 1] = \$(x + 1)} END {$1}"
}

redraw 'print "P2 184 224 255"; for (y = 0; y < 224; y++) for (x = 0; x < 184; x++)
    print grey[int(x / 2), int(y / 2)]' >probes/large.pgm
redraw 'print "P2 69 84 255"; for (y = 0; y < 84; y++) for (x = 0; x < 69; x++)
    print grey[int((x + 0.5) * 4 / 3), int((y + 0.5) * 4 / 3)]' >probes/small.pgm
redraw 'print "P3 92 112 255"; for (y = 0; y < 112; y++) for (x = 0; x < 92; x++)
    print grey[x, y], int(0.95 * grey[x, y]), int(0.8 * grey[x, y])' >probes/colour.ppm
{
    # A TIFF of 112x92 pixels with orientation 6: its first row is the right edge.
    bytes 49492a00 08000000 0700 0001 0400 01000000 70000000 0101 0400 01000000 5c000000 \
        0201 0300 01000000 08000000 0601 0300 01000000 01000000 1101 0400 01000000 62000000 \
        1201 0300 01000000 06000000 1701 0400 01000000 40280000 00000000
    bytes "$(redraw 'for (x = 91; x >= 0; x--) for (y = 0; y < 112; y++) printf "%02x", grey[x, y]')"
} >probes/turned.tif

exits 0 train faces -o face.fsp
exits 0 train faces -o plain.fsp -p 'pca | lda | knn'
for model in face.fsp plain.fsp; do
    exits 0 predict $model probes --json
    json "[.predictions[].label] == [range(5) | \"$(basename "${people[2]}")\"]"
done

# A wide picture without a face is not squeezed into a crop and named.
redraw 'print "P2 400 112 255"; for (y = 0; y < 112; y++) for (x = 0; x < 400; x++)
    print grey[46, y]' >wide.pgm
exits 0 predict face.fsp wide.pgm --json
json '.predictions[0] | .label == null and (.problem | test("framed unlike the training crops"))'
