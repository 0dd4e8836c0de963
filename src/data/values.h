/* The values of a data set, in every form: dense or sparse, and doubles, floats or bytes. */
#pragma once

#include "data/data.h"

typedef enum value_type { VALUES_REALS, VALUES_FLOATS, VALUES_BYTES } value_type;

static inline value_type data_type(const fsp_data *data)
{
    return data->floats ? VALUES_FLOATS : data->bytes ? VALUES_BYTES : VALUES_REALS;
}

static inline size_t value_size(value_type type)
{
    return type == VALUES_REALS ? sizeof(double) : type == VALUES_FLOATS ? sizeof(float) : 1;
}

static inline bool data_is_sparse(const fsp_data *data)
{
    return data->row_starts != NULL;
}

/* Row i is stored at the places from data_row_start(i) to before data_row_start(i + 1). In a slice
 * of sparse data, the first is not 0. */
static inline size_t data_row_start(const fsp_data *data, size_t row)
{
    return data->row_starts ? (size_t)data->row_starts[row] : row * data->features;
}

static inline size_t data_stored(const fsp_data *data)
{
    return data_row_start(data, data->rows) - data_row_start(data, 0);
}

/* For loops that are not hot. Those that are read data_stored_row, or switch on the type once. */
static inline double data_value_at(const fsp_data *data, size_t place)
{
    return data->reals    ? data->reals[place]
           : data->floats ? data->floats[place]
                          : data->bytes[place];
}

static inline const void *data_address_of(const fsp_data *data, size_t place)
{
    const void *first = data->reals    ? (const void *)data->reals
                        : data->floats ? (const void *)data->floats
                                       : data->bytes;
    return (const char *)first + place * value_size(data_type(data));
}

/* The value of a column wherever a sparse row does not store it. */
static inline double data_fill(const fsp_data *data, size_t column)
{
    return data->fill ? data->fill[column] : 0;
}

typedef struct stored_row {
    size_t count;
    const int32_t *columns; /* rising; NULL in dense data, which stores them all */
    const double *values;
} stored_row;

static inline size_t stored_column(stored_row row, size_t k)
{
    return row.columns ? (size_t)row.columns[k] : k;
}

/* What a row stores, in time that grows with that alone: in place, or widened into `buffer`, which
 * has room for data_longest_row. */
stored_row data_stored_row(const fsp_data *data, size_t row, double *buffer);
size_t data_longest_row(const fsp_data *data);
/* Likewise `count` values from a place on. */
const double *data_values_from(const fsp_data *data, size_t first, size_t count, double *buffer);
/* The first place in a sparse row whose column is this one or later, or else the row's end. */
size_t data_place_of(const fsp_data *data, size_t row, size_t column);

/* Gives the data uninitialised dense values, in its own memory or at its destination. */
FSP_MUST_USE fsp_status data_add_values(fsp_run *run, fsp_data *data, value_type type,
                                        void **values);

typedef struct sparse_arrays {
    int64_t *row_starts; /* the first is set to 0 */
    int32_t *columns;
    void *values;
} sparse_arrays;

/* Likewise sparse ones, with room for `stored` values and no fill. */
FSP_MUST_USE fsp_status data_add_sparse(fsp_run *run, fsp_data *data, value_type type,
                                        size_t stored, sparse_arrays *arrays);
/* Likewise values that are laid out as the source's are, dense or sparse, but start at place 0. */
FSP_MUST_USE fsp_status data_add_like(fsp_run *run, const fsp_data *source, value_type type,
                                      fsp_data *data, void **values);
void data_borrow_values(const fsp_data *source, fsp_data *data);

/* Gives the data the source's values as dense doubles, which it borrows if they are that already.
 */
FSP_MUST_USE fsp_status data_widen(fsp_run *run, const fsp_data *source, fsp_data *data);

/* The forms that some code takes besides dense doubles and dense bytes. */
enum {
    TAKES_FLOATS = 1,
    TAKES_SPARSE = 2,    /* of all three types, with or without a fill */
    TAKES_CATEGORIES = 4 /* see one_hot.h */
};

/* A view of the data if its form is taken, or else dense doubles in scratch, if they fit in memory.
 */
FSP_MUST_USE fsp_status data_in_form(fsp_run *run, const fsp_data *data, unsigned takes,
                                     fsp_data *result);

/* Likewise for code that takes every form but a fill. */
static inline fsp_status data_without_fill(fsp_run *run, const fsp_data *data, fsp_data *result)
{
    return data_in_form(run, data, TAKES_FLOATS | (data->fill ? 0 : TAKES_SPARSE), result);
}

/* For scanning sparse data by columns: its row j has what column j stores, and as `columns` the
 * rows that store it. The fill stays with the source. In scratch. */
FSP_MUST_USE fsp_status data_by_columns(fsp_run *run, const fsp_data *data, fsp_data *result);
