#include "kernels/smo.h"

#include "kernels/simd.h"

#include <math.h>

/* The largest value that each lane has seen, and where the vector that held it starts. */
typedef struct maxima {
    double_vector values, starts;
} maxima;

/* Starts only grow, so the latest improvement is a maximum too. */
INLINED void raise_maxima(maxima *best, double_vector values, double_vector start)
{
    double_vector improved = (double_vector)((int64_vector)start & (values > best->values));
    best->starts = max_doubles(improved, best->starts);
    best->values = max_doubles(values, best->values);
}

INLINED double largest_lane(double_vector values)
{
    double largest = values[0];
    for (int lane = 1; lane < DOUBLE_LANES; lane++)
        largest = values[lane] > largest ? values[lane] : largest;
    return largest;
}

INLINED size_t first_largest(maxima best)
{
    static const double lanes[SMO_PADDING] = {0, 1, 2, 3, 4, 5, 6, 7};
    double_vector negated = -(best.starts + load_doubles(lanes));
    int64_vector is_largest = best.values == largest_lane(best.values);
    return (size_t)(int)-largest_lane(SELECT(is_largest, negated, repeat_double(-INFINITY)));
}

static size_t move(const dual_variables *variables, double step, const double *rising,
                   const double *falling)
{
    const dual_variables all = *variables;
    maxima best = {repeat_double(-INFINITY), {0}};
    double_vector start = {0};
    for (size_t i = 0; i < all.count; i += DOUBLE_LANES, start += (double)DOUBLE_LANES) {
        double_vector change = load_doubles(rising + i) - load_doubles(falling + i);
        double_vector residuals = load_doubles(all.residuals + i) - step * change;
        store_doubles(all.residuals + i, residuals);
        raise_maxima(&best, residuals - load_doubles(all.rise_bar + i), start);
    }
    return first_largest(best);
}

static size_t partner(const dual_variables *all, size_t riser, const double *row, double *lowest)
{
    double top = all->residuals[riser], own = all->diagonal[riser];
    maxima best = {repeat_double(-INFINITY), {0}};
    double_vector start = {0}, deepest = repeat_double(-INFINITY);
    for (size_t i = 0; i < all->count; i += DOUBLE_LANES, start += (double)DOUBLE_LANES) {
        double_vector depth = -load_doubles(all->residuals + i) - load_doubles(all->fall_bar + i);
        double_vector slope = max_doubles(top + depth, repeat_double(0));
        double_vector curvature = own + load_doubles(all->diagonal + i) - 2 * load_doubles(row + i);
        curvature = max_doubles(curvature, repeat_double(LEAST_CURVATURE));
        raise_maxima(&best, slope * slope / curvature, start);
        deepest = max_doubles(depth, deepest);
    }
    *lowest = -largest_lane(deepest);
    return first_largest(best);
}

const smo_kernels BUILT(smo) = {move, partner};
