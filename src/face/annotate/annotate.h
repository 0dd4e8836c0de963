/* Pictures of the faces that were found. */
#pragma once

#include "data/data.h"
#include "face/photo.h"

/* Saves the photo with a box and a caption for each face. */
FSP_MUST_USE fsp_status photo_annotate(fsp_run *run, const photo_source *photo,
                                       const fsp_face *faces, size_t count,
                                       const char *const *captions, const char *path);

/* As fsp_faces_annotate and fsp_faces_save_crop. */
FSP_MUST_USE fsp_status faces_annotate(fsp_run *run, const fsp_data *faces, size_t first,
                                       size_t count, const char *const *captions, const char *path);
FSP_MUST_USE fsp_status faces_save_crop(fsp_run *run, const fsp_data *faces, size_t row,
                                        const char *path);
