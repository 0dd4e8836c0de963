#!/usr/bin/env bash
# How this folder was made: save.sh BUILD, with a build that writes format version 3. It fills the
# current folder with models of a table that has categories. An empty pipeline is the default blend.
set -euo pipefail
PATH=$(realpath "$1"):$PATH
data=$(mktemp -d)
trap 'rm -r "$data"' EXIT

# table SEED ROWS LAST_COLOUR: a number and two categories, of which one has gaps.
table() {
    awk -v seed="$1" -v rows="$2" -v last="$3" 'BEGIN {
        srand(seed)
        split("red green blue " last, colours)
        split("flat round", shapes)
        print "colour,size,shape,label"
        for (i = 0; i < rows; i++)
            printf "%s,%.2f,%s,c%d\n", colours[1 + int(i % 3 + 2 * rand())], i % 3 + 3 * rand(),
                shapes[1 + int(i % 3 / 2 + 1.5 * rand())], i % 3
    }'
}

table 1 60 pink >"$data/table.csv"
table 2 12 grey >probes.csv
while read -r name pipeline; do
    facespace train "$data/table.csv" -o "table-$name.fsp" ${pipeline:+-p "$pipeline"} --quiet >/dev/null
    facespace predict "table-$name.fsp" probes.csv --top 3 --json --quiet |
        jq -c '.predictions | map(del(.input))' >"table-$name.json"
done <<'END'
one-hot impute | standardize | logistic
selected mi(k=2) | tree
bayes vote([naive_bayes], [discretize | naive_bayes])
default
boost boost(rounds=10)
calibrated calibrate([standardize | svm])
END
