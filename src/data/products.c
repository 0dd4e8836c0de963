#include "data/products.h"

#include "base/parallel.h"
#include "data/sparse_products.h"
#include "data/thin_products.h"
#include "linalg/sums.h"

#include <math.h>

enum {
    BLOCK = 256,      /* rows or columns that let BLAS reach its full speed */
    FLOAT_COLUMNS = 8 /* with fewer, reading the values takes longer than multiplying them */
};

fsp_status centred_view(fsp_run *run, const fsp_data *data, const double *origin, centred_data *x)
{
    *x = (centred_data){.values = data_slice(data, 0, data->rows), .origin = origin};
    x->base = x->shift = data->fill;
    if (!data_is_sparse(data) || !origin)
        return FSP_OK;
    double *shift;
    TRY_SCRATCH(run, shift, data->features);
    for (size_t j = 0; j < data->features; j++)
        shift[j] = data_fill(data, j) - origin[j];
    x->shift = shift;
    return FSP_OK;
}

fsp_status centred_prepare(fsp_run *run, const fsp_data *data, const double *origin,
                           centred_data *x)
{
    FSP_TRY(centred_view(run, data, origin, x));
    return data_is_sparse(data) ? data_by_columns(run, data, &x->by_columns) : FSP_OK;
}

centred_data centred_slice(const centred_data *x, size_t first, size_t count)
{
    centred_data rows = *x;
    rows.values = data_slice(&x->values, first, count);
    rows.by_columns = (fsp_data){0};
    rows.row_scales = x->row_scales ? x->row_scales + first : NULL;
    return rows;
}

/* ---- Scales ---- */

void multiply_rows_by(const double *scales, matrix a)
{
    for (size_t i = 0; scales && i < a.rows; i++)
        for (size_t j = 0; j < a.columns; j++)
            matrix_row(a, i)[j] *= scales[i];
}

void multiply_columns_by(const double *scales, matrix a)
{
    for (size_t i = 0; scales && i < a.rows; i++) {
        double *restrict row = matrix_row(a, i);
        for (size_t j = 0; j < a.columns; j++)
            row[j] *= scales[j];
    }
}

fsp_status centred_gather_scales(fsp_run *run, const centred_data *x, const int32_t *columns,
                                 size_t count, const double **scales)
{
    double *gathered = NULL;
    if (x->column_scales)
        TRY_SCRATCH(run, gathered, count);
    for (size_t j = 0; gathered && j < count; j++)
        gathered[j] = x->column_scales[columns[j]];
    *scales = gathered;
    return FSP_OK;
}

/* ---- Blocks ---- */

static void centre_sparse(const centred_data *x, size_t row, size_t left, size_t count,
                          double *centred)
{
    const fsp_data *data = &x->values;
    for (size_t j = 0; j < count; j++)
        centred[j] = x->shift ? x->shift[left + j] : 0;
    for (size_t k = data_place_of(data, row, left);
         k < data_row_start(data, row + 1) && (size_t)data->columns[k] < left + count; k++)
        centred[(size_t)data->columns[k] - left] =
            data_value_at(data, k) - (x->origin ? x->origin[data->columns[k]] : 0);
}

static void centre_dense(const centred_data *x, size_t row, size_t left, size_t count,
                         double *restrict centred)
{
    const fsp_data *data = &x->values;
    size_t start = row * data->features + left;
    const double *origin = x->origin ? x->origin + left : NULL;
    if (data->reals)
        for (size_t j = 0; j < count; j++)
            centred[j] = data->reals[start + j] - (origin ? origin[j] : 0);
    else if (data->floats)
        for (size_t j = 0; j < count; j++)
            centred[j] = data->floats[start + j] - (origin ? origin[j] : 0);
    else
        for (size_t j = 0; j < count; j++)
            centred[j] = data->bytes[start + j] - (origin ? origin[j] : 0);
}

