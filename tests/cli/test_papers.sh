#!/usr/bin/env bash
# One trial of each built-in experiment, on its real data. The papers alone are a weak check: small
# images cannot reach their figures, and some methods beat theirs by 20 points. So every cell is also
# held to papers.json, the percentages that these same commands give with release 0.2.0.
for name in ORL_32x32.mat YaleB_32x32.mat CroppedYale; do
    [[ -e ${FACESPACE_DATA-}/$name ]] || exit 77
done
data=$(realpath "$FACESPACE_DATA")
recorded=$(realpath "$(dirname "$0")/papers.json")
# shellcheck source=tests/cli/support.sh
source "$(dirname "$0")/support.sh"

# In points. A paper's figure is a mean over other splits; a recorded one is of this very split.
below_paper=8 below_recorded=3

# Sanitizers are too slow for whole images.
size=
[[ $(ldd "$build/facespace") != *libasan* ]] || size=15x14

# reproduces EXPERIMENT DATA SAMPLES PUBLISHED_CELLS [OPTION]...
reproduces() {
    exits 0 reproduce "$1" "$data/$2" --repeats 1 --json ${size:+--size "$size"} "${@:5}"
    json ".samples == $3 and (.cells | map(select(.published)) | length) == $4"
    local short
    short=$(jq -r --slurpfile recorded "$recorded" --arg run "$1${size:+ at $size}" --arg size "$size" \
        --argjson below_paper $below_paper --argjson below_recorded $below_recorded '
        . as $table | .cells[] | $table.rows[.row] as $row | .column as $column
        | (100 * (.result.best_on_test // .result).accuracy.mean) as $ours
        | $recorded[0][$run][$row][$column] - $below_recorded,
          (select($size == "" and .published and $row != "LDFS") | 100 * .published.accuracy - $below_paper)
        | select($ours < .) | "\($run): \($row), \($table.columns[$column]): \($ours) is below \(.)"' out)
    [[ -z $short ]] || fail "$short"
}

reproduces gu-orl ORL_32x32.mat 400 27
json '.protocols == ["inner", "test"]'
reproduces gu-yaleb YaleB_32x32.mat 2414 27 --inner-folds 2
# Boosting at full size takes a minute.
size=${size:-20x23}
reproduces nikolaou CroppedYale 2414 30 --inner-folds 2
json '.searches | map(.parameter) == ["k", "k", "bins", "bins"]'
