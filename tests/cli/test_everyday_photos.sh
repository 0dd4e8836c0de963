#!/usr/bin/env bash
# The first five people of LFW who have ten photos are known, and the last sixty are strangers.
[[ -d ${FACESPACE_DATA-}/lfw ]] || exit 77
lfw=$(realpath "$FACESPACE_DATA/lfw")
# shellcheck source=tests/cli/support.sh
source "$(dirname "$0")/support.sh"
use_networks

people=("$lfw"/*) probes=() strangers=()
for person in "${people[@]}"; do
    photos=("$person"/*)
    if ((${#photos[@]} >= 10 && ${#probes[@]} < 25)); then
        mkdir -p "known/${person##*/}"
        cp "${photos[@]:0:5}" "known/${person##*/}"
        probes+=("${photos[@]:5:5}")
    fi
done
for person in "${people[@]: -60}"; do
    photos=("$person"/*)
    strangers+=("${photos[0]}")
done

exits 0 train known -o people.fsp --json
json '.framing.detected and (.network | startswith("dlib:")) and .gallery.expected_named > 0.9'
exits 0 predict people.fsp "${probes[@]}" --json
json '[.predictions[] | select(.label == (.input | split("/")[-2]))] | length >= 24'
exits 0 predict people.fsp "${strangers[@]}" --json
json '[.predictions[] | select(.label)] | length <= 2'

# His one photo alone is unlike these two, which each show a second face and agree with each other.
mkdir -p odd/blair
cp "$lfw"/Tony_Blair/Tony_Blair_00{01,18,32}.jpg odd/blair
exits 0 train odd -o odd.fsp --json
json '.samples == 3'
