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

# Members of a gzip file follow each other, and only zeros may follow them.
{ head -21 pets.csv | gzip && tail -20 pets.csv | gzip && head -c 99 /dev/zero; } >members.gz
exits 0 train members.gz -p lda -o model.fsp
holds err "40 rows"
{ head -21 pets.csv | gzip && tail -20 pets.csv; } >half.gz
refuses 1 "not compressed" evaluate half.gz
TMPDIR=$PWD/absent refuses 1 "TMPDIR" evaluate <(cat pets.csv)

write_table café thé >drinks.csv
for encoding in windows-1252 macintosh UTF-16BE; do
    iconv -t $encoding drinks.csv | gzip >encoded.gz
    cut -d, -f4 drinks.csv | iconv -t $encoding >encoded.txt
    exits 0 evaluate encoded.gz --encoding $encoding -p knn --confusion
    holds out café
    exits 0 evaluate <(iconv -t $encoding values.csv) --labels encoded.txt --encoding $encoding -p knn --confusion
    holds out café
done
refuses 1 "--encoding" evaluate <(iconv -t latin1 drinks.csv)
refuses 1 "damaged at byte" evaluate drinks.csv --encoding ascii
refuses 2 "no encoding 'runes'" evaluate drinks.csv --encoding runes
draw_faces faces 2 3 >/dev/null
printf '%s,Zoë\n' faces/*1/* | cat - <(printf '%s,Bo\n' faces/*2/*) | iconv -t latin1 >list.csv
refuses 1 "--encoding" train list.csv -p knn -o faces.fsp
exits 0 train list.csv --encoding latin1 -p knn -o faces.fsp
exits 0 predict faces.fsp faces
holds out Zoë

# An option that cannot apply is an error, but the test data need not have a use for each.
exits 0 select pets.csv -p 'fisher_score(k=3)' -o pets.npz
refuses 2 "--exclude does not apply to a text table" evaluate pets.csv --exclude noise
refuses 2 "--worksheet does not apply" evaluate pets.csv --worksheet 2
refuses 2 "--header does not apply" evaluate pets.npz --header no
refuses 2 "--encoding does not apply" predict model.fsp pets.npz --encoding latin1
refuses 2 "--ignore does not apply to a folder" evaluate faces --ignore 1
refuses 2 "--shape does not apply to a list" evaluate list.csv --shape 4x4
refuses 2 "--label does not apply to photos" predict faces.fsp faces --label 1
exits 0 evaluate pets.csv --encoding latin1 --test pets.npz -p knn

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
