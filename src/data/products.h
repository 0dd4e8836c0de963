/* Products with X - origin, where X is the values of a data set in any form. The difference is not
 * formed for sparse data, whose products take time in proportion to the stored values, the rows and
 * the columns. Results do not depend on the number of threads, except through BLAS's rounding.
 * Dense values are centred before they are multiplied, so they keep their digits however far they
 * lie from 0. Dense floats are then multiplied as floats if the other factor has many columns. */
#pragma once

#include "data/values.h"
#include "linalg/floats.h"
#include "linalg/linalg.h"

typedef struct centred_data {
    fsp_data values;      /* a view */
    const double *origin; /* NULL for 0 */
    bool in_doubles;      /* set it where float32's rounding would stall an iteration */
    /* Optional, with an origin: each row and each column of X - origin is multiplied by its own. */
    const double *row_scales, *column_scales;

    /* Sparse data alone, before the scales. Column j of X - origin is shift[j] in every row, plus
     * (value - base[j]) in the rows that store a value. Either is NULL if it is all 0. */
    const double *base, *shift;
    fsp_data by_columns; /* as data_by_columns gives it, if prepared */
} centred_data;

/* For a product or two. It takes time with the columns alone. In scratch; `origin` is borrowed. */
FSP_MUST_USE fsp_status centred_view(fsp_run *run, const fsp_data *data, const double *origin,
                                     centred_data *x);
/* For many products: sparse data is also copied by columns, so that threads can share the products
 * with its transpose. */
FSP_MUST_USE fsp_status centred_prepare(fsp_run *run, const fsp_data *data, const double *origin,
                                        centred_data *x);
/* A view of consecutive rows, as if from centred_view. */
centred_data centred_slice(const centred_data *x, size_t first, size_t count);

/* result = (X - origin) B. B may be transposed, though sparse data then needs a copy of it. */
FSP_MUST_USE fsp_status centred_times(fsp_run *run, const centred_data *x, matrix b, matrix result);
/* result = (X - origin)' R, with a row per feature. R is not transposed. */
FSP_MUST_USE fsp_status centred_transposed_times(fsp_run *run, const centred_data *x, matrix r,
                                                 matrix result);
/* result = C (X - origin), with a column per feature. C may be transposed. */
FSP_MUST_USE fsp_status centred_combine_rows(fsp_run *run, const centred_data *x, matrix c,
                                             matrix result);

/* Multiplies each row, or each column, by its scale. NULL stands for ones. */
void multiply_rows_by(const double *scales, matrix a);
void multiply_columns_by(const double *scales, matrix a);

static inline double centred_column_scale(const centred_data *x, size_t column)
{
    return x->column_scales ? x->column_scales[column] : 1;
}

/* The scales of the listed columns, in scratch; NULL if X has none. */
FSP_MUST_USE fsp_status centred_gather_scales(fsp_run *run, const centred_data *x,
                                              const int32_t *columns, size_t count,
                                              const double **scales);

/* Fills `block` with the part of X - origin whose corner is at (top, left). */
void centred_block(const centred_data *x, size_t top, size_t left, matrix block);
/* The same for dense floats, rounded to floats. */
void centred_float_block(const centred_data *x, size_t top, size_t left, float_matrix block);
