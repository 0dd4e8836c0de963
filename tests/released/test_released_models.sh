#!/usr/bin/env bash
# Each folder holds models that a release saved, with what that release predicted: 1 and 2 from the
# first to write that format version, and 0.2.0 of all its stages. They were fitted to generated
# data, and are never to be saved again.
here=$(realpath "$(dirname "$0")")
# shellcheck source=tests/cli/support.sh
source "$here/../cli/support.sh"

# Every value of the old answers is in the new ones, numbers to four decimals.
# shellcheck disable=SC2016
as_before='.predictions as $now | $before[0] | length == ($now | length) and
    all(paths(type != "array" and type != "object") as $path | [., $now] | map(getpath($path));
        .[0] == .[1] or (all(type == "number") and (.[0] - .[1] | fabs) < 1e-4))'

for model in "$here"/*/{table,counts,images,faces}*.fsp; do
    folder=${model%/*}
    case ${model##*/} in
    table-impute.fsp) probes=gaps.csv ;;
    counts-*) probes=probes.svm ;;
    table-*) probes=probes.csv ;;
    *) probes=probes ;;
    esac
    exits 0 inspect "$model" --json
    cat out >>"${folder##*/}.inspected"
    exits 0 predict "$model" "$folder/$probes" --top 3 --json
    # A face model of version 1 gets a new test for strangers. Its ranking of people stays.
    kept=.
    [[ $model != */@(1|0.2.0)/faces* ]] || kept='map(del(.label, .confidence))'
    jq -e --slurpfile before <(jq "$kept" "${model%.fsp}.json") "$as_before" out >/dev/null ||
        fail "$model does not predict as before"
done

jq -s --slurpfile all "$here/0.2.0/stages.json" '$all[0] - [.[].stages[].name]' 0.2.0.inspected >out
json '. == []'

exits 0 transform "$here/0.2.0/features.fsp" "$here/0.2.0/probes.csv" -o features.csv
paste -d, features.csv "$here/0.2.0/features.csv" |
    awk -F, '!$1 || $1 != $5 || ($2 - $6) ^ 2 + ($3 - $7) ^ 2 > 1e-18 { exit 1 }' ||
    fail "the features are not as before"

# A face model holds all that it takes to fit it again.
for model in "$here"/*/faces*.fsp; do
    photo=("${model%/*}"/probes/stranger.*)
    cp "$model" grown.fsp
    exits 0 enroll grown.fsp newcomer "${photo[0]}"
    exits 0 predict grown.fsp "${photo[0]}" --json
    json '.predictions[0].nearest == "newcomer"'
done
