#include "solvers/logistic/rows.h"

#include "base/parallel.h"
#include "data/moments.h"
#include "kernels/vector.h"
#include "linalg/sums.h"

#include <math.h>
#include <string.h>

enum { MOST_HELD = 1 << 25, BLOCK_VALUES = 1 << 17 };

fsp_status rows_try_sparse(fsp_run *run, const fsp_data *data, centred_rows *rows)
{
    *rows = (centred_rows){.data = data};
    const sparse_matrix *sparse = &rows->sparse;
    FSP_TRY(sparse_matrix_of(run, data, INFINITY, &rows->sparse));
    if (!sparse->rows)
        return FSP_OK;
    TRY_SCRATCH_ZEROS(run, rows->mean_excess, data->features);
    TRY_SCRATCH(run, rows->mean, data->features);
    for (size_t k = 0; k < sparse->starts[data->rows]; k++)
        rows->mean_excess[sparse->entries[k].column] += sparse->entries[k].excess;
    for (size_t j = 0; j < data->features; j++) {
        rows->mean_excess[j] /= (double)data->rows;
        rows->mean[j] = sparse->usual[j] + rows->mean_excess[j];
    }
    return FSP_OK;
}

/* Tiny values become 0, since subnormal numbers would slow a product down. */
static void round_values(const double *values, size_t count, float *result)
{
    const float negligible = 1e-25F;
    for (size_t i = 0; i < count; i++)
        result[i] = ((float)values[i] + negligible) - negligible;
}

static fsp_status round_rows(fsp_run *run, void *shared, size_t begin, size_t end)
{
    const centred_rows *rows = shared;
    double *centred;
    TRY_SCRATCH(run, centred, rows->data->features);
    for (size_t i = begin; i < end; i++) {
        centre_row(rows->data, i, rows->mean, centred);
        round_values(centred, rows->data->features, floats_row(rows->floats, i));
    }
    return FSP_OK;
}

fsp_status rows_dense(fsp_run *run, const fsp_data *data, double float_limit, centred_rows *rows)
{
    column_moments moments;
    FSP_TRY(column_moments_of(run, data, &moments));
    *rows = (centred_rows){.data = data, .mean = moments.means};
    if (data->rows * data->features > MOST_HELD)
        return FSP_OK;
    if (moments.scatter >= float_limit)
        return centred_matrix(run, data, rows->mean, &rows->doubles);
    FSP_TRY(floats_new(run, data->rows, data->features, &rows->floats));
    return parallel_for(run, data->rows, grain_for(data->features), round_rows, rows);
}

/* result += A B, with the product in single precision. */
static fsp_status add_float_product(fsp_run *run, float_matrix a, matrix b, matrix result)
{
    float_matrix factor, product;
    FSP_TRY(floats_new(run, b.rows, b.columns, &factor));
    FSP_TRY(floats_new(run, result.rows, result.columns, &product));
    round_values(b.values, b.rows * b.columns, factor.values);
    floats_multiply(run, 1, a, factor, 0, product);
    for (size_t i = 0; i < result.rows * result.columns; i++)
        result.values[i] += product.values[i];
    return FSP_OK;
}

static fsp_status dense_block(fsp_run *run, const centred_rows *rows, size_t begin, size_t end,
                              matrix *block)
{
    if (rows->doubles.values) {
        *block = matrix_rows(rows->doubles, begin, end - begin);
        return FSP_OK;
    }
    fsp_data slice = data_slice(rows->data, begin, end - begin);
    return centred_matrix(run, &slice, rows->mean, block);
}

/* Enough rows to repay a pass over the weights. */
static size_t block_rows(const centred_rows *rows, size_t columns)
{
    return max_size(BLOCK_VALUES / rows->data->features,
                    rows->sparse.rows ? 512 : min_size(256, 16 * columns));
}

typedef struct product {
    const centred_rows *rows;
    matrix factor, result;
} product;

/* Adds X weights to the result or, if X is sparse, the excess times the weights. */
static fsp_status add_times(fsp_run *run, void *shared, size_t begin, size_t end)
{
    const product *job = shared;
    const centred_rows *rows = job->rows;
    matrix result = matrix_rows(job->result, begin, end - begin), block;
    if (rows->sparse.rows) {
        sparse_add_times(&rows->sparse, begin, job->factor, result);
        return FSP_OK;
    }
    if (rows->floats.values)
        return add_float_product(run, floats_rows(rows->floats, begin, end - begin), job->factor,
                                 result);
    FSP_TRY(dense_block(run, rows, begin, end, &block));
    matrix_multiply(run, 1, block, job->factor, 1, result);
    return FSP_OK;
}

