/* Whether two pipelines differ.
 *
 * Splits of one data set overlap, so their differences are not independent. Nadeau and Bengio
 * (2003) widen the variance of the mean over J trials from s^2 / J to s^2 (1 / J + test / train).
 * With one set of test samples, McNemar's exact test looks at those that only one pipeline gets
 * right; for other metrics, the jackknife gives the error of the difference. Holm's method adjusts
 * for making every comparison at once. */
#pragma once

#include "base/run.h"

/* The first score less the second, half the width of its 95% interval, and the two-sided p. */
typedef struct difference_test {
    double difference, ci95, p;
} difference_test;

/* From a difference per trial, and the test and training rows of all the trials together. */
difference_test corrected_t_test(const double *differences, size_t trials, double tested,
                                 double trained);
/* Of `rows` samples, the first alone got `wins` right and the second alone `losses`. */
difference_test mcnemar_test(size_t wins, size_t losses, size_t rows);
/* From the difference on all `rows`, and that with each of two or more blocks of them left out. */
difference_test jackknife_test(double difference, const double *without, size_t blocks,
                               size_t rows);
FSP_MUST_USE fsp_status holm_adjust(fsp_run *run, const double *p, size_t count, double *adjusted);
