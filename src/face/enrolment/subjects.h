/* Which of a photo's faces is the person that the photo is labelled with. */
#pragma once

#include "face/photo_facts.h"

/* `faces` are labelled, and each photo's are consecutive, as `standings` tell. Lists in scratch one
 * row of each photo that is kept, and warns of every photo that had several. */
FSP_MUST_USE fsp_status subjects_choose(fsp_run *run, const fsp_data *faces,
                                        const face_standing *standings, size_t **rows,
                                        size_t *count);

/* Replaces loaded training photos, whose rows are their most prominent faces, with their subjects,
 * in scratch. */
FSP_MUST_USE fsp_status subjects_for_training(fsp_run *run, const fsp_data **data);
/* A test keeps the most prominent faces, as a choice by label would flatter it. Says so. */
void subjects_warn_of_testing(fsp_run *run, const fsp_data *data);
