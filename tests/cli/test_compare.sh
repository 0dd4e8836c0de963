#!/usr/bin/env bash
# compare and embed, without the networks.
# shellcheck source=tests/cli/support.sh
source "$(dirname "$0")/support.sh"

draw_faces photos 4 4
mkdir set
cp photos/synthetic01/1.pgm set/a.pgm
cp photos/synthetic01/2.pgm "set/b, again.pgm"
cp photos/synthetic02/1.pgm set/c
{ printf 'P5 90 90 255\n' && head -c 8100 /dev/zero; } >set/blank.pgm
head -c 500 set/a.pgm >set/cut.pgm

exits 0 compare set/a.pgm "set/b, again.pgm" --json
holds err "facespace models get"
json '.pairs[0].same and .pairs[0].score > .threshold and .false_accept == 0.01'
score=$(jq '.pairs[0].score' out)
exits 0 compare "set/b, again.pgm" set/a.pgm --json
json ".pairs[0].score == $score"
exits 1 compare set/a.pgm set/c
holds out different
exits 0 compare set/a.pgm set/c --false-accept 100%
exits 1 compare set/a.pgm set/blank.pgm --false-accept 100%
holds out "second: blank image"
refuses 2 "two photos" compare set/a.pgm
refuses 2 "two photos" compare set/a.pgm set/c --pairs set/list

for list in 'a.pgm\tb, again.pgm\na.pgm\tc\n' \
    '\xef\xbb\xbffirst,second\r\na.pgm,"b, again.pgm"\r\n\r\n"a.pgm", c\r\n' \
    '# by hand\n  a.pgm   "b, again.pgm" 1\n# a.pgm c\na.pgm c 0' \
    'n;left;right;same\n1;a.pgm;b, again.pgm;yes\n2;a.pgm;c;no\n' \
    'set/a.pgm\tset/b, again.pgm\n'"$PWD"'/set/a.pgm|c\n'; do
    printf %b "$list" >set/list
    exits 0 compare --pairs set/list --json
    json "[.pairs[].same] == [true, false] and .pairs[0].score == $score"
done
exits 0 compare --pairs <(echo set/a.pgm set/c) --json
json '[.pairs[].same] == [false]'

printf 'a.pgm %s\n' gone cut.pgm blank.pgm list a.pgm >set/list
exits 0 compare --pairs set/list --json
json '[.pairs[].same] == [null, null, null, null, true] and .pairs[0].score == null'
json '[.pairs[].photos[1].problem] ==
    ["unreadable image", "unreadable image", "blank image", "unreadable image", null]'
for line in 'a.pgm' 'a.pgm c a.pgm' 'my a.pgm my c'; do
    printf 'a.pgm c\n%s\n' "$line" >set/list
    refuses 1 "line 2: expected the paths of two photos" compare --pairs set/list
done
echo first,second >set/list
refuses 1 "no line has" compare --pairs set/list

exits 0 embed photos -o vectors.csv --json
json '(.faces | length) == 16 and .faces[0].input == "photos/synthetic01/1.pgm"'
holds vectors.csv "$(jq -r '.faces[0] | .input + (.box | "[\(.width)x\(.height)+\(.x)+\(.y)]")' out)"
[[ $(stat -c %a vectors.csv) == 600 ]] || fail "others may read the vectors"
dimensions=$(jq .dimensions out)
exits 0 train vectors.csv --false-accept 1% -o vectors.fsp --json
json ".features == $dimensions and .class_names[3] == \"synthetic04\""
exits 0 embed set/a.pgm set/blank.pgm set/c -o probes.npy
holds err "set/blank.pgm: blank image, so it is left out"
exits 0 predict vectors.fsp probes.npy --json
json '[.predictions[].label] == ["synthetic01", "synthetic02"]'
refuses 1 "no face found" embed set/blank.pgm -o nothing.npy
[[ ! -e nothing.npy ]] || fail "a failure left a file"
refuses 2 "must end in" embed photos -o set/a.pgm
