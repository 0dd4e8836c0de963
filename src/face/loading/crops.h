/* Turns each photo into any number of crops and their embeddings, and those into rows. */
#pragma once

#include "face/loading/embeddings.h"
#include "face/photo_facts.h"

typedef struct photo_crops {
    size_t count;    /* at least 1: a photo without a face has a row with a problem */
    size_t left_out; /* less prominent faces */
    fsp_face *faces;
    uint8_t *pixels;
    float *embeddings;
    arena memory;
} photo_crops;

typedef struct cropping {
    const file_listing *listing;
    face_tools tools; /* has a detector if the framing is detected */
    face_framing framing;
    image_size size;
    bool search_all;     /* even photos that have the size of the training crops */
    bool one_face;       /* of each photo: the most prominent */
    photo_crops *photos; /* the result, in scratch: one per file */
} cropping;

FSP_MUST_USE fsp_status photos_crop(fsp_run *run, cropping *job);
/* Gives `data` a row for each crop. */
FSP_MUST_USE fsp_status photos_gather(fsp_run *run, const cropping *job, fsp_data *data);

/* Whether a photo can be taken unseen for a crop like the training ones. */
bool photo_is_usual(const cropping *job, image_size size);
