/* Squared distances between vectors that are rounded to a scale times 16-bit codes, from a panel
 * of probes to many rows. A line is one float per probe of the panel. The versions agree to
 * rounding. */
#pragma once

#include <stddef.h>
#include <stdint.h>

enum { PANEL_PROBES = 16, COARSE_ROW_STEP = 6 };

/* Codes of length up to 46340 keep every partial sum of a product within 32 bits. */
typedef struct coarse_vectors {
    int16_t *codes; /* rows: [row][pair][2]; a panel: [pair][probe][2] */
    float *scales;
    float *squares; /* of the lengths */
    size_t pairs;   /* of codes in a vector */
} coarse_vectors;

typedef struct rounding_sums {
    double codes, errors; /* of squares */
} rounding_sums;

/* A row and, a bit each, the probes that are near it. */
typedef struct coarse_hit {
    uint32_t row, probes;
} coarse_hit;

typedef struct coarse_kernels {
    /* codes = (values - centre) factor, rounded; each must fit in 16 bits. */
    rounding_sums (*encode)(const double *values, const double *centre, double factor, size_t count,
                            int16_t *codes);
    /* A line for each row from `first`. The count is rounded up to a multiple of COARSE_ROW_STEP,
     * and both arrays must reach that far. */
    void (*estimate)(const coarse_vectors *panel, const coarse_vectors *rows, size_t first,
                     size_t count, float *lines);
    /* Lowers the line minima[groups[i]] to line i. */
    void (*lower)(const float *lines, const int32_t *groups, size_t count, float *minima);
    /* Lists the lines i that are somewhere at most the line limits[groups[i]], and counts them.
     * `hits` has room for all. */
    size_t (*within)(const float *lines, const int32_t *groups, size_t count, const float *limits,
                     coarse_hit *hits);
} coarse_kernels;

extern const coarse_kernels coarse_portable, coarse_avx2;
