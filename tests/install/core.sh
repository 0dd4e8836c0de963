#!/usr/bin/env bash
# The build in folder $1 has no image codecs: it reads tables and PNM, and explains the rest.
released=$(realpath "$(dirname "$0")/../released")
# shellcheck source=tests/cli/support.sh
source "$(dirname "$0")/../cli/support.sh"

readelf --dynamic "$build/libfacespace.so" >out
holds out libjansson
! grep -E 'lib(png|turbojpeg|exif|gif|tiff|webp|stb|heif)' out || fail "a codec is linked"
! grep libcurl out || fail "libcurl is linked, which slows every start"

write_table ash elm >table.csv
exits 0 evaluate table.csv -p tree --json
json '.results[0].accuracy.mean == 1'
faces=("$released/0.2.0/faces-crops.fsp" "$released/0.2.0/probes/known.pgm")
exits 0 predict "${faces[@]}" --json
json '.predictions[0].label == "synthetic01"'
exits 2 predict "${faces[@]}" --annotate named.png
holds err FACESPACE_CODECS=ON
exits 1 predict "${faces[0]}" "$released/1/probes/known.png"
holds err FACESPACE_CODECS=ON
