#!/usr/bin/env bash
# One trial of each built-in experiment, on its real data.
for name in ORL_32x32.mat YaleB_32x32.mat CroppedYale; do
    [[ -e ${FACESPACE_DATA-}/$name ]] || exit 77
done
data=$(realpath "$FACESPACE_DATA")
# shellcheck source=tests/cli/support.sh
source "$(dirname "$0")/support.sh"

# Sanitizers are too slow for whole images, and small ones cannot reach the published figures.
options=(--repeats 1 --json)
margin=0.08
if [[ $(ldd "$build/facespace") == *libasan* ]]; then
    options+=(--size 15x14)
    margin=0.65
fi

# reproduces EXPERIMENT DATA SAMPLES CELLS. One trial's margin is wide; LDFS is held to none.
reproduces() {
    exits 0 reproduce "$1" "$data/$2" "${options[@]}"
    json ".samples == $3 and (.cells | map(select(.published)) | length) == $4"
    json "(.rows | index(\"LDFS\")) as \$exempt | .cells | map(select(.published and .row != \$exempt))
        | all((.result.best_on_test // .result).accuracy.mean > .published.accuracy - $margin)"
}

reproduces gu-orl ORL_32x32.mat 400 27
json '.protocols == ["inner", "test"]'
options+=(--inner-folds 2)
reproduces gu-yaleb YaleB_32x32.mat 2414 27
# Boosting at full size takes a minute.
if [[ ${options[*]} != *--size* ]]; then
    options+=(--size 20x23)
    margin=0.3
fi
reproduces nikolaou CroppedYale 2414 30
json '.searches | map(.parameter) == ["k", "k", "bins", "bins"]'
