/* The centred data X of a regression. It is centred a tile at a time, never as a whole, and
 * only those entries of X'X are computed and kept that a solver asks for. */
#pragma once

#include "data/products.h"

typedef struct column_set {
    int32_t *indices;
    size_t count;
} column_set;

typedef struct design {
    const fsp_data *data;
    centred_data centred;
    bool scanned;            /* its columns are short enough for coordinate descent to go first */
    bool near_origin;        /* dense doubles whose products need not wait for centring */
    double *means, *squares; /* by column: the data's mean, and the squared length in X */

    column_set cached; /* the columns that `gram` covers, in its order */
    int32_t *places;   /* each column's place among them, or -1 */
    matrix gram;
    arena gram_memory;
} design;

/* In scratch. Borrows the data, or makes a sparse copy of dense data that is nearly all 0. */
FSP_MUST_USE fsp_status design_new(fsp_run *run, const fsp_data *data, bool standardized,
                                   design **result);
/* The same X with an empty cache of its own, for another thread. In scratch. */
FSP_MUST_USE fsp_status design_share(fsp_run *run, const design *x, design **result);
/* A copy of some columns, in scratch. */
FSP_MUST_USE fsp_status design_part(fsp_run *run, const design *x, column_set columns,
                                    design **result);

/* The given columns of X, in scratch. */
FSP_MUST_USE fsp_status design_gather(fsp_run *run, const design *x, column_set columns,
                                      matrix *result);
/* Writes R'X, for an R whose columns have mean 0. */
FSP_MUST_USE fsp_status design_correlate(fsp_run *run, const design *x, matrix r, matrix result);
/* Row k of `sums` receives the sum of the rows of X with label k. */
FSP_MUST_USE fsp_status design_sum_classes(fsp_run *run, const design *x, const int32_t *labels,
                                           matrix sums);
/* Takes X[:, columns] weights from `residuals`. */
FSP_MUST_USE fsp_status design_subtract(fsp_run *run, const design *x, column_set columns,
                                        matrix weights, matrix residuals);

/* Makes the cache cover these columns. It may drop others. */
FSP_MUST_USE fsp_status design_cache(fsp_run *run, design *x, column_set columns);
/* Writes X[:, rows]' X[:, columns] from the cache. */
FSP_MUST_USE fsp_status design_gram(fsp_run *run, const design *x, column_set rows,
                                    column_set columns, matrix result);
