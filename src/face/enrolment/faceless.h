/* Finding the pictures that show no face among crops, which are otherwise taken unseen. */
#pragma once

#include "face/photo_facts.h"

/* For each of `crops`, in scratch: why it is unusable, or NULL. `usual` are the crops that it
 * should resemble, with labels, and may be the same. Both are bytes of one size, framed as
 * `framing` says. */
FSP_MUST_USE fsp_status faceless_find(fsp_run *run, const fsp_data *usual, const fsp_data *crops,
                                      face_framing framing, const char ***problems);
/* Whether a photo is kept, which it is if its `problem` is NULL. Warns of one that is not. */
bool photo_passes(fsp_run *run, const char *path, const char *problem);
