/* The matrix of a Newton step on the row norms: the entrywise product of
 *
 *     A = inverse(inverse(X'X + ridge I) + diag(t)),
 *
 * which says how a change in one feature's variance moves another's pull, and U U', the cosines
 * between the features' pulls. */
#pragma once

#include "solvers/lasso/box_quadratic.h"
#include "solvers/lasso/scaled_ridge.h"

/* In scratch. `working` starts with the fit's support, and `directions` has a row of length 1 for
 * each of its features. Uses up the fit's factor. */
FSP_MUST_USE fsp_status curvature_of(fsp_run *run, const regression *problem,
                                     const scaled_ridge *fit, column_set working,
                                     float_matrix directions, quadratic *result);
