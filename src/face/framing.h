/* Finding the faces in a photo, and learning how a set of photos frames them. */
#pragma once

#include "face/align.h"
#include "face/photo_facts.h"
#include "io/folders/listing.h"

/* A crop is as wide as the detector's box and this much taller, which takes in the chin and
 * hairline but little background. */
#define CROP_TALLNESS 1.25

/* The cascade for faces, in scratch. */
FSP_MUST_USE fsp_status finder_load(fsp_run *run, const cascade **finder);

typedef struct searched_photo {
    grey_image image; /* a large photo is reduced */
    region *faces;    /* aligned, in `image`, largest first */
    size_t count;
} searched_photo;

/* Reads a measured file and finds its faces, all in scratch. */
FSP_MUST_USE fsp_status photo_search(fsp_run *run, const cascade *finder, const listed_file *file,
                                     searched_photo *photo);

/* Decides from a sample of the photos whether they need detection, and if not, notes where their
 * faces lie. */
FSP_MUST_USE fsp_status framing_learn(fsp_run *run, const cascade *finder,
                                      const file_listing *listing, face_framing *framing);

/* What a row shows of a photo with this face. The framing is detected or has a box. */
region framing_around(const face_framing *framing, region face);

/* The size, scaled in proportion so that its longer side lies in a range. */
image_size size_within(image_size size, double shortest, double longest);
/* Reads a photo at that size, in scratch. */
FSP_MUST_USE fsp_status photo_read(fsp_run *run, const char *path, image_size size,
                                   grey_image *image);
