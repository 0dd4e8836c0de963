#include "io/tables/arrays/numbers.h"

#include <inttypes.h>
#include <math.h>
#include <stdio.h>

#define WIDEN_CASE(tag, element)                                                                   \
    case tag:                                                                                      \
        for (size_t i = 0; i < count; i++)                                                         \
            reals[i] = (double)((const element *)source.values)[first + i];                        \
        break

void numbers_widen(numbers source, size_t first, size_t count, double *reals)
{
    switch (source.type) {
        WIDEN_CASE(MAT_T_DOUBLE, double);
        WIDEN_CASE(MAT_T_SINGLE, float);
        WIDEN_CASE(MAT_T_INT8, int8_t);
        WIDEN_CASE(MAT_T_UINT8, uint8_t);
        WIDEN_CASE(MAT_T_INT16, int16_t);
        WIDEN_CASE(MAT_T_UINT16, uint16_t);
        WIDEN_CASE(MAT_T_INT32, int32_t);
        WIDEN_CASE(MAT_T_UINT32, uint32_t);
        WIDEN_CASE(MAT_T_INT64, int64_t);
        WIDEN_CASE(MAT_T_UINT64, uint64_t);
    default:
        for (size_t i = 0; i < count; i++)
            reals[i] = NAN;
    }
}

real_text numbers_text(numbers source, size_t place)
{
    real_text text;
    double value;
    numbers_widen(source, place, 1, &value);
    /* Long ids that differ can be the same double. */
    if (source.type == MAT_T_INT64)
        sprintf(text.characters, "%" PRId64, ((const int64_t *)source.values)[place]);
    else if (source.type == MAT_T_UINT64)
        sprintf(text.characters, "%" PRIu64, ((const uint64_t *)source.values)[place]);
    else
        text = real_format(value);
    return text;
}
