/* From classifiers' scores to probabilities, by the log loss of held-out rows.
 *
 * At temperature T, scores s become probabilities in proportion to prior (s / prior)^(1 / T). This
 * is temperature scaling (Guo et al., 2017), but about the classes' priors, so that a classifier
 * that knows nothing ends at those and not at equal shares.
 *
 * log T has a standard normal prior, and the labels are doubted by one row in all, so few rows
 * cannot lead to certainty. The members' weights are found by expectation maximisation. Each
 * member is given one row for nothing, which keeps the weights near equal on small data. Members
 * under 5% are dropped, the lightest first. */
#pragma once

#include "methods/classify/blend/held_out.h"

/* In place. */
FSP_MUST_USE fsp_status apply_temperature(fsp_run *run, double temperature, const double *priors,
                                          size_t classes, size_t rows, double *scores);
/* Finds the temperature for some scores of the held-out rows, and applies it to them. */
FSP_MUST_USE fsp_status fit_temperature(fsp_run *run, const held_out *held, const double *priors,
                                        double *scores, double *temperature);

/* The members' weights in the mean of their probabilities. They sum to 1, and some may be 0. */
FSP_MUST_USE fsp_status fit_mixture(fsp_run *run, const held_out *held, size_t members,
                                    double *weights);
