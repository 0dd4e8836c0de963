#!/usr/bin/env bash
# A gallery of the user's own vectors, and what the command says about any gallery.
# shellcheck source=tests/cli/support.sh
source "$(dirname "$0")/support.sh"

# Twelve people with eight vectors each. Those of p0 have little in common.
awk 'BEGIN {
    srand(1)
    for (j = 0; j < 32; j++) printf "v%d,", j
    print "name"
    for (person = 0; person < 12; person++) {
        for (j = 0; j < 32; j++) mean[j] = rand() - 0.5
        for (i = 0; i < 8; i++) {
            for (j = 0; j < 32; j++) printf "%.4f,", mean[j] + (person ? 0.2 : 4) * (rand() - 0.5)
            print "p" person
        }
    }
}' >all.csv
grep -v ',p11$' all.csv >known.csv
for name in p1 p11; do
    grep -E ",(name|$name)$" all.csv | cut -d, -f1-32 >"$name.csv"
done

exits 0 train known.csv --false-accept 1% -o vectors.fsp --report page.html
holds out "Pipeline: gallery"
holds out "Gallery: 88 samples of 11 people"
holds out "will probably be named"
holds out "  p0: "
! grep -qE 'photo|Framing|  p1: ' out || fail "spoke of photos, or of a good person as poor"
holds page.html "will probably be named"
holds page.html "Not recognised from the others"
exits 0 inspect vectors.fsp --json
json '.gallery | (.poor | map(.name)) == ["p0"] and .expected_named > 0.8 and .expected_named < 0.95'
threshold=$(jq .gallery.threshold out)

exits 0 predict vectors.fsp p1.csv --json
json ".predictions | length == 8 and all(.label == \"p1\" and .threshold == $threshold and .score > .threshold)"
exits 0 predict vectors.fsp p11.csv --json
json '.predictions | all(.label == null and .score < .threshold)'
scores=$(jq -c '.predictions | map(.score)' out)

# Another rate moves the threshold alone, and leaves the file as it is.
cp vectors.fsp before.fsp
exits 0 predict vectors.fsp p11.csv --false-accept 100% --json
json ".predictions | all(.label != null) and map(.score) == $scores"
exits 0 verify vectors.fsp p1 p1.csv --false-accept 0.5% --json
json ".verified and .predictions[0].threshold > $threshold"
cmp vectors.fsp before.fsp

exits 0 enroll vectors.fsp ada p11.csv
holds out "Gallery: 96 samples of 12 people"
holds out "will probably be named"
exits 0 verify vectors.fsp ada p11.csv
exits 1 verify vectors.fsp ada p1.csv
exits 0 forget vectors.fsp ada --json
json '.class_names | length == 11'
cmp vectors.fsp before.fsp || fail "forgetting left a trace"
cut -d, -f2- p11.csv >narrow.csv
refuses 1 "v0" enroll vectors.fsp ada narrow.csv

exits 0 train known.csv -p knn -o plain.fsp
exits 0 predict plain.fsp p1.csv --json
json '.predictions[0] | has("score") or has("threshold") | not'
refuses 2 "not a face model" predict plain.fsp p1.csv --false-accept 1%

exits 0 evaluate all.csv --strangers 2 --json
json '.results[0] | .pipeline == "gallery" and .open_set.identified.mean > 0.8'
