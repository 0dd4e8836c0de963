#include "solvers/lasso/curvature.h"

#include "base/parallel.h"
#include "kernels/kernels.h"
#include "linalg/triangles.h"
#include "solvers/lasso/float_bands.h"

#include <float.h>
#include <math.h>

/* A step is only solved roughly, so floats do for the matrix, once each row and column is divided
 * by the root of its diagonal entry. */
typedef struct curvature {
    const design *x;
    const scaled_ridge *fit;
    column_set working;
    float_matrix directions;
    double *diagonal, *roots, *inverse_roots;

    /* By features, the parts of A: see couple_by_features. */
    matrix inverse, unused_rows;
    double *precisions;

    /* By samples, the scaled A is whitened whitened' + diag(extra). */
    float_matrix whitened;
    double *extra;
    float_matrix per_feature, per_sample; /* room for a product */

    float_bands formed; /* the scaled matrix itself, where that pays */
} curvature;

static void set_diagonal(const curvature *c, size_t j, double value)
{
    /* Cancellation can leave nothing of a feature that the support already explains. */
    c->diagonal[j] = fmax(value, 1e-15 * c->x->squares[c->working.indices[j]]);
    c->roots[j] = sqrt(c->diagonal[j]);
    c->inverse_roots[j] = 1 / c->roots[j];
}

/* With M = X'X + ridge I + inverse(T) on the support S, and N the other features:
 * A_SS = inverse(T) - inverse(T M T), A_NS = G_NS inverse(T M), A_NN = G_NN - G_NS inverse(M) G_SN,
 * where G = X'X + ridge I. */
static fsp_status couple_by_features(fsp_run *run, design *x, const scaled_ridge *fit,
                                     column_set working, curvature *c)
{
    size_t used = fit->support.count;
    column_set others = {working.indices + used, working.count - used};
    FSP_TRY(design_cache(run, x, working));
    FSP_TRY(matrix_new(run, others.count, working.count, &c->unused_rows));
    TRY_SCRATCH(run, c->precisions, used);
    for (size_t j = 0; j < used; j++)
        c->precisions[j] = 1 / fit->variances[j];

    arena mark = run->scratch;
    matrix coupling = matrix_columns(c->unused_rows, 0, used);
    matrix corner = matrix_columns(c->unused_rows, used, others.count);
    matrix solved;
    FSP_TRY(matrix_new(run, used, others.count, &solved));
    FSP_TRY(design_gram(run, x, others, others, corner));
    FSP_TRY(design_gram(run, x, fit->support, others, solved));
    lower_solve(run, fit->factor, solved);
    matrix_gram_lower(run, -1, transposed(solved), 1, corner);
    lower_solve(run, transposed(fit->factor), solved);
    matrix_transpose(solved, coupling);
    multiply_columns_by(c->precisions, coupling);
    arena_rewind(&run->scratch, mark);
    for (size_t i = 0; i < others.count; i++)
        set_diagonal(c, used + i, matrix_row(corner, i)[i] + fit->ridge);

    c->inverse = fit->factor;
    lower_invert_factored(run, c->inverse);
    for (size_t i = 0; i < used; i++)
        set_diagonal(c, i,
                     c->precisions[i] * (1 - c->precisions[i] * matrix_row(c->inverse, i)[i]));
    return FSP_OK;
}

static fsp_status whiten(fsp_run *run, void *shared, size_t begin, size_t end)
{
    const curvature *c = shared;
    const scaled_ridge *fit = c->fit;
    matrix tile, features;
    FSP_TRY(design_gather(run, c->x, (column_set){c->working.indices + begin, end - begin}, &tile));
    FSP_TRY(matrix_new_transpose(run, tile, &features));
    lower_multiply_rows(run, fit->factor, features);
    for (size_t j = begin; j < end; j++) {
        const double *values = matrix_row(features, j - begin);
        double damping = j < fit->support.count ? 1 / (1 + fit->ridge * fit->variances[j]) : 1;
        double square = kernels()->vector->dot(values, values, features.columns);
        set_diagonal(c, j, damping * (fit->ridge + damping * square));
        c->extra[j] = fit->ridge * damping / c->diagonal[j];
        double scale = damping * c->inverse_roots[j];
        for (size_t i = 0; i < features.columns; i++)
            floats_row(c->whitened, j)[i] = (float)(scale * values[i]);
    }
    return FSP_OK;
}

/* A = D X' inverse(I + X V X') X D + ridge D, where D = inverse(I + ridge T). */
static fsp_status couple_by_samples(fsp_run *run, curvature *c)
{
    size_t samples = c->fit->factor.rows;
    TRY_SCRATCH(run, c->extra, c->working.count);
    FSP_TRY(floats_new(run, c->working.count, samples, &c->whitened));
    lower_invert(run, c->fit->factor); /* BLAS multiplies by a triangle faster than it solves */
    return parallel_for(run, c->working.count, samples > 512 ? 256 : 96, whiten, c);
}

/* ---- The matrix, formed ---- */

