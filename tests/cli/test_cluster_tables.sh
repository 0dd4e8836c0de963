#!/usr/bin/env bash
# Clustering a table of vectors needs no networks.
# shellcheck source=tests/cli/support.sh
source "$(dirname "$0")/support.sh"

# Rows 1 to 24 are of eight people in turn, and the last is of the third again.
for row in {0..23} 26; do
    for column in {0..7}; do
        echo "$((row % 8 == column ? 100 : (row * 7 + column * 3) % 5)).5"
    done | paste -sd,
done >vectors.csv
exits 0 cluster vectors.csv --json
json '.sizes == [4, 3, 3, 3, 3, 3, 3, 3] and [.faces[:4][].cluster] == [1, 2, 0, 3]'
json '.faces[0].box == null'
exits 0 cluster vectors.csv
[[ $(cut -f1 out | head -n 5 | xargs) == "0 0 0 0 1" ]] || fail "the lines are not by cluster"

refuses 2 "not a table" cluster vectors.csv --crops people
refuses 2 "a score above 0" cluster vectors.csv --threshold high
refuses 1 "absent.npy" cluster absent.npy
