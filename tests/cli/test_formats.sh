#!/usr/bin/env bash
# Comparisons, controls and tables of classes, in each format.
# shellcheck source=tests/cli/support.sh
source "$(dirname "$0")/support.sh"

# line TEXT: the last output has exactly this line.
line() {
    grep -qxF -- "$1" out || fail "no line is '$1'"
}

rectangular() {
    [[ $(awk -F, '{print NF}' out | sort -u) == "$1" ]] || fail "not every line has $1 cells"
}

write_table low high >table.csv
compare=(evaluate table.csv -p 'knn(k=31)' -p 'fisher_score(k=1) | knn' --split holdout:9 --repeats 6)

exits 0 "${compare[@]}" --shuffles 2 --json
read -r behind margin control < <(jq -r '[(.comparisons[0] | -.difference, .ci95),
    .results[1].shuffled.accuracy.mean] | map(. * 100) | @tsv' out)
interval=$(awk "BEGIN {printf \"%.2f points lower (95%% CI %.2f to %.2f, p \", \
    $behind, $behind - $margin, $behind + $margin}")
exits 0 "${compare[@]}" --shuffles 2
grep -q "^'fisher_score.* has the highest accuracy.*corrected resampled t test" out || fail "no best"
holds out "$interval"
grep -q "^ *$(LC_ALL=C printf %.2f "$control")%.*shuffled labels: fisher_score" out || fail "no control"
exits 0 evaluate table.csv -p knn -p knn -p 'knn(k=3)' --split holdout:10
holds out "McNemar's test"
holds out "Holm-adjusted p = 1.000): not significant"

exits 0 "${compare[@]}" --shuffles 2 --format csv
rectangular 18
[[ $(wc -l <out) == 5 ]] || fail "CSV holds more than a header, two results and two controls"
! tail -n +2 out | cut -d, -f1-11,13-17 | grep -q '[^-0-9.e,]' || fail "a number in CSV is not plain"
holds err "Split holdout:9"
exits 0 "${compare[@]}" --format LaTeX
line '\begin{tabular}{rrrrrrrrl}'
! grep -qvE '^(% |\\(begin|end|hline)|$)|\\\\$' out || fail "LaTeX has a line of prose"
exits 0 evaluate table.csv -p 'knn(k={1,3})' --format markdown
line '|---:|---:|---:|---:|---:|---:|---:|---:|:---|'
line '| trials | inner accuracy | dimension | candidate |'

# Five of twenty `low` rows are called `high`: recall 20/25, and precision 15/20 for `low`.
awk -F, -v OFS=, '$4 == "low" && n++ < 5 {$4 = "high"} 1' table.csv >changed.csv
errors=(evaluate table.csv --test changed.csv -p knn)
exits 0 "${errors[@]}" --per-class --confusion --format markdown
line '| high | 25 | 80.00% | 100.00% |'
line '| low | 15 | 100.00% | 75.00% |'
line '| high | 20 | 5 |'
line '| low | 0 | 15 |'
exits 0 "${errors[@]}" --confusion --format csv
holds out "high,low,5,"
exits 0 "${errors[@]}" --per-class --format csv
holds out "low,15,100,75,"

# Names stay text.
write_table '=1+1' '"[a|b] <i>*#$%&_{}~^\--,""x"' >odd.csv
exits 0 evaluate odd.csv -p knn --per-class --format csv
holds out "'=1+1,20,"
holds out '"[a|b] <i>*#$%&_{}~^\--,""x",20,'
exits 0 evaluate odd.csv -p knn --per-class --format markdown
holds out '| \[a\|b\] \<i\>\*#\$%\&\_{}\~^\\--,"x | 20 |'
exits 0 evaluate odd.csv -p knn --per-class --format latex
holds out '{[}a\textbar{}b] \textless{}i\textgreater{}{*}\#\$\%\&\_\{\}\textasciitilde{}'
holds out '\textasciicircum{}\textbackslash{}-{}-,\texttt{"}x & 20 & '

sed '1s/signal/-signal/' table.csv >minus.csv
exits 0 select minus.csv -p 'fisher_score(k=2)' --split kfold:4 --format csv
rectangular 5
holds out ",100,'-signal"

refuses 2 "text, markdown, csv or latex" evaluate table.csv --format html
refuses 2 "not both" evaluate table.csv --format csv --json
refuses 2 "CSV holds one table" evaluate table.csv --format csv --per-class --confusion

exits 0 train table.csv -p 'fisher_score(k=2) | forest' -o forest.fsp
exits 0 inspect forest.fsp --json
json '.stages[1].important[0] | .name == "signal" and .index == 1'
exits 0 inspect forest.fsp
grep -q '%  signal$' out || fail "no importances"
