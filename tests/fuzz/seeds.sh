#!/usr/bin/env bash
# seeds.sh BUILD FOLDER: writes FOLDER/TARGET/* and FOLDER/TARGET.dict with the programs in BUILD.
set -euo pipefail
root=$(cd "$(dirname "$0")/../.." && pwd)
PATH=$(realpath "$1"):$PATH
mkdir -p "$2"/{spec,pnm,frames,numpy,libsvm,matrix_market,h5ad,sheet,table,arff,geo,gct,orange,xlsx,experiment,cascade,model,work}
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

attributes=('% note' '@relation r' "@attribute 'a b' real" '@attribute n {1,"2 3"}' '@attribute s string'
    '@ATTRIBUTE kind {x,z}' @data)
printf '%s\n' "${attributes[@]}" "1.5,1,'it\\'s',x" '?,"2 3",b,z,{2} % note' '3 1 c x' >../arff/dense
printf '%s\n' "${attributes[@]}" '{0 2, 3 z}' '{}' '{1 "2 3", 2 a}, {.5}' >../arff/sparse
printf '%s\n' "${numbers[@]}" @attribute date relational numeric class | dictionary arff

tabs() { printf '%s\n' "$@" | tr ' ' '\t'; }
tabs '!Series_title "t"' '!Sample_title "a" "b" "c"' '!Sample_characteristics_ch1 kind:x age:3 kind:x' \
    '!Sample_characteristics_ch1 "" kind:z kind:y' '!series_matrix_table_begin' '"ID_REF" s1 s2 s3' \
    '"g1" 1 null 3' '"g2" 4 5 6' '!series_matrix_table_end' >../geo/plain
printf '%s\n' "${numbers[@]}" '!Sample_source_name_ch2' '\x0d\x0a' | dictionary geo
tabs '#1.2' '2 3' 'NAME Description s1 s2 s3' 'g1 na 1 2 3' 'g2 7 4 5 6' >../gct/old
tabs '#1.3' '2 3 1 1' 'id name s1 s2 s3' 'kind -666 x z x' 'g1 a 1 2 3' 'g2 b 4 5 6' >../gct/new
printf '%s\n' "${numbers[@]}" '\x0d\x0a' | dictionary gct
tabs 'a b w name kind' 'c d c string d' ' k=v weight meta class' '1 2 1 p x' '3 ? 2 q z' >../orange/plain
printf '%s\n' "${numbers[@]}" continuous discrete time ignore 'PAR1\x15' '[{' | dictionary orange

part() { printf '\n@@@ %s\n<root>%s</root>' "$1" "${*:2}"; }
relation() { printf '<Relationship Id="%s" Type="/%s" Target="%s"/>' "$1" "$2" "$1"; }
{
    part _rels/.rels "$(relation book officeDocument)"
    part book '<workbookPr date1904="1"/><sheet name="a" id="a"/><sheet name="b" id="b" state="hidden"/>'
    part _rels/book.rels "$(relation a worksheet && relation b worksheet && relation s sharedStrings &&
        relation t styles)"
    part s '<si><t>kind</t></si><si><r><t>x_x0041_</t></r><rPh><t>y</t></rPh></si>'
    part t '<numFmts><numFmt numFmtId="164" formatCode="[Red]d\-mmm"/></numFmts>' \
        '<cellXfs><xf numFmtId="0"/><xf numFmtId="164"/></cellXfs>'
    for sheet in a b; do
        part $sheet '<row r="1"><c t="s"><v>0</v></c><c t="inlineStr"><is><t>a</t></is></c>' \
            '<c s="1"><v>44441</v></c></row><row><c t="s"><v>1</v></c><c r="B2"><v>1.5</v></c>' \
            '<c t="e"><v>#REF!</v></c></row><row r="4"><c t="b"><v>1</v></c><c><f>1</f><v>2</v></c></row>'
    done
} >../xlsx/plain
{ grep -o '<[^>]*>' ../xlsx/plain | grep -vF "\\" && printf '%s\n' "${numbers[@]}" XFD 1048576; } | dictionary xlsx

