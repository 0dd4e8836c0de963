#!/usr/bin/env bash
# Makes small stand-ins, in the current folder, for the files that the reference pages speak of.
set -euo pipefail

draw_faces photos 7 5
mv photos/synthetic01 photos/ann
mv photos/synthetic07 bob
# A file's content, not its name, gives its format.
mv photos/ann/5.pgm door.jpg
cp door.jpg group.jpg
cp bob/1.pgm bob1.jpg
cp bob/2.pgm bob2.jpg

awk 'BEGIN {
    for (row = 0; row <= 40; row++) {
        kind = row ? (row % 2 ? "benign" : "malignant") : "tumour"
        values = ""
        for (gene = 1; gene <= 60; gene++)
            values = values (row ? sin(row * row * gene) + (gene < 5) * (row % 2) : "gene" gene) ","
        print values kind >"genes.csv"
        patient = "p" (row % 10)
        print (row ? patient "_visit" row "," patient : "id,patient") "," values kind >"visits.csv"
    }
}'
cp genes.csv data.csv
cut -d, -f1,3- visits.csv >scans.csv
python3 "$(dirname "$0")/../../examples/sample_data.py"
