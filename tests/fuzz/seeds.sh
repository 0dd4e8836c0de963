#!/usr/bin/env bash
# seeds.sh BUILD FOLDER: writes FOLDER/TARGET/* and FOLDER/TARGET.dict with the programs in BUILD.
set -euo pipefail
root=$(cd "$(dirname "$0")/../.." && pwd)
PATH=$(realpath "$1"):$PATH
mkdir -p "$2"/{spec,pnm,frames,numpy,libsvm,table,experiment,cascade,model,work}
cd "$2/work"

# dictionary TARGET: a word a line on the input.
dictionary() {
    sort -u | sed 's/"/\\"/g; s/.*/"&"/' >"../$1.dict"
}

# entries ZIP [BYTES]: in the form that pack.c reads, which refills the arrays that are cut here.
entries() {
    local name zip=$PWD/$1
    rm -rf unpacked && mkdir unpacked && cmake -E chdir unpacked cmake -E tar xf "$zip"
    cmake -E tar tf "$zip" | while read -r name; do
        printf '\n@@@ %s\n' "$name"
        case $name in
        *.json) jq -c . "unpacked/$name" ;;
        *) head -c "${2-1152}" "unpacked/$name" ;;
        esac
    done
}

# array TYPE SHAPE VALUES: a .npy file.
array() {
    printf '\x93NUMPY\x01\x00\x46\x00%-69s\n%b' \
        "{'descr': '$1', 'fortran_order': False, 'shape': ($2), }" "$3"
}

numbers=(0 1 -1 255 256 65535 65536 2147483647 4294967296 1e100 1e308 1e-320 nan inf)
array_words=("'descr'" "'shape'" True False {'<','>'}{f2,f4,f8,i2,i4,i8,u2,u8,U1} '|u1' '|b1' '|S1')
draw_faces faces 9 4 >/dev/null
mapfile -t stages < <(facespace stages --json | jq -r '.stages[] | "\(.name) \(.role)"')
mapfile -t stage_words < <(facespace stages --json |
    jq -r '.stages[] | .name, (.parameters[] | .name + "=", .choices[]?)')
mapfile -t people < <(find faces -mindepth 1 -type d | sort)
mkdir -p three && cp -r "${people[@]:0:3}" three

pipelines=('concat([pca(components=2) | unit], [resize(width=2, height=2)]) | knn(k={1..3:2})'
    '{pca(components={1,2}), lda} | knn(metric={euclidean,cosine})'
    'discretize | jmi(k=3) | naive_bayes'
    'fisher_score(k=3) | wrapper([knn], search={forward,genetic}, folds=2, budget=6) | knn'
    'vote([impute | knn], [fisher_score(k=2) | naive_bayes], rule={majority,confidence})')
for stage in "${stages[@]}"; do
    if [[ $stage =~ ^(concat|vote|wrapper)\  ]]; then
        continue # written with their brackets above
    elif [[ $stage == *classif* ]]; then
        pipelines+=("${stage% *}")
    else
        pipelines+=("${stage% *} | knn")
    fi
done
for i in "${!pipelines[@]}"; do
    echo -n "${pipelines[i]}" >"../spec/$i"
    for size in 4x4 8x8 16x16 none; do # the smallest that the stages take
        if [[ $size == none ]]; then
            echo "No model of ${pipelines[i]} among the seeds: $(<refusal)"
        elif facespace train three -q --size $size -p "${pipelines[i]}" -o model >/dev/null 2>refusal; then
            entries model >"../model/$i"
            break
        fi
    done
done
cp model ../model/zip
for folder in three faces; do
    facespace train $folder -q --size 6x6 -p 'lda | knn' --false-accept 1% -o model >/dev/null
    entries model >../model/$folder
done
printf '%s\n' "${stage_words[@]}" "${numbers[@]}" ' | ' .. | dictionary spec
# Enough rows for knn to build its tree.
seq 1024 | awk '{ print $1 % 31 "," $1 % 2 }' >long.csv
facespace train long.csv -q --label 2 -p 'standardize | unit | knn' -o model >/dev/null
entries model 99999 >../model/long
extremes=('\xff\xff\xff\xff\xff\xff\xef\x7f' '\xff\xff\x7f\x7f' '\xe0\x7f' '\xe0\xff')
printf '%s\n' "${stage_words[@]}" "${numbers[@]}" "${array_words[@]}" "${extremes[@]}" null | dictionary model

