/* The ways in which photos become rows: whole, or as crops of their faces. Each photos_read
 * function is the `read` of a photo_reader. */
#pragma once

#include "face/loading/embeddings.h"

/* One row for each photo, with detection as the listing's options ask. */
FSP_MUST_USE fsp_status photos_read_training(fsp_run *run, void *unused, file_listing *listing,
                                             fsp_data *data);

typedef struct probe_reading {
    const fsp_model *model;
    bool has_gallery;
    size_t faces;  /* found in the batches so far */
    bool prepared; /* these two are set, and serve every batch */
    face_tools tools;
    face_framing framing;
} probe_reading;

/* Opens, in scratch, all that any photo may need. Without this, each batch opens what it needs. */
FSP_MUST_USE fsp_status photos_prepare_probes(fsp_run *run, probe_reading *reading,
                                              const fsp_load_options *options);

/* Rows framed as the model's training photos were. `self` is a probe_reading. */
FSP_MUST_USE fsp_status photos_read_probes(fsp_run *run, void *self, file_listing *listing,
                                           fsp_data *data);
/* A row for every face. */
FSP_MUST_USE fsp_status photos_read_all_faces(fsp_run *run, void *unused, file_listing *listing,
                                              fsp_data *data);

typedef struct face_reading {
    bool one_face;     /* of each photo: the most prominent */
    bool vectors_only; /* nobody will look at the crops, so they may be small */
    size_t faces;      /* found in the batches so far */
} face_reading;

/* Likewise, with the embeddings that the options ask for, if a network is to be had. Photos that
 * show nothing but a face count too. `self` is a face_reading. */
FSP_MUST_USE fsp_status photos_read_embedded(fsp_run *run, void *self, file_listing *listing,
                                             fsp_data *data);

/* After a load that chose an embedder: embeds a table's images, or notes that the choice was none.
 * `model` is NULL for training data. */
FSP_MUST_USE fsp_status photos_settle_embedder(fsp_run *run, const fsp_model *model,
                                               const char *choice, fsp_data *data);
