#include "kernels/boxes.h"

#include <float.h>
#include <math.h>

static void measure(const double *probe, size_t features, const double *lower, const double *upper,
                    size_t count, double *gaps)
{
    double sums[BOXES] = {0};
    for (size_t j = 0; j < features; j++, lower += BOXES, upper += BOXES)
#pragma omp simd
        for (size_t i = 0; i < BOXES; i++) {
            double nearest = probe[j] > lower[i] ? probe[j] : lower[i];
            nearest = nearest < upper[i] ? nearest : upper[i];
            sums[i] += (probe[j] - nearest) * (probe[j] - nearest);
        }
    for (size_t i = 0; i < BOXES; i++) {
        double gap = sums[i] > 0 ? sums[i] : 0;
        gaps[i] = i >= count ? INFINITY : gap < DBL_MAX ? gap : DBL_MAX;
    }
}

static size_t take_least(double *gaps, double limit, double *least)
{
    size_t place = 0;
    for (size_t i = 1; i < BOXES; i++)
        place = gaps[i] < gaps[place] ? i : place;
    *least = gaps[place];
    gaps[place] = INFINITY;
    return *least > limit || *least > DBL_MAX ? BOXES : place;
}

const box_kernels boxes_portable = {measure, take_least};
