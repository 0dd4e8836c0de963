#!/bin/bash
# What reports and the paragraph of methods say.
# shellcheck source=tests/cli/support.sh
source "$(dirname "$(realpath "$0")")/../cli/support.sh"

# says TEXT...: the paragraph in the last JSON has each.
says() {
    jq -r .methods out >methods
    for text; do holds methods "$text"; done
}

lacks() {
    ! grep -qF -- "$2" "$1" || fail "$1 has '$2'"
}

{
    echo 'id,patient,dose,site,marker,noise,ward,mass,outcome'
    for ((i = 0; i < 60; i++)); do
        sites=(north south east) outcomes=(well well '<b>ill') dose=$((i * 13 % 17))
        ((i % 20)) || dose=
        echo "s$i,p$((i / 2)),$dose,${sites[i % 3]},$(((i % 6 > 3) * 9 + i * 7 % 12)),$((i * 29 % 31)),$((i % 7)),$((1 + i % 2)),${outcomes[i / 2 % 3]}"
    done
} >visits.csv
roles=(--label outcome --group patient --ignore ward)

exits 0 evaluate visits.csv "${roles[@]}" --weight mass --split kfold:4 --repeats 3 --seed 41 \
    --inner-folds 3 --metric auc --shuffles 1 -p 'impute | logistic(c={0.1,1})' -p 'impute | tree' --json
says '60 samples of 4 features' '40 of “well”' '20 of “<b>ill”' '“id” was used only to identify' \
    '“ward” was left out' '1 was categorical' '3 (1.2%) were missing' \
    '30 groups, given by the column “patient”' 'weighted by the column “mass”' \
    '4-fold cross-validation, repeated 3 times' 'No group was divided' 'up to 3 folds' 'best AUC' \
    '95% interval' '1 random permutation of' 'random seed 41' "facespace $(facespace --version | awk 'NR == 1 {print $2}')"

exits 0 evaluate visits.csv --label outcome --group ward --ignore patient --split kfold:7 -p 'impute | tree' --json
says 'by leave-one-group-out cross-validation'

write_table a b >plain.csv
exits 0 evaluate plain.csv -p knn --split holdout:0.25 --json
says '25% of the samples' 'random seed 0.'
for absent in group missing weight braces warning categorical compared; do lacks methods $absent; done
json '.warnings == []'

# Warnings of the reader, of the evaluation and of a fit reach the page, also when none is printed.
awk -F, -v OFS=, 'NR == 1 {print "subject", $0; next} {print int(NR / 4) * 3, $0} END {print 99, 1, 1, 1, "lone"}' plain.csv >warned.csv
exits 0 evaluate warned.csv --keep subject --label kind -p knn --json --report warned.html
sed -n 's/^facespace: warning: //p' err | sort >printed
exits 0 evaluate warned.csv --keep subject --label kind -p knn --json --report warned.html --quiet
jq -r '.warnings[]' out | sort | cmp -s - printed || fail "the warnings differ from those printed"
says "'lone'"
holds warned.html '<li>Warning: '
exits 0 train visits.csv "${roles[@]}" --weight mass -p 'impute | jmi(k=2) | knn' --seed 7 -o m.fsp --report trained.html -q
holds trained.html 'ignores sample weights'
holds trained.html 'random seed 7'

# Equal pipelines tie, and a loss ranks the smallest first.
exits 0 evaluate plain.csv -p knn -p 'knn(k=1)' --report tie.html
holds tie.html 'It ties with'
exits 0 evaluate visits.csv "${roles[@]}" --metric log-loss --report loss.html --json \
    -p 'Flat=impute | standardize | logistic(c=0.0001)' -p 'Linear=impute | standardize | logistic(c={0.1,1})'
json '.results[1].log_loss.mean < .results[0].log_loss.mean'
holds loss.html "the log loss of <code>Linear</code> is <b>$(printf %.3f "$(jq '.results[1].log_loss.mean' out)") ("
for text in 'The log loss against c' 'ROC curves for the class “&#60;b&#62;ill”' 'Calibration for the class'; do
    holds loss.html "$text"
done
lacks loss.html '<b>ill'
exits 0 evaluate visits.csv --label site --ignore patient -p 'impute | logistic' --report many.html
holds many.html 'for each class against the rest'
holds many.html 'Calibration for the likeliest class'

# JMI's later scores are sums, which bars would show as the better features.
exits 0 select plain.csv -p 'jmi(k=3)' --report jmi.html
holds jmi.html 'Score when chosen'
lacks jmi.html "stroke-width='14'"
exits 0 select plain.csv -p 'fisher_score(k=1)' --split kfold:4 --report stable.html --json
says 'each of the 4 training sets' '(2018) was 1.00'
holds stable.html 'The stability index is <b>1.00</b>'
holds stable.html '1 came up in every trial and 0 in none'

exits 0 train plain.csv -p 'blend([knn(k=31)], [standardize | logistic])' -o blend.fsp --report blend.html
grep -m1 -A1 '<td class=.c.>standardize | logistic(' blend.html >members || fail "no table of members"
holds members 'knn(k=31,' # after the better one
for text in 'Share of the importance' '>signal</text>' 'temperature scaling'; do holds blend.html "$text"; done
lacks blend.html 'rare class'
