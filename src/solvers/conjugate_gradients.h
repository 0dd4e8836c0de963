/* Ridge regression from products with the centred data X alone, for when its Gram matrix would
 * cost more. */
#pragma once

#include "solvers/span.h"

/* Whether it is worth trying, for so many systems of `sides` right-hand sides each. */
bool iteration_may_be_cheaper(const fsp_data *data, size_t systems, size_t sides);

/* Finds B inverse(X'X + ridge I), in scratch, for a positive ridge. Leaves result->values NULL once
 * the Gram matrix proves cheaper, and fails if neither way ends in reasonable time. */
FSP_MUST_USE fsp_status conjugate_gradients(fsp_run *run, const data_span *span, double ridge,
                                            matrix b, matrix *result);
