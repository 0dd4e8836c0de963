#include "kernels/coarse.h"

#include <math.h>

static rounding_sums encode(const double *values, const double *centre, double factor, size_t count,
                            int16_t *codes)
{
    double squares = 0, errors = 0;
#pragma omp simd reduction(+ : squares, errors)
    for (size_t j = 0; j < count; j++) {
        double exact = (values[j] - centre[j]) * factor, code = rint(exact);
        codes[j] = (int16_t)code;
        squares += code * code;
        errors += (exact - code) * (exact - code);
    }
    return (rounding_sums){squares, errors};
}

static void estimate(const coarse_vectors *panel, const coarse_vectors *rows, size_t first,
                     size_t count, float *lines)
{
    for (size_t row = first; row < first + count; row++, lines += PANEL_PROBES) {
        const int16_t *known = rows->codes + 2 * row * rows->pairs, *probes = panel->codes;
        int32_t products[PANEL_PROBES] = {0};
        for (size_t pair = 0; pair < rows->pairs; pair++, known += 2, probes += 2 * PANEL_PROBES)
#pragma omp simd
            for (size_t p = 0; p < PANEL_PROBES; p++)
                products[p] += probes[2 * p] * known[0] + probes[2 * p + 1] * known[1];
        for (size_t p = 0; p < PANEL_PROBES; p++)
            lines[p] = panel->squares[p] + rows->squares[row] -
                       2 * panel->scales[p] * (rows->scales[row] * (float)products[p]);
    }
}

static void lower(const float *lines, const int32_t *groups, size_t count, float *minima)
{
    for (size_t i = 0; i < count; i++, lines += PANEL_PROBES) {
        float *least = minima + (size_t)groups[i] * PANEL_PROBES;
#pragma omp simd
        for (size_t p = 0; p < PANEL_PROBES; p++)
            least[p] = lines[p] < least[p] ? lines[p] : least[p];
    }
}

static size_t within(const float *lines, const int32_t *groups, size_t count, const float *limits,
                     coarse_hit *hits)
{
    size_t found = 0;
    for (size_t i = 0; i < count; i++, lines += PANEL_PROBES) {
        const float *limit = limits + (size_t)groups[i] * PANEL_PROBES;
        uint32_t probes = 0;
        for (size_t p = 0; p < PANEL_PROBES; p++)
            probes |= (uint32_t)(lines[p] <= limit[p]) << p;
        hits[found] = (coarse_hit){(uint32_t)i, probes};
        found += probes != 0;
    }
    return found;
}

const coarse_kernels coarse_portable = {encode, estimate, lower, within};
