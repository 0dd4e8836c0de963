/* Training data as bin codes, laid out for histograms. Features that cannot be split are dropped.
 * The others take places in blocks of BOOST_BLOCK, in order of their number of bins. A histogram
 * has a cell for each bin of each place: block after block, each of them bins x BOOST_BLOCK. */
#pragma once

#include "kernels/boosting.h"
#include "methods/prepare/bins.h"

typedef struct binned_feature {
    int32_t feature; /* of the training data */
    uint32_t column; /* of the edges and the codes */
    uint8_t fill;    /* the code where sparse data stores nothing */
} binned_feature;

typedef struct binned_data {
    size_t rows, count, blocks;
    binned_feature *places;
    size_t *block_starts; /* each block's first cell, and the number of cells */
    matrix edges;

    /* Dense data alone. */
    uint8_t *by_blocks; /* blocks x rows x BOOST_BLOCK */
    uint8_t *by_places; /* places x rows */

    /* Sparse data alone. */
    size_t *row_starts;
    uint32_t *cells; /* to which each row adds */
    fsp_data by_columns;
} binned_data;

/* In scratch. The edges come from the listed rows. If `bins` is 0 it follows from the data's size.
 * A sparse feature must be stored `fewest` times. */
FSP_MUST_USE fsp_status bin_features(fsp_run *run, const fsp_data *train, const size_t *rows,
                                     size_t count, size_t bins, size_t fewest, binned_data *binned);

/* A place's codes by row: in place, or spread in `buffer`, which has room for all rows. */
const uint8_t *codes_of_place(const binned_data *binned, size_t place, uint8_t *buffer);
/* The largest value whose code is at most `bin`. */
double threshold_after(const binned_data *binned, size_t place, size_t bin);

static inline size_t cell_count(const binned_data *binned)
{
    return binned->block_starts[binned->blocks];
}

static inline size_t bins_of_block(const binned_data *binned, size_t block)
{
    return (binned->block_starts[block + 1] - binned->block_starts[block]) / BOOST_BLOCK;
}
