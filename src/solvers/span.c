#include "solvers/span.h"

#include "base/memory.h"
#include "base/random.h"
#include "base/sort.h"
#include "data/moments.h"
#include "linalg/eigen.h"
#include "linalg/sums.h"

#include <math.h>

enum {
    BLOCK = 256,        /* rows or columns: enough for BLAS to reach its full speed */
    FLOAT_BLOCK = 1024, /* enough to repay adding their sum to the doubles */
    SCAN_COST = 16      /* of a multiplication outside BLAS's large products, in theirs */
};

size_t most_worth_scanning(const fsp_data *data)
{
    const size_t trifle = 1 << 18; /* values that take no time either way */
    size_t values = data->rows * data->features;
    return values > trifle ? (values - trifle) / SCAN_COST : 0;
}

bool scanning_is_cheaper(const fsp_data *data)
{
    return data_stored(data) < most_worth_scanning(data);
}

double span_passes_per_gram(const fsp_data *data, size_t systems, size_t vectors)
{
    double size = (double)min_size(data->rows, data->features), stored = (double)data_stored(data);
    double lines = (double)(data->rows + data->features);
    double forming = scanning_is_cheaper(data)
                         ? SCAN_COST * (stored + lines) * size
                         : (double)data->rows * (double)data->features * size / 2;
    double pass = SCAN_COST * (2 * stored + 4 * lines) * (double)max_size(vectors, 2);
    return (forming / (double)systems + size * size * size / 6) / pass;
}

/* ---- The Gram matrix ---- */

typedef struct squaring {
    const centred_data *x;
    bool wide;
} squaring;

/* It is a sum over the data's other side. */
static fsp_status add_gram(fsp_run *run, const void *shared, size_t begin, size_t end, matrix sum)
{
    const squaring *job = shared;
    bool wide = job->wide;
    matrix block;
    FSP_TRY(matrix_new(run, wide ? sum.rows : end - begin, wide ? end - begin : sum.rows, &block));
    centred_block(job->x, wide ? 0 : begin, wide ? begin : 0, block);
    matrix_gram_lower(run, 1, wide ? block : transposed(block), 1, sum);
    return FSP_OK;
}

static fsp_status add_float_gram(fsp_run *run, const void *shared, size_t begin, size_t end,
                                 matrix sum)
{
    const squaring *job = shared;
    bool wide = job->wide;
    float_matrix block, gram;
    FSP_TRY(floats_new(run, wide ? sum.rows : end - begin, wide ? end - begin : sum.rows, &block));
    FSP_TRY(floats_new(run, sum.rows, sum.rows, &gram));
    centred_float_block(job->x, wide ? 0 : begin, wide ? begin : 0, block);
    floats_gram_lower(run, wide ? block : floats_transposed(block), gram);
    for (size_t i = 0; i < sum.rows; i++)
        for (size_t j = 0; j <= i; j++)
            matrix_row(sum, i)[j] += floats_row(gram, i)[j];
    return FSP_OK;
}

/* A strip of it is the product with a few rows or columns of X. */
static fsp_status gram_by_products(fsp_run *run, const centred_data *x, bool wide, matrix gram)
{
    const size_t width = 16;
    for (size_t first = 0; first < gram.rows; first += width) {
        arena mark = run->scratch;
        matrix block, strip = matrix_columns(gram, first, min_size(width, gram.rows - first));
        FSP_TRY(matrix_new(run, wide ? strip.columns : x->values.rows,
                           wide ? x->values.features : strip.columns, &block));
        centred_block(x, wide ? first : 0, wide ? 0 : first, block);
        FSP_TRY(wide ? centred_times(run, x, transposed(block), strip)
                     : centred_transposed_times(run, x, block, strip));
        arena_rewind(&run->scratch, mark);
        FSP_TRY(run_poll(run));
    }
    return FSP_OK;
}

fsp_status centred_gram(fsp_run *run, const centred_data *x, bool wide, matrix gram)
{
    size_t terms = wide ? x->values.features : x->values.rows;
    squaring job = {x, wide};
    if (scanning_is_cheaper(&x->values))
        FSP_TRY(gram_by_products(run, x, wide, gram));
    else if (x->values.floats && !data_is_sparse(&x->values) && !x->in_doubles)
        FSP_TRY(matrix_sum(run, terms, FLOAT_BLOCK, add_float_gram, &job, gram));
    else
        FSP_TRY(matrix_sum(run, terms, BLOCK, add_gram, &job, gram));
    mirror_lower_triangle(gram);
    return FSP_OK;
}

/* ---- The span ---- */

fsp_status span_claim(fsp_run *run, const fsp_data *data, size_t grams, size_t directions)
{
    size_t size = min_size(data->rows, data->features);
    if (grams)
        FSP_TRY(check_decomposable(run, size));
    size_t values = grams * size * size + directions * data->features;
    return memory_claim(run, (double)values * sizeof(double), SMALLER_DATA_REMEDY);
}

