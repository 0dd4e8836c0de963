#!/usr/bin/env bash
# Settings of clusters and containers give the usual result or a refusal, and never a hang.
# shellcheck source=tests/cli/support.sh
source "$(dirname "$0")/support.sh"

awk 'BEGIN {
    srand(1)
    for (i = 0; i < 400; i++) {
        for (j = 0; j < 300; j++) printf "%.3f,", rand() + 0.3 * (j % 3 == i % 3)
        print "k" i % 3
    }
}' >data.csv

# gives_usual_result [OPTION]...
gives_usual_result() {
    exits 0 evaluate data.csv -p 'pca(components=200) | ridge | knn' --split holdout:100 --json "$@"
    json '.results[0].accuracy.mean > 0.9'
}

OMP_THREAD_LIMIT=1 gives_usual_result
OMP_THREAD_LIMIT=1 gives_usual_result --threads 4
OMP_DYNAMIC=true gives_usual_result --threads 4

# The address sanitizer reserves far more than these.
if ! grep -q __asan_init "$build/facespace"; then
    (ulimit -v 500000 && gives_usual_result && gives_usual_result --threads 8)
    (ulimit -v 100000 && refuses 1 "memory" evaluate data.csv)
fi
