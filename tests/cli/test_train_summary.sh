#!/usr/bin/env bash
# The pipeline that train shows, and the default for a table with weights.
# shellcheck source=tests/cli/support.sh
source "$(dirname "$0")/support.sh"

write_table left right >table.csv
exits 0 train table.csv -p 'standardize | vote([knn(k=3, metric=euclidean)], [tree])' -o model.fsp
[[ $(head -n 1 out) == 'Pipeline: standardize | vote([knn(k=3)], [tree])' ]] || fail "not short"
exits 0 inspect model.fsp
holds out 'metric=euclidean'

awk 'BEGIN {
    for (j = 0; j < 60; j++) printf "x%d,", j
    print "mass,label"
    for (i = 0; i < 40; i++) {
        for (j = 0; j < 60; j++) printf "%f,", rand() + (j < 3) * (i % 2)
        print 1 + i % 3 "," (i % 2 ? "a" : "b")
    }
}' >wide.csv
exits 0 train wide.csv --weight mass -o model.fsp
holds out 'fisher_score(k=30)'
if grep -q warning err; then fail "the default warns"; fi

# A report's model is fitted as those of the trials were.
awk -F, 'NR % 2 == 0 || NR < 14' table.csv >uneven.csv
for weight in none balanced; do
    exits 0 evaluate uneven.csv -p 'fisher_score(k=2) | logistic' --class-weight $weight --report page.html
    sed -n '/Models fitted in the first trial<\/h2>/,/Methods<\/h2>/p' page.html | grep -v Methods >$weight
done
[[ -s balanced ]] || fail "no model is drawn"
if cmp -s none balanced; then fail "the report ignores class weights"; fi
