#!/usr/bin/env bash
# Columns of text as features, from the file to the answers.
# shellcheck source=tests/cli/support.sh
source "$(dirname "$0")/support.sh"

# write_pets MIDDLE_COLOUR: the second colour alone gives the class, and some coats are missing.
write_pets() {
    local colours=(black "$1" white) coats=(long short "") i
    echo "weight,colour,coat,kind"
    for ((i = 0; i < 60; i++)); do
        echo "$((i * 7 % 11)),${colours[i % 3]},${coats[i / 3 % 3]},$( ((i % 3 == 1)) && echo cat || echo dog)"
    done
}
write_pets ginger >pets.csv

exits 0 evaluate pets.csv --label kind --json --report results.html
json '.results[0].accuracy.mean == 1'
holds results.html "colour=ginger"
exits 0 train pets.csv --label kind -p 'standardize | forest' -o pets.fsp --json --report model.html
json '.stages[1].important[0].name == "colour"'
json '.categories | map(.levels | sort) == [["black", "ginger", "white"], ["", "long", "short"]]'

# Columns and levels come in another order, and one level is new.
printf '%s\n' coat,colour,weight short,white,3 ,ginger,4 curly,ginger,5 >probes.csv
exits 0 predict pets.fsp probes.csv --json
json '[.predictions[].label] == ["dog", "cat", "cat"]'
holds err "'curly'"
(head -n 1 pets.csv && tail -n 59 pets.csv | sort -r) >later.csv
exits 0 evaluate pets.csv --label kind --test later.csv -p tree --json
json '.results[0].accuracy.mean == 1'

exits 0 select pets.csv --label kind -p 'lddr' -o kept.csv --report kept.html --json
json '[.features[].name | select(startswith("colour"))] == ["colour"]'
holds kept.csv ginger
exits 0 select pets.csv --label kind -p 'mi(k=1)' --split kfold:3 --json
json '[.. | .frequencies? // empty | .[] | [.name, .frequency]] == [["colour", 1]]'
exits 0 train pets.csv --label kind -p standardize -o wide.fsp
exits 0 transform wide.fsp probes.csv -o wide.csv
holds wide.csv '"colour=ginger"'

refuses 1 "categories" train pets.csv --label kind --false-accept 5% -o gallery.fsp

# A slip of typing makes no level of its own.
sed '3s/ginger/Ginger/; 6s/ginger/ginger /' pets.csv >slips.csv
refuses 1 "column 2 ('colour') has '" evaluate slips.csv --label kind
holds err --exact-labels
exits 0 train slips.csv --label kind --exact-labels -o exact.fsp --json
json '.categories[0].levels | sort == ["Ginger", "black", "ginger", "white"]'
printf '%s\n' coat,colour,weight short,GINGER,3 short,Ginger,3 short,White,3 >shouted.csv
exits 0 predict pets.fsp shouted.csv --json
json '[.predictions[].label] == ["cat", "cat", "dog"]'
holds err "'White', which is taken for the training data's 'white'"
exits 0 predict exact.fsp shouted.csv
holds err "did not, such as 'GINGER'"
