/* The two models of naive Bayes. Each adds its arrays to the state, and gives the logarithm of a
 * row's likelihood in each class, less a term of the class alone, which fit adds to `offsets`. */
#pragma once

#include "pipeline/interface/stage.h"

enum { BAYES_BLOCK = 32 };

typedef struct bayes_model {
    fsp_status (*fit)(fsp_run *run, const fsp_data *train, double smoothing, fsp_state *state,
                      double *offsets);
    fsp_status (*validate)(fsp_run *run, const fsp_state *state);
    /* For up to BAYES_BLOCK dense rows. `sums` is rows x classes, and arrives as zeros. */
    fsp_status (*add_likelihoods)(fsp_run *run, const fsp_state *state, const fsp_data *block,
                                  double *sums);
    /* For any number of sparse rows, on the run's threads. A row's likelihood is that of a row of
     * fills, corrected for what it stores. */
    fsp_status (*sparse_likelihoods)(fsp_run *run, const fsp_state *state, const fsp_data *input,
                                     double *sums);
} bayes_model;

/* Beside real values, each category has smoothed counts of its levels. */
FSP_MUST_USE fsp_status bayes_levels_fit(fsp_run *run, const fsp_data *train, double alpha,
                                         fsp_state *state);
FSP_MUST_USE fsp_status bayes_levels_validate(fsp_run *run, const fsp_state *state);
void bayes_levels_add(const fsp_state *state, const fsp_data *block, double *sums);

extern const bayes_model bayes_gaussian, bayes_counts;
