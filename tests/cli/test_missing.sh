#!/usr/bin/env bash
# Missing values, with and without impute.
# shellcheck source=tests/cli/support.sh
source "$(dirname "$0")/support.sh"

write_table a b | sed -E '2~5s/^[0-9]+/NA/; 3~7s/,[0-9]+,([ab])$/,,\1/' >gaps.csv
exits 0 train gaps.csv -o model.fsp
holds out "Pipeline: impute"
refuses 1 "row 1 (line 2), column 1" evaluate gaps.csv -p 'impute | knn' -p knn

pipeline='impute(strategy={median,mean}) | lda | knn'
exits 0 evaluate gaps.csv -p "$pipeline" --json --report results.html
json '.results[0].accuracy.mean == 1'
exits 0 evaluate gaps.csv --test gaps.csv -p "$pipeline" --json
json '.results[0].accuracy.mean == 1'
exits 0 train gaps.csv -p "$pipeline" -o model.fsp --report model.html
exits 0 predict model.fsp gaps.csv
exits 0 train gaps.csv --shape 3x1 -p 'impute | pca | knn' -o image.fsp --report image.html

exits 0 select gaps.csv -p 'impute | fisher_score(k=3)' -o kept.csv --report kept.html
holds kept.csv NA
exits 0 select gaps.csv -p 'impute | fisher_score(k=3)' -o kept.npy
exits 0 train kept.csv -p 'impute | knn' -o kept.fsp
exits 0 predict kept.fsp kept.npy
exits 0 train gaps.csv -p 'impute' -o fill.fsp
printf 'drift,signal,noise\n1,NaN,2\n' >probe.csv
exits 0 transform fill.fsp probe.csv -o filled.csv
holds filled.csv 2,11,1

write_table a b >whole.csv
exits 0 train whole.csv -o default.fsp
exits 0 predict default.fsp gaps.csv
exits 0 train whole.csv -p 'standardize | knn' -o plain.fsp
refuses 1 "starts with impute" predict plain.fsp gaps.csv
refuses 1 "starts with impute" predict plain.fsp kept.npy

exits 0 train gaps.csv -p 'concat([impute], [impute(strategy=mean) | pca]) | knn' -o joined.fsp
holds out "[2] pca"
exits 0 predict joined.fsp gaps.csv
exits 0 train whole.csv -p 'concat([impute], [pca]) | knn' -o partly.fsp
refuses 1 "starts with impute" predict partly.fsp gaps.csv
