#!/bin/bash
# Reports, as Chromium shows them.
here=$(dirname "$(realpath "$0")")
# shellcheck source=tests/cli/support.sh
source "$here/../cli/support.sh"
command -v chromium >/dev/null || exit 77

# browse PAGE: the page loads without a complaint and saves every figure. Leaves its facts in out.
browse() {
    { cat "$1" && echo '<script>' && cat "$here/probe.js" && echo '</script>'; } >probed.html
    chromium --headless --no-sandbox --disable-gpu --disable-background-networking \
        --host-resolver-rules='MAP * ~NOTFOUND' --user-data-dir="$scratch/profile" \
        --enable-logging=stderr --virtual-time-budget=60000 \
        --dump-dom "file://$scratch/probed.html" >dom 2>err
    ! grep CONSOLE err || fail "$1 wrote to the console"
    local found
    found=$(sed -n 's/.*<body>FOUND\([^<]*\).*/\1/p' dom)
    printf '%b' "${found//%/\\x}" >out
    json '.scripts == 2 and .injected == 0 and .figures > 0'
    json '(.saved | length) == 2 * .figures and all(.saved[]; .width > 0)'
    json '.saved[0].name == "figure-1.svg" and .saved[1].start == "PNG"'
    json '.text | test("\\b(nan|inf)\\b") | not'
}

umask 022
write_table '<script>alert(1)</script>' '</svg><img src=x>&amp;' |
    sed '1s/signal/<img src=y>/' >table.csv

refuses 2 'must end in .html' evaluate table.csv --report table.csv
refuses 1 'cannot write' evaluate absent.csv --report absent/page.html
refuses 2 'named like the report' train table.csv -o page.html --report ./page.html

exits 0 evaluate table.csv --report table.html -p 'pca(components={1,2}) | knn(k={1,3,30})' -p 'knn'
browse table.html
json '.text | contains("<script>alert(1)</script>") and contains("</svg><img src=x>&amp;")'
json '.text | contains("<img src=y>") and test("100.0% [(][0-9.]+ to 100.0[)]") and contains("Paired differences")'
json '.text | contains("knn: k (log scale)") and contains("confusion matrix") and contains("ROC curves")'
[[ $(stat -c %a table.html) == 644 ]] || fail "a table's report is private"

exits 0 select table.csv -p 'fisher_score(k=2)' --report selection.html
holds selection.html '&#60;img src=y&#62;'
exits 0 evaluate table.csv --test table.csv -p knn --report tested.html
holds tested.html 'Split: test set'

{
    echo 'a,b,c,d,person'
    for ((i = 0; i < 30; i++)); do
        echo "$((i % 3 * 90 + i)),$((i * 37 % 200)),$((i * 11 % 97)),$((i * 53 % 251)),p$((i % 3))"
    done
} >faces.csv
exits 0 train faces.csv --shape 2x2 -p 'pca(components={2,3}) | knn' -o faces.fsp --report trained.html
exits 0 inspect faces.fsp --report model.html
browse model.html
json '.pictures > 0 and (.text | contains("accuracy against components"))'
[[ $(stat -c %a trained.html model.html) == $'600\n600' ]] || fail "others may read the faces"

cat >paper.json <<'END'
{"title": "<img src=z>", "repeats": 3, "best_on_test": true, "spread": "std",
 "columns": [{"name": "<b>five", "split": "per-class:5"}],
 "rows": [{"name": "Near", "pipeline": "pca(components={1,2}) | knn", "published": [[0.99, 0.01]]},
          {"name": "Far", "pipeline": "knn", "published": [[0.5, 0.01]]}]}
END
exits 0 reproduce paper.json table.csv --report paper.html
browse paper.html
json '.text | contains("1 of 2 figures") and contains("1 higher, 0 lower") and contains("<b>five")'
json '.text | contains("best on test") and contains("+50.0 from 50.00 ± 1.00")'
