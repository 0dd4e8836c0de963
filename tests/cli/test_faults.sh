#!/usr/bin/env bash
# A full disk, a closed pipe, signals and kills leave each file whole, and no other beside it.
# FACESPACE_KILLS sets how often `train` and `enroll` are each killed.
# shellcheck source=tests/cli/support.sh
source "$(dirname "$0")/support.sh"

draw_faces faces 5 3 >/dev/null
people=(faces/*/)
mv "${people[0]}" newcomer
photos=(faces/*/*)
mkdir kept
exits 0 train faces -o kept/model.fsp
for name in rows.csv rows.npy page.html picture.png; do
    echo earlier >"kept/$name"
done
cp -a kept before

untouched() {
    diff -r before kept >out || fail "$1 changed or left a file"
}

# full_disk ARGUMENT...: no file can grow past 1 KB.
full_disk() {
    (ulimit -f 1 && exits 1 "$@" --quiet)
    holds err "File too large"
    untouched "a full disk in $1"
}

plain=(--size 16x16 -p 'pca | knn')
full_disk train faces -o kept/model.fsp
full_disk train faces -o kept/new.fsp "${plain[@]}"
full_disk enroll kept/model.fsp ada newcomer
full_disk forget kept/model.fsp "$(basename "${people[1]}")"
full_disk transform kept/model.fsp faces -o kept/rows.csv
full_disk transform kept/model.fsp faces faces faces -o kept/rows.npy
full_disk select faces --size 16x16 -p fisher_score --json -o kept/rows.csv
full_disk evaluate faces "${plain[@]}" --split kfold:3 --report kept/page.html
full_disk inspect kept/model.fsp --report kept/page.html
full_disk predict kept/model.fsp "${photos[0]}" --annotate kept/picture.png
refuses 1 "No space left" train faces -o /dev/full "${plain[@]}"

# unheard CAUSE ARGUMENT...: standard output takes nothing.
unheard() {
    local status=0
    facespace "${@:2}" 2>err || status=$?
    ((status == 1)) || fail "$2 gave status $status" >&2
    holds err "standard output: $1" >&2
}

exec {closed}> >(:)
wait $!
for call in "predict kept/model.fsp faces" "inspect kept/model.fsp --json" stages --help; do
    read -ra words <<<"$call"
    unheard "No space left" "${words[@]}" >/dev/full
    unheard "Broken pipe" "${words[@]}" >&"$closed"
done
unheard "Broken pipe" train faces -o piped.fsp >&"$closed"
cmp piped.fsp kept/model.fsp || fail "a closed pipe damaged the model"

# These searches would take minutes. The summary of the data says that one has begun.
search=(faces --size 32x32 -p 'fisher_score(k={1..500}) | adaboost' --inner-repeats 1000)
mkfifo messages
for signal in INT TERM HUP; do
    for call in "train -o kept/model.fsp" "select -o kept/rows.csv" "evaluate --report kept/page.html"; do
        read -ra words <<<"$call"
        env --default-signal facespace "${words[@]}" "${search[@]}" >out 2>messages &
        job=$! status=0
        { read -r && kill -s $signal $job && cat >err; } <messages
        wait $job || status=$?
        ((status == 128 + $(kill -l $signal))) || fail "SIG$signal in $call gave status $status"
        untouched "SIG$signal in $call"
    done
done 2>/dev/null

# Returns once the process has written something, or is gone. With --quiet the model comes first.
await_writing() {
    local written=0
    while ((written == 0)) && { read -r && read -r _ written; } <"/proc/$1/io"; do :; done
}

# killed ARGUMENT...: kills at moments spread over a whole run, and every other time in the write.
killed() {
    local kills=${FACESPACE_KILLS-6} began=${EPOCHREALTIME/[.,]/} microseconds i job
    exits 0 "$@"
    microseconds=$((${EPOCHREALTIME/[.,]/} - began))
    mv kept/model.fsp finished.fsp
    for ((i = 0; i < kills; i++)); do
        cp before/model.fsp kept/
        facespace "$@" --quiet >out 2>err &
        job=$!
        if ((i % 2)); then await_writing $job; else sleep "$((microseconds * i / kills))e-6"; fi
        kill -s KILL $job || true
        wait $job || true
        # Linux cannot name a file and replace another in one step. Between the two it is whole.
        find kept -name '.facespace-*' -exec cmp -s finished.fsp {} \; -delete
        if cmp -s finished.fsp kept/model.fsp; then cp before/model.fsp kept/; fi
        untouched "kill $i of $1"
    done 2>/dev/null
}

killed train faces -o kept/model.fsp --size 40x48
killed enroll kept/model.fsp ada newcomer
exits 0 enroll kept/model.fsp ada newcomer
cmp finished.fsp kept/model.fsp || fail "the kills hindered a later enrolment"
