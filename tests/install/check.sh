#!/usr/bin/env bash
# Installs the build in folder $1, moves the result, and uses it from outside the checkout.
set -euo pipefail

here=$(cd "$(dirname "$0")" && pwd)
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
prefix=$work/moved
cmake --install "$1" --prefix "$work/first" >/dev/null
mv "$work/first" "$prefix"
cp "$here/CMakeLists.txt" "$here/../../examples/classify.c" "$work"
cd "$work"
libraries=$(dirname "$(find "$prefix" -name libfacespace.so)")

# same WHAT EXPECTED FOUND
same() {
    diff <(echo "$2") <(echo "$3") || { echo "FAILED: $1" && exit 1; }
    echo "ok: $1"
}

symbols() {
    nm --defined-only --extern-only --format=just-symbols "$@" | sort
}

declared=$(cc -E -P "$prefix/include/facespace.h" | grep -o '\bfsp_[a-z0-9_]*(' | tr -d '(' | sort)
same "the shared library's symbols" "$declared" "$(symbols --dynamic "$libraries/libfacespace.so.1")"
same "the static library's symbols" "$declared" "$(symbols "$libraries/libfacespace.a")"

answers=$'banana\napple'
export PKG_CONFIG_PATH=$libraries/pkgconfig
read -ra flags < <(pkg-config --cflags --libs facespace)
cc classify.c "${flags[@]}" -o shared
same "pkg-config" "$answers" "$(LD_LIBRARY_PATH=$libraries ./shared)"
read -ra flags < <(pkg-config --cflags --libs --static facespace)
cc classify.c "${flags[@]/#-lfacespace/-l:libfacespace.a}" -o static
same "pkg-config --static" "$answers" "$(./static)"

cmake -S . -B build -G Ninja -DCMAKE_PREFIX_PATH="$prefix" >/dev/null
cmake --build build
same "facespace::facespace" "$answers" "$(build/with_facespace)"
same "facespace::static" "$answers" "$(build/with_static)"

PATH=$prefix/bin:$PATH
same "the man page's commands" "$(facespace --complete '' | cut -f1)" \
    "$(awk '$1 == ".SS" { print $3 }' "$prefix/share/man/man1/facespace.1")"

# completed WORD...: what bash offers for the last of them.
completed() {
    local COMP_WORDS=(facespace "$@") COMP_CWORD=$# COMPREPLY
    _facespace facespace "${!#}"
    echo "${COMPREPLY[*]}"
}

# shellcheck source=packaging/completion.bash
source "$prefix/share/bash-completion/completions/facespace"
same "completing a command" "train transform" "$(completed tr)"
same "completing an option" "--crops" "$(completed detect --c)"
same "completing a stage" "pca | lddr" "$(completed train -p 'pca | ldd')"
same "completing an experiment" "gu-orl" "$(completed reproduce gu-or)"
same "completing a download" "get" "$(completed models g)"
same "leaving file names to the shell" "" "$(completed train '')"
