/* The inner loops of sequential minimal optimisation. The builds agree exactly. */
#pragma once

#include <stddef.h>

enum { SMO_PADDING = 8 };

/* The count is a multiple of SMO_PADDING. */
typedef struct dual_variables {
    size_t count;
    double *residuals, *diagonal;
    double *rise_bar, *fall_bar; /* 0 if the variable can move that way, else infinity */
} dual_variables;

typedef struct smo_kernels {
    /* residuals -= step (rising - falling). Returns the variable with the largest residual among
     * those that can rise. */
    size_t (*move)(const dual_variables *all, double step, const double *rising,
                   const double *falling);
    /* The variable whose fall gains most when `riser`, whose kernel values are `row`, rises.
     * `lowest` is the smallest residual among those that can fall. */
    size_t (*partner)(const dual_variables *all, size_t riser, const double *row, double *lowest);
} smo_kernels;

/* Stands in for the squared distance between two equal points. */
#define LEAST_CURVATURE 1e-14
