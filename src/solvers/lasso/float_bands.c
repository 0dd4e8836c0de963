#include "solvers/lasso/float_bands.h"

#include "base/parallel.h"

#include <float.h>
#include <math.h>

enum { MOST_PARTS = 16, ENTRIES_PER_PART = 1 << 17 };

static size_t entries_above(size_t top)
{
    return top * (top + BAND_ROWS) / 2;
}

fsp_status float_bands_new(fsp_run *run, size_t size, float_bands *result)
{
    result->size = size;
    TRY_SCRATCH(run, result->values, entries_above(size + BAND_ROWS));
    return FSP_OK;
}

float_matrix float_band_at(float_bands a, size_t top)
{
    size_t rows = min_size(BAND_ROWS, a.size - top);
    return floats_of(a.values + entries_above(top), rows, top + rows);
}

/* A band also stands for the columns above it, so each part has a sum of its own. */
typedef struct product {
    float_bands a;
    float *x;
    float_matrix sums;
} product;

static fsp_status multiply_part(fsp_run *run, void *shared, size_t part, size_t end)
{
    (void)run, (void)end;
    const product *job = shared;
    float *sum = floats_row(job->sums, part);
    for (size_t top = part * BAND_ROWS; top < job->a.size; top += job->sums.rows * BAND_ROWS) {
        float_matrix band = float_band_at(job->a, top);
        floats_add_product(band, job->x, sum + top);
        floats_add_product(floats_transposed(floats_columns(band, 0, top)), job->x + top, sum);
    }
    return FSP_OK;
}

fsp_status float_bands_times(fsp_run *run, float_bands a, double *x)
{
    size_t parts = min_size(MOST_PARTS, 1 + entries_above(a.size) / ENTRIES_PER_PART);
    arena mark = run->scratch;
    product job = {a, .sums = floats_of(NULL, parts, a.size)};
    TRY_SCRATCH(run, job.x, a.size);
    TRY_SCRATCH_ZEROS(run, job.sums.values, parts * a.size);
    double largest = DBL_MIN;
    for (size_t j = 0; j < a.size; j++)
        largest = fabs(x[j]) > largest ? fabs(x[j]) : largest;
    for (size_t j = 0; j < a.size; j++) {
        job.x[j] = (float)(x[j] / largest);
        x[j] = 0;
    }
    FSP_TRY(parallel_for(run, parts, 1, multiply_part, &job));
    for (size_t part = 0; part < parts; part++)
        for (size_t j = 0; j < a.size; j++)
            x[j] += largest * floats_row(job.sums, part)[j];
    arena_rewind(&run->scratch, mark);
    return FSP_OK;
}
