/* X - origin = E + 1 shift', where the excess E is value - base in the stored places and 0 in the
 * others. A row of a product with E, or with E' by columns, is a short sum of rows of the other
 * factor, which one thread adds up in a fixed order. */
#include "data/sparse_products.h"

#include "base/parallel.h"
#include "kernels/vector.h"

/* Row i of the result is (row i of the excess) factor + multiples[i] common. */
typedef struct combining {
    const fsp_data *lines;
    const double *column_base, *row_base; /* of `lines`; at most one of them */
    matrix factor, result;
    const double *multiples; /* NULL if all are 1 */
    const double *common;
} combining;

/* What the rows store, less its base: in place, or in scratch. */
static fsp_status excess_of(fsp_run *run, const combining *job, size_t begin, size_t end,
                            const double **result)
{
    const fsp_data *lines = job->lines;
    size_t first = data_row_start(lines, begin), count = data_row_start(lines, end) - first;
    if (lines->reals && !job->column_base && !job->row_base) {
        *result = lines->reals + first;
        return FSP_OK;
    }
    double *excess;
    TRY_SCRATCH(run, excess, count);
    for (size_t k = 0; k < count; k++)
        excess[k] = data_value_at(lines, first + k);
    for (size_t k = 0; job->column_base && k < count; k++)
        excess[k] -= job->column_base[lines->columns[first + k]];
    for (size_t i = begin; job->row_base && i < end; i++)
        for (size_t k = data_row_start(lines, i); k < data_row_start(lines, i + 1); k++)
            excess[k - first] -= job->row_base[i];
    *result = excess;
    return FSP_OK;
}

enum { MOST_WIDTH = 16 };

/* Columns of the result from `left` on. As `width` is a constant, the sums stay in registers. */
static inline __attribute__((always_inline)) void combine_strip(const combining *job, size_t begin,
                                                                size_t end, const double *excess,
                                                                size_t left, size_t width)
{
    const int64_t *starts = job->lines->row_starts;
    const int32_t *columns = job->lines->columns + starts[begin];
    const double *factor = job->factor.values + left;
    size_t stride = job->factor.stride;
    for (size_t i = begin, k = 0; i < end; i++) {
        double sums[MOST_WIDTH], multiple = job->multiples ? job->multiples[i] : 1;
        for (size_t c = 0; c < width; c++)
            sums[c] = multiple * job->common[left + c];
        for (size_t stop = (size_t)(starts[i + 1] - starts[begin]); k < stop; k++) {
            const double *row = factor + (size_t)columns[k] * stride;
#pragma omp simd
            for (size_t c = 0; c < width; c++)
                sums[c] += excess[k] * row[c];
        }
        for (size_t c = 0; c < width; c++)
            matrix_row(job->result, i)[left + c] = sums[c];
    }
}

static fsp_status combine_lines(fsp_run *run, void *shared, size_t begin, size_t end)
{
    const combining *job = shared;
    const double *excess;
    FSP_TRY(excess_of(run, job, begin, end, &excess));
    size_t left = 0, columns = job->result.columns;
    for (; left + MOST_WIDTH <= columns; left += MOST_WIDTH)
        combine_strip(job, begin, end, excess, left, MOST_WIDTH);
    for (; left + 8 <= columns; left += 8)
        combine_strip(job, begin, end, excess, left, 8);
    for (; left + 4 <= columns; left += 4)
        combine_strip(job, begin, end, excess, left, 4);
    if (columns - left == 3)
        combine_strip(job, begin, end, excess, left, 3);
    else if (columns - left == 2)
        combine_strip(job, begin, end, excess, left, 2);
    else if (columns - left == 1)
        combine_strip(job, begin, end, excess, left, 1);
    return FSP_OK;
}

static fsp_status combine_all(fsp_run *run, combining job)
{
    size_t rows = job.lines->rows, per_row = 1 + data_stored(job.lines) / max_size(rows, 1);
    size_t grain = grain_for(per_row * max_size(job.result.columns, 4));
    return parallel_for(run, rows, grain, combine_lines, &job);
}

/* weights' A, in scratch. Without weights, the sum of A's rows. */
static fsp_status sum_rows(fsp_run *run, matrix a, const double *weights, double **sums)
{
    TRY_SCRATCH_ZEROS(run, *sums, a.columns);
    enum { BLOCK = 256, PARTS = 4 }; /* rows in the cache, and sums that do not wait for another */
    for (size_t top = 0; top < a.rows; top += BLOCK)
        for (size_t c = 0, bottom = min_size(top + BLOCK, a.rows); c < a.columns; c++) {
            double parts[PARTS] = {0};
            size_t i = top;
            for (; i + PARTS <= bottom; i += PARTS)
                for (size_t p = 0; p < PARTS; p++)
                    parts[p] += (weights ? weights[i + p] : 1) * matrix_row(a, i + p)[c];
            for (; i < bottom; i++)
                parts[0] += (weights ? weights[i] : 1) * matrix_row(a, i)[c];
            (*sums)[c] += (parts[0] + parts[1]) + (parts[2] + parts[3]);
        }
    return FSP_OK;
}

fsp_status sparse_times(fsp_run *run, const centred_data *x, matrix b, matrix result)
{
    double *common;
    FSP_TRY(sum_rows(run, matrix_rows(b, 0, x->shift ? b.rows : 0), x->shift, &common));
    return combine_all(run, (combining){&x->values, x->base, NULL, b, result, NULL, common});
}

/* Without the columns, one thread spreads each row of R over the result, in the same order. */
static void spread_rows(const centred_data *x, matrix r, const double *common, matrix result)
{
    const fsp_data *values = &x->values;
    for (size_t j = 0; j < result.rows; j++)
        for (size_t c = 0; c < result.columns; c++)
            matrix_row(result, j)[c] = x->shift ? x->shift[j] * common[c] : 0;
    for (size_t i = 0; i < values->rows; i++)
        for (size_t k = data_row_start(values, i); k < data_row_start(values, i + 1); k++) {
            size_t j = (size_t)values->columns[k];
            add_multiple(data_value_at(values, k) - data_fill(values, j), matrix_row(r, i),
                         r.columns, matrix_row(result, j));
        }
}

fsp_status sparse_transposed_times(fsp_run *run, const centred_data *x, matrix r, matrix result)
{
    double *common;
    FSP_TRY(sum_rows(run, matrix_rows(r, 0, x->shift ? r.rows : 0), NULL, &common));
    if (data_is_sparse(&x->by_columns))
        return combine_all(run,
                           (combining){&x->by_columns, NULL, x->base, r, result, x->shift, common});
    spread_rows(x, r, common, result);
    return FSP_OK;
}
