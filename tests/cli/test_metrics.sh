#!/usr/bin/env bash
# --metric, short names and --predictions. tests/python/test_metrics.py checks the figures.
# shellcheck source=tests/cli/long_runs.sh
source "$(dirname "$0")/long_runs.sh"

# One row in twenty is rare, and nothing tells it apart.
{
    echo "x,kind"
    for ((i = 0; i < 200; i++)); do
        echo "$((i * 37 % 101)),$( ((i % 20)) && echo common || echo rare)"
    done
} >rare.csv
exits 0 evaluate rare.csv -p 'knn(k=51)'
holds out "balanced  "
grep -qE '^ +50\.00% .* 95\.00% ' out || fail "balanced accuracy does not come first"
exits 0 train rare.csv -p 'knn(k={1,51})' -o rare.fsp
holds out "inner balanced accuracy"
exits 0 train rare.csv -p 'knn(k={1,51})' --metric log-loss --one-se -o rare.fsp
exits 0 inspect rare.fsp --json
json '.metric == "log_loss" and .search[1].chosen and .search[1].score < .search[0].score'
refuses 2 "no metric 'f1'" evaluate rare.csv --metric f1
# A misspelt option is refused before the data is opened.
refuses 2 "no metric 'acuracy'" evaluate absent.csv --metric acuracy
refuses 2 "balanced or none" train absent.csv -o absent.fsp --class-weight even

# A gallery searches again when it changes, by the same metric.
write_table a b >table.csv
exits 0 train table.csv -p 'knn(k={1,3})' --false-accept 10% --metric auc --one-se -o gallery.fsp
write_table c c | sed 's/^\([0-9]\)/9\1/' >more.csv
exits 0 enroll gallery.fsp c more.csv --json
json '.metric == "auc"'

write_table '=1+1' '"b,c"' >table.csv
named=(-p '@near = knn(k=3)' -p 'logistic(c={1,2})' --metric log-loss --repeats 2)
exits 0 evaluate table.csv "${named[@]}" --predictions tested.csv
holds out "has the lowest log loss"
holds out "@near"
holds tested.csv 'pipeline,repeat,fold,id,truth,prediction,"p_=1+1","p_b,c"'
holds tested.csv "\"'@near\",2,5,"
holds tested.csv ",1,\"'=1+1\",\"'=1+1\","
(($(wc -l <tested.csv) == 1 + 2 * 2 * 40)) || fail "not a line per pipeline, repeat and row"
refuses 2 "two pipelines are named 'a'" evaluate table.csv -p a=knn -p a=tree

# Trials from a checkpoint give the same, and only to the same request.
expect named evaluate table.csv "${named[@]}" --json
unfinished kept evaluate table.csv "${named[@]}"
refuses 1 "from a run with other" evaluate table.csv "${named[@]/log-loss/auc}" --checkpoint kept
refuses 1 "from a run with other" evaluate table.csv "${named[@]}" --one-se --checkpoint kept
exits 0 evaluate table.csv "${named[@]}" --checkpoint kept --json --predictions again.csv
holds err "resuming from kept"
matches named
cmp tested.csv again.csv

cp table.csv other.csv
refuses 2 "also an input" evaluate table.csv --predictions table.csv
refuses 2 "also an input" evaluate table.csv --test other.csv --predictions other.csv
refuses 2 "must end in .csv" evaluate table.csv --predictions tested.txt
refuses 2 "no classifier" evaluate table.csv -p pca --predictions tested.csv
cmp table.csv other.csv
cmp tested.csv again.csv
