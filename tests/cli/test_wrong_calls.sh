#!/usr/bin/env bash
# Help, wrong calls and failures: the status, the message, and that nothing is lost.
# shellcheck source=tests/cli/support.sh
source "$(dirname "$0")/support.sh"

write_table low high >table.csv
cp table.csv original.csv
exits 0 train table.csv --label kind -o model.fsp

exits 0 --version
holds out "BLAS: "
holds out "SIMD: "
exits 0 --help
for command in train predict evaluate select transform inspect stages; do
    exits 0 "$command" --help
    holds out "  facespace $command"
    [[ $(wc -L <out) -le 80 ]] || fail "the help of $command is too wide"
done

refuses 2 "Usage"
refuses 2 "comes first" --json stages
refuses 2 "did you mean 'train'" trian
refuses 2 "did you mean --repeats" evaluate table.csv --repeets=3
refuses 2 "did you mean 'knn'" stages kmn
refuses 2 "does not apply to train" train table.csv -o new.fsp --split kfold:3
refuses 2 "--output is missing" train table.csv
refuses 2 "--output needs a value" train table.csv -o
refuses 2 "is empty" train table.csv -o ''
refuses 2 "takes no value" stages --json=yes
refuses 2 "argument is missing" predict model.fsp
refuses 2 "unexpected argument 'more'" inspect model.fsp more
refuses 2 "takes one --pipeline" train table.csv -o new.fsp -p knn -p knn
refuses 2 "not both" evaluate table.csv --split kfold:3 --test table.csv
refuses 2 "thirds" evaluate table.csv --label kind --split thirds
for number in 0 -1 1.5 x 99999999999999999999; do
    refuses 2 "whole number" evaluate table.csv --repeats "$number"
done
for size in 32 32x 0x5 3x4x5; do
    refuses 2 "32x32" evaluate table.csv --size "$size"
done

# Pipelines and outputs are checked before the data is read.
refuses 1 "absent.csv" train absent.csv -o new.fsp
refuses 2 "nonesuch" train absent.csv -o new.fsp -p 'unit | nonesuch'
refuses 1 "cannot write nowhere/new.fsp" train absent.csv -o nowhere/new.fsp
refuses 1 "cannot write ." train absent.csv -o .
refuses 2 ".csv, .npy or .npz" transform model.fsp absent.csv -o new.txt

# Inputs and earlier outputs survive.
ln -s table.csv link.csv
mkdir -p photos/ann
echo image >photos/ann/1.pgm
refuses 2 "also an input" train table.csv -o ./table.csv
refuses 2 "also an input" transform model.fsp link.csv -o table.csv
refuses 2 "would replace" train photos -o photos/ann/1.pgm
refuses 2 "standard output" train table.csv -o out
cmp table.csv original.csv
cp model.fsp earlier.fsp
refuses 1 "absent.csv" train absent.csv -o model.fsp
(
    ulimit -f 0
    facespace train table.csv --label kind -o model.fsp
) 2>&1 | cat >err && fail "a file size limit went unnoticed"
holds err "model.fsp"
cmp model.fsp earlier.fsp

# Results that cannot be written are an error.
cannot_print() {
    local status=0
    facespace stages 2>err || status=$?
    ((status == 1)) && grep -q "standard output" err
}
cannot_print >/dev/full || fail "a full disk went unnoticed"
exec {closed}> >(:)
wait $!
cannot_print >&"$closed" || fail "a closed pipe went unnoticed"

# Names stay text, and wide ones line up.
write_table $'red\e[31m' $'next\xc2\x9bline' >control.csv
exits 0 train control.csv --label kind -o control.fsp
for call in "predict control.fsp control.csv" "inspect control.fsp" "inspect control.fsp --json"; do
    read -ra words <<<"$call"
    exits 0 "${words[@]}"
    holds out red
    ! grep -q -e $'\e' -e $'\xc2\x9b' out err || fail "a control character was printed"
done
refuses 1 'no\x1bsuch' inspect $'no\esuch'
{ write_table 王芳 a && write_table b c | tail -n +2 && write_table 李明明 d | tail -n +2; } >wide.csv
exits 0 train wide.csv --label kind -o wide.fsp -p knn
exits 0 inspect wide.fsp
holds out "  a       b     c  d"
holds out "  李明明  王芳"

# A signal cancels the work. The summary shows that the work has begun.
rm err
facespace evaluate table.csv --label kind --repeats 2000 --inner-repeats 100 --threads 1 \
    -p 'pca(components={1,2,3}) | knn' >out 2>err &
until [[ -s err ]]; do sleep 0.05; done
kill -TERM $!
status=0
wait $! || status=$?
((status == 143)) || fail "status $status after SIGTERM"
holds err "cancelled"
