# shellcheck shell=bash
# Shared by the command's tests. Each gets the build folder as $1 and runs in an empty folder.
set -euo pipefail

build=$(realpath "$1")
PATH=$build:$PATH
# A sanitizer's usual status, 1, would pass for an expected failure.
export ASAN_OPTIONS=${ASAN_OPTIONS-}:exitcode=99 UBSAN_OPTIONS=${UBSAN_OPTIONS-}:exitcode=99
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT
cd "$scratch"
export XDG_CACHE_HOME=$scratch/.cache
touch out err

# Every test begins without the networks, also those in the user's own folder.
networks=${FACESPACE_MODELS-}
export FACESPACE_MODELS=$scratch/.networks
# No address, so that a download fails unless the test names its own server.
export FACESPACE_MODELS_MIRROR=none://none

# Gives the rest of the test the networks of FACESPACE_MODELS, or skips it without them or OpenVINO.
use_networks() {
    [[ -n $networks ]] || exit 77
    [[ $(facespace models --json | jq .runtime.found) == true ]] || exit 77
    FACESPACE_MODELS=$networks
}

fail() {
    printf 'FAILED at line %s: %s\n' "${BASH_LINENO[-2]}" "$1"
    head -n 30 out err
    exit 1
}

# exits STATUS ARGUMENT...: runs facespace, leaving what it printed in the files out and err.
exits() {
    local expected=$1 status=0
    shift
    facespace "$@" >out 2>err || status=$?
    ((status == expected)) || fail "facespace $* gave status $status, not $expected"
}

# holds FILE TEXT
holds() {
    grep -qF -- "$2" "$1" || fail "$1 lacks '$2'"
}

# refuses STATUS TEXT ARGUMENT...: the command fails with TEXT in its message and prints no result.
refuses() {
    exits "$1" "${@:3}"
    holds err "$2"
    [[ ! -s out ]] || fail "a failure printed a result"
}

# json FILTER: the last output satisfies the jq filter.
json() {
    [[ $(jq "$1" out) == true ]] || fail "not true: $1"
}

# write_table FIRST_CLASS SECOND_CLASS: 40 rows in which the column `signal` alone gives the class.
write_table() {
    local names=("$@") i
    echo "noise,signal,drift,kind"
    for ((i = 0; i < 40; i++)); do
        echo "$((i * 7 % 11)),$((i % 2 * 20 + i % 3)),$((i / 2)),${names[i % 2]}"
    done
}

# bytes HEX...
bytes() {
    printf %b "$(sed -E 's/ *(..)/\\x\1/g' <<<"$*")"
}
