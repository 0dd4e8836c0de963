/* The training data by columns, for coordinate descent. Each column is shifted by a constant, which
 * a free intercept absorbs: by its fill, so that it stays sparse, or by its mean if every row
 * stores it, so that it keeps its digits. */
#pragma once

#include "data/values.h"
#include "kernels/kernels.h"

typedef struct data_column {
    const int32_t *rows; /* NULL if it has them all */
    const double *values;
    size_t count;
    double mean; /* after the shift, over all rows */
} data_column;

/* In scratch. `means` are those of the data's columns. */
FSP_MUST_USE fsp_status columns_of(fsp_run *run, const fsp_data *data, const double *means,
                                   data_column **columns);

static inline size_t column_row(const data_column *column, size_t k)
{
    return column->rows ? (size_t)column->rows[k] : k;
}

static inline double column_dot(const data_column *column, const double *by_row)
{
    if (!column->rows)
        return kernels()->vector->dot(column->values, by_row, column->count);
    double even = 0, odd = 0;
    size_t k = 0;
    for (; k + 1 < column->count; k += 2) {
        even += column->values[k] * by_row[column->rows[k]];
        odd += column->values[k + 1] * by_row[column->rows[k + 1]];
    }
    return even + odd + (k < column->count ? column->values[k] * by_row[column->rows[k]] : 0);
}

/* sums += factor column */
void column_add(const data_column *column, double factor, double *sums);
/* sums += factor weights column, row by row */
void column_add_weighted(const data_column *column, double factor, const double *weights,
                         double *sums);

typedef struct weighted_moments {
    double mean, squares; /* the squares are summed about the mean */
} weighted_moments;

/* `total` is the sum of the rows' weights. */
weighted_moments column_weighted_moments(const data_column *column, const double *weights,
                                         double total);
