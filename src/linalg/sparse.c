#include "linalg/sparse.h"

#include "base/parallel.h"
#include "kernels/kernels.h"

#include <math.h>

enum { LEAST_SIDE = 64, VOTERS = 15, SPARSITY = 10, STRIP = 8 };

/* The value that most of a few rows have, if there is one (Boyer and Moore's vote). */
static double usual_value(matrix a, size_t column)
{
    double leader = 0;
    size_t lead = 0;
    for (size_t voter = 0; voter < VOTERS; voter++) {
        double value = matrix_row(a, voter * a.rows / VOTERS)[column];
        leader = lead ? leader : value;
        lead = value == leader ? lead + 1 : lead - 1;
    }
    return leader;
}

/* A cheap look, which spares dense data the rest. */
static bool may_be_sparse(matrix a)
{
    const double *first = matrix_row(a, 0), *second = matrix_row(a, a.rows / 2),
                 *third = matrix_row(a, a.rows - 1);
    size_t repeats = 0;
    for (size_t j = 0; j < a.columns; j++)
        repeats += first[j] == second[j] || first[j] == third[j] || second[j] == third[j];
    return 4 * repeats > 3 * a.columns;
}

fsp_status sparse_matrix_of(fsp_run *run, matrix a, double largest, sparse_matrix *result)
{
    *result = (sparse_matrix){0};
    if (min_size(a.rows, a.columns) < LEAST_SIDE || !may_be_sparse(a))
        return FSP_OK;
    size_t most = a.rows * a.columns / SPARSITY, count = 0;
    arena mark = run->scratch;
    sparse_matrix found = {.rows = a.rows};
    TRY_SCRATCH(run, found.usual, a.columns);
    TRY_SCRATCH_ZEROS(run, found.starts, a.rows + 1);
    TRY_SCRATCH(run, found.entries, most + a.columns);
    for (size_t j = 0; j < a.columns; j++) {
        double value = usual_value(a, j);
        found.usual[j] = fabs(value) <= largest ? value : 0;
    }
    for (size_t i = 0; i < a.rows && count <= most; i++) {
        const double *row = matrix_row(a, i);
        for (size_t j = 0; j < a.columns; j++)
            if (row[j] != found.usual[j])
                found.entries[count++] = (sparse_entry){j, row[j] - found.usual[j]};
        found.starts[i + 1] = count;
    }
    if (count <= most)
        *result = found;
    else
        arena_rewind(&run->scratch, mark);
    return FSP_OK;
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
