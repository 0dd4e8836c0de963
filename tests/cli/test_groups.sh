#!/usr/bin/env bash
# Groups from a column or from names.
# shellcheck source=tests/cli/support.sh
source "$(dirname "$0")/support.sh"

# 20 patients on a line, in alternating classes, with 4 close visits each. The nearest other patient
# is of the other class, so a visit is classed rightly only if its patient straddles the split.
{
    echo "id,patient,height,label"
    for ((i = 0; i < 80; i++)); do
        patient=$((i * 7 % 20))
        echo "p${patient}_v$i,$patient,$((patient * 1000 + i)).5,c$((patient % 2))"
    done
} >visits.csv

exits 0 evaluate visits.csv -p knn --split kfold:20 --keep patient --json
json '.features == 2 and .results[0].accuracy.mean > 0.9'
exits 0 evaluate visits.csv -p knn --split kfold:20 --repeats 3 --group Patient --json
json '.features == 1 and .test_samples == 4 and .results[0].accuracy.mean == 0'
holds err "groups from column 2 ('patient')"
holds err "20 groups"
exits 0 evaluate visits.csv -p knn --split kfold:20 --group-pattern '^p[0-9]+_' --json
json '.test_samples == 4 and .results[0].accuracy.mean == 0'

# So do the folds that choose among candidates.
exits 0 train visits.csv -o visits.fsp -p 'knn(k={1,2})' --inner-folds 20 --group 2 --json
json '[.search[].accuracy] == [0, 0]'

# A model needs no groups, and does not read those that are there.
exits 0 predict visits.fsp visits.csv
mv out expected
cut -d, -f1,3 visits.csv >bare.csv
sed '2s/,0,/,,/' visits.csv >gap.csv
for table in bare.csv gap.csv; do
    exits 0 predict visits.fsp "$table" --group patient
    cmp -s out expected || fail "$table is predicted differently"
done

cut -d, -f3,4 visits.csv >nameless.csv
refuses 1 "row 1 (line 2), column 2 ('patient'): the group is missing" evaluate gap.csv --group 2
refuses 1 "no column is called 'ward'; give --group" evaluate visits.csv --group ward
refuses 2 "both name column 4" evaluate visits.csv --group 4 --label label
refuses 2 "not both" evaluate visits.csv --group patient --group-pattern '(p)'
refuses 1 "finds nothing in 'p14_v2'" evaluate visits.csv --group-pattern '^p([0-9])_'
refuses 1 "finds nothing in 'p0_v0'" evaluate visits.csv --group-pattern '(x*)'
refuses 2 "regular expression" evaluate visits.csv --group-pattern '(p'
refuses 1 "rows have no names" evaluate nameless.csv --group-pattern '(p)'

# A pattern sees the path below the folder, however that is written.
draw_faces faces 4 6
for folder in faces faces/ "$PWD//faces"; do
    exits 0 evaluate "$folder" -p knn --size 8x8 --split kfold:3 --group-pattern '^[^/]+/([^/]+)$'
    holds err "6 groups"
done
refuses 2 "give --group-pattern" evaluate faces --group session
