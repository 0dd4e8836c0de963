/* A list of numbers of any type that a file may hold. */
#pragma once

#include "base/text.h"

#include <matio.h>

typedef struct numbers {
    enum matio_types type;
    const void *values;
    size_t count;
} numbers;

/* An unknown type gives NaN. */
void numbers_widen(numbers source, size_t first, size_t count, double *reals);
real_text numbers_text(numbers source, size_t place);
