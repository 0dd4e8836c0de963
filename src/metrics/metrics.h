/* Scores of predictions, and their uncertainty. */
#pragma once

#include "base/run.h"

/* The first class with the largest score. */
fsp_prediction best_class(const double *scores, size_t classes);

/* The mean recall of the classes that occur in `truth`. */
FSP_MUST_USE fsp_status balanced_accuracy(fsp_run *run, const fsp_prediction *predictions,
                                          const int32_t *truth, size_t rows, size_t classes,
                                          double *result);

/* With p the share of M trials that choose a feature and q the mean of p over all features, the
 * index of Nogueira, Sechidis and Brown (2018) is 1 - M / (M - 1) mean(p (1 - p)) / (q (1 - q)).
 * It is not a number if every trial keeps every feature. */
double stability_index(const double *times_chosen, size_t features, double trials);

typedef struct estimate {
    double mean, std; /* the sample deviation; 0 for one value */
    double ci95;      /* half the width of Student's interval for the mean; 0 for one value */
} estimate;

double mean_of_values(const double *values, size_t count);
estimate estimate_mean(const double *values, size_t count);

/* Half the width of Wilson's 95% interval for a share of `count` samples. */
double proportion_ci95(double share, size_t count);

/* The chance that |T| exceeds t, and the t for which that chance is `level`. */
double student_two_sided(double t, size_t degrees_of_freedom);
double student_critical(double level, size_t degrees_of_freedom);
