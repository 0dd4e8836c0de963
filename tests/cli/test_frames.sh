#!/usr/bin/env bash
# predict MODEL -: frames from standard input.
# shellcheck source=tests/cli/support.sh
source "$(dirname "$0")/support.sh"

draw_faces faces 3 4
exits 0 train faces -o people.fsp --detect never
mapfile -t photos < <(find faces -name '*.pgm' | sort)
first=${photos[0]} last=${photos[-1]}
{ printf 'P5 92 112 255\n' && head -c $((92 * 112)) /dev/zero; } >blank.pgm

lines() {
    jq -s . out >all && mv all out
    json "$1"
}

# Frames get the answers that files get.
exits 0 predict people.fsp "$first" blank.pgm "$last" --top 2 --json
jq -c '.predictions[] | del(.input)' out >expected
exits 0 predict people.fsp - --top 2 < <(cat "$first" blank.pgm "$last")
jq -c '.predictions[] | del(.input)' out | cmp -s - expected || fail "frames and files differ"
[[ $(wc -l <out) == 3 ]] || fail "not a line for each frame"
lines 'map(.frame) == [1, 2, 3] and .[1].predictions[0].problem == "blank image"'

exits 1 predict people.fsp - < <(head -c 999 "$first" && cat "$last" && echo junk && cat "$last" &&
    printf 'P5 1 1 1\nx' && head -c 99 "$last")
holds err "frame 1: the frame ends early"
holds err "could not read 4 images"
lines 'map(.predictions[0].label != null) == [false, true, false, true, false, false]'
refuses 1 "no frames came" predict people.fsp - </dev/null
refuses 2 "not frames" predict people.fsp - --annotate named.png <"$first"
head -c 99 /dev/zero >door.MP4
refuses 1 "ffmpeg -i VIDEO -f image2pipe" predict people.fsp door.MP4

# The answer comes while the camera is silent, and so does the end.
mkfifo camera answers
begin_watching() {
    facespace predict people.fsp - <camera >answers 2>err &
    exec 3>camera 4<answers
    cat "$first" >&3
    read -r -t 60 line <&4 || fail "no answer before the next frame"
    [[ $line == '{"frame": 1, '* ]] || fail "the answer is $line"
}
ends_with() {
    local status=0
    wait $! || status=$?
    exec 3>&- 4<&-
    ((status == $1)) || fail "status $status, not $1"
}
begin_watching
exec 3>&-
ends_with 0
begin_watching
exec 4<&-
ends_with 1
holds err "cannot write to standard output"
begin_watching
kill -TERM $! # a script's background job ignores Ctrl-C, which takes the same way
ends_with 143

write_table cat dog >table.csv
exits 0 train table.csv -o table.fsp
exits 0 predict table.fsp /dev/stdin < <(cat table.csv)
mv out expected
exits 0 predict table.fsp - < <(cat table.csv)
cmp -s out expected || fail "a piped table is read otherwise"
