#!/usr/bin/env bash
# How this folder was made: save.sh BUILD, with BUILD the build folder of release 0.2.0.
# It fills the current folder. Each model is named after what it adds to the others.
set -euo pipefail
PATH=$(realpath "$1"):$PATH
data=$(mktemp -d)
trap 'rm -r "$data"' EXIT

# table SEED ROWS CLASSES: six values, of which one lies higher in each class.
table() {
    awk -v seed="$1" -v rows="$2" -v classes="$3" 'BEGIN {
        srand(seed); split("ash elm oak yew fir box", names); print "a,b,c,d,e,f,kind"
        for (i = 0; i < rows; i++) {
            for (j = 0; j < 6; j++) printf "%.2f,", rand() + rand() + 0.8 * (j == i % classes)
            print names[i % classes + 1]
        }
    }'
}

# save NAME DATA [OPTION]...: the model, and its answers to the probes of its kind.
save() {
    local probes=probes
    [[ $1 != table-* ]] || probes=probes.csv
    [[ $1 != table-impute ]] || probes=gaps.csv
    facespace train "$data/$2" -o "$1.fsp" "${@:3}" --quiet >/dev/null
    facespace predict "$1.fsp" "$probes" --top 3 --json --quiet |
        jq -c '.predictions | map(del(.input))' >"$1.json"
}

facespace stages --json | jq -c '[.stages[].name]' >stages.json

table 1 45 3 >"$data/three.csv"
table 2 40 2 >"$data/two.csv"
table 3 6 6 >"$data/single.csv"
table 4 2100 3 >"$data/long.csv"
table 5 12 3 >probes.csv
sed '2~3s/^[^,]*/NA/' "$data/three.csv" >"$data/gaps.csv"
sed '2~2s/^[^,]*/NA/' probes.csv >gaps.csv

while read -r name source pipeline; do
    save "table-$name" "$source.csv" --label kind -p "$pipeline"
done <<'END'
impute gaps impute | knn
unit three unit | knn
standardize three standardize | knn
discretize three discretize(bins=5, strategy=width) | knn
concat three concat([pca(components=2)], [standardize | fisher_score(k=2)]) | knn
pca three pca(components=3) | knn
pca-whitened three pca(components=3, skip=1, whiten=true) | knn
lda three lda | knn
lda-fisherfaces three lda(method=fisherfaces) | knn
lpp three lpp | knn
ridge three ridge | knn
lddr three lddr(share=0.5) | knn
slda three slda(share=0.3) | knn
fisher_score three fisher_score(k=3) | knn
ldfs three ldfs(k=3) | knn
mi three mi(k=3) | knn
jmi three jmi(k=3) | knn
jmi-codes three discretize(bins=4) | jmi(k=3) | naive_bayes
mrmr three mrmr(k=3) | knn
cmim three cmim(k=3) | knn
jmim three jmim(k=3) | knn
disr three disr(k=3) | knn
icap three icap(k=3) | knn
cife three cife(k=3) | knn
wrapper three wrapper([naive_bayes], k=3) | knn
naive_bayes three naive_bayes
logistic three logistic
logistic-binary two logistic
svm-rbf three svm
svm-binary two svm
svm-linear-weights three svm(kernel=linear)
svm-linear-vectors single svm(kernel=linear)
tree three tree(min_leaf=4)
tree-codes three discretize(bins=4) | tree(min_leaf=4)
adaboost three adaboost(rounds=5, max_depth=2)
forest three forest(trees=5, min_leaf=3)
mlp three mlp(hidden=8, learning_rate=0.02)
mlp-layers two mlp(hidden=5, layers=2, learning_rate=0.02)
knn-cosine three knn(k=3, vote=distance, metric=cosine)
knn-tree long fisher_score(k=2) | knn
knn-tree-votes long fisher_score(k=2) | knn(k=5)
knn-tree-bytes long fisher_score(k=2) | discretize(bins=200) | knn(k=3)
vote three vote([lda | knn], [tree(max_depth=2)], [naive_bayes])
vote-nested three vote([concat([unit], [lda]) | svm], [logistic], rule=confidence)
searched three pca(components={2,4}) | knn(k={1,3})
END

# Without a classifier, the answers are features.
facespace train "$data/three.csv" -p 'standardize | pca(components=2)' -o features.fsp --quiet >/dev/null
facespace transform features.fsp probes.csv -o features.csv --quiet >/dev/null

# The probes are a fourth photo of the first person, and a stranger.
draw_faces "$data/nine" 9 4
mkdir -p probes
mv "$data/nine/synthetic01/4.pgm" probes/known.pgm
mv "$data/nine/synthetic09/1.pgm" probes/stranger.pgm
rm -r "$data"/nine/*/4.pgm "$data/nine/synthetic09"
mv "$data/nine" "$data/eight"
mkdir "$data/three" "$data/one"
cp -r "$data"/eight/synthetic0[123] "$data/three"
cp -r "$data/eight/synthetic01" "$data/one"

while read -r name pipeline; do
    save "images-$name" three --size 16x20 -p "$pipeline"
done <<'END'
bytes knn
resize resize(width=8, height=6) | knn
illumination-log illumination | lda | knn
illumination-tan_triggs illumination(method=tan_triggs) | lda | knn
mirror-shift mirror | shift(pixels=1) | lda | knn
sift sift | lda | knn
haar haar(grid=4) | lda | knn
lbp lbp(grid=2, radius=1) | lda | knn
END

save faces-crops eight
save faces-detected three --detect always
save faces-one one
save faces-one-detected one --detect always
save faces-own-pipeline three --size 16x20 -p 'unit | pca(components={3,5}) | knn' --false-accept 5%