cp "$(find faces -name '*.pgm' -print -quit)" ../pnm/face
for kind in 1 4; do printf 'P%s\n# note\n3 2\n0 1 0 1 1 0\n' $kind >../pnm/$kind; done
for kind in 2 3 5 6; do printf 'P%s\r\n2 1 300\r\n1 2 3 4 5 255\n' $kind >../pnm/$kind; done
printf '%s\n' P{1..6} "${numbers[@]}" | dictionary pnm

for kind in 5 6; do printf 'P%s\n2 1\n255\nabcdef' $kind $kind >../frames/$kind; done
# Two JPEG frames in outline, each with a thumbnail in its metadata.
for _ in 1 2; do
    printf '\xff\xd8\xff\xe1\x00\x9e\xff\xd8\xff\xdb%150s\xff\xd9' ''
    printf '\xff\xdb\x00\x04ab\xff\xda\x00\x02a\xff\x00b\xff\xd0c\xff\xd9'
done >../frames/jpeg
printf '%s\n' P5 P6 '\xff\xd8\xff' '\xff\xd9' '\xff\xda' "${numbers[@]}" | dictionary frames

facespace train three -q --size 4x4 -p 'pca(components=3)' -o model >/dev/null
facespace transform model three -q -o faces.csv >/dev/null
facespace transform model three -q -o faces.npy >/dev/null
cp faces.csv ../table
printf '%s\n' id,a,b,site,kind s1,1,2.5,x,cat 's2,3,-4e1,y,"dog"' s3,5,6,x,cat s4,7,8,z,dog >../table/plain
for blank in {1..6}; do # the size of an input picks its options
    { cat ../table/plain && head -c "$blank" /dev/zero | tr '\0' '\n'; } >"../table/plain$blank"
done
{ printf '\xef\xbb\xbfTitle\r\n\r\n' && sed 'y/,./;,/; s/$/\r/' ../table/plain; } >../table/spreadsheet
printf '%s\n' 'gene s1 s2 s3' 'kind a b a' 'g1 1 2 3' 'g2 4 NA 6' | tr ' ' '\t' >../table/genes
printf '%s\n' 1,2,3,0 4,5,6,1 7,8,9,0 >../table/bare
printf '%s\n' "${numbers[@]}" NA label class kind site id '""' sep= '\x0d\x0a' '\xff\xfe' | dictionary table

printf '%s\n' '+1 1:0.5 4:2 # note' '-1 qid:1 2:1e3 3:-1' '2' >../libsvm/plain
printf '%s\r\n' '1 0:1 3:255' '2 1:7' >../libsvm/from_zero
printf '%s\n' "${numbers[@]}" qid: | dictionary libsvm

cp faces.npy ../numpy
for shape in '4, 3' '4, 2, 3'; do
    { printf '\n@@@ X.npy\n' && array '>i2' "$shape" '\0\1\0\7\0\5' &&
        printf '\n@@@ y.npy\n' && array '|u1' 4, '\1\2'; } >"../numpy/${shape//, /x}"
done
array '|u1' 12, '\1\1\1\1\2\2\2\2\3\3\3\3' >y.npy
cmake -E tar cf ../numpy/compressed --format=zip faces.npy y.npy
printf '%s\n' "${numbers[@]}" "${array_words[@]}" | dictionary numpy

for path in "$root"/experiments/*.json; do
    jq -c 'del(.notes, .citation) | .rows |= .[:2] | walk(if type == "object" and .split then
        .split = "per-class:2" else . end)' "$path" >"../experiment/${path##*/}"
done
{ jq -r '.. | objects | keys[] | tojson' "$root"/experiments/*.json &&
    printf '%s\n' "${stage_words[@]}" "${numbers[@]}" null kfold: holdout:; } | dictionary experiment

sed -n '/TINY\[\] =/,/;$/s/^ *"\(.*\)";\?$/\1/p' "$root/tests/face/test_detector.c" >../cascade/tiny
{ grep -o '<[^>]*>' ../cascade/tiny && printf '%s\n' "${numbers[@]}" 3 64; } | dictionary cascade
