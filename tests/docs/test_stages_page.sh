#!/usr/bin/env bash
# docs/stages.md says what the stages' own tables say.
set -euo pipefail
root=$(dirname "$0")/../..

if ! "$root/scripts/stages-page" "$1/facespace" | diff "$root/docs/stages.md" -; then
    echo "docs/stages.md is stale. Run: scripts/stages-page >docs/stages.md"
    exit 1
fi
