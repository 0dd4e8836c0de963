#!/usr/bin/env bash
# predict --format csv, and what class weights do to its probabilities.
# shellcheck source=tests/cli/support.sh
source "$(dirname "$0")/support.sh"

write_table '=1+1' '"b,c"' >table.csv
exits 0 train table.csv -p knn -o model.fsp
exits 0 predict model.fsp table.csv --format csv
[[ $(head -n 1 out) == 'id,label,'*'p_=1+1'* ]] || fail "no header"
holds out ",'=1+1,"
holds out ',"b,c",'
refuses 2 "text or csv" predict model.fsp table.csv --format latex
refuses 2 "drop --top" predict model.fsp table.csv --format csv --top 2

# A lone sign is no formula.
write_table + - >signs.csv
exits 0 train signs.csv --label kind -p knn -o model.fsp
exits 0 predict model.fsp signs.csv --format csv
holds out ',+,'
holds out ',-,'

# Several batches have one header.
awk 'BEGIN { print "x,kind"; for (i = 0; i < 40000; i++) print 1 "," (i % 4 ? "common" : "rare") }' >flat.csv
exits 0 train flat.csv -p naive_bayes -o model.fsp
exits 0 predict model.fsp flat.csv --format csv
[[ $(grep -c ',common,0.75,0.25$' out) == 40000 && $(wc -l <out) == 40001 ]] || fail "wrong lines"

exits 0 train flat.csv -p naive_bayes --class-weight balanced -o model.fsp
exits 0 predict model.fsp flat.csv --format csv
holds out ',0.5,0.5'
exits 0 select table.csv -p 'fisher_score(k=1)' --class-weight balanced --split kfold:2
exits 0 evaluate table.csv -p naive_bayes --class-weight balanced --json
json '.methods | contains("every class counted equally")'
refuses 2 "balanced or none" evaluate table.csv -p knn --class-weight even

awk 'BEGIN { print "x,target"; for (i = 0; i < 30; i++) print i % 7 "," i * 11 % 30 + 0.25 }' >sizes.csv
refuses 1 "are measurements" select sizes.csv -p 'jmi(k=1)'
refuses 1 "are measurements" train sizes.csv -o model.fsp
refuses 1 "are measurements" evaluate sizes.csv
