#include "solvers/logistic/rows.h"

#include "base/parallel.h"
#include "base/random.h"
#include "data/thin_products.h"
#include "kernels/vector.h"
#include "linalg/sums.h"

#include <math.h>
#include <string.h>

enum { MOST_HELD = 1 << 25, BLOCK_VALUES = 1 << 17 };

/* Tiny values become 0, since subnormal numbers would slow a product down. */
static void round_values(const double *values, size_t count, float *result)
{
    const float negligible = 1e-25F;
    for (size_t i = 0; i < count; i++)
        result[i] = ((float)values[i] + negligible) - negligible;
}

static fsp_status round_rows(fsp_run *run, void *shared, size_t begin, size_t end)
{
    const training_rows *rows = shared;
    double *centred;
    TRY_SCRATCH(run, centred, rows->data->features);
    for (size_t i = begin; i < end; i++) {
        centre_row(rows->data, i, rows->mean, centred);
        round_values(centred, rows->data->features, floats_row(rows->floats, i));
    }
    return FSP_OK;
}

static fsp_status hold_doubles(fsp_run *run, training_rows *rows)
{
    matrix copy;
    FSP_TRY(centred_matrix(run, rows->data, rows->mean, &copy));
    fsp_data held = {.rows = copy.rows, .features = copy.columns, .reals = copy.values};
    return centred_view(run, &held, NULL, &rows->centred);
}

fsp_status rows_of(fsp_run *run, const fsp_data *data, size_t margins, double float_limit,
                   training_rows *rows)
{
    column_moments moments;
    FSP_TRY(column_moments_of(run, data, &moments));
    *rows = (training_rows){.data = data, .mean = moments.means};
    FSP_TRY(centred_prepare(run, data, rows->mean, &rows->centred));
    rows->centred.in_doubles = moments.scatter >= float_limit;
    bool needs_no_copy =
        thin_products_suit(&rows->centred, margins) && (data->floats || rows->centred.in_doubles);
    if (needs_no_copy || data_is_sparse(data) || data->rows * data->features > MOST_HELD)
        return FSP_OK;
    if (rows->centred.in_doubles)
        return data->floats ? FSP_OK : hold_doubles(run, rows);
    FSP_TRY(floats_new(run, data->rows, data->features, &rows->floats));
    FSP_TRY(parallel_for(run, data->rows, grain_for(data->features), round_rows, rows));
    fsp_data held = {.rows = data->rows, .features = data->features, .floats = rows->floats.values};
    return centred_view(run, &held, NULL, &rows->centred);
}

static bool is_thin_in_floats(const training_rows *rows, size_t margins)
{
    const centred_data *x = &rows->centred;
    return x->values.floats && !x->in_doubles && thin_products_suit(x, margins);
}

/* result += A B, with the product in single precision. */
static fsp_status add_float_product(fsp_run *run, float_matrix a, matrix b, matrix result)
{
    float_matrix factor, product;
    FSP_TRY(floats_new(run, b.rows, b.columns, &factor));
    FSP_TRY(floats_new(run, result.rows, result.columns, &product));
    round_values(b.values, b.rows * b.columns, factor.values);
    floats_multiply(run, 1, a, factor, 0, product);
    for (size_t i = 0; i < result.rows * result.columns; i++)
        result.values[i] += product.values[i];
    return FSP_OK;
}

/* Enough rows to repay a pass over the weights. */
static size_t block_rows(const training_rows *rows, size_t columns)
{
    return max_size(BLOCK_VALUES / rows->data->features, min_size(256, 16 * columns));
}

typedef struct product {
    const training_rows *rows;
    matrix factor, result;
} product;

static fsp_status add_times(fsp_run *run, void *shared, size_t begin, size_t end)
{
    const product *job = shared;
    return add_float_product(run, floats_rows(job->rows->floats, begin, end - begin), job->factor,
                             matrix_rows(job->result, begin, end - begin));
}

fsp_status rows_times(fsp_run *run, const training_rows *rows, matrix weights, matrix result)
{
    if (is_thin_in_floats(rows, result.columns))
        return thin_times(run, &rows->centred, true, weights, result);
    if (!rows->floats.values)
        return centred_times(run, &rows->centred, weights, result);
    memset(result.values, 0, result.rows * result.columns * sizeof *result.values);
    return parallel_for(run, result.rows, block_rows(rows, result.columns), add_times,
                        &(product){rows, weights, result});
}