/* Row i of A before its diagonal, scaled. */
static void round_row(const curvature *c, size_t i, float *restrict row)
{
    size_t used = c->inverse.rows;
    const double *scales = c->inverse_roots;
    if (i < used) {
        const double *inverse = matrix_row(c->inverse, i), factor = -c->precisions[i] * scales[i];
        for (size_t j = 0; j < i; j++)
            row[j] = (float)(factor * inverse[j] * (c->precisions[j] * scales[j]));
    } else {
        const double *entries = matrix_row(c->unused_rows, i - used);
        for (size_t j = 0; j < i; j++)
            row[j] = (float)(scales[i] * entries[j] * scales[j]);
    }
}

static void multiply_rows_of(fsp_run *run, float_matrix a, size_t top, float_matrix band)
{
    floats_multiply(run, 1, floats_rows(a, top, band.rows),
                    floats_transposed(floats_rows(a, 0, band.columns)), 0, band);
}

/* Several bands at once, to repay BLAS's packing. The longest go first. */
enum { STRIP_ROWS = 3 * BAND_ROWS };

static fsp_status form_strip(fsp_run *run, void *shared, size_t from_end, size_t next)
{
    (void)next;
    const curvature *c = shared;
    size_t top = ((c->formed.size - 1) / STRIP_ROWS - from_end) * STRIP_ROWS;
    size_t end = min_size(top + STRIP_ROWS, c->formed.size);
    float_matrix couplings, cosines;
    FSP_TRY(floats_new(run, end - top, end, &couplings));
    FSP_TRY(floats_new(run, end - top, end, &cosines));
    multiply_rows_of(run, c->directions, top, cosines);
    if (c->whitened.values)
        multiply_rows_of(run, c->whitened, top, couplings);
    for (size_t i = top; i < end; i++) {
        size_t place = i % BAND_ROWS, left = i - place;
        float_matrix band = float_band_at(c->formed, left);
        float *restrict row = floats_row(band, place);
        float *coupling = floats_row(couplings, i - top);
        if (!c->whitened.values)
            round_row(c, i, coupling);
        for (size_t j = 0; j < i; j++)
            row[j] = coupling[j] * floats_row(cosines, i - top)[j];
        row[i] = 1;
        for (size_t j = left; j < i; j++)
            floats_row(band, j - left)[i] = row[j];
    }
    return FSP_OK;
}

static fsp_status times_formed(fsp_run *run, const void *self, const double *vector,
                               double *product)
{
    const curvature *c = self;
    for (size_t j = 0; j < c->formed.size; j++)
        product[j] = c->roots[j] * vector[j];
    FSP_TRY(float_bands_times(run, c->formed, product));
    for (size_t j = 0; j < c->formed.size; j++)
        product[j] *= c->roots[j];
    return FSP_OK;
}

/* ---- The matrix, by its factors ---- */

static fsp_status times_factored(fsp_run *run, const void *self, const double *vector,
                                 double *product)
{
    const curvature *c = self;
    float_matrix directions = c->directions;
    double largest = DBL_MIN;
    for (size_t j = 0; j < directions.rows; j++) {
        product[j] = c->roots[j] * vector[j];
        largest = fabs(product[j]) > largest ? fabs(product[j]) : largest;
    }
    for (size_t j = 0; j < directions.rows; j++) {
        float factor = (float)(product[j] / largest);
        for (size_t k = 0; k < directions.columns; k++)
            floats_row(c->per_feature, j)[k] = factor * floats_row(directions, j)[k];
    }
    floats_multiply(run, 1, floats_transposed(c->per_feature), c->whitened, 0, c->per_sample);
    floats_multiply(run, 1, c->whitened, floats_transposed(c->per_sample), 0, c->per_feature);
    for (size_t j = 0; j < directions.rows; j++) {
        float sum = 0;
        for (size_t k = 0; k < directions.columns; k++)
            sum += floats_row(c->per_feature, j)[k] * floats_row(directions, j)[k];
        product[j] = c->roots[j] * (c->extra[j] * product[j] + largest * sum);
    }
    return FSP_OK;
}

fsp_status curvature_of(fsp_run *run, const regression *problem, const scaled_ridge *fit,
                        column_set working, float_matrix directions, quadratic *result)
{
    size_t size = working.count, samples = problem->targets.rows, outputs = directions.columns;
    curvature *c;
    TRY_SCRATCH(run, c, 1);
    *c = (curvature){problem->x, fit, working, .directions = directions};
    TRY_SCRATCH(run, c->diagonal, size);
    TRY_SCRATCH(run, c->roots, size);
    TRY_SCRATCH(run, c->inverse_roots, size);
    FSP_TRY(fit->by_samples ? couple_by_samples(run, c)
                            : couple_by_features(run, problem->x, fit, working, c));

    /* Forming the matrix costs as much as features / (4 outputs) products without it, and a step
     * takes about twelve. */
    if (fit->by_samples && size > min_size(48 * outputs, 8 * samples)) {
        *result = (quadratic){size, c->diagonal, times_factored, c};
        FSP_TRY(floats_new(run, size, outputs, &c->per_feature));
        return floats_new(run, outputs, samples, &c->per_sample);
    }
    *result = (quadratic){size, c->diagonal, times_formed, c};
    FSP_TRY(float_bands_new(run, size, &c->formed));
    return parallel_for(run, (size + STRIP_ROWS - 1) / STRIP_ROWS, 1, form_strip, c);
}
