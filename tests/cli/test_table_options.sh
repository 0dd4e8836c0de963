#!/usr/bin/env bash
# The options that give columns their roles, what JSON says of them, and the table of --test.
# shellcheck source=tests/cli/support.sh
source "$(dirname "$0")/support.sh"

# The ward alone gives the class.
awk 'BEGIN {
    print "code,ward,noise,cost,trust,kind"
    split("1 2 2b", wards)
    for (i = 0; i < 42; i++)
        print i * 11 % 43 "," wards[i % 3 + 1] "," i * 7 % 5 "," i * 3 % 8 "," i % 2 + 1 "," (i % 3 == 1 ? "ill" : "well")
}' >train.csv
roles=(--label kind --id code --ignore cost --weight 5 --keep ward --keep noise)

exits 0 train train.csv "${roles[@]}" -p logistic -o model.fsp --json
json '.data | [.samples, .features, .missing] == [42, 2, 0]'
json '.data.categories == [{index: 0, name: "ward", levels: ["1", "2", "2b"]}]'
json '.data.notes | map({(.column // ""): .role}) | add |
    [.code, .cost, .trust, .kind] == ["id", "ignored", "weight", "label"]'
holds err "$(jq -r .data.summary out)"
for call in "select train.csv -p mi(k=1)" "predict model.fsp train.csv" \
    "transform model.fsp train.csv -o new.csv"; do
    # shellcheck disable=SC2086
    exits 0 $call "${roles[@]}" --json
    json '.data.features == 2'
done

# By itself, this table would have wards that are numbers, and remarks for its labels.
printf '%s\n' remark,kind,noise,ward new,ill,1,2 new,well,,1 old,well,2,1 >test.csv
cut -d, -f2,3,6 train.csv >plain.csv
exits 0 evaluate plain.csv --label kind --keep ward --test test.csv --json
json '.results[0].accuracy.mean == 1 and .test_data.missing == 1'
cut -d, -f1,3,4 test.csv >unlabelled.csv
refuses 1 "needs a label" evaluate plain.csv --label kind --keep ward --test unlabelled.csv

# Two rows are too few to show that the first column counts them.
write_table a b | sed 1d | cut -d, -f1,2,4 | nl -w1 -s, >counted.csv
sed -n '8p; 31p' counted.csv >few.csv
exits 0 evaluate counted.csv --test few.csv --json
json '.results[0].accuracy.mean == 1 and .test_data.features == 2'
