#!/usr/bin/env bash
# A user's own experiment.
# shellcheck source=tests/cli/support.sh
source "$(dirname "$0")/support.sh"

exits 0 reproduce
holds out gu-yaleb
refuses 2 "gu-orl, gu-yaleb, nikolaou" reproduce gu data.csv
refuses 2 "the data is missing" reproduce gu-orl

write_table cat dog >pets.csv
cat >mine.json <<'END'
{"title": "Pets", "split": "holdout:10", "repeats": 3, "data": {"label": "kind"},
 "columns": [{"name": "Tree", "pipeline": "tree"}],
 "rows": [{"name": "Best one", "pipeline": "fisher_score(k=1)", "published": [[0.9, 0.02]]}]}
END
exits 0 reproduce mine.json pets.csv --repeats 2 --seed 5 --json
json '.repeats == 2 and .seed == 5 and .cells[0].result.accuracy.trials == [1, 1]'
exits 0 reproduce mine.json pets.csv --format csv
holds out 'Tree,Best one,90'
exits 0 reproduce mine.json pets.csv
holds out '+10.00'
refuses 2 "pets.csv: line 1" reproduce pets.csv mine.json
