#!/usr/bin/env bash
# The manual's shell and C examples run, and print what it shows.
# A cross build has no compiler for the C examples on the path.
[[ $1 != */emulated ]] || exit 77
# The examples show what a user without the networks sees, and can download nothing.
export FACESPACE_MODELS=/nonexistent FACESPACE_MODELS_MIRROR=none://none
exec python3 -B "$(dirname "$0")/examples.py" "$1"
