/* A few axes of large data come from products with X'X, each one pass over X. Otherwise forming
 * the Gram matrix is cheaper. */
#include "methods/project/axes.h"

#include "data/moments.h"
#include "kernels/kernels.h"
#include "linalg/sums.h"

#include <math.h>

enum { CHUNK = 24 }; /* rows that stay in cache between their two products */

typedef struct scattering {
    const data_span *span;
    const double *block;
} scattering;

static fsp_status add_chunk(fsp_run *run, const void *shared, size_t begin, size_t end, matrix sum)
{
    const scattering *job = shared;
    fsp_data rows = data_slice(job->span->data, begin, end - begin);
    double scores[CHUNK * BLOCK_VECTORS] = {0};
    matrix chunk;
    FSP_TRY(centred_matrix(run, &rows, job->span->mean, &chunk));
    add_block_product(chunk, job->block, scores);
    add_block_product(transposed(chunk), scores, sum.values);
    return FSP_OK;
}

static fsp_status add_scatter_product(fsp_run *run, const void *self, const double *block,
                                      double *sum)
{
    const data_span *span = self;
    arena mark = run->scratch;
    matrix product;
    FSP_TRY(matrix_new(run, 1, span->data->features * BLOCK_VECTORS, &product));
    FSP_TRY(
        matrix_sum(run, span->data->rows, CHUNK, add_chunk, &(scattering){span, block}, product));
    add_multiple(1, product.values, product.columns, sum);
    arena_rewind(&run->scratch, mark);
    return FSP_OK;
}

/* Leaves pairs->values NULL if that would cost more than the Gram matrix. */
static fsp_status axes_by_products(fsp_run *run, const fsp_data *data, size_t count, double share,
                                   data_span *span, eigenpairs *pairs)
{
    /* A share may take any number of axes, so it is tried only where the budget has room for many.
     */
    const size_t count_for_share = 64;
    size_t budget = min_size(data->rows, data->features) / 6;
    *pairs = (eigenpairs){0};
    if (!lanczos_may_suffice(share > 0 ? max_size(count, count_for_share) : count, budget))
        return FSP_OK;
    column_moments moments;
    FSP_TRY(column_moments_of(run, data, &moments));
    *span = (data_span){.data = data, .mean = moments.means, .scatter = moments.scatter};
    symmetric_operator scatter = {data->features, span, add_scatter_product};
    return lanczos_eigen(run, scatter, (eigen_request){count, share * span->scatter}, budget,
                         pairs);
}

fsp_status principal_axes_of(fsp_run *run, const fsp_data *data, size_t count, double share,
                             principal_axes *result)
{
    data_span span;
    eigenpairs pairs;
    FSP_TRY(axes_by_products(run, data, count, share, &span, &pairs));
    if (!pairs.values) {
        FSP_TRY(span_of(run, data, &span));
        FSP_TRY(
            leading_eigen(run, span.gram, (eigen_request){count, share * span.scatter}, &pairs));
    }
    span_drop_null_pairs(&span, &pairs);
    *result = (principal_axes){span.mean, span.scatter, pairs.values, {0}};
    FSP_TRY(span_directions(run, &span, pairs.vectors, &result->axes));
    orient_directions(result->axes, true);
    return FSP_OK;
}

void orient_directions(matrix directions, bool unit_length)
{
    const double clearly_larger = 1 + 1e-6; /* so that rounding does not break a tie */
    for (size_t k = 0; k < directions.rows; k++) {
        double *row = matrix_row(directions, k), largest = 0;
        for (size_t j = 0; j < directions.columns; j++)
            if (fabs(row[j]) > clearly_larger * fabs(largest))
                largest = row[j];
        double length = sqrt(kernels()->vector->dot(row, row, directions.columns));
        double factor = copysign(unit_length && length > 0 ? 1 / length : 1, largest);
        for (size_t j = 0; j < directions.columns; j++)
            row[j] *= factor;
    }
}

fsp_status check_components(fsp_run *run, size_t components, const fsp_data *data)
{
    if (components > data->features)
        return run_fail(run, FSP_ERROR_DATA,
                        "asked for %zu components, but there are only %zu features", components,
                        data->features);
    return FSP_OK;
}
