#include "solvers/span.h"

#include "base/memory.h"
#include "base/parallel.h"
#include "data/moments.h"
#include "linalg/eigen.h"

/* Rows or columns in a block: enough for BLAS to reach its full speed. */
enum { BLOCK = 256 };

/* Fills `block` with the part of X whose corner is at (top, left). */
static void centre_block(const data_span *span, size_t top, size_t left, matrix block)
{
    const fsp_data *data = span->data;
    const double *mean = span->mean + left;
    for (size_t i = 0; i < block.rows; i++) {
        size_t start = (top + i) * data->features + left;
        double *centred = matrix_row(block, i);
        if (data->reals)
            for (size_t j = 0; j < block.columns; j++)
                centred[j] = data->reals[start + j] - mean[j];
        else
            for (size_t j = 0; j < block.columns; j++)
                centred[j] = data->bytes[start + j] - mean[j];
    }
}

/* The Gram matrix is a sum over the data's longer side, which is cut into parts. */
typedef struct gram_sum {
    const data_span *span;
    size_t size, grain;
    matrix parts; /* a square for each, one below the other */
} gram_sum;

static fsp_status sum_part(fsp_run *run, void *shared, size_t begin, size_t end)
{
    const gram_sum *job = shared;
    bool wide = job->span->wide;
    matrix sum = matrix_rows(job->parts, begin / job->grain * job->size, job->size);
    double *buffer;
    TRY_SCRATCH(run, buffer, job->size * min_size(BLOCK, end - begin));
    for (size_t first = begin; first < end; first += BLOCK) {
        size_t count = min_size(BLOCK, end - first);
        matrix block = matrix_of(buffer, wide ? job->size : count, wide ? count : job->size);
        centre_block(job->span, wide ? 0 : first, wide ? first : 0, block);
        matrix_gram_lower(run, wide ? block : transposed(block), first > begin, sum);
        FSP_TRY(run_poll(run));
    }
    return FSP_OK;
}

/* BLAS shares a large product among threads well, and a small one badly. */
static size_t gram_parts(size_t size, size_t length)
{
    const size_t most_parts = 16, most_values = 1 << 21;
    size_t parts = min_size(length / max_size(2 * size, BLOCK), most_values / (size * size));
    return max_size(1, min_size(most_parts, parts) / 2 * 2);
}

static fsp_status form_gram(fsp_run *run, data_span *span)
{
    size_t size = min_size(span->data->rows, span->data->features);
    size_t length = max_size(span->data->rows, span->data->features);
    size_t parts = gram_parts(size, length);
    gram_sum job = {.span = span, .size = size, .grain = (length + parts - 1) / parts};
    FSP_TRY(matrix_new(run, parts * size, size, &job.parts));
    FSP_TRY(parallel_for(run, length, job.grain, sum_part, &job));
    span->gram = matrix_rows(job.parts, 0, size);
    for (size_t row = size; row < job.parts.rows; row++) {
        double *sum = matrix_row(span->gram, row % size);
        for (size_t j = 0, count = row % size + 1; j < count; j++)
            sum[j] += matrix_row(job.parts, row)[j];
    }
    mirror_lower_triangle(span->gram);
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
    FSP_TRY(form_gram(run, span));
    for (size_t i = 0; i < span->gram.rows; i++)
        span->scatter += matrix_row(span->gram, i)[i];
    return FSP_OK;
}

size_t span_largest_rank(const fsp_data *data)
{
    return min_size(data->rows - 1, data->features);
}

typedef struct combining {
    const data_span *span;
    matrix coefficients, directions;
} combining;

static fsp_status combine_rows(fsp_run *run, void *shared, size_t begin, size_t end)
{
    const combining *job = shared;
    matrix block;
    FSP_TRY(matrix_new(run, job->span->data->rows, end - begin, &block));
    centre_block(job->span, 0, begin, block);
    matrix_multiply(run, 1, job->coefficients, block, 0,
                    matrix_columns(job->directions, begin, end - begin));
    return FSP_OK;
}

fsp_status span_directions(fsp_run *run, const data_span *span, matrix coefficients,
                           matrix *directions)
{
    *directions = coefficients;
    if (!span->wide)
        return FSP_OK;
    FSP_TRY(matrix_new(run, coefficients.rows, span->data->features, directions));
    combining job = {span, coefficients, *directions};
    return parallel_for(run, span->data->features, BLOCK, combine_rows, &job);
}

void span_drop_null_pairs(const data_span *span, eigenpairs *pairs)
{
    size_t rank = min_size(pairs->vectors.rows, span_largest_rank(span->data));
    while (rank && pairs->values[rank - 1] <= NEGLIGIBLE_SCATTER * span->scatter)
        rank--;
    pairs->vectors.rows = rank;
}
