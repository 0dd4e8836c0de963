/* A few axes of large data come from products with X'X, each one pass over X. Otherwise forming
 * the Gram matrix is cheaper. */
#include "methods/project/axes.h"

#include "data/thin_products.h"
#include "kernels/kernels.h"
#include "linalg/sums.h"

#include <math.h>

enum {
    CHUNK = 24,               /* rows that stay in cache between their two products */
    LARGE_SPARSE_SIDE = 4096, /* beyond it, all the axes would dwarf sparse data */
    MOST_FOR_SHARE = 100,
    LEAST_FLOAT_SIDE = 64 /* below it, reading the values takes longer than multiplying them */
};

typedef struct scattering {
    const data_span *span;
    const double *block;
} scattering;

static fsp_status add_chunk(fsp_run *run, const void *shared, size_t begin, size_t end, matrix sum)
{
    const scattering *job = shared;
    double scores[CHUNK * BLOCK_VECTORS] = {0};
    matrix chunk;
    FSP_TRY(matrix_new(run, end - begin, job->span->data->features, &chunk));
    centred_block(&job->span->x, begin, 0, chunk);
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
    size_t features = span->data->features;
    FSP_TRY(matrix_new(run, features, BLOCK_VECTORS, &product));
    if (thin_products_suit(&span->x, BLOCK_VECTORS))
        FSP_TRY(thin_scatter_times(run, &span->x, !span->x.in_doubles,
                                   matrix_of(block, features, BLOCK_VECTORS), product));
    else
        FSP_TRY(matrix_sum(run, span->data->rows, CHUNK, add_chunk, &(scattering){span, block},
                           matrix_of(product.values, 1, features * BLOCK_VECTORS)));
    add_multiple(1, product.values, features * BLOCK_VECTORS, sum);
    arena_rewind(&run->scratch, mark);
    return FSP_OK;
}

typedef struct scanning {
    const data_span *span;
    matrix room, product;
} scanning;

static fsp_status add_gram_product(fsp_run *run, const void *self, const double *block, double *sum)
{
    const scanning *job = self;
    size_t size = job->product.rows;
    FSP_TRY(span_gram_times(run, job->span, matrix_of(block, size, BLOCK_VECTORS), job->room,
                            job->product));
    add_multiple(1, job->product.values, size * BLOCK_VECTORS, sum);
    return FSP_OK;
}

static bool floats_may_serve(const data_span *span)
{
    return span_fits_floats(span) && !span->x.column_scales &&
           min_size(span->data->rows, span->data->features) >= LEAST_FLOAT_SIDE;
}

/* Products in floats are blurred by a share of the largest eigenvalue. They are done again in
 * doubles unless the others stand well clear of that. */
static fsp_status scatter_pairs(fsp_run *run, data_span span, eigen_request request, size_t budget,
                                eigenpairs *pairs)
{
    const double least_share = 1e-4;
    arena mark = run->scratch;
    symmetric_operator scatter = {span.data->features, &span, add_scatter_product,
                                  floats_may_serve(&span)};
    span.x.in_doubles = !scatter.in_floats;
    FSP_TRY(lanczos_eigen(run, scatter, request, budget, pairs));
    if (!scatter.in_floats || !pairs->values ||
        pairs->values[pairs->vectors.rows - 1] >= least_share * pairs->values[0])
        return FSP_OK;
    arena_rewind(&run->scratch, mark);
    span.x.in_doubles = true;
    scatter.in_floats = false;
    return lanczos_eigen(run, scatter, request, budget, pairs);
}

