#!/usr/bin/env bash
# How this folder was made: save.sh BUILD, with the first release to write format version 2, and no
# networks. It fills the current folder with the kinds of model that this version added.
set -euo pipefail
PATH=$(realpath "$1"):$PATH
data=$(mktemp -d)
trap 'rm -r "$data"' EXIT
export FACESPACE_MODELS=$data

# counts SEED ROWS: twelve columns of which most are 0, in LIBSVM's format.
counts() {
    awk -v seed="$1" -v rows="$2" 'BEGIN {
        srand(seed)
        for (i = 0; i < rows; i++) {
            printf "%d", i % 3
            for (j = 1; j <= 12; j++)
                if (j == 12 || rand() < (j % 3 == i % 3 ? 0.6 : 0.1)) printf " %d:%d", j, 1 + 9 * rand()
            print ""
        }
    }'
}

# save NAME DATA PROBES [OPTION]...
save() {
    facespace train "$data/$2" -o "$1.fsp" "${@:4}" --quiet >/dev/null
    facespace predict "$1.fsp" "$3" --top 3 --json --quiet |
        jq -c '.predictions | map(del(.input))' >"$1.json"
}

counts 1 60 >"$data/counts.svm"
counts 2 9 >probes.svm
while read -r name pipeline; do
    save "counts-$name" counts.svm probes.svm -p "$pipeline"
done <<'END'
knn normalize_total | log1p | knn(k=3)
knn-centred standardize | knn(k=3)
bayes variance_threshold(min_samples=10) | multinomial_bayes
elastic-net tfidf | logistic(c=10, l1_ratio=0.5)
svm unit | svm(kernel=linear)
END
save counts-gallery counts.svm probes.svm --false-accept 5%

draw_faces "$data/faces" 4 4
mkdir -p probes
mv "$data/faces/synthetic01/4.pgm" probes/known.pgm
mv "$data/faces/synthetic04/1.pgm" probes/stranger.pgm
rm -r "$data"/faces/*/4.pgm "$data/faces/synthetic04"
save faces-crops faces probes
save faces-own-pipeline faces probes --size 16x20 -p 'unit | lda | knn' --false-accept 5%
