/* One table in dense and in sparse form, with everything that sparse data may hold. */
#pragma once

#include "support/support.h"

typedef struct table_pair {
    fsp_data dense, sparse;
} table_pair;

/* Columns run from empty to full. They have negative values, repeated ones and stored fills, and
 * every 50th row is empty but for the full column. Both forms are slices. `fill` may be NULL. */
static inline table_pair sparse_pair(size_t rows, size_t features, const double *fill,
                                     uint64_t seed)
{
    const fsp_data *blobs = blob_data(++rows, features, 3, 0.7, seed);
    double *whole = test_zeros(rows * features, sizeof *whole);
    double *stored = test_zeros(rows * features, sizeof *stored);
    int32_t *columns = test_zeros(rows * features, sizeof *columns);
    int64_t *starts = test_zeros(rows + 1, sizeof *starts), count = 0;
    random_stream stream = {seed};
    for (size_t k = 0; k < rows * features; k++) {
        size_t row = k / features, j = k % features;
        double x = blobs->reals[k], share = (double)j / (double)(features - 1);
        whole[k] = fill ? fill[j] : 0;
        if (share == 1 || (row % 50 != 7 && random_uniform(&stream) < pow(share, 6))) {
            whole[k] += (double[]){x, round(x), ceil(fabs(x)), -fabs(x)}[j % 4];
            columns[count] = (int32_t)j;
            stored[count++] = whole[k];
        }
        starts[row + 1] = count;
    }
    fsp_data dense = *real_data(rows, features, whole, blobs->labels), sparse = dense;
    sparse.reals = stored;
    sparse.row_starts = starts;
    sparse.columns = columns;
    sparse.fill = fill;
    return (table_pair){data_slice(&dense, 1, rows - 1), data_slice(&sparse, 1, rows - 1)};
}
