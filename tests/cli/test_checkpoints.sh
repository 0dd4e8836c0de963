#!/usr/bin/env bash
# A run that is cut short resumes, and only as the same run.
# shellcheck source=tests/cli/long_runs.sh
source "$(dirname "$0")/long_runs.sh"

exits 0 "${evaluation[@]}"
matches evaluation
! compgen -G "$XDG_CACHE_HOME/facespace/*" || fail "left a file"

# Killed, which may be late on a busy machine but never after success.
slower=(evaluate data.csv "${data[@]}" -p 'forest(trees=400)' --repeats 4 --json)
expect slower "${slower[@]}"
facespace "${slower[@]}" --checkpoint killed --threads 1 >/dev/full 2>err &
soon has_trials killed
kill -KILL $! || true
wait $! || true
exits 0 "${slower[@]}" --checkpoint killed
holds err "resuming from killed"
matches slower
[[ ! -e killed ]] || fail "success left the checkpoint"

# Torn in the middle of a record, and then again after more were added.
unfinished torn "${reproduction[@]}"
halve torn
unfinished torn "${reproduction[@]}"
grep -qE ": [4-7] of 12 tasks" err || fail "did not resume from the middle"
exits 0 "${reproduction[@]}" --checkpoint torn
holds err "12 of 12 tasks"
matches reproduction

# The trials with strangers are kept with the others.
unfinished open "${open_set[@]}"
refuses 1 "from a run with other data" "${open_set[@]/0.3/0.2}" --checkpoint open
cp open half
halve half
exits 0 "${open_set[@]}" --checkpoint half
holds err "resuming from half"
matches open_set
exits 0 "${open_set[@]}" --checkpoint open
holds err "40 of 40 tasks"
matches open_set

unfinished whole "${evaluation[@]}"
[[ $(stat -c %a whole) == 600 ]] || fail "others may read the checkpoint"
cp whole damaged
printf 'damage' | dd of=damaged bs=1 seek=$(($(stat -c %s whole) / 8)) conv=notrunc status=none
exits 0 "${evaluation[@]}" --checkpoint damaged
grep -qE ": [1-9] of 40 tasks" err || fail "did not stop at the damage"
matches evaluation

cp whole before
cp data.csv original.csv
for change in --seed=1 --inner-folds=3 --split=kfold:4 --pipeline=tree; do
    refuses 1 "from a run with other data" "${evaluation[@]}" "$change" --checkpoint whole
done
for change in '2s/^[^,]*/0.5005/' '2s/k0/k1/' '2s/s0/s3/'; do
    sed "$change" original.csv >data.csv
    refuses 1 "from a run with other data" "${evaluation[@]}" --checkpoint whole
done
cp original.csv data.csv
cmp whole before
refuses 1 "is not a checkpoint" "${evaluation[@]}" --checkpoint data.csv
cmp data.csv original.csv
refuses 1 "No such file" "${evaluation[@]}" --checkpoint absent/kept
refuses 2 "not both" "${evaluation[@]}" --checkpoint whole --no-checkpoint

# In the cache, a checkpoint is named by the key that follows its title.
mkdir -p "$XDG_CACHE_HOME/facespace"
cached=$XDG_CACHE_HOME/facespace/$(od -An -tx1 -j22 -N32 whole | tr -d ' \n').checkpoint
cp whole "$cached"
for change in --seed=1 --no-checkpoint; do
    exits 0 "${evaluation[@]}" "$change"
    ! grep -q resuming err || fail "resumed despite $change"
done
exits 0 "${evaluation[@]}"
holds err "40 of 40 tasks"
matches evaluation
[[ ! -e $cached ]] || fail "success left the checkpoint"

# An old checkpoint in the cache goes, unless it is in use or could be someone's own file.
other=(evaluate data.csv "${data[@]}" -p tree)
cp whole "$cached"
touch -d '29 days ago' "$cached"
exits 0 "${other[@]}"
[[ -e $cached ]] || fail "pruned a recent checkpoint"
touch -d '31 days ago' "$cached"
flock "$cached" facespace "${other[@]}" >out 2>err
[[ -e $cached ]] || fail "pruned a checkpoint in use"
foreign=("${cached%/*}"/{mine,"$(printf %064d 0)",pipe}.checkpoint)
cp whole "${foreign[0]}"
head -c 100 /dev/zero >"${foreign[1]}" # named after its key, but without the title
mkfifo "${foreign[2]}"
touch -d '31 days ago' "${foreign[@]}" whole
exits 0 "${other[@]}"
[[ ! -e $cached ]] || fail "kept an abandoned checkpoint"
ln -s "$PWD/whole" "$cached"
touch -h -d '31 days ago' "$cached"
exits 0 "${other[@]}"
ls "${foreign[@]}" "$cached" whole >out 2>err || fail "pruned a file that is not ours"
rm "$cached"
cp -p whole "$cached"
exits 0 "${evaluation[@]}"
holds err "40 of 40 tasks"

# A long run starts one by itself, and goes on if it cannot.
rm -r "$XDG_CACHE_HOME"
XDG_CACHE_HOME=$PWD/data.csv facespace "${endless[@]}" >out 2>homeless &
homeless=$!
facespace "${endless[@]}" >out 2>err &
soon compgen -G "$XDG_CACHE_HOME/facespace/*.checkpoint" >/dev/null
soon grep -q "warning: cannot keep finished trials" homeless
kill $homeless $!
wait
holds homeless cancelled
holds err "the same command will resume"
[[ $(stat -c %a "$XDG_CACHE_HOME/facespace") == 700 ]] || fail "others may read the cache"
facespace "${endless[@]}" >out 2>again &
soon grep -qs "resuming from" again
kill $!
wait

# The result has the warnings of trials that an earlier run finished.
warned=(evaluate data.csv "${data[@]}" -p 'lda(components=5) | knn' --json)
expect warned "${warned[@]}"
json '.warnings | any(startswith("lda:"))'
unfinished with_warning "${warned[@]}"
exits 0 "${warned[@]}" --checkpoint with_warning
matches warned
