/* What all selectors share. The state holds "indices" and "scores" of the kept features, best
 * first if the selector ranks them, and the output has those columns in that order. */
#pragma once

#include "base/sort.h"
#include "pipeline/interface/stage.h"

/* The first member of any selector's parameters. */
typedef struct selection_size {
    size_t k;
    double fraction;
} selection_size;

/* The entries for them, to start a selector's own table with. */
#define SELECTION_PARAMS                                                                           \
    {PARAM(selection_size, k, PARAM_COUNT), .min = 1, .exclusive = true,                           \
     .help = "Number of features to keep"},                                                        \
    {                                                                                              \
        PARAM(selection_size, fraction, PARAM_REAL), .default_text = "0.5", .above_min = true,     \
                                                     .max = 1, .exclusive = true,                  \
                                                     .help = "Share of the features to keep"       \
    }

extern const param_table selection_params;

/* The default of selectors whose every pick takes a pass over the data, and which have no default
 * `fraction`: half of the features, up to this many. */
enum { MOST_DEFAULT_PICKS = 1000 };

/* How many of `features` the parameters ask for. Asking for more than there are is an error. */
FSP_MUST_USE fsp_status selection_count(fsp_run *run, const selection_size *size, size_t features,
                                        size_t *count);

/* The score to give a constant feature: it ranks after every other, and is stored as 0. */
#define SCORE_OF_CONSTANT (-INFINITY)

FSP_MUST_USE fsp_status selection_store(fsp_run *run, const ranked *ranking, size_t count,
                                        fsp_state *state);
/* Gives each candidate as much of one ranking as it asks for. */
FSP_MUST_USE fsp_status selection_keep(fsp_run *run, const stage_candidate *candidates,
                                       size_t count, const ranked *ranking);

/* The array in which a selector that scores every feature has them all, in the input's order. */
#define ALL_SCORES "all_scores"

/* From a ranking of all the features. */
FSP_MUST_USE fsp_status selection_store_all_scores(fsp_run *run, const stage_candidate *candidates,
                                                   size_t count, const ranked *ranking);

FSP_MUST_USE fsp_status selection_validate(fsp_run *run, const void *params, fsp_state *state);
FSP_MUST_USE fsp_status selection_apply(fsp_run *run, const void *params, const fsp_state *state,
                                        const fsp_data *input, fsp_data *output);