/* Leaves pairs->values NULL if that would cost more than the Gram matrix. */
static fsp_status axes_by_products(fsp_run *run, data_span *span, eigen_request request,
                                   eigenpairs *pairs)
{
    /* A share may take any number of axes, so it is tried only where the budget has room for many.
     */
    const size_t count_for_share = 64;
    const fsp_data *data = span->data;
    size_t size = min_size(data->rows, data->features);
    size_t likely = request.sum > 0 ? max_size(request.count, count_for_share) : request.count;
    bool scans = scanning_is_cheaper(data);
    size_t budget = scans ? min_size(size / 3, 10 * likely + 1000) : size / 6;
    *pairs = (eigenpairs){0};
    if (!lanczos_may_suffice(likely, budget))
        return FSP_OK;
    if (scans) {
        scanning job = {.span = span};
        FSP_TRY(matrix_new(run, max_size(data->rows, data->features), BLOCK_VECTORS, &job.room));
        FSP_TRY(matrix_new(run, size, BLOCK_VECTORS, &job.product));
        return lanczos_eigen(run, (symmetric_operator){size, &job, add_gram_product, false},
                             request, budget, pairs);
    }
    FSP_TRY(scatter_pairs(run, *span, request, budget, pairs));
    span->wide &= !pairs->values; /* these are among the features already */
    return FSP_OK;
}

/* Floats halve the time of the Gram matrix, but blur it by a share of its largest entry. Leaves
 * pairs->values NULL unless the eigenvalues stand well clear of that. */
static fsp_status pairs_in_floats(fsp_run *run, data_span *span, eigen_request request,
                                  eigenpairs *pairs)
{
    const double least_share = 1e-3;
    const fsp_data *data = span->data;
    bool takes_all = request.count > span_largest_rank(data) || request.sum >= span->scatter;
    if (takes_all || !floats_may_serve(span))
        return FSP_OK;
    arena mark = run->scratch;
    data_span rounded = *span;
    rounded.x.in_doubles = false;
    FSP_TRY(span_form_gram(run, &rounded));
    double largest = 0;
    for (size_t i = 0; i < rounded.gram.rows; i++)
        largest = fmax(largest, matrix_row(rounded.gram, i)[i]);
    FSP_TRY(leading_eigen(run, rounded.gram, request, pairs));
    if (pairs->values[pairs->vectors.rows - 1] >= least_share * largest) {
        *span = rounded;
        return FSP_OK;
    }
    *pairs = (eigenpairs){0};
    arena_rewind(&run->scratch, mark);
    return FSP_OK;
}

static fsp_status find_pairs(fsp_run *run, data_span *span, eigen_request request,
                             eigenpairs *pairs)
{
    const fsp_data *data = span->data;
    FSP_TRY(axes_by_products(run, span, request, pairs));
    if (!pairs->values)
        FSP_TRY(pairs_in_floats(run, span, request, pairs));
    if (pairs->values)
        return FSP_OK;
    if (scanning_is_cheaper(data) && min_size(data->rows, data->features) > 2 * LARGE_SPARSE_SIDE)
        return run_fail(run, FSP_ERROR_DATA,
                        "%zu components of sparse data this large are too many, or too alike in "
                        "variance, to tell apart; ask for fewer, or put a selector first",
                        request.count);
    FSP_TRY(span_form_gram(run, span));
    return leading_eigen(run, span->gram, request, pairs);
}

fsp_status principal_axes_of(fsp_run *run, const fsp_data *data, size_t count, double share,
                             unsigned scaling, principal_axes *result)
{
    data_span span;
    eigenpairs pairs = {0};
    bool caps = share > 0 && scanning_is_cheaper(data) &&
                min_size(data->rows, data->features) > LARGE_SPARSE_SIDE;
    count += caps ? MOST_FOR_SHARE - 1 : 0;
    FSP_TRY(span_claim(run, data, 0, min_size(count, span_largest_rank(data))));
    FSP_TRY(span_begin(run, data, scaling, &span));
    if (span.scatter > 0)
        FSP_TRY(find_pairs(run, &span, (eigen_request){count, caps ? 0 : share * span.scatter},
                           &pairs));
    span_drop_null_pairs(&span, &pairs);
    *result = (principal_axes){span.mean,    span.scatter,
                               span.mass,    span.x.column_scales,
                               pairs.values, matrix_of(NULL, 0, data->features),
                               false};
    if (!pairs.vectors.rows)
        return FSP_OK;
    double held = 0;
    for (size_t k = 0; k < pairs.vectors.rows; k++)
        held += pairs.values[k];
    result->capped = caps && pairs.vectors.rows == count && held < share * span.scatter;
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
