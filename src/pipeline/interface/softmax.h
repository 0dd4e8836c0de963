/* From a classifier's margins to scores that sum to 1. */
#pragma once

#include <stddef.h>

/* Replaces each margin by exp(margin) / total, and returns log(total). A margin that overflowed
 * counts for nothing; if all did, the scores are equal and the result is -infinity. */
double softmax(double *margins, size_t classes);
/* Likewise for consecutive rows, and faster. */
void softmax_rows(double *margins, size_t rows, size_t classes);
