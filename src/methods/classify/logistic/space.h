/* The coordinates in which the weights W are sought, and an approximate Hessian in them:
 * I + X' D X for every class, where D holds each row's curvature averaged over the classes.
 *
 * A gradient has a row per coordinate and then one for the intercepts, with a column per margin. A
 * point or a direction starts with the same shape, and the plain dot product of that part with a
 * gradient is the slope. In the span of the rows, W = X' A and gradients are coefficients of rows
 * too; that part is then X X' A, and A follows it. */
#pragma once

#include "methods/classify/logistic/rows.h"
#include "methods/project/span.h"

typedef enum space_kind {
    SPACE_DIAGONAL, /* the features, with only the Hessian's diagonal */
    SPACE_FEATURES,
    SPACE_SPAN,
} space_kind;

typedef struct weight_space {
    space_kind kind;
    centred_rows rows; /* only its data and mean, in the span */
    data_span span;

    size_t size, columns; /* coordinates and margins */
    matrix factor;        /* of the Hessian */
    double *diagonal;     /* inverted: the Hessian's, or D in the span; then the intercepts' */
    /* For eliminating the intercepts. With a diagonal Hessian, the mean of the rows weighted by D;
     * in the span, inverse(inverse(D) + X X') 1. */
    double *centre;
} weight_space;

enum { LARGEST_FACTOR = 6000 };

FSP_MUST_USE fsp_status space_diagonal(fsp_run *run, centred_rows rows, size_t columns,
                                       weight_space *space);
/* The smaller of the features and the span. `cost` is the largest weight of a row's loss, and
 * `single_below` is as for rows_dense. */
FSP_MUST_USE fsp_status space_factored(fsp_run *run, const fsp_data *data, size_t columns,
                                       double cost, double single_below, weight_space *space);

size_t space_gradient_length(const weight_space *space);
size_t space_point_length(const weight_space *space);
/* The dot product of two points' W. */
double space_dot(const weight_space *space, const double *a, const double *b);

FSP_MUST_USE fsp_status space_margins(fsp_run *run, const weight_space *space, const double *point,
                                      matrix margins);
/* `residuals` are the loss's derivatives by the margins. */
FSP_MUST_USE fsp_status space_gradient(fsp_run *run, const weight_space *space, const double *point,
                                       matrix residuals, double *gradient);

FSP_MUST_USE fsp_status space_set_curvatures(fsp_run *run, weight_space *space,
                                             const double *curvatures);
/* direction = inverse(Hessian) gradient */
void space_solve(fsp_run *run, const weight_space *space, const double *gradient,
                 double *direction);

/* W in scratch, with a row per margin. */
FSP_MUST_USE fsp_status space_weights(fsp_run *run, const weight_space *space, const double *point,
                                      matrix *weights);
