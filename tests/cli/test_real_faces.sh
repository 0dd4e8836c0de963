#!/usr/bin/env bash
# The default pipeline on the ORL faces.
[[ -d ${FACESPACE_DATA-}/att_faces ]] || exit 77
faces=$(realpath "$FACESPACE_DATA/att_faces")
# shellcheck source=tests/cli/support.sh
source "$(dirname "$0")/support.sh"

exits 0 train "$faces" -o orl.fsp
exits 0 predict orl.fsp "$faces/s7/3.pgm"
[[ $(cut -f2 out) == s7 ]] || fail "s7 was not named"

# names_at_least COUNT: of the 200 photos that it is not trained on.
names_at_least() {
    exits 0 train "$faces" -o half.fsp --exclude '[6-9].pgm' --exclude 10.pgm --json
    json '.samples == 200 and .classes == 40'
    exits 0 predict half.fsp "$faces"/s*/{6..10}.pgm --json
    json '.predictions | length == 200 and
        (map(select(.nearest == (.input | split("/")[-2]))) | length) >= 190'
    json '.predictions | (map(select(.label == (.input | split("/")[-2]))) | length) >= '"$1"
}

names_at_least 175

# Two people in one photo, one above the other.
{
    printf 'P5 92 224 255\n'
    tail -qc $((92 * 112)) "$faces/s7/3.pgm" "$faces/s13/3.pgm"
} >both.pgm
exits 0 predict half.fsp both.pgm --json
json '.predictions | sort_by(.box.y) | map(.nearest) == ["s7", "s13"] and .[1].box.y >= 112'

use_networks
names_at_least 190
