#include "solvers/span.h"

#include "base/memory.h"
#include "base/parallel.h"
#include "data/moments.h"
#include "linalg/eigen.h"
#include "linalg/sums.h"

/* Rows or columns in a block: enough for BLAS to reach its full speed. */
enum { BLOCK = 256 };

/* Fills `block` with the part of X whose corner is at (top, left). */
static void centre_block(const fsp_data *data, const double *mean, size_t top, size_t left,
                         matrix block)
{
    for (size_t i = 0; i < block.rows; i++) {
        size_t start = (top + i) * data->features + left;
        double *centred = matrix_row(block, i);
        if (data->reals)
            for (size_t j = 0; j < block.columns; j++)
                centred[j] = data->reals[start + j] - mean[left + j];
        else
            for (size_t j = 0; j < block.columns; j++)
                centred[j] = data->bytes[start + j] - mean[left + j];
    }
}

/* The Gram matrix is a sum over the data's longer side. */
static fsp_status add_gram(fsp_run *run, const void *shared, size_t begin, size_t end, matrix sum)
{
    const data_span *span = shared;
    bool wide = span->wide;
    matrix block;
    FSP_TRY(matrix_new(run, wide ? sum.rows : end - begin, wide ? end - begin : sum.rows, &block));
    centre_block(span->data, span->mean, wide ? 0 : begin, wide ? begin : 0, block);
    matrix_gram_lower(run, 1, wide ? block : transposed(block), 1, sum);
    return FSP_OK;
}

fsp_status span_claim(fsp_run *run, const fsp_data *data, size_t grams, size_t directions)
{
    size_t size = min_size(data->rows, data->features);
    FSP_TRY(check_decomposable(run, size));
    size_t values = grams * size * size + directions * data->features;
    return memory_claim(run, (double)values * sizeof(double), SMALLER_DATA_REMEDY);
}

fsp_status span_of(fsp_run *run, const fsp_data *data, data_span *span)
{
    *span = (data_span){.data = data, .wide = data->rows < data->features};
    FSP_TRY(span_claim(run, data, 1, 0));
    FSP_TRY(column_means(run, data, &span->mean));
    size_t size = min_size(data->rows, data->features);
    FSP_TRY(matrix_new(run, size, size, &span->gram));
    FSP_TRY(
        matrix_sum(run, max_size(data->rows, data->features), BLOCK, add_gram, span, span->gram));
    mirror_lower_triangle(span->gram);
    for (size_t i = 0; i < span->gram.rows; i++)
        span->scatter += matrix_row(span->gram, i)[i];
    return FSP_OK;
}

size_t span_largest_rank(const fsp_data *data)
{
    return min_size(data->rows - 1, data->features);
}

typedef struct combining {
    const fsp_data *data;
    const double *mean;
    matrix coefficients, result;
    size_t left; /* the first column of the strip in hand */
} combining;

static fsp_status add_rows(fsp_run *run, const void *shared, size_t begin, size_t end, matrix sum)
{
    const combining *job = shared;
    matrix block, all = job->coefficients;
    FSP_TRY(matrix_new(run, end - begin, sum.columns, &block));
    centre_block(job->data, job->mean, begin, job->left, block);
    matrix some = all.transposed ? transposed(matrix_rows(all, begin, block.rows))
                                 : matrix_columns(all, begin, block.rows);
    matrix_multiply(run, 1, some, block, 1, sum);
    return FSP_OK;
}

static fsp_status combine_strip(fsp_run *run, void *shared, size_t begin, size_t end)
{
    combining job = *(const combining *)shared;
    job.left = begin;
    size_t block = max_size(grain_for(2 * (end - begin)), min_size(BLOCK, 8 * job.result.rows));
    return matrix_sum(run, job.data->rows, block, add_rows, &job,
                      matrix_columns(job.result, begin, end - begin));
}

fsp_status combine_centred_rows(fsp_run *run, const fsp_data *data, const double *mean,
                                matrix coefficients, matrix result)
{
    size_t strip = data->rows < data->features ? 2 * BLOCK : data->features;
    return parallel_for(run, data->features, strip, combine_strip,
                        &(combining){data, mean, coefficients, result, 0});
}

fsp_status span_directions(fsp_run *run, const data_span *span, matrix coefficients,
                           matrix *directions)
{
    *directions = coefficients;
    if (!span->wide)
        return FSP_OK;
    FSP_TRY(matrix_new(run, coefficients.rows, span->data->features, directions));
    return combine_centred_rows(run, span->data, span->mean, coefficients, *directions);
}

void span_drop_null_pairs(const data_span *span, eigenpairs *pairs)
{
    size_t rank = min_size(pairs->vectors.rows, span_largest_rank(span->data));
    while (rank && pairs->values[rank - 1] <= NEGLIGIBLE_SCATTER * span->scatter)
        rank--;
    pairs->vectors.rows = rank;
}