void centred_block(const centred_data *x, size_t top, size_t left, matrix block)
{
    for (size_t i = 0; i < block.rows; i++) {
        (data_is_sparse(&x->values) ? centre_sparse : centre_dense)(x, top + i, left, block.columns,
                                                                    matrix_row(block, i));
        if (x->column_scales)
            multiply_columns_by(x->column_scales + left, matrix_rows(block, i, 1));
        if (x->row_scales)
            multiply_rows_by(x->row_scales + top + i, matrix_rows(block, i, 1));
    }
}

void centred_float_block(const centred_data *x, size_t top, size_t left, float_matrix block)
{
    const double *scales = x->column_scales ? x->column_scales + left : NULL;
    const double *origin = x->origin ? x->origin + left : NULL;
    for (size_t i = 0; i < block.rows; i++) {
        const float *values = x->values.floats + (top + i) * x->values.features + left;
        float *restrict centred = floats_row(block, i);
        double row_scale = x->row_scales ? x->row_scales[top + i] : 1;
        for (size_t j = 0; j < block.columns; j++)
            centred[j] = (float)((values[j] - (origin ? origin[j] : 0)) * (scales ? scales[j] : 1) *
                                 row_scale);
    }
}

/* ---- Dense values ---- */

/* The other factor of a product. Its copy in floats is divided by `scale`, to suit their range. */
typedef struct factor {
    matrix reals;
    float_matrix floats; /* no values unless the product is in floats */
    double scale;
} factor;

static bool multiplies_floats(const centred_data *x, size_t outputs)
{
    return x->values.floats && !x->in_doubles && min_size(outputs, x->values.rows) >= FLOAT_COLUMNS;
}

static fsp_status factor_of(fsp_run *run, const centred_data *x, matrix a, size_t outputs,
                            factor *result)
{
    *result = (factor){.reals = a};
    if (!multiplies_floats(x, outputs))
        return FSP_OK;
    double largest = 0;
    for (size_t i = 0; i < a.rows; i++)
        for (size_t j = 0; j < a.columns; j++)
            largest = fabs(matrix_row(a, i)[j]) > largest ? fabs(matrix_row(a, i)[j]) : largest;
    if (!isnormal(largest))
        return FSP_OK;
    result->scale = ldexp(1, ilogb(largest));
    FSP_TRY(floats_new(run, a.rows, a.columns, &result->floats));
    result->floats.transposed = a.transposed;
    for (size_t i = 0; i < a.rows; i++)
        for (size_t j = 0; j < a.columns; j++)
            floats_row(result->floats, i)[j] = (float)(matrix_row(a, i)[j] * (1 / result->scale));
    return FSP_OK;
}

/* Some rows of the factor as it enters a product, transposed or not. */
static factor factor_rows(factor a, size_t first, size_t count)
{
    bool turned = a.reals.transposed;
    a.reals = turned ? transposed(matrix_columns(a.reals, first, count))
                     : matrix_rows(a.reals, first, count);
    if (a.floats.values)
        a.floats = turned ? floats_transposed(floats_columns(a.floats, first, count))
                          : floats_rows(a.floats, first, count);
    return a;
}

/* With a block Z of X - origin and a factor F. */
typedef enum product_kind { Z_TIMES_F, Z_TRANSPOSED_TIMES_F, F_TRANSPOSED_TIMES_Z } product_kind;

typedef struct block_product {
    const centred_data *x;
    product_kind kind;
    factor other;
    matrix result;
    size_t top, left, rows, columns; /* of Z */
} block_product;

