#!/usr/bin/env bash
# Names, copies, lists and outputs that training and enrolment refuse or merge.
# shellcheck source=tests/cli/support.sh
source "$(dirname "$0")/support.sh"

draw_faces drawn 4 3 >/dev/null
mapfile -t photos < <(printf '%s\n' drawn/*/*)
mkdir -p people/ann people/bob
cp "${photos[@]:0:3}" people/ann
cp "${photos[@]:3:3}" people/bob

for name in 'ann ' Unknown; do
    mkdir "people/$name"
    cp "${photos[6]}" "people/$name"
    exits "$([[ $name == Unknown ]] && echo 2 || echo 1)" train people -o people.fsp
    holds err "'$name'"
    rm -r "people/$name"
done
cp "${photos[0]}" people/bob/copy.pgm
refuses 1 "people/bob/copy.pgm ('bob') is a copy of people/ann/" train people -o people.fsp
rm people/bob/copy.pgm
[[ ! -e people.fsp ]] || fail "a refused model was saved"

exits 0 train people -o people.fsp
cp people.fsp before.fsp
refuses 1 "a copy of a photo of 'ann'" enroll people.fsp cy "${photos[0]}"
cmp people.fsp before.fsp
exits 0 enroll people.fsp ann "${photos[@]:0:3}"
holds err "has this photo already"
cmp people.fsp before.fsp
exits 0 enroll before.fsp ann "${photos[0]}" "${photos[6]}" "${photos[6]}" --json
json '.samples == 7'
cp "${photos[0]}" people/ann/twice.pgm
exits 0 train people -o twice.fsp --json
json '.samples == 6'
holds err "twice.pgm: the person has this photo already"
rm people/ann/twice.pgm
exits 0 enroll people.fsp 'ann ' "${photos[6]}" --json
json '.class_names == ["ann", "bob"]'
holds err "'ann ' is taken for 'ann'"
exits 0 forget people.fsp ' bob' --json
json '.class_names == ["ann"]'

# write_list FORMAT: a line for each photo, from its path, its person and a number.
write_list() {
    for i in {0..5}; do
        # shellcheck disable=SC2059
        printf "$1\n" "${photos[i]}" "p$((i / 3))" "$i"
    done
}
write_list '%s,%s,%s' >bare.csv
exits 0 train bare.csv -o list.fsp --json
json '.class_names == ["p0", "p1"] and .samples == 6'
holds err "column 2 is taken for the labels"
{
    echo "day;file;camera;Person;note"
    write_list 'mon;%s;door;%s;n%s'
} >headed.csv
exits 0 train headed.csv -o list.fsp --json
json '.class_names == ["p0", "p1"]'
exits 0 train headed.csv -o list.fsp --label note --json
json '.classes == 6'
refuses 2 "names no column" train headed.csv -o list.fsp --label file
# Rows of numbers that are named after images are still a table.
{
    echo "id,label,a,b"
    write_list '%s,%s,0.%s,1.5'
} >table.csv
exits 0 train table.csv -o table.fsp -p knn --json
json '.image == null'

# No output replaces a photo that a list or a link brought in, or a file of labels.
cp "${photos[1]}" original
refuses 2 "the output" train bare.csv -o "${photos[1]}"
refuses 2 "the output" train bare.csv -o "${photos[1]}" --exclude "${photos[1]}"
cmp original "${photos[1]}"
cp "${photos[7]}" elsewhere.csv
ln -s ../../elsewhere.csv people/bob/link.pgm
refuses 2 "also an input" train people -o elsewhere.csv
refuses 2 "also an input" transform list.fsp people -o elsewhere.csv
cmp elsewhere.csv "${photos[7]}"
printf '%s\n' 1,2 2,1 8,9 9,8 >values.csv
printf '%s\n' a a b b >labels.txt
refuses 2 "also an input" train values.csv --labels labels.txt -p knn -o labels.txt

exits 0 train drawn -o large.fsp --false-accept 1% -p 'resize(width=60,height=80) | knn' --json
json '.image.width == 60 and .image.height == 80'
