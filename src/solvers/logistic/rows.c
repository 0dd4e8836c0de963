#include "solvers/logistic/rows.h"

#include "base/parallel.h"
#include "data/moments.h"
#include "kernels/kernels.h"

#include <math.h>
#include <string.h>

enum { MOST_HELD = 1 << 25, BLOCK_VALUES = 1 << 17, MOST_PARTS = 16, PART_VALUES = 1 << 21 };

/* Subnormal numbers would slow the product down. */
static void round_values(const double *values, size_t count, float *result)
{
    const float negligible = 1e-25F;
    for (size_t i = 0; i < count; i++)
        result[i] = ((float)values[i] + negligible) - negligible;
}

fsp_status rounded_copy(fsp_run *run, matrix source, float_matrix *result)
{
    FSP_TRY(floats_new(run, source.rows, source.columns, result));
    round_values(source.values, source.rows * source.columns, result->values);
    return FSP_OK;
}

fsp_status rounded_multiply(fsp_run *run, float_matrix a, matrix b, bool keep, matrix result)
{
    float_matrix factor, product;
    FSP_TRY(rounded_copy(run, b, &factor));
    FSP_TRY(floats_new(run, result.rows, result.columns, &product));
    floats_multiply(run, 1, a, factor, 0, product);
    for (size_t i = 0; i < result.rows * result.columns; i++)
        result.values[i] = (keep ? result.values[i] : 0) + product.values[i];
    return FSP_OK;
}

static fsp_status round_rows(fsp_run *run, void *shared, size_t begin, size_t end)
{
    const centred_rows *rows = shared;
    double *centred;
    TRY_SCRATCH(run, centred, rows->data->features);
    for (size_t i = begin; i < end; i++) {
        centre_row(rows->data, i, rows->mean, centred);
        round_values(centred, rows->data->features, floats_row(rows->rounded, i));
    }
    return FSP_OK;
}

static fsp_status find_scatter(fsp_run *run, const centred_rows *rows, double *scatter)
{
    const fsp_data *data = rows->data;
    double *buffer;
    TRY_SCRATCH(run, buffer, data->features);
    *scatter = 0;
    for (size_t i = 0; i < data->rows; i++)
        *scatter += kernels()->vector->squared_distance(data_row(data, i, buffer), rows->mean,
                                                        data->features);
    return FSP_OK;
}

fsp_status rows_dense(fsp_run *run, const fsp_data *data, double float_limit, centred_rows *rows)
{
    *rows = (centred_rows){.data = data};
    FSP_TRY(column_means(run, data, &rows->mean));
    if (data->rows * data->features > MOST_HELD)
        return FSP_OK;
    double scatter = INFINITY;
    if (float_limit > 0)
        FSP_TRY(find_scatter(run, rows, &scatter));
    if (scatter >= float_limit)
        return centred_matrix(run, data, rows->mean, &rows->held);
    FSP_TRY(floats_new(run, data->rows, data->features, &rows->rounded));
    return parallel_for(run, data->rows, grain_for(data->features), round_rows, rows);
}

typedef struct product product;
/* Works on `count` rows. `sum` is the part's own, if the result is a sum over rows. */
typedef fsp_status (*block_step)(fsp_run *run, const product *job, size_t first, size_t count,
                                 matrix sum);

struct product {
    const centred_rows *rows;
    block_step step;
    matrix factor, result;
    const double *constant; /* what the mean adds to every sparse row's product */
    size_t grain;
    double *sums; /* of the parts after the first */
};

static fsp_status dense_block(fsp_run *run, const centred_rows *rows, size_t first, size_t count,
                              matrix *block)
{
    if (rows->held.values) {
        *block = matrix_rows(rows->held, first, count);
        return FSP_OK;
    }
    fsp_data slice = data_slice(rows->data, first, count);
    return centred_matrix(run, &slice, rows->mean, block);
}

static fsp_status run_part(fsp_run *run, void *shared, size_t begin, size_t end)
{
    const product *job = shared;
    matrix sum = job->result;
    if (job->sums && begin > 0)
        sum.values = job->sums + (begin / job->grain - 1) * sum.rows * sum.columns;
    size_t block =
        max_size(BLOCK_VALUES / job->rows->data->features, min_size(512, 16 * sum.columns));
    for (size_t first = begin; first < end; first += block) {
        arena mark = run->scratch;
        FSP_TRY(job->step(run, job, first, min_size(block, end - first), sum));
        arena_rewind(&run->scratch, mark);
    }
    return run_poll(run);
}