static fsp_status add_combination(fsp_run *run, const void *shared, size_t begin, size_t end,
                                  matrix sum)
{
    const product *job = shared;
    float_matrix block = floats_rows(job->rows->floats, begin, end - begin);
    return add_float_product(run, floats_transposed(block),
                             matrix_rows(job->factor, begin, end - begin), sum);
}

fsp_status rows_combine(fsp_run *run, const training_rows *rows, matrix factors, matrix result)
{
    if (is_thin_in_floats(rows, result.columns))
        return thin_transposed_times(run, &rows->centred, true, factors, result);
    if (!rows->floats.values)
        return centred_transposed_times(run, &rows->centred, factors, result);
    return matrix_sum(run, factors.rows, block_rows(rows, result.columns), add_combination,
                      &(product){.rows = rows, .factor = factors}, result);
}

fsp_status rows_moments(fsp_run *run, const training_rows *rows, const double *diagonal,
                        column_moments *moments)
{
    fsp_data weighted = *rows->data;
    weighted.weights = diagonal;
    FSP_TRY(weighted_column_moments_of(run, &weighted, moments));
    add_multiple(-1, rows->mean, weighted.features, moments->means);
    return FSP_OK;
}

/* Some rows, and what each counts for. */
typedef struct row_sample {
    const training_rows *rows;
    size_t count, *places;
    double *weights;
} row_sample;

static fsp_status add_scatter(fsp_run *run, const void *shared, size_t begin, size_t end,
                              matrix sum)
{
    const row_sample *sample = shared;
    matrix block;
    FSP_TRY(matrix_new(run, end - begin, sum.columns, &block));
    for (size_t i = 0; i < block.rows; i++) {
        double *row = matrix_row(block, i), root = sqrt(sample->weights[begin + i]);
        centre_row(sample->rows->data, sample->places[begin + i], sample->rows->mean, row);
        row[block.columns - 1] = 1;
        for (size_t j = 0; j < block.columns; j++)
            row[j] *= root;
    }
    matrix_gram_lower(run, 1, transposed(block), 1, sum);
    return FSP_OK;
}

/* A row that weighs less than `least` is drawn in proportion, and then weighs that much. */
static fsp_status sampled_scatter(fsp_run *run, const training_rows *rows, const double *diagonal,
                                  double least, matrix result)
{
    row_sample sample = {.rows = rows};
    random_stream stream = {rows->data->rows}; /* the optimum does not depend on it */
    TRY_SCRATCH(run, sample.places, rows->data->rows);
    TRY_SCRATCH(run, sample.weights, rows->data->rows);
    for (size_t i = 0; i < rows->data->rows; i++)
        if (diagonal[i] >= least * random_uniform(&stream)) {
            sample.places[sample.count] = i;
            sample.weights[sample.count++] = fmax(diagonal[i], least);
        }
    return matrix_sum(run, sample.count, block_rows(rows, result.columns), add_scatter, &sample,
                      result);
}

/* A sample misjudges a feature that few rows have, and the diagonal shows it. */
static bool is_faithful(matrix scatter, const column_moments *exact)
{
    const double leeway = 1.5;
    for (size_t j = 0; j + 1 < scatter.rows; j++) {
        double squares = exact->squares[j] + exact->mass * exact->means[j] * exact->means[j];
        double sampled = matrix_row(scatter, j)[j];
        if (sampled > leeway * squares || squares > leeway * sampled)
            return false;
    }
    return true;
}

fsp_status rows_scatter(fsp_run *run, const training_rows *rows, const double *diagonal,
                        matrix result)
{
    /* With few features, all the rows cost less than the iterations that a sample adds. */
    enum { ROWS_A_FEATURE = 16, FEW_FEATURES = 128 };
    size_t enough = ROWS_A_FEATURE * result.rows;
    if (rows->data->features > FEW_FEATURES && rows->data->rows > 2 * enough) {
        column_moments exact;
        FSP_TRY(rows_moments(run, rows, diagonal, &exact));
        FSP_TRY(sampled_scatter(run, rows, diagonal, exact.mass / (double)enough, result));
        if (is_faithful(result, &exact))
            return FSP_OK;
    }
    return sampled_scatter(run, rows, diagonal, 0, result);
}
