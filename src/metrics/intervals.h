/* 95% intervals for what a metric would be on new data. Each is given as half its width.
 *
 * The trials of an evaluation share their samples, so their spread says little about other samples,
 * and less with every repeat. What counts is how the groups differ: each one's influence is summed
 * over all the trials that test it, and the squares of those sums estimate the variance. Where
 * groups both train and test each other, their results are correlated, which can double it (Bengio
 * and Grandvalet, 2004), so it is widened. bench/intervals.py measures the coverage. */
#pragma once

#include "metrics/metrics.h"

typedef struct tested_rows {
    predicted_rows all;     /* of every trial */
    const uint32_t *groups; /* of each, numbered from 0 without gaps */
    size_t group_count;
    double overlap; /* from overlap_of_trials; 0 for a separate test set */
} tested_rows;

/* How far the groups train and test each other: 1 with folds, 0 for one holdout, and between for
 * repeated holdouts of this share of the rows. */
double overlap_of_trials(size_t folds, size_t repeats, double tested_share);

FSP_MUST_USE fsp_status interval_from_rows(fsp_run *run, metric_id id, const tested_rows *tested,
                                           double mean, double *ci95);

/* A rougher one, where only a value per trial is kept: Nadeau and Bengio's (2003), from the mean
 * rows on each side of a trial. It is not a number for the loss of a single trial. */
double interval_from_trials(metric_id id, estimate summary, size_t trials, double tested,
                            double trained);
