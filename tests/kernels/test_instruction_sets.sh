#!/usr/bin/env bash
# Selection, trees and neighbours give the same results with every build of the kernels.
# shellcheck source=tests/cli/support.sh
source "$(dirname "$0")/../cli/support.sh"

# write_rows SEED LEVELS: tenths, which tie often and are not exact in binary.
write_rows() {
    awk -v seed="$1" -v levels="$2" 'BEGIN {
        srand(seed)
        for (i = 0; i < 600; i++) {
            for (j = 0; j < 70; j++) printf "%.1f,", int(levels * (rand() + 0.3 * (j % 3 == i % 3))) / 10
            print "k" i % 3
        }
    }'
}

results() {
    local levels pipeline
    for levels in 3 100; do
        exits 0 select "train$levels.csv" -p 'jmi(k=30)' --json
        jq -ec .features out
        exits 0 select "train$levels.csv" -p 'cmim(k=30)' --json
        jq -ec .features out
        for pipeline in tree 'forest(trees=10)' 'adaboost(rounds=5)' 'knn(k=5)' 'jmi(k=4) | knn'; do
            exits 0 train "train$levels.csv" -p "$pipeline" -o model.fsp
            exits 0 predict model.fsp "test$levels.csv" --top 3 --json
            jq -ec .predictions out
        done
    done
}

for levels in 3 100; do
    write_rows 1 $levels >train$levels.csv
    write_rows 2 $levels >test$levels.csv
done

FACESPACE_SIMD=off exits 0 --version
holds out portable
FACESPACE_SIMD=off results >portable.json
for level in avx2 avx512; do
    export FACESPACE_SIMD=$level
    exits 0 --version
    if grep -qw $level out; then
        results >$level.json
        cmp portable.json $level.json || fail "$level gives other results"
    else
        echo "This processor has no $level."
    fi
done
