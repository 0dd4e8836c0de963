#!/usr/bin/env bash
# Face models: enrolling, forgetting and verifying.
# shellcheck source=tests/cli/support.sh
source "$(dirname "$0")/support.sh"

draw_faces drawn 8 3
drawn=(drawn/*/)
mkdir faces
mv "${drawn[0]}" faces/ada
mv "${drawn[1]}" faces/bob
mv "${drawn[2]}" faces/cy
ada=(faces/ada/*) bob=(faces/bob/*)

exits 0 train faces -o all.fsp
holds out "Framing: "
holds out "at most 1%"
holds out "Vectors: descriptors alone"
holds out "Known faces: about"
exits 0 train faces -o lax.fsp -p 'unit | knn' --false-accept 5% --json
json '.gallery.false_accept == 0.05'
exits 0 train faces -o plain.fsp -p 'unit | knn' --json
json '.gallery == null'
for rate in 0 5 0,01 nan 1%%; do
    refuses 2 "such as 0.01 or 1%" train faces -o lax.fsp --false-accept "$rate"
done

exits 0 verify all.fsp ada "${ada[@]}"
exits 1 verify all.fsp ada "${ada[0]}" "${bob[0]}"
[[ $(cut -f2 out) == $'yes\nno' ]] || fail "the verdicts are not yes, no"
exits 1 verify all.fsp ada "${bob[0]}" --json
json '.verified == false and .predictions[0].nearest == "bob"'

exits 0 predict all.fsp "${ada[0]}" --annotate one.png
holds one.png PNG
exits 0 predict all.fsp "${ada[0]}" --annotate one.JPG
holds one.JPG JFIF
refuses 2 ".jpg or .png" predict all.fsp "${ada[0]}" --annotate one.webp
exits 0 predict all.fsp faces/ada faces/bob --annotate pictures
[[ $(find pictures -name '*.png' | wc -l) == 6 ]] || fail "a photo has no picture"
refuses 2 "new folder" predict all.fsp faces --annotate pictures
refuses 2 "one photo" predict all.fsp faces --annotate one.png
refuses 2 "also an input" predict all.fsp one.png --annotate one.png

{ printf 'P5 92 112 255\n' && head -c $((92 * 112)) /dev/zero; } >blank.pgm
exits 0 predict all.fsp blank.pgm --top 2 --json
json '.predictions[0] | .label == null and .nearest == null and .problem == "blank image"'
exits 1 verify all.fsp ada blank.pgm
refuses 1 "blank.pgm: blank image" enroll all.fsp eve "${ada[0]}" blank.pgm

# A refusal leaves the file as it was.
cp all.fsp before.fsp
refuses 2 "nobody called 'eve'" forget all.fsp eve
refuses 2 "answer for strangers" enroll all.fsp Unknown "${ada[0]}"
refuses 2 "not blank" enroll all.fsp ' ' "${ada[0]}"
refuses 1 "missing.pgm" enroll all.fsp eve "${ada[0]}" missing.pgm
refuses 1 "missing.fsp" forget missing.fsp ada
refuses 2 "not a face model" enroll plain.fsp eve "${ada[0]}"
cmp all.fsp before.fsp

exits 0 forget all.fsp bob
exits 0 train faces --exclude bob -o never.fsp
cmp all.fsp never.fsp || fail "forgetting left a trace"
exits 0 predict all.fsp "${bob[0]}"
[[ $(cut -f2 out) == unknown ]] || fail "a forgotten person was named"
exits 0 predict all.fsp "${bob[0]}" --json
json '.predictions[0] | .label == null and .nearest != null and .confidence <= 0.5'
exits 0 forget all.fsp cy
refuses 2 "only person" forget all.fsp ada

# Updates at the same time, by the file's name and through a link.
ln -s all.fsp link.fsp
names=(all.fsp link.fsp) jobs=()
for i in 3 4 5 6 7; do
    facespace enroll "${names[i % 2]}" "new $i" "${drawn[i]}" --quiet >/dev/null &
    jobs+=($!)
done
for job in "${jobs[@]}"; do
    wait "$job" || fail "an enrolment failed"
done
exits 0 inspect all.fsp --json
json '.classes == 6 and .samples == 18'
exits 0 verify all.fsp "new 5" "${drawn[5]}"
[[ -L link.fsp && $(stat -c %a all.fsp) == 600 ]] || fail "the link or the permissions changed"
