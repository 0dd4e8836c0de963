/* Minimises s'Qs / 2 - b's over steps s that keep a point non-negative, for a positive
 * semidefinite Q that is known by its products. */
#pragma once

#include "base/run.h"

typedef struct quadratic {
    size_t size;
    const double *diagonal; /* positive */
    fsp_status (*times)(fsp_run *run, const void *self, const double *vector, double *product);
    const void *self;
} quadratic;

/* Moves `point` until the projected gradient has shrunk by the factor `accuracy`, or for a bounded
 * number of steps. Overwrites b. */
FSP_MUST_USE fsp_status box_quadratic_descend(fsp_run *run, const quadratic *q, double *b,
                                              double accuracy, double *point);
