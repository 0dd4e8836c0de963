#!/usr/bin/env bash
# Detection, and probes that are framed unlike the training photos.
[[ -d ${FACESPACE_DATA-}/yalefaces ]] || exit 77
yale=$(realpath "$FACESPACE_DATA/yalefaces")
# shellcheck source=tests/cli/support.sh
source "$(dirname "$0")/support.sh"

for person in subject0{1..4}; do
    mkdir -p "photos/$person" crops
    cp "$yale/$person".{happy,sad,sleepy} "photos/$person"
    exits 0 detect "photos/$person" --crops "crops/$person" --json
    json '.images | length == 3 and all(.faces | length == 1 and .[0].width > 100)'
done
refuses 2 "is not empty" detect photos --crops crops
refuses 2 "auto, always or never" train photos -o photos.fsp --detect yes

exits 0 train photos -o photos.fsp
holds err "Face detection is on"
exits 0 train crops -o crops.fsp
holds err "Face detection is off"
for model in photos.fsp crops.fsp; do
    exits 0 predict $model "$yale/subject02.wink" crops/subject03/0001_subject03.png --json
    json '[.predictions[].nearest] == ["subject02", "subject03"]'
done

exits 0 predict photos.fsp "$yale/../groups/2008_002079.jpg" --annotate group.jpg --json
json '.predictions | length > 3'
holds group.jpg JFIF

exits 0 evaluate photos --test photos --json
[[ $(grep -c "Face detection is on" err) == 2 ]] || fail "the test photos were framed otherwise"
exits 0 evaluate photos --split kfold:3 --detect never
holds err "at 294x223"

export FACESPACE_CASCADES=$PWD
exits 0 train crops -o crops.fsp
exits 0 predict crops.fsp crops/subject03/0001_subject03.png --json
json '.predictions[0].label == "subject03"'
refuses 1 "haarcascade" detect photos
