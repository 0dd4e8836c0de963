#!/usr/bin/env bash
# compare and embed on everyday photos, with the networks.
[[ -d ${FACESPACE_DATA-}/lfw ]] || exit 77
lfw=$(realpath "$FACESPACE_DATA/lfw")
# shellcheck source=tests/cli/support.sh
source "$(dirname "$0")/support.sh"
use_networks

# A pair has the score and threshold of a gallery of its first photo.
mkdir -p known/abel
cp "$lfw/Abel_Pacheco/Abel_Pacheco_0001.jpg" known/abel/1.jpg
exits 0 train known -o one.fsp
for probe in 0:Abel_Pacheco/Abel_Pacheco_0004 1:Akhmed_Zakayev/Akhmed_Zakayev_0001; do
    exits "${probe%%:*}" verify one.fsp abel "$lfw/${probe#*:}.jpg" --json
    expected=$(jq -c '.predictions[0]' out)
    exits "${probe%%:*}" compare known/abel/1.jpg "$lfw/${probe#*:}.jpg" --json
    json "(.pairs[0].score - $expected.score | fabs) < 1e-4 and .threshold == $expected.threshold"
done

# Bystanders get vectors, but no name.
mkdir people
cp -rL "$lfw"/Ab[d-e]* people
exits 0 embed people -o all.csv --json
holds err "give --one-face"
[[ $(head -n 1 all.csv) != *label* ]] || fail "a bystander has a label"
group=$(jq -r '[.faces | group_by(.input)[] | select(length > 1)][0]' out)
photo=$(jq -r '.[0].input' <<<"$group")
exits 0 compare "$photo" "$photo" --json
holds err "the most prominent is used"
json ".pairs[0].photos[0] | .faces == ($group | length) and .box == ${group}[0].box"
exits 0 embed people --one-face -o people.csv --json
json ".dimensions == 128 and (.faces | length) == $(find people -type f | wc -l)"
exits 0 train people.csv --false-accept 1% -o people.fsp --json
json ".features == 128 and .classes == $(find people -mindepth 1 -type d | wc -l)"
