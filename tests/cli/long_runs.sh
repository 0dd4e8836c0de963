# shellcheck shell=bash
# Shared by the tests of checkpoints and of ranks: data on which every trial comes out differently.
# shellcheck source=tests/cli/support.sh
source "$(dirname "$0")/support.sh"

awk 'BEGIN {
    srand(1); print "a,b,c,d,e,f,site,kind"
    for (i = 0; i < 90; i++) {
        for (j = 0; j < 6; j++) printf "%.3f,", rand() + 0.3 * (j == i % 3)
        print "s" int(i / 6) * 3 + i % 3 ",k" i % 3
    }
}' >data.csv
cat >experiment.json <<'END'
{"title": "Noise", "repeats": 3, "best_on_test": true, "data": {"label": "kind"},
 "columns": [{"name": "Few", "split": "per-class:5"}, {"name": "Many", "split": "per-class:10"}],
 "rows": [{"name": "PCA", "pipeline": "pca(components={2,4}) | knn"},
          {"name": "Forest", "pipeline": "forest(trees=3)"}]}
END
data=(--label kind --group site)
pipelines=(-p 'lddr(mu={0.05,0.2}) | knn' -p 'forest(trees=3)' -p 'lddr(mu=0.1) | knn')
evaluation=(evaluate data.csv "${data[@]}" "${pipelines[@]}" --repeats 2 --shuffles 1 --json)
reproduction=(reproduce experiment.json data.csv --group site --json)
open_set=(evaluate data.csv "${data[@]}" -p gallery -p 'knn(k={1,3})' --strangers 1 --false-accept 0.3
    --repeats 2 --shuffles 1 --json)
# shellcheck disable=SC2034
endless=(evaluate data.csv "${data[@]}" -p 'forest(trees=2000)' --repeats 2000 --threads 1)

without_times() {
    jq 'del(.. | .fit_seconds?, .predict_seconds?, .seconds?)' out
}

# expect NAME ARGUMENT...: notes the result of an undisturbed run.
expect() {
    exits 0 "${@:2}" --no-checkpoint
    without_times >"$1.expected"
}

# matches NAME: the last output is that result.
matches() {
    without_times | diff - "$1.expected" || fail "the result differs from the plain $1"
}

# soon COMMAND...: waits until it succeeds.
soon() {
    local limit=$((SECONDS + 100))
    until "$@"; do
        ((SECONDS < limit)) || fail "never true: $*"
        sleep 0.02
    done
}

has_trials() {
    [[ -e $1 ]] && (($(stat -c %s "$1") > 1000))
}

# unfinished FILE ARGUMENT...: leaves a checkpoint of every trial, by failing to print the result.
unfinished() {
    ! facespace "${@:2}" --checkpoint "$1" >/dev/full 2>err || fail "wrote to a full device"
    holds err "the same command will resume"
}

halve() {
    truncate -s $(($(stat -c %s "$1") / 2)) "$1"
}

expect evaluation "${evaluation[@]}"
expect open_set "${open_set[@]}"
json '.results | all(.open_set.identified.trials | unique | length > 1)'
expect reproduction "${reproduction[@]}"
# Ends whatever a failure leaves running.
trap 'jobs -p | xargs -r kill; rm -rf "$scratch"' EXIT