/* An even number, or 1, and few enough that their sums cost little beside the product. */
static size_t count_parts(const product *job, size_t sum_size)
{
    const centred_rows *rows = job->rows;
    size_t values =
        rows->sparse.values ? rows->sparse.count : rows->data->rows * rows->data->features;
    size_t parts = min_size(values * job->result.columns >> 15, values / rows->data->features / 8);
    parts = min_size(min_size(parts, MOST_PARTS), max_size(2, rows->data->rows / 256));
    return max_size(1, min_size(parts, max_size(2, PART_VALUES / sum_size)) / 2 * 2);
}

static fsp_status sum_over_rows(fsp_run *run, product job)
{
    size_t size = job.result.rows * job.result.columns, parts = count_parts(&job, size);
    arena mark = run->scratch;
    job.grain = (job.rows->data->rows + parts - 1) / parts;
    memset(job.result.values, 0, size * sizeof(double));
    TRY_SCRATCH_ZEROS(run, job.sums, (parts - 1) * size);
    FSP_TRY(parallel_for(run, job.rows->data->rows, job.grain, run_part, &job));
    for (size_t part = 1; part < parts; part++)
        add_multiple(1, job.sums + (part - 1) * size, size, job.result.values);
    arena_rewind(&run->scratch, mark);
    return FSP_OK;
}

/* With one column, BLAS would spend longer packing X than multiplying by it. */
static fsp_status dense_times(fsp_run *run, const product *job, size_t first, size_t count,
                              matrix result)
{
    if (job->rows->rounded.values)
        return rounded_multiply(run, floats_rows(job->rows->rounded, first, count), job->factor,
                                false, matrix_rows(result, first, count));
    matrix block;
    FSP_TRY(dense_block(run, job->rows, first, count, &block));
    if (result.columns > 1)
        matrix_multiply(run, 1, block, job->factor, 0, matrix_rows(result, first, count));
    else
        for (size_t i = 0; i < count; i++)
            result.values[first + i] =
                kernels()->vector->dot(matrix_row(block, i), job->factor.values, block.columns);
    return FSP_OK;
}

static double sparse_dot(const sparse_rows *sparse, size_t row, const double *weights)
{
    double sums[4] = {0};
    size_t at = sparse->begins[row], end = sparse->ends[row];
    for (; at + 4 <= end; at += 4)
        for (size_t lane = 0; lane < 4; lane++)
            sums[lane] += sparse->values[at + lane] * weights[sparse->columns[at + lane]];
    for (; at < end; at++)
        sums[0] += sparse->values[at] * weights[sparse->columns[at]];
    return sums[0] + sums[1] + (sums[2] + sums[3]);
}

static fsp_status sparse_times(fsp_run *run, const product *job, size_t first, size_t count,
                               matrix result)
{
    (void)run;
    const sparse_rows *sparse = &job->rows->sparse;
    for (size_t i = first; i < first + count; i++) {
        double *sum = matrix_row(result, i);
        if (result.columns == 1) {
            *sum = *job->constant + sparse_dot(sparse, i, job->factor.values);
            continue;
        }
        memcpy(sum, job->constant, result.columns * sizeof *sum);
        for (size_t at = sparse->begins[i]; at < sparse->ends[i]; at++)
            add_multiple(sparse->values[at], matrix_row(job->factor, sparse->columns[at]),
                         result.columns, sum);
    }
    return FSP_OK;
}

fsp_status rows_times(fsp_run *run, const centred_rows *rows, matrix weights, matrix result)
{
    product job = {.rows = rows, .step = dense_times, .factor = weights, .result = result};
    if (rows->sparse.values) {
        matrix constant;
        FSP_TRY(matrix_new(run, 1, weights.columns, &constant));
        matrix_multiply(run, -1, matrix_of(rows->sparse.mean, 1, weights.rows), weights, 0,
                        constant);
        job.constant = constant.values;
        job.step = sparse_times;
    }
    size_t parts = count_parts(&job, 1);
    return parallel_for(run, result.rows, (result.rows + parts - 1) / parts, run_part, &job);
}

