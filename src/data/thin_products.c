#include "data/thin_products.h"

#include "base/parallel.h"
#include "kernels/kernels.h"
#include "linalg/sums.h"

#include <float.h>
#include <math.h>

enum {
    COLUMNS_A_VECTOR = 8, /* with fewer, adding up the lanes takes longer than BLAS's copies */
    CHUNK = 12,           /* rows that the cache can follow side by side, and then keep */
    BLOCK = 32 * CHUNK    /* rows that are summed before their sum joins the doubles */
};

bool thin_products_suit(const centred_data *x, size_t vectors)
{
    const fsp_data *data = &x->values;
    return !data_is_sparse(data) && !data->bytes && !x->row_scales && !x->column_scales &&
           vectors && vectors <= THIN_MOST_VECTORS &&
           data->features >= max_size(THIN_LEAST_COLUMNS, COLUMNS_A_VECTOR * vectors);
}

typedef struct multiplying {
    thin_rows z;
    thin_vectors factor; /* divided by `scale`, to suit the range of floats */
    double scale;
    matrix result;
    bool scatters; /* the factor of the sum is Z times `factor` */
} multiplying;

static thin_rows some_rows(thin_rows z, size_t begin, size_t end)
{
    size_t size = z.precision == THIN_DOUBLES ? sizeof(double) : sizeof(float);
    z.values = (const char *)z.values + begin * z.columns * size;
    z.rows = end - begin;
    return z;
}

/* So that every row of floats starts a cache line. */
static size_t padded(size_t count)
{
    return (count + 15) / 16 * 16;
}

static fsp_status set_rows(fsp_run *run, const centred_data *x, bool in_floats, thin_rows *z)
{
    const fsp_data *data = &x->values;
    *z = (thin_rows){THIN_DOUBLES, data->reals, x->origin, NULL, data->rows, data->features, 0};
    /* How far ahead the kernel prefetches: further along a long row, or into the next chunk of
     * short ones. */
    size_t row_bytes = data->features * (data->floats ? sizeof(float) : sizeof(double));
    z->ahead = row_bytes > 4096 ? 1024 : CHUNK * row_bytes;
    if (data->floats) {
        z->precision = in_floats ? THIN_FLOATS : THIN_FLOATS_AS_DOUBLES;
        z->values = data->floats;
    }
    if (x->origin && !in_floats)
        return FSP_OK;
    float *parts; /* as zeros, they serve for doubles too */
    TRY_SCRATCH_ZEROS(run, parts, 2 * padded(z->columns));
    float *rest = parts + padded(z->columns);
    for (size_t j = 0; x->origin && j < z->columns; j++) {
        parts[j] = (float)x->origin[j];
        rest[j] = (float)(x->origin[j] - parts[j]);
    }
    z->origin = parts;
    z->rest = rest;
    return FSP_OK;
}

/* Tiny values become 0, since subnormal numbers would slow a product down. */
static fsp_status round_factor(fsp_run *run, matrix a, multiplying *job)
{
    const float negligible = 1e-25F;
    double largest = DBL_MIN;
    for (size_t i = 0; i < a.rows; i++) {
        const double *row = matrix_row(a, i);
#pragma omp simd reduction(max : largest)
        for (size_t j = 0; j < a.columns; j++)
            largest = fabs(row[j]) > largest ? fabs(row[j]) : largest;
    }
    job->scale = ldexp(1, ilogb(largest));
    float *rounded;
    size_t stride = padded(a.columns);
    TRY_SCRATCH(run, rounded, a.rows * stride);
    double inverse = 1 / job->scale;
    for (size_t i = 0; i < a.rows; i++)
        for (size_t j = 0; j < a.columns; j++)
            rounded[i * stride + j] =
                ((float)(matrix_row(a, i)[j] * inverse) + negligible) - negligible;
    job->factor = (thin_vectors){rounded, a.rows, stride};
    return FSP_OK;
}

/* The kernels read `factor` row by row. */
static fsp_status begin_job(fsp_run *run, const centred_data *x, bool in_floats, matrix factor,
                            multiplying *job)
{
    if (factor.transposed)
        FSP_TRY(matrix_new_transpose(run, factor, &factor));
    *job = (multiplying){.factor = {factor.values, factor.rows, factor.stride}, .scale = 1};
    FSP_TRY(set_rows(run, x, in_floats, &job->z));
    return in_floats ? round_factor(run, factor, job) : FSP_OK;
}

