/* The parameter `scale` of the projections whose penalty or distances compare columns. They fit the
 * standardized data, and fold the scales into their components, so applying them costs no more.
 *
 * With `scale=auto`, lda, lddr, ridge, slda and lpp standardize a table's own columns, also
 * after `impute` or a selector. They do not standardize pixels or the output of any other stage.
 * Nor do they with `mu`, lddr's `ridge` or `method=fisherfaces`, which are meant for the data's
 * own units. */
#pragma once

#include "pipeline/interface/stage.h"

typedef enum scale_choice { SCALE_AUTO, SCALE_COLUMNS, SCALE_NONE } scale_choice;

extern const char *const scale_choices[];

#define SCALE_PARAM(holder)                                                                        \
    {                                                                                              \
        PARAM(holder, scale, PARAM_CHOICE),                                                        \
            .default_text = "auto", .choices = scale_choices,                                      \
            .help = "Standardize the columns first; auto does so for a table's own columns"        \
    }

typedef struct scaled_fit {
    scale_choice (*choice)(const void *params);
    fsp_status (*fit)(fsp_run *run, const stage_candidate *candidates, size_t count,
                      const fsp_data *train, bool standardized);
} scaled_fit;

/* Fits together the candidates that standardize, and those that do not. */
FSP_MUST_USE fsp_status fit_by_scale(fsp_run *run, scaled_fit method,
                                     const stage_candidate *candidates, size_t count,
                                     const fsp_data *train);
