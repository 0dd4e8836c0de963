/* What a detector of faces is. */
#pragma once

#include "face/align/landmarks.h"
#include "pipeline/fit/model.h"

typedef struct found_face {
    region box;      /* upright, as it is shown to the user */
    region aligned;  /* a square that turns with the face; each detector has its own */
    landmarks marks; /* from YuNet alone */
    double score;    /* likewise; from 0 to 1 */
} found_face;

/* All in scratch. */
typedef struct found_faces {
    raster image; /* the photo as the detector read it; the faces' positions are in this */
    found_face *faces;
    size_t count;
} found_faces;

/* Reads the photo and fills `found`, which starts zeroed, in any order. */
typedef fsp_status face_search(fsp_run *run, void *model, const photo_source *source,
                               found_faces *found);

/* Threads may share one. */
typedef struct face_detector {
    detector_kind kind;
    void *model;
    face_search *search_photo; /* for faces of any size */
    face_search *search_crop;  /* for one that fills the picture */
} face_detector;
