/* Each feature's mean and variance in each class, in one pass over values of any form. Variances
 * divide by the number of rows. A feature that is constant in a class has exactly that value as its
 * mean there, and variance 0. The result does not depend on the number of threads. */
#pragma once

#include "data/data.h"
#include "linalg/linalg.h"

typedef struct class_moments {
    size_t *sizes;           /* rows per class */
    double *masses, mass;    /* the rows' weight in each class and in all */
    matrix means, variances; /* classes x features; zeros for a class without rows */
    /* Per feature, weighted by class size: the variance of the class means and the mean of the
     * class variances. Their sum is the feature's variance. */
    double *between, *within;
} class_moments;

/* In scratch. Data without labels counts as one class. Sample weights are not used. */
FSP_MUST_USE fsp_status class_moments_of(fsp_run *run, const fsp_data *data,
                                         class_moments *moments);
/* Here a row of weight w counts as w rows would, except in `sizes`: as one, or none if w is 0. */
FSP_MUST_USE fsp_status weighted_class_moments_of(fsp_run *run, const fsp_data *data,
                                                  class_moments *moments);
