#!/usr/bin/env bash
# Names stay text, on a terminal and in a spreadsheet.
# shellcheck source=tests/cli/support.sh
source "$(dirname "$0")/support.sh"

# Escape, bell, backspace, the one-character CSI and a right-to-left override.
odd=$'odd\e[31m\a\b\xc2\x9b\xe2\x80\xae'

# shown STATUS ARGUMENT...: the name is printed, but none of its control characters.
shown() {
    exits "$@"
    grep -q odd out err || fail "$2 did not print the name"
    ! LC_ALL=C grep -qP '[\x00-\x08\x0b-\x1f]|\xc2[\x80-\x9f]|\xe2\x80\xae' out err ||
        fail "$2 printed a control character"
}

draw_faces faces 3 3 >/dev/null
draw_faces others 4 1 >/dev/null
people=(faces/*/)
mv "${people[0]}" "faces/$odd"
photos=("faces/$odd"/*)
cp "${photos[0]}" "faces/$odd/$odd"$'\r.pgm'
mkdir "faces/empty $odd"
write_table "$odd" plain | sed "1s/signal/$odd/" >"$odd.csv"
echo "{\"title\": \"odd\\u001b\", \"split\": \"kfold:2\", \"columns\": [{\"name\": \"odd\\u0007\",
    \"pipeline\": \"knn\"}], \"rows\": [{\"name\": \"odd\\u009b\", \"pipeline\": \"unit\"}]}" >own.json

for style in --seed=0 --json; do
    shown 0 train faces -o "$odd.fsp" $style
    shown 0 inspect "$odd.fsp" $style
    shown 0 predict "$odd.fsp" faces --top 2 $style
    shown 0 verify "$odd.fsp" "$odd" "${photos[0]}" $style
    shown 0 transform "$odd.fsp" faces -o "$odd.npy" $style
    shown 0 enroll "$odd.fsp" ada others/synthetic04/1.pgm $style
    shown 0 forget "$odd.fsp" "$odd" $style
    shown 0 train "$odd.csv" -o "$odd.fsp" $style
    shown 0 predict "$odd.fsp" "$odd.csv" $style
done
for style in --json --format={text,markdown,csv,latex}; do
    shown 0 evaluate "$odd.csv" --confusion "$style"
    shown 0 select "$odd.csv" -p 'fisher_score(k=2)' "$style"
    shown 0 reproduce own.json "$odd.csv" "$style"
done
shown 2 "$odd"
shown 2 stages "$odd"
shown 2 train "--$odd"
shown 2 train faces -o model.fsp -p "knn | $odd"
shown 2 evaluate "$odd.csv" --split "$odd"
shown 1 train faces -o "missing/$odd"
shown 1 inspect "$odd.csv"
shown 1 detect "$odd.png"
shown 1 inspect $'odd\x7f'
holds err 'odd\x7f'
shown 1 inspect $'odd\x9b'
! LC_ALL=C grep -q $'\x9b' err || fail "a byte that is not UTF-8 was printed"

# no_formula FILE: it has the name, but no cell starts as a formula does.
no_formula() {
    holds "$1" "SUM(A1)"
    ! grep -qP '(^|,)"?\s*[-=+@]+SUM' "$1" || fail "$1 holds a formula"
}

for sign in '=' + - @ ' =' $'\t='; do
    formula="${sign}SUM(A1)"
    write_table "\"$formula\"" plain | sed "1s/signal/\"$formula\"/; 1s/kind/\"${formula}2\"/" >sums.csv
    exits 0 evaluate sums.csv --confusion --format csv
    no_formula out
    exits 0 select sums.csv -p 'fisher_score(k=2)' --format csv -o chosen.csv
    no_formula out
    no_formula chosen.csv
    mkdir -p "./$formula"
    cp "${photos[0]}" "./$formula/"
    exits 0 train faces -o small.fsp --size 4x4 -p 'pca | knn'
    exits 0 transform small.fsp -o rows.csv -- "$formula"
    no_formula rows.csv
done