/* Leaves the result alone, and `done` false, if floats overflow. */
static fsp_status multiply_floats(fsp_run *run, const block_product *job, bool add, bool *done)
{
    float_matrix z, product, f = job->other.floats;
    FSP_TRY(floats_new(run, job->rows, job->columns, &z));
    FSP_TRY(floats_new(run, job->result.rows, job->result.columns, &product));
    centred_float_block(job->x, job->top, job->left, z);
    if (job->kind == F_TRANSPOSED_TIMES_Z)
        floats_multiply(run, 1, floats_transposed(f), z, 0, product);
    else
        floats_multiply(run, 1, job->kind == Z_TIMES_F ? z : floats_transposed(z), f, 0, product);
    int overflowed = 0;
    for (size_t k = 0; k < product.rows * product.columns; k++)
        overflowed |= !isfinite(product.values[k]);
    *done = !overflowed;
    for (size_t i = 0; *done && i < product.rows; i++) {
        double *row = matrix_row(job->result, i);
        for (size_t j = 0; j < product.columns; j++)
            row[j] = (add ? row[j] : 0) + job->other.scale * floats_row(product, i)[j];
    }
    return FSP_OK;
}

static fsp_status multiply_block(fsp_run *run, const block_product *job, bool add)
{
    const fsp_data *values = &job->x->values;
    bool done = false;
    if (job->other.floats.values)
        FSP_TRY(multiply_floats(run, job, add, &done));
    if (done)
        return FSP_OK;
    matrix z, f = job->other.reals;
    if (values->reals && !job->x->origin) {
        z = matrix_rows(matrix_of(values->reals, values->rows, values->features), job->top,
                        job->rows);
        z = matrix_columns(z, job->left, job->columns);
    } else {
        FSP_TRY(matrix_new(run, job->rows, job->columns, &z));
        centred_block(job->x, job->top, job->left, z);
    }
    if (job->kind == F_TRANSPOSED_TIMES_Z)
        matrix_multiply(run, 1, transposed(f), z, add, job->result);
    else
        matrix_multiply(run, 1, job->kind == Z_TIMES_F ? z : transposed(z), f, add, job->result);
    return FSP_OK;
}

static fsp_status multiply_rows(fsp_run *run, void *shared, size_t begin, size_t end)
{
    block_product job = *(const block_product *)shared;
    job.top = begin;
    job.rows = end - begin;
    job.result = matrix_rows(job.result, begin, job.rows);
    return multiply_block(run, &job, false);
}

static fsp_status dense_times(fsp_run *run, const centred_data *x, matrix b, matrix result)
{
    if (thin_products_suit(x, result.columns))
        return thin_times(run, x, multiplies_floats(x, result.columns), b, result);
    size_t features = max_size(x->values.features, 1);
    block_product job = {x, Z_TIMES_F, .result = result, .columns = x->values.features};
    FSP_TRY(factor_of(run, x, b, result.columns, &job.other));
    /* Enough rows to repay reading B, in a block of bounded size. */
    size_t repaying = min_size(min_size(128, 4 * result.columns), (2 << 20) / features);
    size_t grain = max_size(grain_for(features), max_size(8, repaying));
    return parallel_for(run, result.rows, grain, multiply_rows, &job);
}

static fsp_status add_rows(fsp_run *run, const void *shared, size_t begin, size_t end, matrix sum)
{
    block_product job = *(const block_product *)shared;
    job.top = begin;
    job.rows = end - begin;
    job.other = factor_rows(job.other, begin, job.rows);
    job.result = sum;
    return multiply_block(run, &job, true);
}

static fsp_status sum_strip(fsp_run *run, void *shared, size_t begin, size_t end)
{
    block_product job = *(const block_product *)shared;
    job.left = begin;
    job.columns = end - begin;
    bool by_rows = job.kind == Z_TRANSPOSED_TIMES_F;
    size_t outputs = by_rows ? job.result.columns : job.result.rows;
    size_t block = max_size(grain_for(2 * job.columns), min_size(BLOCK, 8 * outputs));
    return matrix_sum(run, job.x->values.rows, block, add_rows, &job,
                      (by_rows ? matrix_rows : matrix_columns)(job.result, begin, job.columns));
}

