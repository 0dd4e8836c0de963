#!/usr/bin/env bash
# Evaluation with strangers, on a flat folder whose file names carry the labels.
# shellcheck source=tests/cli/support.sh
source "$(dirname "$0")/support.sh"

draw_faces people 6 5
mkdir flat
for photo in people/*/*; do
    mv "$photo" "flat/$(basename "$(dirname "$photo")")_$(basename "$photo")"
done

exits 0 evaluate flat -p knn --size 16x16 --strangers 2 --false-accept 0.2 --json --report page.html
holds err "6 labels from the file names"
json '.strangers == {people: 2, false_accept: 0.2} and .results[0].open_set.identified.mean > 0'
holds page.html "Strangers named (%)"

exits 0 evaluate flat -p knn --size 16x16 --strangers 2 --label-pattern '^[^_]+'
holds out "With 2 of the 6 people as strangers"
exits 0 evaluate flat -p knn --size 16x16 --strangers 2 --format csv
[[ $(wc -l <out) == 2 ]] || fail "CSV holds more than a header and one result"

refuses 2 "leaves none of the 6 people" evaluate flat --strangers 6
refuses 2 "give --strangers too" evaluate flat --false-accept 0.1
