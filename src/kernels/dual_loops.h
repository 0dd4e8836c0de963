/* The loops of dual.h, for vectors of VECTOR_BYTES. */
#pragma once

#include "kernels/dual.h"

#include <math.h>
#include <stdint.h>
#include <string.h>

typedef double reals __attribute__((vector_size(VECTOR_BYTES)));
typedef int64_t masks __attribute__((vector_size(VECTOR_BYTES)));
typedef uint64_t words __attribute__((vector_size(VECTOR_BYTES)));
enum { LANES = VECTOR_BYTES / sizeof(double) };

static inline reals load(const double *values)
{
    reals result;
    memcpy(&result, values, sizeof result);
    return result;
}

static inline reals all_of(double value)
{
    return value - (reals){0};
}

/* Compilers make one instruction of this. */
static inline reals larger(reals a, reals b)
{
    reals result;
    for (int lane = 0; lane < LANES; lane++)
        result[lane] = a[lane] > b[lane] ? a[lane] : b[lane];
    return result;
}

typedef struct leaders {
    reals values, starts;
} leaders;

/* Starts only grow, so the latest improvement is a maximum too. */
static inline void challenge(leaders *best, reals values, reals start)
{
    best->starts = larger((reals)((masks)start & (values > best->values)), best->starts);
    best->values = larger(values, best->values);
}

static inline size_t first_largest(leaders best)
{
    size_t winner = SIZE_MAX;
    double largest = -INFINITY;
    for (int lane = 0; lane < LANES; lane++) {
        size_t index = (size_t)(int)best.starts[lane] + (size_t)lane;
        if (best.values[lane] > largest || (best.values[lane] == largest && index < winner)) {
            largest = best.values[lane];
            winner = index;
        }
    }
    return winner;
}

static size_t move(const dual_variables *variables, double step, const double *rising,
                   const double *falling)
{
    const dual_variables all = *variables;
    leaders best = {all_of(-INFINITY), {0}};
    reals start = {0};
    for (size_t i = 0; i < all.count; i += LANES, start += (double)LANES) {
        reals residuals = load(all.residuals + i) - step * (load(rising + i) - load(falling + i));
        memcpy(all.residuals + i, &residuals, sizeof residuals);
        challenge(&best, residuals - load(all.rise_bar + i), start);
    }
    return first_largest(best);
}

static size_t partner(const dual_variables *all, size_t riser, const double *row, double *lowest)
{
    double top = all->residuals[riser], own = all->diagonal[riser];
    leaders best = {all_of(-INFINITY), {0}};
    reals start = {0}, deepest = all_of(-INFINITY);
    for (size_t i = 0; i < all->count; i += LANES, start += (double)LANES) {
        reals depth = -load(all->residuals + i) - load(all->fall_bar + i);
        reals slope = larger(top + depth, all_of(0));
        reals curvature = own + load(all->diagonal + i) - 2 * load(row + i);
        challenge(&best, slope * slope / larger(curvature, all_of(LEAST_CURVATURE)), start);
        deepest = larger(depth, deepest);
    }
    *lowest = INFINITY;
    for (int lane = 0; lane < LANES; lane++)
        *lowest = -deepest[lane] < *lowest ? -deepest[lane] : *lowest;
    return first_largest(best);
}

/* exp(-x) = 2^k exp(r) with |r| <= log(2) / 2, by Taylor's series to a relative 1e-12. It levels
 * off at 1e-100, so that products of such values do not become slow subnormal numbers. */
static inline reals decay(reals x)
{
    const double rounder = 0x1.8p52, log_two = 0.6931471805599453;
    reals power = larger(-larger(x, all_of(0)), all_of(-230));
    reals shifted = power * (1 / log_two) + rounder;
    reals r = power - (shifted - rounder) * log_two, r2 = r * r, r4 = r2 * r2;
    reals low = (1 + r) + r2 * (1. / 2 + r * (1. / 6));
    reals middle = (1. / 24 + r * (1. / 120)) + r2 * (1. / 720 + r * (1. / 5040));
    reals high = (1. / 40320 + r * (1. / 362880)) + r2 * (1. / 3628800);
    return (reals)((words)(low + r4 * (middle + r4 * high)) + ((words)shifted << 52));
}

static void gaussian(double *products, size_t count, double gamma, double norm, const double *norms)
{
    size_t i = 0;
    for (; i + LANES <= count; i += LANES) {
        reals values = decay(gamma * (norm + load(norms + i) - 2 * load(products + i)));
        memcpy(products + i, &values, sizeof values);
    }
    for (; i < count; i++)
        products[i] = decay(all_of(gamma * (norm + norms[i] - 2 * products[i])))[0];
}
