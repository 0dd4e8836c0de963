#include "kernels/vector.h"

#include "kernels/simd.h"

#include <stdbool.h>

/* Every build keeps the same partial sums and adds them in the same order, so that a tie between
 * two distances falls the same way on every processor. */
enum { PARTIAL_SUMS = 16, VECTORS = PARTIAL_SUMS / DOUBLE_LANES, LAST_SUMS = 4 };

#define TERM(a, b, distance) ((distance) ? ((a) - (b)) * ((a) - (b)) : (a) * (b))

INLINED double sum_terms(const double *a, const double *b, size_t count, bool distance)
{
    double last[LAST_SUMS] = {0};
    size_t i = 0;
    if (count >= PARTIAL_SUMS) {
        double_vector sums[VECTORS] = {0};
        for (; i + PARTIAL_SUMS <= count; i += PARTIAL_SUMS)
            for (size_t v = 0, j = i; v < VECTORS; v++, j += DOUBLE_LANES)
                sums[v] += TERM(load_doubles(a + j), load_doubles(b + j), distance);
        double partial[4][LAST_SUMS];
        memcpy(partial, sums, sizeof partial);
        for (size_t j = 0; j < LAST_SUMS; j++)
            last[j] = (partial[0][j] + partial[2][j]) + (partial[1][j] + partial[3][j]);
    }
    for (; i + LAST_SUMS <= count; i += LAST_SUMS)
        for (size_t j = 0; j < LAST_SUMS; j++)
            last[j] += TERM(a[i + j], b[i + j], distance);
    double sum = (last[0] + last[2]) + (last[1] + last[3]);
    for (; i < count; i++)
        sum += TERM(a[i], b[i], distance);
    return sum;
}

static double dot(const double *a, const double *b, size_t count)
{
    return sum_terms(a, b, count, false);
}

static double squared_distance(const double *a, const double *b, size_t count)
{
    return sum_terms(a, b, count, true);
}

/* exp(x) = 2^k exp(r) with |r| <= log(2) / 2, by Taylor's series to the last digit. */
INLINED double_vector exponential(double_vector x)
{
    static const double factorials[] = {
        1, 1, 2, 6, 24, 120, 720, 5040, 40320, 362880, 3628800, 39916800, 479001600, 6227020800};
    /* The first part of log(2) is short enough for its product with k to be exact. */
    const double log_two = 0x1.62e42feep-1, rest_of_log_two = 0x1.a39ef35793c76p-33;
    const double rounder = 0x1.8p52, least = -707;
    double_vector power = max_doubles(x, repeat_double(least));
    double_vector shifted = power * (1 / log_two) + rounder, k = shifted - rounder;
    double_vector r = power - k * log_two - k * rest_of_log_two;
    double_vector sum = repeat_double(1 / factorials[13]);
#pragma GCC unroll 13
    for (int i = 12; i >= 0; i--)
        sum = multiply_add_doubles(sum, r, repeat_double(1 / factorials[i]));
    uint64_vector scaled = (uint64_vector)sum + ((uint64_vector)shifted << 52);
    return (double_vector)(scaled & (uint64_vector)(x >= least));
}

static void exponentials(double *values, size_t count)
{
    size_t i = 0;
    for (; i + DOUBLE_LANES <= count; i += DOUBLE_LANES)
        store_doubles(values + i, exponential(load_doubles(values + i)));
    for (; i < count; i++)
        values[i] = exponential(repeat_double(values[i]))[0];
}

INLINED double_vector decay(double_vector x)
{
    return exponential(max_doubles(-max_doubles(x, repeat_double(0)), repeat_double(-230)));
}

static void gaussian(double *products, size_t count, double gamma, double norm, const double *norms)
{
    size_t i = 0;
    for (; i + DOUBLE_LANES <= count; i += DOUBLE_LANES) {
        double_vector squares = norm + load_doubles(norms + i) - 2 * load_doubles(products + i);
        store_doubles(products + i, decay(gamma * squares));
    }
    for (; i < count; i++)
        products[i] = decay(repeat_double(gamma * (norm + norms[i] - 2 * products[i])))[0];
}

const vector_kernels BUILT(vector) = {dot, squared_distance, exponentials, gaussian};
