#include "linalg/sparse.h"

#include "base/parallel.h"
#include "kernels/kernels.h"

enum { STRIP = 8 };

/* With one column, a loop over columns would cost more than the multiplication. */
void sparse_add_times(const sparse_matrix *a, size_t first, matrix b, matrix result)
{
    for (size_t i = 0; i < result.rows; i++) {
        const sparse_entry *at = a->entries + a->starts[first + i];
        const sparse_entry *end = a->entries + a->starts[first + i + 1];
        double *restrict sum = matrix_row(result, i);
        for (; b.columns == 1 && at < end; at++)
            *sum += at->excess * *matrix_row(b, at->column);
        for (; at < end; at++)
            add_multiple(at->excess, matrix_row(b, at->column), b.columns, sum);
    }
}

void sparse_add_combination(const sparse_matrix *a, size_t first, matrix b, matrix result)
{
    for (size_t i = 0; i < b.rows; i++) {
        const sparse_entry *at = a->entries + a->starts[first + i];
        const sparse_entry *end = a->entries + a->starts[first + i + 1];
        const double *factors = matrix_row(b, i);
        for (; b.columns == 1 && at < end; at++)
            *matrix_row(result, at->column) += at->excess * *factors;
        for (; at < end; at++)
            add_multiple(at->excess, factors, b.columns, matrix_row(result, at->column));
    }
}

typedef struct multiplying {
    const sparse_matrix *a;
    matrix b, result;
    bool lower; /* only that triangle is needed */
} multiplying;

/* Some rows of B, interleaved so that an entry of A meets them all in one cache line. */
typedef struct strip_column {
    double values[STRIP];
} strip_column;

static strip_column add_excess(const sparse_matrix *a, size_t row, const strip_column *strip,
                               strip_column sums)
{
    for (size_t k = a->starts[row]; k < a->starts[row + 1]; k++) {
        sparse_entry entry = a->entries[k];
#pragma omp simd
        for (size_t j = 0; j < STRIP; j++)
            sums.values[j] += entry.excess * strip[entry.column].values[j];
    }
    return sums;
}

static void multiply_strip(const multiplying *job, size_t first, strip_column *strip)
{
    size_t width = min_size(STRIP, job->b.rows - first);
    const double *rows[STRIP];
    strip_column usual;
    for (size_t j = 0; j < STRIP; j++) {
        rows[j] = matrix_row(job->b, first + min_size(j, width - 1));
        usual.values[j] = kernels()->vector->dot(job->a->usual, rows[j], job->b.columns);
    }
    for (size_t k = 0; k < job->b.columns; k++)
        for (size_t j = 0; j < STRIP; j++)
            strip[k].values[j] = rows[j][k];
    for (size_t i = job->lower ? first : 0; i < job->a->rows; i++) {
        strip_column sums = add_excess(job->a, i, strip, usual);
        for (size_t j = 0; j < width; j++)
            matrix_row(job->result, i)[first + j] = sums.values[j];
    }
}

static fsp_status multiply_strips(fsp_run *run, void *shared, size_t begin, size_t end)
{
    const multiplying *job = shared;
    strip_column *strip;
    TRY_SCRATCH(run, strip, job->b.columns);
    for (size_t first = begin; first < end; first += STRIP)
        multiply_strip(job, first, strip);
    return run_poll(run);
}

fsp_status sparse_multiply(fsp_run *run, const sparse_matrix *a, matrix b, matrix result)
{
    multiplying job = {a, b, result, false};
    return parallel_for(run, b.rows, 8 * STRIP, multiply_strips, &job);
}

fsp_status sparse_gram(fsp_run *run, const sparse_matrix *a, matrix dense, matrix result)
{
    multiplying job = {a, dense, result, true};
    FSP_TRY(parallel_for(run, dense.rows, 8 * STRIP, multiply_strips, &job));
    mirror_lower_triangle(result);
    return FSP_OK;
}
