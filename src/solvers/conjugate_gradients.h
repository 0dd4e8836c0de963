/* Systems in the Gram matrix of centred data X, solved from products with X alone, for when forming
 * and factoring the matrix would cost more. */
#pragma once

#include "solvers/span.h"

/* Whether it is worth trying, for so many systems of `sides` right-hand sides each. */
bool iteration_may_be_cheaper(const fsp_data *data, size_t systems, size_t sides);

/* Overwrites B with B inverse(gram + ridge I), for a positive ridge. Leaves it alone, and `solved`
 * false, once the Gram matrix proves cheaper. Fails if neither way ends in reasonable time. */
FSP_MUST_USE fsp_status conjugate_gradients(fsp_run *run, const data_span *span, double ridge,
                                            matrix b, bool *solved);