/* The two products that are sums over the rows. R has a row for each. */
static fsp_status dense_sum(fsp_run *run, const centred_data *x, product_kind kind, matrix r,
                            matrix result)
{
    size_t features = x->values.features, outputs = r.transposed ? r.rows : r.columns;
    if (thin_products_suit(x, outputs))
        return thin_transposed_times(run, x, multiplies_floats(x, outputs), r,
                                     kind == Z_TRANSPOSED_TIMES_F ? result : transposed(result));
    block_product job = {x, kind, .result = result};
    FSP_TRY(factor_of(run, x, r, outputs, &job.other));
    return parallel_for(run, features, x->values.rows < features ? 2 * BLOCK : features, sum_strip,
                        &job);
}

/* ---- Any values ---- */

typedef fsp_status (*sparse_product)(fsp_run *run, const centred_data *x, matrix a, matrix result);

/* Sparse values stay as they are. The scales go to the rows of the factor and of the result. */
static fsp_status scaled_product(fsp_run *run, const centred_data *x, sparse_product product,
                                 matrix a, matrix result)
{
    bool by_columns = product == sparse_times;
    const double *before = by_columns ? x->column_scales : x->row_scales;
    if (before) {
        matrix scaled;
        FSP_TRY(matrix_new(run, a.rows, a.columns, &scaled));
        for (size_t i = 0; i < a.rows; i++)
            for (size_t j = 0; j < a.columns; j++)
                matrix_row(scaled, i)[j] = before[i] * matrix_row(a, i)[j];
        a = scaled;
    }
    FSP_TRY(product(run, x, a, result));
    multiply_rows_by(by_columns ? x->row_scales : x->column_scales, result);
    return FSP_OK;
}

fsp_status centred_times(fsp_run *run, const centred_data *x, matrix b, matrix result)
{
    arena mark = run->scratch;
    bool sparse = data_is_sparse(&x->values);
    if (sparse && b.transposed)
        FSP_TRY(matrix_new_transpose(run, b, &b));
    FSP_TRY(sparse ? scaled_product(run, x, sparse_times, b, result)
                   : dense_times(run, x, b, result));
    arena_rewind(&run->scratch, mark);
    return FSP_OK;
}

fsp_status centred_transposed_times(fsp_run *run, const centred_data *x, matrix r, matrix result)
{
    arena mark = run->scratch;
    FSP_TRY(data_is_sparse(&x->values) ? scaled_product(run, x, sparse_transposed_times, r, result)
                                       : dense_sum(run, x, Z_TRANSPOSED_TIMES_F, r, result));
    arena_rewind(&run->scratch, mark);
    return FSP_OK;
}

/* A few rows of the result at a time, which bounds the copies that turn them round. */
static fsp_status sparse_combine_rows(fsp_run *run, const centred_data *x, matrix r, matrix result)
{
    const size_t strip = 16;
    for (size_t first = 0; first < result.rows; first += strip) {
        arena mark = run->scratch;
        size_t count = min_size(strip, result.rows - first);
        matrix some, turned;
        if (r.transposed)
            FSP_TRY(matrix_new_transpose(run, matrix_rows(r, first, count), &some));
        else
            some = matrix_columns(r, first, count);
        FSP_TRY(matrix_new(run, result.columns, count, &turned));
        FSP_TRY(scaled_product(run, x, sparse_transposed_times, some, turned));
        matrix_transpose(turned, matrix_rows(result, first, count));
        arena_rewind(&run->scratch, mark);
    }
    return FSP_OK;
}

fsp_status centred_combine_rows(fsp_run *run, const centred_data *x, matrix c, matrix result)
{
    arena mark = run->scratch;
    FSP_TRY(data_is_sparse(&x->values)
                ? sparse_combine_rows(run, x, transposed(c), result)
                : dense_sum(run, x, F_TRANSPOSED_TIMES_Z, transposed(c), result));
    arena_rewind(&run->scratch, mark);
    return FSP_OK;
}