static fsp_status standardize_columns(fsp_run *run, const column_moments *moments, data_span *span)
{
    double *scales;
    TRY_SCRATCH(run, scales, span->data->features);
    span->scatter = 0;
    for (size_t j = 0; j < span->data->features; j++) {
        if (!isfinite(span->squares[j]))
            return run_fail(run, FSP_ERROR_DATA,
                            "the values of feature %zu are too large to square; rescale them", j);
        scales[j] = inverse_deviation(moments, j);
        span->squares[j] = scales[j] > 0 ? span->mass : 0;
        span->scatter += span->squares[j];
    }
    span->x.column_scales = scales;
    return FSP_OK;
}

static fsp_status weigh_rows(fsp_run *run, data_span *span)
{
    double *roots;
    TRY_SCRATCH(run, roots, span->data->rows);
    for (size_t i = 0; i < span->data->rows; i++)
        roots[i] = sqrt(span->data->weights[i]);
    span->x.row_scales = roots;
    return FSP_OK;
}

fsp_status span_begin(fsp_run *run, const fsp_data *data, unsigned scaling, data_span *span)
{
    column_moments moments;
    bool weighted = scaling & SPAN_WEIGHTED && data->weights;
    FSP_TRY((weighted ? weighted_column_moments_of : column_moments_of)(run, data, &moments));
    *span = (data_span){.data = data,
                        .mean = moments.means,
                        .squares = moments.squares,
                        .wide = data->rows < data->features,
                        .scatter = moments.scatter,
                        .mass = moments.mass};
    FSP_TRY(centred_prepare(run, data, span->mean, &span->x));
    span->x.in_doubles = true; /* solving a system magnifies rounding */
    if (weighted)
        FSP_TRY(weigh_rows(run, span));
    return scaling & SPAN_STANDARDIZED ? standardize_columns(run, &moments, span) : FSP_OK;
}

fsp_status span_form_gram(fsp_run *run, data_span *span)
{
    size_t size = min_size(span->data->rows, span->data->features);
    FSP_TRY(span_claim(run, span->data, 1, 0));
    FSP_TRY(matrix_new(run, size, size, &span->gram));
    return centred_gram(run, &span->x, span->wide, span->gram);
}

fsp_status span_of(fsp_run *run, const fsp_data *data, data_span *span)
{
    FSP_TRY(span_begin(run, data, 0, span));
    return span_form_gram(run, span);
}

bool span_fits_floats(const data_span *span)
{
    const double least_scatter = 1e-15, most_scatter = 1e30;
    return span->data->floats && !data_is_sparse(span->data) && span->scatter >= least_scatter &&
           span->scatter <= most_scatter;
}

fsp_status span_gram_times(fsp_run *run, const data_span *span, matrix b, matrix room,
                           matrix result)
{
    FSP_TRY((span->wide ? centred_transposed_times : centred_times)(run, &span->x, b, room));
    return (span->wide ? centred_times : centred_transposed_times)(run, &span->x, room, result);
}

size_t span_largest_rank(const fsp_data *data)
{
    return min_size(data->rows - 1, data->features);
}

/* Rows, or columns, are told apart by their products with a random vector. */
static fsp_status count_distinct(fsp_run *run, const data_span *span, bool rows, size_t *count)
{
    const fsp_data *data = span->data;
    matrix probe, products;
    FSP_TRY(matrix_new(run, rows ? data->features : data->rows, 1, &probe));
    FSP_TRY(matrix_new(run, rows ? data->rows : data->features, 1, &products));
    random_stream stream = {probe.rows};
    for (size_t i = 0; i < probe.rows; i++)
        probe.values[i] = random_uniform(&stream) - 0.5;
    FSP_TRY((rows ? centred_times : centred_transposed_times)(run, &span->x, probe, products));
    for (size_t j = 0; !rows && j < products.rows; j++)
        products.values[j] = span->squares[j] > 0 ? products.values[j] : -INFINITY;
    ranked *order;
    FSP_TRY(rank_by_score(run, products.values, products.rows, &order));
    *count = 0;
    for (size_t i = 0; i < products.rows && order[i].score > -INFINITY; i++)
        *count += !i || order[i - 1].score - order[i].score > 1e-12 * fabs(order[i].score);
    return FSP_OK;
}

fsp_status span_distinct_rank(fsp_run *run, const data_span *span, size_t *rank)
{
    arena mark = run->scratch;
    size_t rows, columns;
    FSP_TRY(count_distinct(run, span, true, &rows));
    FSP_TRY(count_distinct(run, span, false, &columns));
    *rank = min_size(rows - 1, columns);
    arena_rewind(&run->scratch, mark);
    return FSP_OK;
}

fsp_status span_directions(fsp_run *run, const data_span *span, matrix coefficients,
                           matrix *directions)
{
    *directions = coefficients;
    if (!span->wide)
        return FSP_OK;
    FSP_TRY(matrix_new(run, coefficients.rows, span->data->features, directions));
    return centred_combine_rows(run, &span->x, coefficients, *directions);
}

void span_drop_null_pairs(const data_span *span, eigenpairs *pairs)
{
    size_t rank = min_size(pairs->vectors.rows, span_largest_rank(span->data));
    while (rank && pairs->values[rank - 1] <= NEGLIGIBLE_SCATTER * span->scatter)
        rank--;
    pairs->vectors.rows = rank;
}
