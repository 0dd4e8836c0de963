/* The loss, sum_i c s_i (log sum_k exp(z_ik) - z_iy), along a line through the margins z. Two
 * classes have one margin, the second's; the first's is 0. */
#pragma once

#include "linalg/linalg.h"

typedef struct logistic_loss {
    const int32_t *labels; /* among the classes that have rows */
    const double *weights; /* s, or NULL */
    double c;
    matrix margins, direction;
    /* At the place last evaluated: the derivatives by the margins, and the mean of each row's
     * second derivatives, which is positive. */
    matrix residuals;
    double *curvatures;
} logistic_loss;

/* A function of the step, and its two derivatives. */
typedef struct line_point {
    double value, slope, curvature;
} line_point;

/* Gives the loss its arrays, in scratch. */
FSP_MUST_USE fsp_status loss_allocate(fsp_run *run, size_t rows, size_t margins,
                                      logistic_loss *loss);
/* Sets every row's margins to the intercepts, and evaluates them. */
FSP_MUST_USE fsp_status loss_start(fsp_run *run, const logistic_loss *loss,
                                   const double *intercepts, double *value);
/* Evaluates margins + step direction. */
FSP_MUST_USE fsp_status loss_at(fsp_run *run, const logistic_loss *loss, double step,
                                line_point *result);
