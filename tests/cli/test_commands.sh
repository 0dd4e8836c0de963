#!/usr/bin/env bash
# Every command from end to end, on synthetic faces and a small table.
# shellcheck source=tests/cli/support.sh
source "$(dirname "$0")/support.sh"

draw_faces faces 12 6
people=(faces/*/)
images=(faces/*/*)
probe=${images[-1]}
person=$(basename "${people[-1]}")
write_table low high >table.csv

# train
exits 0 train faces -o faces.fsp
holds out "saved as faces.fsp"
holds err "${#images[@]}"
exits 0 train faces -o small.fsp --size 16x20 -p 'unit | lddr | knn(k={1,3})' --json --quiet
[[ ! -s err ]] || fail "--quiet printed something"
json ".samples == ${#images[@]} and .classes == ${#people[@]} and .features == 320"
json '.fit_seconds > 0 and [.stages[].name] == ["unit", "lddr", "knn"] and (.search | length) == 2'
json '.stages[1] | .objective > 0 and .gap != null and .selected > 0'
exits 0 train faces -o fewer.fsp --size 8x8 --exclude "$person" --json
json ".classes == ${#people[@]} - 1"
exits 0 train table.csv --label kind -o table.fsp -p 'standardize | fisher_score(k=1) | knn'

# predict
exits 0 predict faces.fsp "$probe"
[[ $(cut -f1,2 out) == "$probe"$'\t'"$person" ]] || fail "the line is not input, name"
exits 0 predict small.fsp faces --json
json ".predictions | length == ${#images[@]}"
json 'all(.predictions[]; .label == .nearest and .confidence > 0 and .confidence <= 1)'
printf 'noise,signal,drift\n3,21,5\n3,1,5\n' >new.csv
exits 0 predict table.fsp new.csv --json
json '[.predictions[].label] == ["high", "low"]'
exits 0 predict small.fsp faces --top 3 --json
json 'all(.predictions[]; .top[0] == {"label": .nearest, confidence} and (.top | length) <= 3 and
    [.top[].confidence] == ([.top[].confidence] | sort | reverse))'

# evaluate
compare=(evaluate faces --size 16x16 --split per-class:2 --repeats 3 -p 'unit | knn'
    -p 'pca(components={5,10}) | lda | knn' --inner-folds 2 --inner-repeats 2)
exits 0 "${compare[@]}"
holds out "Chosen from"
exits 0 evaluate faces --size 16x16 -p 'knn(k={1})'
! grep -q Chosen out || fail "a lone candidate was shown as a choice"
exits 0 "${compare[@]}" --json --seed 5 --threads 1
json '.results | length == 2 and all(.[]; .pipeline != null and .fit_seconds > 0 and
    .predict_seconds > 0 and (.accuracy | (.trials | length) == 3 and .std >= 0 and .ci95 >= 0 and
    ((.trials | add / 3) - .mean | fabs) < 1e-12))'
trials=$(jq -c '[.results[].accuracy.trials]' out)
exits 0 "${compare[@]}" --json --seed 5 --threads 2
json "[.results[].accuracy.trials] == $trials"
exits 0 "${compare[@]}" --json --seed 6
json "[.results[].accuracy.trials] != $trials"
exits 0 evaluate table.csv --label kind --json
json '.results[0].accuracy | .mean == 1 and (.trials | length) == 5'
write_table high low >swapped.csv
exits 0 evaluate table.csv --label kind --test swapped.csv --json
json '.results[0].accuracy.trials == [0]'
# Three sites, two of which the test set shares.
for row in {0..17}; do echo "site$((row / 6)),$row.5,kind$((row % 2))"; done | sed '1i site,x,kind' >sites.csv
sed 's/site2/site3/; s/[.]5/.7/' sites.csv >later.csv
exits 0 evaluate sites.csv --label kind --group site --keep x -p 'knn(k={1,3})' --json
json '.split == "kfold:3" and .test_samples == 6'
exits 0 evaluate sites.csv --label kind --group site --keep x -p knn --test later.csv
holds err "2 of the test set's 3 groups, such as 'site0', are in the training data too; they hold 12"

# select
exits 0 select table.csv --label kind -p 'fisher_score(k=2)' --json
json '(.features | length) == 2 and .features[0].score > .features[1].score and .fit_seconds > 0'
json '.features[0] | .index == 1 and .name == "signal"'
exits 0 select table.csv --label kind -p 'fisher_score(k=1)'
holds out signal
exits 0 select table.csv --label kind -p 'standardize | fisher_score(k=1)' --split kfold:4 \
    -o chosen.csv --json
json '.stability == 1 and .trials == 4 and .features[0].frequency == 1'
[[ $(sed -n 3p chosen.csv) == 21,*high* ]] || fail "the reduced table lacks the original values"

# transform
exits 0 transform table.fsp new.csv -o reduced.csv --json
json '.samples == 2 and .features == 1'
holds reduced.csv signal
exits 0 transform faces.fsp faces -o faces.npy
holds faces.npy "(${#images[@]}, "

# inspect
exits 0 inspect small.fsp
holds out "16x20"
holds out "$person"
holds out "inner accuracy"
exits 0 inspect table.fsp --json
json '(.class_names | sort) == ["high", "low"] and .image == null'

# stages
exits 0 stages --json
for stage in $(jq -r '.stages[].name' out); do
    exits 0 stages "$stage"
    holds out "$stage: "
done
exits 0 stages knn --json
json '[.stages[].name] == ["knn"] and any(.stages[0].parameters[]; .name == "k")'

# The C example
[[ $(classify_example) == $'banana\napple' ]] || fail "the example named the wrong fruit"
