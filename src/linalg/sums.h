/* Long sums of small matrices, which give threads too little to share unless the sum is cut. */
#pragma once

#include "linalg/linalg.h"

/* Adds terms `begin` to `end` to `sum`. Its scratch is rewound afterwards. */
typedef fsp_status (*term_adder)(fsp_run *run, const void *shared, size_t begin, size_t end,
                                 matrix sum);

/* result = the sum of `count` terms, added up to `block` at a time. The order of the additions
 * does not depend on the number of threads. */
FSP_MUST_USE fsp_status matrix_sum(fsp_run *run, size_t count, size_t block, term_adder add,
                                   const void *shared, matrix result);
