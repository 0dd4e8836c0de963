#!/usr/bin/env bash
# Damaged images among sound ones.
# shellcheck source=tests/cli/support.sh
source "$(dirname "$0")/support.sh"

draw_faces faces 3 4 >/dev/null
photos=(faces/*/*.pgm)
mkdir inbox
head -c 500 "${photos[0]}" >inbox/1.pgm
cp "${photos[0]}" inbox/2.pgm
touch inbox/3.png
exits 0 train faces -o face.fsp
exits 0 train faces -o plain.fsp -p 'pca | knn'

for model in face.fsp plain.fsp; do
    for detect in auto always; do
        exits 1 predict "$model" inbox --json --top 2 --detect "$detect" --annotate "$model.$detect"
        json '[.predictions[] | .problem == "unreadable image" and .label == null] == [true, false, true]'
        holds err "inbox/3.png: the file is empty"
    done
    exits 1 predict "$model" inbox --json
    json '.predictions[1].label != null'
    refuses 1 inbox/1.pgm transform "$model" inbox -o out.csv
done
refuses 1 inbox/1.pgm enroll face.fsp newcomer inbox
mv inbox faces/
refuses 1 faces/inbox/ train faces -o other.fsp
