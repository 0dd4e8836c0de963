#!/usr/bin/env bash
# From an unsorted folder to a model, with the originals and earlier outputs left alone.
[[ -d ${FACESPACE_DATA-}/yalefaces && -d $FACESPACE_DATA/groups ]] || exit 77
data=$(realpath "$FACESPACE_DATA")
# shellcheck source=tests/cli/support.sh
source "$(dirname "$0")/support.sh"

mkdir album
cp "$data"/yalefaces/subject01.{happy,sad} "$data"/yalefaces/subject02.{happy,sad,sleepy} album
cp "$data/yalefaces/subject03.sad" "album/'><script>alert(1)<.gif"
echo 'not a photo' >album/broken.jpg
sha256sum album/* >originals
refuses 2 "facespace models get" cluster album

use_networks
exits 0 cluster album --crops people/ --report sheet.html --json
json '.sizes == [3, 2, 1] and (.skipped | map(.problem)) == ["unreadable image"]'
json '[.faces[] | select(.input | test("subject")) | .cluster] == [1, 1, 0, 0, 0]'
json 'all(.faces[]; .box.width > 50)'
[[ $(stat -c %a people people/person_0/0005_subject02.jpg sheet.html | xargs) == "700 600 600" ]] ||
    fail "others may read the faces"
holds sheet.html "2 people seen more than once, and 1 seen once"
holds sheet.html "&#39;&#62;&#60;script&#62;"
! grep -q '<script>alert' sheet.html || fail "a name became markup"

mv people/person_0 people/bob
mv people/person_1 people/ann
refuses 2 "exists already" cluster album --crops people
refuses 2 "exists already" cluster album --crops album
refuses 1 "cannot create" cluster album --crops absent/people
exits 0 train people -o people.fsp
exits 0 predict people.fsp "$data"/yalefaces/subject0{1,2,4}.wink --json
json '[.predictions[].label] == ["ann", "bob", null]'
sha256sum --quiet -c originals || fail "an original changed"

exits 0 cluster album/subject01.{happy,sad} --json
json '.sizes == [2]'
exits 0 cluster album/subject0{1,2}.sad --json
json '.sizes == [1, 1]'
exits 0 cluster album/subject01.{happy,sad} --threshold 9 --json
json '.sizes == [1, 1] and .threshold == 9'

# Each face finds its copy, and none finds another of its own photo.
cp "$data/groups/2008_002079.jpg" copy.jpg
exits 0 cluster "$data/groups/2008_002079.jpg" copy.jpg --threshold 0.001 --json
json '(.sizes | length > 3) and all(.sizes[]; . == 2)'
