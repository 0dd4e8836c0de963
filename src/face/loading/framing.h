/* How a set of photos frames its faces, and what a row shows of a face. */
#pragma once

#include "face/detect/detector.h"
#include "io/folders/listing.h"

/* A row is as wide as the aligned face and this much taller, which takes in the chin and hairline
 * but little background. */
#define CROP_TALLNESS 1.25

static inline photo_source photo_of(const listed_file *file)
{
    return (photo_source){.size = file->size, .path = file->path, .given = file->in_memory};
}

/* Decides from a sample of the photos whether they need detection, and if not, notes where their
 * faces lie. */
FSP_MUST_USE fsp_status framing_learn(fsp_run *run, const face_detector *detector,
                                      const file_listing *listing, face_framing *framing);

/* Gives a framing of crops the face that has the usual landmarks. */
void framing_assume_usual(face_framing *framing);

/* What a row shows of a photo with this aligned face. The framing is detected or has a face. */
region framing_around(const face_framing *framing, region face);
