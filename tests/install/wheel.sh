#!/usr/bin/env bash
# Checks what the wheel of scripts/wheel installed into the virtual environment $1.
set -euo pipefail

here=$(cd "$(dirname "$0")" && pwd)
venv=$(realpath "$1")
packages=$(echo "$venv"/lib/python*/site-packages)
library=$packages/facespace/_native.library.so
licences=$(echo "$packages"/facespace-*.dist-info/licenses)
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
cd "$work"

fail() {
    echo "FAILED: $1"
    exit 1
}

ldd "$library" >loaded
! grep -vE "=> $packages/|(vdso|ld-linux.*|lib(c|m|z|expat|resolv|gcc_s|stdc\+\+))\.so" loaded ||
    fail "a library comes from the system"
nm --dynamic --defined-only --format=just-symbols "$library" >exported
! grep -v ^fsp_ exported || fail "a name could clash with another BLAS"
"$venv/bin/facespace" --version >version
grep -q 'OpenBLAS 0\.3\.29' version || fail "the command lacks the wheel's OpenBLAS"
[[ -s $packages/facespace/haarcascade_frontalface_alt2.xml ]] || fail "no cascade"

grep -q Bitstream "$licences/packaging/notices/DejaVu.txt" || fail "no notice of the font"
grep -q OpenBLAS "$licences/packaging/notices/OpenBLAS.txt" || fail "no notice of OpenBLAS"
grep -q LGPL "$licences/libraries/libcsv3.txt" || fail "no notice of libcsv"
grep -q 'Source: https://.*/libcsv/' "$licences/libraries/README.txt" || fail "no source of libcsv"

mkdir facespace.libs
touch facespace.libs/libx265-0123abcd.so.199
! python3 "$here/../../packaging/wheel_licences.py" . none 2>refusal ||
    fail "an unknown library was accepted"
grep -q 'would carry libx265.so.199' refusal || fail "the unknown library was not named"
echo "ok: the wheel's libraries, command and licences"
