/* Estimates of squared distances, from a block of probes to many rows. Each vector is quantised: it
 * is a scale times 16-bit codes. Every build gives the same bits. */
#pragma once

#include <stddef.h>
#include <stdint.h>

enum { BLOCK_PROBES = 16, ROW_STEP = 12, BYTE_ROWS = 16 };

/* A number for each probe of a block. */
typedef struct per_probe {
    float of[BLOCK_PROBES];
} per_probe;

/* Codes of length up to 46340 keep every partial sum of a product within 32 bits. */
typedef struct quantised_vectors {
    int16_t *codes; /* rows: [row][pair][2]; a block of probes: [pair][probe][2] */
    float *scales;
    float *squares; /* of the lengths */
    size_t pairs;   /* of codes in a vector */
} quantised_vectors;

/* Rows with 8-bit codes, in whole blocks of BYTE_ROWS. */
typedef struct byte_vectors {
    int8_t *codes; /* [block][quad][row][4] */
    float *scales;
    float *squares;
    size_t quads; /* of codes in a vector */
} byte_vectors;

/* A row and, a bit each, the probes that it may be near. */
typedef struct candidate_row {
    uint32_t row, probes;
} candidate_row;

typedef struct quantised_kernels {
    /* codes = (values - centre) factor, rounded. Returns the sum of their squares. */
    int32_t (*encode)(const double *values, const double *centre, double factor, size_t count,
                      int16_t *codes);
    /* For each row from `first`. The count is rounded up to a multiple of ROW_STEP, and both arrays
     * must reach that far. */
    void (*estimate)(const quantised_vectors *probes, const quantised_vectors *rows, size_t first,
                     size_t count, per_probe *estimates);
    /* Likewise for one probe, each four of whose codes are in the order 0, 2, 1, 3. `first` starts
     * a block, and the count is rounded up to whole blocks. */
    void (*estimate_bytes)(const quantised_vectors *probe, const byte_vectors *rows, size_t first,
                           size_t count, float *estimates);
    /* Lowers minima[groups[i]] to estimates[i]. */
    void (*lower_minima)(const per_probe *estimates, const int32_t *groups, size_t count,
                         per_probe *minima);
    /* Lists the rows i with an estimate of at most limits[groups[i]], and counts them. `candidates`
     * has room for all. */
    size_t (*find_candidates)(const per_probe *estimates, const int32_t *groups, size_t count,
                              const per_probe *limits, candidate_row *candidates);
} quantised_kernels;