static fsp_status dense_combine(fsp_run *run, const product *job, size_t first, size_t count,
                                matrix sum)
{
    if (job->rows->rounded.values)
        return rounded_multiply(run,
                                floats_transposed(floats_rows(job->rows->rounded, first, count)),
                                matrix_rows(job->factor, first, count), true, sum);
    matrix block;
    FSP_TRY(dense_block(run, job->rows, first, count, &block));
    if (sum.columns > 1)
        matrix_multiply(run, 1, transposed(block), matrix_rows(job->factor, first, count), 1, sum);
    else
        for (size_t i = 0; i < count; i++)
            add_multiple(job->factor.values[first + i], matrix_row(block, i), sum.rows, sum.values);
    return FSP_OK;
}

static fsp_status sparse_combine(fsp_run *run, const product *job, size_t first, size_t count,
                                 matrix sum)
{
    (void)run;
    const sparse_rows *sparse = &job->rows->sparse;
    for (size_t i = first; i < first + count; i++) {
        const double *factors = matrix_row(job->factor, i), only = *factors;
        if (sum.columns == 1)
            for (size_t at = sparse->begins[i]; at < sparse->ends[i]; at++)
                sum.values[sparse->columns[at]] += only * sparse->values[at];
        else
            for (size_t at = sparse->begins[i]; at < sparse->ends[i]; at++)
                add_multiple(sparse->values[at], factors, sum.columns,
                             matrix_row(sum, sparse->columns[at]));
    }
    return FSP_OK;
}

fsp_status rows_combine(fsp_run *run, const centred_rows *rows, matrix factors, matrix result)
{
    block_step step = rows->sparse.values ? sparse_combine : dense_combine;
    FSP_TRY(sum_over_rows(
        run, (product){.rows = rows, .step = step, .factor = factors, .result = result}));
    if (!rows->sparse.values)
        return FSP_OK;
    for (size_t c = 0; c < result.columns; c++) {
        double total = 0;
        for (size_t i = 0; i < factors.rows; i++)
            total += matrix_row(factors, i)[c];
        for (size_t j = 0; j < result.rows; j++)
            matrix_row(result, j)[c] -= total * rows->sparse.mean[j];
    }
    return FSP_OK;
}

static fsp_status dense_squares(fsp_run *run, const product *job, size_t first, size_t count,
                                matrix sum)
{
    matrix block;
    FSP_TRY(dense_block(run, job->rows, first, count, &block));
    for (size_t i = 0; i < count; i++) {
        const double *row = matrix_row(block, i), weight = job->factor.values[first + i];
        for (size_t j = 0; j < block.columns; j++)
            sum.values[j] += weight * row[j] * row[j];
    }
    return FSP_OK;
}

fsp_status rows_squares(fsp_run *run, const centred_rows *rows, const double *diagonal,
                        double *result)
{
    const sparse_rows *sparse = &rows->sparse;
    size_t count = rows->data->rows, features = rows->data->features;
    if (!sparse->values)
        return sum_over_rows(run, (product){.rows = rows,
                                            .step = dense_squares,
                                            .factor = matrix_of(diagonal, count, 1),
                                            .result = matrix_of(result, features, 1)});
    double total = 0;
    memset(result, 0, features * sizeof *result);
    for (size_t i = 0; i < count; i++) {
        total += diagonal[i];
        for (size_t at = sparse->begins[i]; at < sparse->ends[i]; at++) {
            size_t j = sparse->columns[at];
            double value = sparse->values[at];
            result[j] += diagonal[i] * value * (value - 2 * sparse->mean[j]);
        }
    }
    for (size_t j = 0; j < features; j++)
        result[j] = fabs(result[j] + total * sparse->mean[j] * sparse->mean[j]);
    return FSP_OK;
}

static fsp_status dense_scatter(fsp_run *run, const product *job, size_t first, size_t count,
                                matrix sum)
{
    matrix block;
    FSP_TRY(matrix_new(run, count, sum.columns, &block));
    for (size_t i = 0; i < count; i++) {
        double *row = matrix_row(block, i), root = sqrt(job->factor.values[first + i]);
        centre_row(job->rows->data, first + i, job->rows->mean, row);
        row[block.columns - 1] = 1;
        for (size_t j = 0; j < block.columns; j++)
            row[j] *= root;
    }
    matrix_gram_lower(run, transposed(block), 1, sum);
    return run_poll(run);
}

fsp_status rows_scatter(fsp_run *run, const centred_rows *rows, const double *diagonal,
                        matrix result)
{
    matrix factor = matrix_of(diagonal, rows->data->rows, 1);
    return sum_over_rows(
        run, (product){.rows = rows, .step = dense_scatter, .factor = factor, .result = result});
}
