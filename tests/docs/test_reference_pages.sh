#!/usr/bin/env bash
# The generated pages of the manual say what the code says.
exec python3 -B "$(dirname "$0")/../../tools/write_reference.py" --check "$1/facespace"
