/* From the decisions between pairs of classes to probabilities. With f[c][k] the decision for c
 * against k, the chance of c is taken as 1 / (1 + the sum over k of exp(-sharpness f[c][k])), which
 * is the coupling of Price, Knerr, Personnaz and Dreyfus (1994) on logistic curves of one slope. */
#pragma once

#include "solvers/svm/smo.h"

/* For the listed variables of a solved problem, estimates the decision in favour of the row's own
 * class had the row been left out of training. */
FSP_MUST_USE fsp_status svm_left_out_margins(fsp_run *run, svm_kernel kernel,
                                             const svm_problem *problem, double bias,
                                             row_list variables, double *margins);

/* The most likely sharpness, given a row of such margins against all other classes, and a weight,
 * for each of some training rows. */
double svm_sharpness(matrix margins, const double *weights);

/* `decisions` has one for each pair (0,1), (0,2), ..., (1,2), ..., positive for the first. The
 * class with the most wins gets the largest score. `wins` is room for a number per class. */
void svm_scores(const double *decisions, size_t classes, double sharpness, size_t *wins,
                double *scores);