/* Undoes the factor's scale. False if floats overflowed. */
static bool finish_floats(const multiplying *job, matrix result)
{
    int overflowed = 0;
    for (size_t i = 0; i < result.rows; i++) {
        double *row = matrix_row(result, i);
        for (size_t j = 0; j < result.columns; j++) {
            overflowed |= !isfinite(row[j]);
            row[j] *= job->scale;
        }
    }
    return !overflowed;
}

static fsp_status multiply_rows(fsp_run *run, void *shared, size_t begin, size_t end)
{
    (void)run;
    const multiplying *job = shared;
    kernels()->thin_product->times(some_rows(job->z, begin, end), job->factor,
                                   matrix_row(job->result, begin), job->result.stride);
    return FSP_OK;
}

fsp_status thin_times(fsp_run *run, const centred_data *x, bool in_floats, matrix factor,
                      matrix result)
{
    multiplying job;
    FSP_TRY(begin_job(run, x, in_floats, transposed(factor), &job));
    job.result = result;
    size_t grain = CHUNK * grain_for(CHUNK * job.z.columns / 4);
    FSP_TRY(parallel_for(run, result.rows, grain, multiply_rows, &job));
    return !in_floats || finish_floats(&job, result) ? FSP_OK
                                                     : thin_times(run, x, false, factor, result);
}

static void add_chunk(const multiplying *job, size_t begin, size_t end, thin_vectors sums)
{
    const thin_product_kernels *kernel = kernels()->thin_product;
    thin_rows z = some_rows(job->z, begin, end);
    bool in_floats = z.precision == THIN_FLOATS;
    double doubles[CHUNK * THIN_MOST_VECTORS];
    float floats[CHUNK * THIN_MOST_VECTORS];
    if (job->scatters)
        kernel->times(z, job->factor, doubles, sums.count);
    for (size_t i = 0, k = 0; i < z.rows; i++)
        for (size_t c = 0; c < sums.count; c++, k++) {
            size_t place = (begin + i) * job->factor.stride + c;
            if (in_floats)
                floats[k] =
                    job->scatters ? (float)doubles[k] : ((float *)job->factor.values)[place];
            else if (!job->scatters)
                doubles[k] = ((double *)job->factor.values)[place];
        }
    kernel->add_combinations(z, in_floats ? (void *)floats : doubles, sums);
}

static fsp_status add_block(fsp_run *run, const void *shared, size_t begin, size_t end, matrix sum)
{
    const multiplying *job = shared;
    thin_vectors sums = {sum.values, sum.rows, sum.stride};
    float *floats = NULL;
    if (job->z.precision == THIN_FLOATS) {
        sums.stride = padded(sum.columns);
        TRY_SCRATCH_ZEROS(run, floats, sum.rows * sums.stride);
        sums.values = floats;
    }
    for (size_t first = begin; first < end; first += CHUNK)
        add_chunk(job, first, min_size(first + CHUNK, end), sums);
    for (size_t c = 0; floats && c < sum.rows; c++)
        for (size_t j = 0; j < sum.columns; j++)
            matrix_row(sum, c)[j] += floats[c * sums.stride + j];
    return FSP_OK;
}

static fsp_status sum_rows(fsp_run *run, const centred_data *x, bool in_floats, bool scatters,
                           matrix factor, matrix result)
{
    multiplying job;
    FSP_TRY(begin_job(run, x, in_floats, scatters ? transposed(factor) : factor, &job));
    job.scatters = scatters;
    matrix sum = transposed(result);
    if (!result.transposed)
        FSP_TRY(matrix_new(run, result.columns, result.rows, &sum));
    FSP_TRY(matrix_sum(run, job.z.rows, min_size(BLOCK, max_size(job.z.rows / 2, CHUNK)), add_block,
                       &job, sum));
    if (in_floats && !finish_floats(&job, sum))
        return sum_rows(run, x, false, scatters, factor, result);
    if (!result.transposed)
        matrix_transpose(sum, result);
    return FSP_OK;
}

fsp_status thin_transposed_times(fsp_run *run, const centred_data *x, bool in_floats, matrix factor,
                                 matrix result)
{
    return sum_rows(run, x, in_floats, false, factor, result);
}

fsp_status thin_scatter_times(fsp_run *run, const centred_data *x, bool in_floats, matrix factor,
                              matrix result)
{
    return sum_rows(run, x, in_floats, true, factor, result);
}
