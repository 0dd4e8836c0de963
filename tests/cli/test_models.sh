#!/usr/bin/env bash
# `models` lists the networks, and `models get` takes them from a mirror on loopback.
mirror=$(realpath "$(dirname "$0")/mirror.py")
# shellcheck source=tests/cli/support.sh
source "$(dirname "$0")/support.sh"

yunet=yunet_n_dynamic.onnx dlib=dlib_face_recognition_resnet_model_v1.dat
export FACESPACE_MODELS=$scratch/new/folder no_proxy='*'
coproc server { python3 -B "$mirror" "${networks:-$scratch}"; }
requests=${server[0]}
read -r -u "$requests" port deaf_port

from() {
    FACESPACE_MODELS_MIRROR=http://127.0.0.1:$port/$1
}

# fails MANNER TEXT: the mirror's answer is refused, and no file changes.
fails() {
    local before
    before=$(find . -path './new*' -printf '%p %s %i\n')
    from "$1"
    refuses 1 "$2" models get
    holds err "cannot download $FACESPACE_MODELS_MIRROR/"
    [[ $(find . -path './new*' -printf '%p %s %i\n') == "$before" ]] || fail "$1 left a file"
}

# The list
from absent
exits 0 models
holds out "Folder: $FACESPACE_MODELS"
holds out "facespace models get"
exits 0 models --json
json '[.networks[].state] == ["missing", "missing"] and .runtime.found == (.runtime.problem == null)'
json 'all(.networks[].address; startswith("https://"))'
refuses 2 "facespace models [get]" models fetch
! read -r -t 0 -u "$requests" || fail "listing asked the mirror"

# The folder
FACESPACE_MODELS='' XDG_DATA_HOME=$scratch/data exits 0 models --json
json ".folder == \"$scratch/data/facespace/models\""
FACESPACE_MODELS='' XDG_DATA_HOME=relative HOME=$scratch exits 0 models --json
json ".folder == \"$scratch/.local/share/facespace/models\""
FACESPACE_MODELS='' XDG_DATA_HOME='' HOME='' refuses 2 "HOME is not set" models get

# Ctrl-C
from stalled
env --default-signal facespace models get >out 2>err &
job=$! status=0
read -r -u "$requests"
kill -s INT $job
wait $job || status=$?
((status == 130)) || fail "Ctrl-C gave status $status"
[[ ! -e new ]] || fail "Ctrl-C left a file"

# Bad servers
fails absent 404
fails other SHA-256
fails truncated "1000 bytes"
fails endless "more than the 322906 bytes"
fails circular redirects
fails local '"file"'
port=$deaf_port fails refused onnect

# The rest needs the real files to serve.
[[ -n $networks ]] || exit 0
fails altered SHA-256
from good
touch plain
FACESPACE_MODELS=plain/folder refuses 1 "cannot make the folder plain/folder" models get

from moved/
exits 0 models get --json
json '[.networks[].state] == ["ready", "ready"]'
cmp "$networks/$yunet" new/folder/$yunet
cmp "$networks/$dlib" new/folder/$dlib
from absent
exits 0 models get

# A damaged file stays until a sound one has arrived.
printf x | dd of=new/folder/$dlib bs=1 seek=5000 conv=notrunc status=none
exits 0 models --json
json '[.networks[].state] == ["ready", "damaged"]'
for manner in other altered halved swelling; do
    fails $manner SHA-256
done
cp "$networks/$dlib" new/folder/
: >new/folder/$yunet
from good
exits 0 models get
holds err "$yunet was damaged"
cmp "$networks/$yunet" new/folder/$yunet
