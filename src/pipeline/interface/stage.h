/* A stage is one constant descriptor. The driver checks its needs, prefixes its messages with its
 * name and rewinds the scratch after each hook. */
#pragma once

#include "data/values.h"
#include "linalg/linalg.h"
#include "pipeline/interface/params.h"
#include "pipeline/interface/state.h"

typedef enum stage_role { STAGE_PREPARE, STAGE_PROJECT, STAGE_SELECT, STAGE_CLASSIFY } stage_role;

enum stage_needs {
    FSP_NEEDS_LABELS = 1, /* and at least two classes among them */
    FSP_NEEDS_IMAGES = 2,
    FSP_NEEDS_CLASSIFIERS = 4, /* at the end of each sub-pipeline */
    FSP_NEEDS_NONNEGATIVE = 8, /* values, in training and afterwards */
};

/* Whether a stage reads the rows' embeddings, in rising order of need. */
typedef enum embedding_use {
    EMBEDDINGS_UNUSED,
    EMBEDDINGS_IF_ANY,
    EMBEDDINGS_NEEDED
} embedding_use;

/* One of several settings of a stage that work on the same data. */
typedef struct stage_candidate {
    const void *params;
    fsp_state *state;
} stage_candidate;

/* A row x has the values weights x + intercepts. */
typedef struct linear_function {
    matrix weights;
    double *intercepts;
} linear_function;

typedef struct fsp_stage {
    const char *name, *summary;
    stage_role role;
    unsigned needs;
    embedding_use embedding_use;
    /* TAKES_ flags. The driver makes other forms dense doubles, and categories one-hot columns. If
     * a stage takes categories and keeps its columns, the driver passes them through unchanged. */
    unsigned takes;
    bool keeps_columns; /* output column j stands for input column j */
    bool fills_missing; /* any other stage is refused data with missing values */
    bool takes_weights; /* any other that fits warns of sample weights, unless it prepares */
    bool has_margins;   /* a classifier whose apply heeds output->destination.margins */
    /* Written with sub-pipelines in brackets. The driver fits them first, into state->members. */
    bool takes_members;
    bool one_member; /* with that: it takes just one */
    /* With both: the member is not fitted or stored but lent as state->runner. */
    bool tries_member;
    /* With takes_members: the stage's own fit tries them out, and fits those that it wants. */
    bool chooses_members;
    const param_table *params;

    /* At most one of the two. fit_many shares work among candidates; a lone fit has count 1. */
    fsp_status (*fit)(fsp_run *run, const void *params, const fsp_data *train, fsp_state *state);
    fsp_status (*fit_many)(fsp_run *run, const stage_candidate *candidates, size_t count,
                           const fsp_data *train);

    /* Runs after both fit and load. Checks everything that apply relies on, and sets
     * state->output. Optional for a stage without arrays. */
    fsp_status (*validate)(fsp_run *run, const void *params, fsp_state *state);

    /* One of the two. An output arrives with its form and rows set; the stage adds the values with
     * data_add_reals or data_add_bytes. A classifier gives a score per class, summing to 1: the
     * first largest is the prediction (but see class_factors) and its score the confidence.
     * apply_many gets candidates that one call fitted together. */
    fsp_status (*apply)(fsp_run *run, const void *params, const fsp_state *state,
                        const fsp_data *input, fsp_data *output);
    fsp_status (*apply_many)(fsp_run *run, const stage_candidate *candidates, size_t count,
                             const fsp_data *input, fsp_data *outputs);

    /* For a classifier with flat boundaries: those, as fsp_model_coefficients describes them, in
     * scratch. */
    fsp_status (*coefficients)(fsp_run *run, const fsp_state *state, linear_function *result);

    /* Instead of apply, for a stage that adds training rows; probes pass through it unchanged. The
     * output has the training rows, then as many again for each copy, in the same order and with
     * the same labels, weights and groups. add_rows adds all the values, unless there are 0 copies.
     */
    size_t (*copies)(const void *params, const fsp_data *train);
    fsp_status (*add_rows)(fsp_run *run, const void *params, const fsp_data *train,
                           fsp_data *output);
} fsp_stage;
