#!/usr/bin/env bash
# Each folder holds models of one format version, saved by the release that introduced it, with what
# that release predicted. They were fitted to generated data, and are never to be saved again.
here=$(realpath "$(dirname "$0")")
# shellcheck source=tests/cli/support.sh
source "$here/../cli/support.sh"

for model in "$here"/*/*.fsp; do
    probes=$(dirname "$model")/probes
    [[ $(basename "$model") != table-* ]] || probes+=.csv
    exits 0 inspect "$model"
    exits 0 predict "$model" "$probes" --json
    json "[.predictions, $(cat "${model%.fsp}.json")] | transpose | all(
        .[0].label == .[1].label and .[0].nearest == .[1].nearest and
        (.[0].confidence - .[1].confidence | fabs) < 1e-4)"
done

# A face model holds all that it takes to fit it again.
for model in "$here"/*/faces.fsp; do
    photo=$(dirname "$model")/probes/stranger.png
    cp "$model" grown.fsp
    exits 0 enroll grown.fsp newcomer "$photo"
    exits 0 predict grown.fsp "$photo" --json
    json '.predictions[0].nearest == "newcomer"'
done