fsp_status rows_times(fsp_run *run, const centred_rows *rows, matrix weights, matrix result)
{
    memset(result.values, 0, result.rows * result.columns * sizeof *result.values);
    if (rows->sparse.rows) {
        matrix_multiply(run, -1, matrix_of(rows->mean_excess, 1, weights.rows), weights, 0,
                        matrix_rows(result, 0, 1));
        for (size_t i = 1; i < result.rows; i++)
            memcpy(matrix_row(result, i), result.values, result.columns * sizeof *result.values);
    }
    return parallel_for(run, result.rows, block_rows(rows, result.columns), add_times,
                        &(product){rows, weights, result});
}

static fsp_status add_combination(fsp_run *run, const void *shared, size_t begin, size_t end,
                                  matrix sum)
{
    const product *job = shared;
    const centred_rows *rows = job->rows;
    matrix factors = matrix_rows(job->factor, begin, end - begin), block;
    if (rows->sparse.rows) {
        sparse_add_combination(&rows->sparse, begin, factors, sum);
        return FSP_OK;
    }
    if (rows->floats.values)
        return add_float_product(
            run, floats_transposed(floats_rows(rows->floats, begin, end - begin)), factors, sum);
    FSP_TRY(dense_block(run, rows, begin, end, &block));
    matrix_multiply(run, 1, transposed(block), factors, 1, sum);
    return FSP_OK;
}

fsp_status rows_combine(fsp_run *run, const centred_rows *rows, matrix factors, matrix result)
{
    FSP_TRY(matrix_sum(run, factors.rows, block_rows(rows, result.columns), add_combination,
                       &(product){.rows = rows, .factor = factors}, result));
    for (size_t c = 0; rows->sparse.rows && c < result.columns; c++) {
        double total = 0;
        for (size_t i = 0; i < factors.rows; i++)
            total += matrix_row(factors, i)[c];
        for (size_t j = 0; j < result.rows; j++)
            matrix_row(result, j)[c] -= total * rows->mean_excess[j];
    }
    return FSP_OK;
}

static fsp_status add_squares(fsp_run *run, const void *shared, size_t begin, size_t end,
                              matrix sum)
{
    const product *job = shared;
    matrix block;
    FSP_TRY(dense_block(run, job->rows, begin, end, &block));
    for (size_t i = 0; i < block.rows; i++) {
        const double *row = matrix_row(block, i), weight = job->factor.values[begin + i];
        for (size_t j = 0; j < block.columns; j++)
            sum.values[j] += weight * row[j] * row[j];
    }
    return FSP_OK;
}

fsp_status rows_squares(fsp_run *run, const centred_rows *rows, const double *diagonal,
                        double *result)
{
    const sparse_matrix *sparse = &rows->sparse;
    size_t count = rows->data->rows, features = rows->data->features;
    if (!sparse->rows)
        return matrix_sum(run, count, block_rows(rows, 1), add_squares,
                          &(product){.rows = rows, .factor = matrix_of(diagonal, count, 1)},
                          matrix_of(result, 1, features));
    const double *mean = rows->mean_excess;
    double total = 0;
    memset(result, 0, features * sizeof *result);
    for (size_t i = 0; i < count; i++) {
        total += diagonal[i];
        for (size_t k = sparse->starts[i]; k < sparse->starts[i + 1]; k++) {
            sparse_entry at = sparse->entries[k];
            result[at.column] += diagonal[i] * at.excess * (at.excess - 2 * mean[at.column]);
        }
    }
    for (size_t j = 0; j < features; j++)
        result[j] = fabs(result[j] + total * mean[j] * mean[j]);
    return FSP_OK;
}

static fsp_status add_scatter(fsp_run *run, const void *shared, size_t begin, size_t end,
                              matrix sum)
{
    const product *job = shared;
    matrix block;
    FSP_TRY(matrix_new(run, end - begin, sum.columns, &block));
    for (size_t i = 0; i < block.rows; i++) {
        double *row = matrix_row(block, i), root = sqrt(job->factor.values[begin + i]);
        centre_row(job->rows->data, begin + i, job->rows->mean, row);
        row[block.columns - 1] = 1;
        for (size_t j = 0; j < block.columns; j++)
            row[j] *= root;
    }
    matrix_gram_lower(run, 1, transposed(block), 1, sum);
    return FSP_OK;
}

fsp_status rows_scatter(fsp_run *run, const centred_rows *rows, const double *diagonal,
                        matrix result)
{
    product job = {.rows = rows, .factor = matrix_of(diagonal, rows->data->rows, 1)};
    return matrix_sum(run, job.factor.rows, block_rows(rows, result.columns), add_scatter, &job,
                      result);
}
