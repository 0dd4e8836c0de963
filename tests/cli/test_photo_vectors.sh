#!/usr/bin/env bash
# A network's vectors reach whatever uses them, however the faces are framed or stored.
[[ -d ${FACESPACE_DATA-}/yalefaces ]] || exit 77
yale=$(realpath "$FACESPACE_DATA/yalefaces")
# shellcheck source=tests/cli/support.sh
source "$(dirname "$0")/support.sh"

for person in subject0{1..4}; do
    mkdir -p "photos/$person" "later/$person" crops
    cp "$yale/$person".{happy,sad,sleepy} "photos/$person"
    cp "$yale/$person.wink" "later/$person"
done
named='[.predictions[].label] == ["subject01", "subject02", "subject03", "subject04"]'

exits 0 train photos -o cascade.fsp --json
holds err "'facespace models' says what is missing"
json '.network == null and .framing.detector == "cascade"'
exits 0 train photos -o plain.fsp -p 'lda | knn' --detect always
holds out "Strangers: all are named"
exits 0 predict cascade.fsp later --json
mv out before
refuses 1 "facespace models get" train photos -o embed.fsp -p 'embed | knn'

without=$FACESPACE_MODELS
use_networks
exits 0 predict cascade.fsp later --json
cmp -s before out || fail "the networks changed the answers of a model that has none"

exits 0 train photos -o photos.fsp --json
json '(.network | startswith("dlib:")) and .framing.detector == "yunet"'
FACESPACE_MODELS=$without refuses 1 "facespace models get" predict photos.fsp later
refuses 2 "cannot be 'none'" predict photos.fsp later --embedder none
exits 0 train photos -o none.fsp --embedder none --json
json '.network == null and .framing.detector == "yunet"'
FACESPACE_MODELS=$without refuses 1 "facespace models get" predict none.fsp later
exits 0 train photos -o pixels.fsp -p knn --size 40x30 --json
json '.network == null and (.framing.detected | not)'

# Whole photos and crops, each given to a model of the other.
for person in subject0{1..4}; do
    exits 0 detect "photos/$person" --crops "crops/$person"
done
exits 0 detect later --crops tight
exits 0 train crops -o crops.fsp
holds err "Face detection is off"
exits 0 train photos -o embed.fsp -p 'embed | lda | knn' --report embed.html
holds err "Face detection is on"
holds out "Strangers: all are named"
for model in photos.fsp crops.fsp embed.fsp; do
    for probes in later tight; do
        exits 0 predict $model $probes --json
        json "$named"
    done
done
exits 0 evaluate photos --test later -p 'embed | lda | knn' --report test.html --json
json '.results[0].accuracy.mean == 1'

# A table's rows are embedded from their pixels.
exits 0 train crops -o rows.fsp -p 'resize(width=48, height=60)'
exits 0 transform rows.fsp crops -o rows.csv
sed -E '1s/^/label,/; s/^[^,]*(subject0.)/\1,&/' rows.csv >labelled.csv
exits 0 train labelled.csv --label label --shape 48x60 -o table.fsp --json
json '.network | startswith("dlib:")'
exits 0 predict table.fsp later --json
json "$named"
exits 0 transform rows.fsp tight -o tight.csv
exits 0 predict table.fsp tight.csv --shape 48x60 --json
json "$named"
exits 0 train labelled.csv --label label --shape 48x60 -o table.fsp --embedder none --json
json '.network == null'
