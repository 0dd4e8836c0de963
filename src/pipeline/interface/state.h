/* What a stage has learnt: named, typed arrays, so that saving, loading, freeing and inspecting are
 * written once. */
#pragma once

#include "data/data.h"

typedef enum array_type { ARRAY_REALS, ARRAY_FLOATS, ARRAY_INTEGERS, ARRAY_BYTES } array_type;

typedef struct state_array {
    const char *name;
    array_type type;      /* double, float, int32_t or uint8_t */
    size_t dimensions;    /* 0 for a diagnostic, 1 for a vector, 2 for a matrix */
    size_t rows, columns; /* 1 where there is no such dimension */
    void *values;
} state_array;

enum { MOST_ARRAYS = 16 };

struct fsp_state;

/* A stage's fitted sub-pipelines, which only the driver can look into. */
typedef struct stage_members {
    size_t count;
    struct chain *chains;
    /* The output is in scratch. */
    fsp_status (*apply)(fsp_run *run, const struct stage_members *members, size_t member,
                        const fsp_data *input, fsp_data *output);
    data_form *outputs; /* without features for a member that was left unfitted */

    /* For the fit of a stage that chooses its members. try_out fits a copy of one to `train`,
     * writes its scores for `test`, and forgets it; several threads may call it at once. */
    fsp_status (*try_out)(fsp_run *run, const struct stage_members *members, size_t member,
                          const fsp_data *train, const fsp_data *test, double *scores);
    fsp_status (*fit)(fsp_run *run, struct fsp_state *state, size_t member, const fsp_data *train);
} stage_members;

/* Tries a stage's sub-pipeline: fits it to `train`, gives a prediction for each row of `test`, and
 * forgets it. Several threads may call it at once. */
typedef struct stage_runner {
    const struct fsp_spec *member;
    fsp_status (*predict)(fsp_run *run, const struct stage_runner *runner, const fsp_data *train,
                          const fsp_data *test, fsp_prediction *predictions,
                          double *scores); /* NULL, or room for rows x classes */
} stage_runner;

typedef struct fsp_state {
    data_form input; /* set by the driver; one-hot unless the stage takes categories */
    size_t classes;  /* set by the driver */
    /* The driver presets a copy of the input's if the stage keeps its columns, and a column per
     * class for a classifier. Otherwise the stage's validate sets it. */
    data_form output;
    /* Optional, set by a classifier's validate: what each class's score is multiplied by when the
     * class to name is picked. The scores themselves stay probabilities. */
    const double *class_factors;
    /* Optional, set by validate: what `apply` keeps between calls to save time. It changes no
     * result, is not saved, and must be safe for several threads. */
    void *cache;

    state_array arrays[MOST_ARRAYS];
    size_t array_count;
    stage_members members;
    const stage_runner *runner; /* during the fit of a stage that tries its member */
    const char *note;           /* something that the user should know about this fit, or NULL */
    arena memory;
} fsp_state;

/* The class that a classifier names, given its scores for a row. */
fsp_prediction state_prediction(const fsp_state *state, const double *scores);

size_t array_element_size(array_type type);
const char *array_type_name(array_type type);

/* Adds an uninitialised array of the given name, type and shape, and sets array->values. The name
 * must outlive the state. */
FSP_MUST_USE fsp_status state_add(fsp_run *run, fsp_state *state, state_array *array);
/* Likewise, with a copy of array.values. */
FSP_MUST_USE fsp_status state_add_copy(fsp_run *run, fsp_state *state, state_array array);

FSP_MUST_USE fsp_status state_add_reals(fsp_run *run, fsp_state *state, const char *name,
                                        size_t count, double **values);
FSP_MUST_USE fsp_status state_add_integers(fsp_run *run, fsp_state *state, const char *name,
                                           size_t count, int32_t **values);
FSP_MUST_USE fsp_status state_add_matrix(fsp_run *run, fsp_state *state, const char *name,
                                         size_t rows, size_t columns, double **values);
/* A finite number that `train` and `inspect` show under the stage. */
FSP_MUST_USE fsp_status state_add_diagnostic(fsp_run *run, fsp_state *state, const char *name,
                                             double value);
/* Adds to the note. Evaluation shows each distinct note once, so leave out what varies by fold. */
PRINTF_LIKE(3)
FSP_MUST_USE fsp_status state_note(fsp_run *run, fsp_state *state, const char *format, ...);

/* NULL if there is no such array. */
const state_array *state_find(const fsp_state *state, const char *name);
/* The values of an array that validate has vouched for. */
const void *state_values(const fsp_state *state, const char *name);

/* For validate, which must trust nothing, as the state may come from a file. The loader has
 * already refused reals that are not finite. A vector has one column. `found` may be NULL. */
#define ANY_SIZE SIZE_MAX /* but 0 */
FSP_MUST_USE fsp_status state_expect(fsp_run *run, const fsp_state *state, const char *name,
                                     array_type type, size_t rows, size_t columns,
                                     const state_array **found);
/* An integer vector whose entries all lie in 0..bound-1. */
FSP_MUST_USE fsp_status state_expect_indices(fsp_run *run, const fsp_state *state, const char *name,
                                             size_t count, size_t bound, const state_array **found);
