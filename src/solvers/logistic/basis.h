/* The coordinates in which the weights W are sought, and an approximate Hessian in them:
 * I + X' D X for every class, where D holds each row's curvature averaged over the classes.
 *
 * A gradient has a row per coordinate and then one for the intercepts, with a column per margin. A
 * point or a direction starts with the same shape, and the plain dot product of that part with a
 * gradient is the slope. In the span of the rows, W = X' A and gradients are coefficients of rows
 * too; that part is then X X' A, and A follows it. */
#pragma once

#include "solvers/logistic/rows.h"
#include "solvers/span.h"

typedef enum basis_kind {
    BASIS_DIAGONAL, /* the features, with only the Hessian's diagonal */
    BASIS_FEATURES,
    BASIS_SPAN,
} basis_kind;

typedef struct weight_basis {
    basis_kind kind;
    training_rows rows; /* only its data and mean, in the span */
    data_span span;

    size_t size, columns; /* coordinates and margins */
    matrix factor;        /* of the Hessian */
    double *diagonal;     /* inverted: the Hessian's, or D in the span; then the intercepts' */
    /* For eliminating the intercepts. With a diagonal Hessian, the mean of the rows weighted by D;
     * in the span, inverse(inverse(D) + X X') 1. */
    double *centre;
} weight_basis;

enum { LARGEST_FACTOR = 6000 };

FSP_MUST_USE fsp_status basis_diagonal(fsp_run *run, training_rows rows, size_t columns,
                                       weight_basis *basis);
/* The smaller of the features and the span. `cost` is the largest weight of a row's loss, and
 * `float_limit` is as for rows_of. */
FSP_MUST_USE fsp_status basis_factored(fsp_run *run, const fsp_data *data, size_t columns,
                                       double cost, double float_limit, weight_basis *basis);

size_t basis_gradient_length(const weight_basis *basis);
size_t basis_point_length(const weight_basis *basis);
/* The dot product of two points' W. */
double basis_dot(const weight_basis *basis, const double *a, const double *b);

FSP_MUST_USE fsp_status basis_margins(fsp_run *run, const weight_basis *basis, const double *point,
                                      matrix margins);
/* `residuals` are the loss's derivatives by the margins. */
FSP_MUST_USE fsp_status basis_gradient(fsp_run *run, const weight_basis *basis, const double *point,
                                       matrix residuals, double *gradient);

FSP_MUST_USE fsp_status basis_set_curvatures(fsp_run *run, weight_basis *basis,
                                             const double *curvatures);
/* direction = inverse(Hessian) gradient */
void basis_solve(fsp_run *run, const weight_basis *basis, const double *gradient,
                 double *direction);

/* W in scratch, with a row per margin. */
FSP_MUST_USE fsp_status basis_weights(fsp_run *run, const weight_basis *basis, const double *point,
                                      matrix *weights);
