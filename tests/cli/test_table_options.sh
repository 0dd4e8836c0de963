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

# Notes as wide as the table stand above its header.
{ echo "taken,in,,March" && write_table a b; } >noted.csv
exits 0 select noted.csv -p 'fisher_score(k=1)' --json
json '.data.samples == 40 and .features[0].name == "signal"'

write_table a b | sed 1s/noise/Study/ >studies.csv
exits 0 evaluate studies.csv
holds err "give --group Study"
exits 0 evaluate studies.csv --keep Study
! grep -q batch err || fail "--keep left the warning"

# Two genes of one name cannot be told apart in another order.
printf '%s\n' gene,s1,s2,s3,s4 MARCH1,0,9,1,8 MARCH1,9,0,8,1 TP53,1,2,2,1 >twins.csv
printf '%s\n' sample,label s1,a s2,b s3,a s4,b >twins_sheet.csv
exits 0 train twins.csv --labels twins_sheet.csv -p 'knn(k=1)' -o twins.fsp
exits 0 predict twins.fsp twins.csv --json
json '[.predictions[].label] == ["a", "b", "a", "b"]'
(head -n 1 twins.csv && sed 1d twins.csv | tac) >reversed.csv
refuses 1 "'MARCH1' occurs more than once" predict twins.fsp reversed.csv

# R's row numbers stand both in the labels' file and in the header of a square table.
printf '%s\n' '"","1","2","3","4"' V1,0.5,1,2,3 V2,9.5,3,1,2 V3,0.7,2,3,1 V4,9.1,1,3,2 >square.csv
printf '%s\n' '"","x"' '"1",1' '"2",2' '"3",1' '"4",2' >square_y.csv
refuses 1 "--samples rows" train square.csv --labels square_y.csv -o square.fsp
exits 0 select square.csv --labels square_y.csv --samples rows -p 'fisher_score(k=1)' --json
json '.features[0].name == "1"'

# write_visits NAME: 20 subjects with three rows each, under that name.
write_visits() {
    awk -v name="$1" 'BEGIN {
        print name ",dose,label"
        for (i = 0; i < 60; i++)
            print 100 + i % 20 * 7 % 20 "," i * 5 % 13 + i / 100 "," (i % 2 ? "1.1" : "2")
    }'
}
write_visits "Subject No" >visits.csv
exits 0 evaluate visits.csv
holds err "groups from an id that repeats"
write_visits mouse >mice.csv
exits 0 evaluate mice.csv
holds err "give --group mouse"
sed '3s/1.1$/1.10/' mice.csv >codes.csv
exits 0 evaluate codes.csv
holds err "'1.1' and '1.10' are taken for one number"

(cat noted.csv && echo ",checked by,,") >footed.csv
refuses 1 "remove any notes below the table" evaluate footed.csv

# A gap does not hide a recoding of the labels.
write_table a b | sed '1s/$/,code/; s/a$/a,0/; s/b$/b,1/; 9s/.$//' >recoded.csv
refuses 1 "the labels in another form" evaluate recoded.csv --label kind

# Dates are set aside, but count when a row is judged to be a note.
{
    write_table a b | sed '1s/$/,born,seen,left/; 2,$s/$/,2001-02-03,2020-01-02,2021-01-02/'
    echo "see,the,sheet,,,,"
} >dated.csv
refuses 1 "remove any notes below the table" evaluate dated.csv --label kind
