#include "kernels/columns.h"

#include "kernels/simd.h"

#include <math.h>

INLINED void add_rows(weighted_rows rows, bool floats, size_t count, const double *origin,
                      size_t width, double *sums, double *squares)
{
#pragma omp simd
    for (size_t j = 0; j < width; j++) {
        double sum = sums[j], square = squares[j];
#pragma GCC unroll 4
        for (size_t i = 0; i < count; i++) {
            double value =
                floats ? ((const float *)rows.values[i])[j] : ((const double *)rows.values[i])[j];
            double deviation = value - origin[j];
            sum += rows.weights[i] * deviation;
            square += rows.weights[i] * deviation * deviation;
        }
        sums[j] = sum;
        squares[j] = square;
    }
}

INLINED void add_rows_of(const weighted_rows *rows, bool floats, const double *origin, size_t width,
                         double *sums, double *squares)
{
    if (rows->count == MOST_WEIGHTED_ROWS) {
        add_rows(*rows, floats, MOST_WEIGHTED_ROWS, origin, width, sums, squares);
        return;
    }
    for (size_t i = 0; i < rows->count; i++)
        add_rows((weighted_rows){.values = {rows->values[i]}, .weights = {rows->weights[i]}},
                 floats, 1, origin, width, sums, squares);
}

static void add_deviations(const weighted_rows *rows, const double *origin, size_t width,
                           double *sums, double *squares)
{
    if (rows->floats)
        add_rows_of(rows, true, origin, width, sums, squares);
    else
        add_rows_of(rows, false, origin, width, sums, squares);
}

/* Memory is read faster in several places at once. */
enum { STREAMS = 4 };

#define DEFINE_EXCEED(name, type, flag, size_of)                                                   \
    static bool name(const type *values, size_t count, type bound)                                 \
    {                                                                                              \
        size_t part = count / STREAMS;                                                             \
        flag found = 0;                                                                            \
        for (size_t k = 0; k < part; k++)                                                          \
            for (size_t s = 0; s < STREAMS; s++)                                                   \
                found |= !(size_of(values[s * part + k]) <= bound);                                \
        for (size_t k = STREAMS * part; k < count; k++)                                            \
            found |= !(size_of(values[k]) <= bound);                                               \
        return found;                                                                              \
    }

DEFINE_EXCEED(doubles_exceed, double, int64_t, fabs)
DEFINE_EXCEED(floats_exceed, float, int32_t, fabsf)

const columns_kernels BUILT(columns) = {add_deviations, doubles_exceed, floats_exceed};
