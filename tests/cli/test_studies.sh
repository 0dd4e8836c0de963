#!/usr/bin/env bash
# Files as researchers hold them are read with nothing named but their sheet and their label.
[[ -d ${FACESPACE_DATA-}/studies ]] || exit 77
studies=$(realpath "$FACESPACE_DATA/studies")
# shellcheck source=tests/cli/support.sh
source "$(dirname "$0")/support.sh"
ln -s "$studies"/* .

# evaluates SAMPLES FEATURES CLASSES BALANCED_ACCURACY ARGUMENT...: the accuracy is a floor.
evaluates() {
    exits 0 evaluate "${@:5}" --json
    json "[.samples, .features, .classes] == [$1, $2, $3]"
    json ".results[0].balanced_accuracy.mean > $4"
}

evaluates 891 7 2 0.72 titanic.csv --label Survived
json '[.data.categories[].name] | index("Sex") and index("Embarked") and (index("Name") | not)'
json 'any(.data.notes[]; .column == "PassengerId" and .role == "id") and .data.missing >= 177'
evaluates 1000 20 2 0.6 credit.g.arff
json '.data.categories | length == 13'

evaluates 125 401 3 0.7 stem.csv --label celltype
evaluates 150 200 3 0.8 tcga.xlsx --label subtype
evaluates 42 1000 4 0.4 vac18.tsv --labels vac18_sheet.csv --label stim
evaluates 8 38694 2 0.7 airway_scaledcounts.csv --labels airway_metadata.csv --label dex
evaluates 700 765 10 0.5 pbmc68k_reduced.h5ad --label bulk_labels

# All its samples are of one class, so there is nothing to evaluate.
exits 0 select GSE781_series_matrix.txt.gz --labels GSE781_sheet.csv -p variance_threshold --json
json '.data | [.samples, .features] == [17, 22645]'

# With one bad loan in twenty, the default pipeline must still find the bad ones.
exits 0 evaluate lending.csv.gz --json
json '[.samples, .features, .classes] == [9857, 119, 2]'
json '.results[0] | .balanced_accuracy.mean > 0.65 and .auc.mean > 0.72'

# The default pipeline would take long.
evaluates 24783 60000 3 0.5 tweets.svm.gz -p multinomial_bayes