printf '%s\n' '4 2 1' '# ill well' '0 1 1 0' >../sheet/classes
printf '%s\n' id,kind,site,w,patient s2,a,x,1,p s1,b,y,2.5,p 3-a,a,x,0,q 4,NA,y,1,r s9,b,y,1,r >../sheet/named
printf '%s\n' '"","x"' '"1",1' '"2",2' '"3",1' '"4",2' >../sheet/numbered
printf '%s\n' label a b a b >../sheet/alone
printf '%s\n' "${numbers[@]}" NA label kind site id patient s1 s2 '#numeric' | dictionary sheet

printf '%s\n' '+1 1:0.5 4:2 # note' '-1 qid:1 2:1e3 3:-1' '2' >../libsvm/plain
printf '%s\r\n' '1 0:1 3:255' '2 1:7' >../libsvm/from_zero
printf '%s\n' "${numbers[@]}" qid: | dictionary libsvm

market() { printf '%s\n' "%%MatrixMarket matrix $1" '% note' "${@:2}" >"../matrix_market/${1// /_}"; }
market 'coordinate real general' '3 4 4' '3 4 1e1' '1 2 .5' '3 1 -2' '3 4 5'
market 'coordinate pattern symmetric' '3 3 2' '2 2' '3 1'
market 'array integer skew-symmetric' '3 3' 1 2 3
printf '%s\n' "${numbers[@]}" array general symmetric pattern | dictionary matrix_market

# In the form that tests/io/hdf5_text.h reads.
cells=('obs/cell varying 3 a b c' 'obs@_index varying 1 cell' 'obs/donor/values i8 3 5 5 9'
    'obs/donor/mask bool 3 0 0 0' 'var/_index fixed 3 g h i' 'var@_index fixed 1 _index')
printf '%s\n' 'X f4 3x3 0 .5 0 0 0 0 7 0 2' "${cells[@]}" 'obs/kind/codes i1 3 1 0 1' \
    'obs/kind/categories varying 2 T B' >../h5ad/dense
printf '%s\n' 'X/data f4 4 .5 2 3 4' 'X/indices i4 4 1 2 0 0' 'X/indptr i4 4 0 1 1 4' "${cells[@]}" \
    'X@encoding-type varying 1 csr_matrix' 'X@shape i8 2 3 3' 'obs/label i1 3 1 0 1' \
    'obs/__categories/label varying 2 T B' >../h5ad/csr
printf '%s\n' 'X/data f8 3 7 .5 2' 'X/indices i8 3 2 0 2' 'X/indptr i8 4 0 1 2 3' \
    'X@h5sparse_format fixed 1 csc' 'X@h5sparse_shape i8 2 3 3' 'obs records 3 a 1 b 0 c 1' \
    'uns/kind_categories fixed 2 T B' >../h5ad/csc
printf '%s\n' "${numbers[@]}" f4 f8 i1 i8 bool fixed varying records kind codes mask | dictionary h5ad

cp faces.npy ../numpy
entry() { printf '\n@@@ %s.npy\n' "$1" && array "${@:2}"; }
for format in csr csc coo; do
    { entry format '|S3' '' $format && entry shape '|u1' 2, '\3\3' && entry data '|i1' 3, '\5\6\7' &&
        entry indices '|i1' 3, '\2\0\2' && entry indptr '|i1' 4, '\0\1\1\3' &&
        entry col '|i1' 3, '\2\0\2' && entry row '|i1' 3, '\1\0\1' &&
        entry y '|u1' 3, '\1\2\1'; } >../numpy/$format
done
for shape in '4, 3' '4, 2, 3'; do
    { entry X '>i2' "$shape" '\0\1\0\7\0\5' && entry y '|u1' 4, '\1\2'; } >"../numpy/${shape//, /x}"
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
