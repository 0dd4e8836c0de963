#!/usr/bin/env bash
# Tables and labels from pipes and files of their own, and streams that never end.
# shellcheck source=tests/cli/support.sh
source "$(dirname "$0")/support.sh"

write_table cat dog >pets.csv
cut -d, -f1-3 pets.csv >values.csv
cut -d, -f4 pets.csv >labels.txt
tr ad xy <labels.txt | sed 's/cxt/dog/; s/yog/cat/' >swapped.txt

exits 0 train /dev/stdin -p lda -o model.fsp < <(gzip <pets.csv)
holds err "40 rows of 3 values in 2 classes"
exits 0 evaluate <(cat values.csv) --labels <(cat labels.txt) --test pets.csv -p knn --json
json '.results[0].accuracy.mean == 1'
exits 0 evaluate pets.csv --test values.csv --test-labels swapped.txt -p knn --json
json '.results[0].accuracy.mean == 0'
refuses 2 "give --test" evaluate pets.csv --test-labels labels.txt
refuses 1 "empty" evaluate <(true)

cat >mine.json <<'END'
{"title": "Pets", "split": "holdout:10", "columns": [{"name": "Tree", "pipeline": "tree"}],
 "rows": [{"name": "Filled", "pipeline": "impute"}]}
END
sed -E '2~5s/^[0-9]+/NA/' values.csv >gaps.csv
exits 0 reproduce mine.json gaps.csv --labels labels.txt --samples rows --json
json '.cells[0].result.accuracy.mean == 1'
sed -i s/impute/unit/ mine.json
refuses 1 "with impute" reproduce mine.json gaps.csv --labels labels.txt

refuses 1 "save the table as CSV" evaluate /dev/zero
refuses 1 "line 1 is past the limit of 10000000 columns" evaluate <(tr '\0' , </dev/zero)
