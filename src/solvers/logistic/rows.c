#include "solvers/logistic/rows.h"

#include "base/parallel.h"
#include "data/moments.h"
#include "kernels/vector.h"
#include "linalg/sums.h"

#include <math.h>
#include <string.h>

enum { MOST_HELD = 1 << 25, BLOCK_VALUES = 1 << 17 };

/* Tiny values become 0, since subnormal numbers would slow a product down. */
static void round_values(const double *values, size_t count, float *result)
{
    const float negligible = 1e-25F;
    for (size_t i = 0; i < count; i++)
        result[i] = ((float)values[i] + negligible) - negligible;
}

static fsp_status round_rows(fsp_run *run, void *shared, size_t begin, size_t end)
{
    const training_rows *rows = shared;
    double *centred;
    TRY_SCRATCH(run, centred, rows->data->features);
    for (size_t i = begin; i < end; i++) {
        centre_row(rows->data, i, rows->mean, centred);
        round_values(centred, rows->data->features, floats_row(rows->floats, i));
    }
    return FSP_OK;
}

static fsp_status hold_doubles(fsp_run *run, training_rows *rows)
{
    matrix copy;
    FSP_TRY(centred_matrix(run, rows->data, rows->mean, &copy));
    fsp_data held = {.rows = copy.rows, .features = copy.columns, .reals = copy.values};
    return centred_view(run, &held, NULL, &rows->centred);
}

fsp_status rows_of(fsp_run *run, const fsp_data *data, double float_limit, training_rows *rows)
{
    column_moments moments;
    FSP_TRY(column_moments_of(run, data, &moments));
    *rows = (training_rows){.data = data, .mean = moments.means};
    FSP_TRY(centred_prepare(run, data, rows->mean, &rows->centred));
    rows->centred.in_doubles = moments.scatter >= float_limit;
    if (data_is_sparse(data) || data->rows * data->features > MOST_HELD)
        return FSP_OK;
    if (rows->centred.in_doubles)
        return data->floats ? FSP_OK : hold_doubles(run, rows);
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

/* Enough rows to repay a pass over the weights. */
static size_t block_rows(const training_rows *rows, size_t columns)
{
    return max_size(BLOCK_VALUES / rows->data->features, min_size(256, 16 * columns));
}

typedef struct product {
    const training_rows *rows;
    matrix factor, result;
} product;

static fsp_status add_times(fsp_run *run, void *shared, size_t begin, size_t end)
{
    const product *job = shared;
    return add_float_product(run, floats_rows(job->rows->floats, begin, end - begin), job->factor,
                             matrix_rows(job->result, begin, end - begin));
}

fsp_status rows_times(fsp_run *run, const training_rows *rows, matrix weights, matrix result)
{
    if (!rows->floats.values)
        return centred_times(run, &rows->centred, weights, result);
    memset(result.values, 0, result.rows * result.columns * sizeof *result.values);
    return parallel_for(run, result.rows, block_rows(rows, result.columns), add_times,
                        &(product){rows, weights, result});
}

static fsp_status add_combination(fsp_run *run, const void *shared, size_t begin, size_t end,
                                  matrix sum)
{
    const product *job = shared;
    float_matrix block = floats_rows(job->rows->floats, begin, end - begin);
    return add_float_product(run, floats_transposed(block),
                             matrix_rows(job->factor, begin, end - begin), sum);
}

fsp_status rows_combine(fsp_run *run, const training_rows *rows, matrix factors, matrix result)
{
    if (!rows->floats.values)
        return centred_transposed_times(run, &rows->centred, factors, result);
    return matrix_sum(run, factors.rows, block_rows(rows, result.columns), add_combination,
                      &(product){.rows = rows, .factor = factors}, result);
}

static fsp_status add_squares(fsp_run *run, const void *shared, size_t begin, size_t end,
                              matrix sum)
{
    const product *job = shared;
    matrix row;
    FSP_TRY(matrix_new(run, 1, sum.columns, &row));
    for (size_t i = begin; i < end; i++) {
        centred_block(&job->rows->centred, i, 0, row);
        const double weight = job->factor.values[i];
        for (size_t j = 0; j < row.columns; j++)
            sum.values[j] += weight * row.values[j] * row.values[j];
    }
    return FSP_OK;
}

/* A column's rows that store nothing all have one value, and count together. */
static fsp_status sparse_squares(fsp_run *run, const training_rows *rows, const double *diagonal,
                                 double *result)
{
    const fsp_data *data = rows->data;
    double total = 0, *stored;
    TRY_SCRATCH_ZEROS(run, stored, data->features);
    memset(result, 0, data->features * sizeof *result);
    for (size_t i = 0; i < data->rows; i++) {
        total += diagonal[i];
        for (size_t k = data_row_start(data, i); k < data_row_start(data, i + 1); k++) {
            int32_t j = data->columns[k];
            double value = data_value_at(data, k) - rows->mean[j];
            result[j] += diagonal[i] * value * value;
            stored[j] += diagonal[i];
        }
    }
    for (size_t j = 0; j < data->features; j++) {
        double value = data_fill(data, j) - rows->mean[j];
        result[j] += (total - stored[j]) * value * value;
    }
    return FSP_OK;
}

fsp_status rows_squares(fsp_run *run, const training_rows *rows, const double *diagonal,
                        double *result)
{
    size_t count = rows->data->rows;
    if (data_is_sparse(rows->data))
        return sparse_squares(run, rows, diagonal, result);
    return matrix_sum(run, count, block_rows(rows, 1), add_squares,
                      &(product){.rows = rows, .factor = matrix_of(diagonal, count, 1)},
                      matrix_of(result, 1, rows->data->features));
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

fsp_status rows_scatter(fsp_run *run, const training_rows *rows, const double *diagonal,
                        matrix result)
{
    product job = {.rows = rows, .factor = matrix_of(diagonal, rows->data->rows, 1)};
    return matrix_sum(run, job.factor.rows, block_rows(rows, result.columns), add_scatter, &job,
                      result);
}
