#include "solvers/lasso/curvature.h"

#include "base/parallel.h"
#include "linalg/triangles.h"

#include <math.h>
#include <string.h>

typedef struct curvature {
    matrix directions;
    double *diagonal;
    matrix whole; /* the lower triangle; no values if it would be too large */

    /* By samples, A = whitened' whitened + diag(extra). */
    matrix whitened;
    double *extra;
    matrix per_feature, per_sample; /* room for a product */
} curvature;

/* With M = X'X + ridge I + inverse(T) on the support S, and N the other features:
 * A_SS = inverse(T) - inverse(T M T), A_NS = G_NS inverse(T M), A_NN = G_NN - G_NS inverse(M) G_SN,
 * where G = X'X + ridge I. */
static fsp_status couple_by_features(fsp_run *run, design *x, const scaled_ridge *fit,
                                     column_set working, curvature *c)
{
    size_t used = fit->support.count;
    column_set others = {working.indices + used, working.count - used};
    FSP_TRY(design_cache(run, x, working));
    FSP_TRY(matrix_new(run, working.count, working.count, &c->whole));
    matrix lower = matrix_rows(c->whole, used, others.count), solved;
    FSP_TRY(matrix_new(run, used, others.count, &solved));
    double *precisions;
    TRY_SCRATCH(run, precisions, used);
    for (size_t j = 0; j < used; j++)
        precisions[j] = 1 / fit->variances[j];

    design_gram(x, others, working, lower);
    design_gram(x, fit->support, others, solved);
    cholesky_solve(run, fit->factor, solved);
    matrix_multiply(run, -1, matrix_columns(lower, 0, used), solved, 1,
                    matrix_columns(lower, used, others.count));
    for (size_t i = 0; i < others.count; i++) {
        matrix_row(lower, i)[used + i] += fit->ridge;
        for (size_t j = 0; j < used; j++)
            matrix_row(lower, i)[j] = matrix_row(solved, j)[i] * precisions[j];
    }

    lower_invert_factored(run, fit->factor);
    for (size_t i = 0; i < used; i++) {
        double *row = matrix_row(c->whole, i);
        for (size_t j = 0; j <= i; j++)
            row[j] = -precisions[i] * matrix_row(fit->factor, i)[j] * precisions[j];
        row[i] += precisions[i];
    }
    return FSP_OK;
}

/* A = D X' inverse(I + X V X') X D + ridge D, where D = inverse(I + ridge T). */
static fsp_status couple_by_samples(fsp_run *run, const design *x, const scaled_ridge *fit,
                                    column_set working, curvature *c)
{
    double *damping;
    TRY_SCRATCH(run, damping, working.count);
    TRY_SCRATCH(run, c->extra, working.count);
    for (size_t j = 0; j < working.count; j++) {
        damping[j] = j < fit->support.count ? 1 / (1 + fit->ridge * fit->variances[j]) : 1;
        c->diagonal[j] = c->extra[j] = fit->ridge * damping[j];
    }
    FSP_TRY(design_gather(run, x, working, &c->whitened));
    lower_solve(run, fit->factor, c->whitened);
    for (size_t i = 0; i < c->whitened.rows; i++) {
        double *row = matrix_row(c->whitened, i);
        for (size_t j = 0; j < working.count; j++) {
            row[j] *= damping[j];
            c->diagonal[j] += row[j] * row[j];
        }
    }

    /* Forming the matrix costs as much as features / (4 outputs) products without it, and a step
     * takes about twelve. */
    size_t samples = c->whitened.rows, outputs = c->directions.columns;
    if (working.count > min_size(48 * outputs, 8 * samples)) {
        FSP_TRY(matrix_new(run, working.count, outputs, &c->per_feature));
        return matrix_new(run, outputs, samples, &c->per_sample);
    }
    FSP_TRY(matrix_new(run, working.count, working.count, &c->whole));
    matrix_gram(run, transposed(c->whitened), 0, c->whole);
    for (size_t j = 0; j < working.count; j++)
        matrix_row(c->whole, j)[j] += c->extra[j];
    return FSP_OK;
}

static fsp_status multiply_by_cosines(fsp_run *run, void *shared, size_t begin, size_t end)
{
    const curvature *c = shared;
    matrix cosines;
    FSP_TRY(matrix_new(run, end - begin, end, &cosines));
    matrix_multiply(run, 1, matrix_rows(c->directions, begin, end - begin),
                    transposed(matrix_rows(c->directions, 0, end)), 0, cosines);
    for (size_t i = begin; i < end; i++) {
        double *row = matrix_row(c->whole, i);
        c->diagonal[i] = row[i];
        for (size_t j = 0; j < i; j++)
            row[j] *= matrix_row(cosines, i - begin)[j];
    }
    return FSP_OK;
}

static fsp_status times_whole(fsp_run *run, const void *self, const double *vector, double *product)
{
    return lower_symmetric_times(run, ((const curvature *)self)->whole, vector, product);
}

static fsp_status times_factored(fsp_run *run, const void *self, const double *vector,
                                 double *product)
{
    const curvature *c = self;
    matrix directions = c->directions;
    for (size_t j = 0; j < directions.rows; j++)
        for (size_t k = 0; k < directions.columns; k++)
            matrix_row(c->per_feature, j)[k] = vector[j] * matrix_row(directions, j)[k];
    matrix_multiply(run, 1, transposed(c->per_feature), transposed(c->whitened), 0, c->per_sample);
    matrix moved = matrix_of(c->per_feature.values, directions.columns, directions.rows);
    matrix_multiply(run, 1, c->per_sample, c->whitened, 0, moved);
    for (size_t j = 0; j < directions.rows; j++) {
        product[j] = c->extra[j] * vector[j];
        for (size_t k = 0; k < directions.columns; k++)
            product[j] += matrix_row(moved, k)[j] * matrix_row(directions, j)[k];
    }
    return FSP_OK;
}

fsp_status curvature_of(fsp_run *run, const regression *problem, const scaled_ridge *fit,
                        column_set working, matrix directions, quadratic *result)
{
    enum { BAND = 64 };
    curvature *c;
    TRY_SCRATCH_ZEROS(run, c, 1);
    TRY_SCRATCH(run, c->diagonal, working.count);
    c->directions = directions;
    FSP_TRY(fit->by_samples ? couple_by_samples(run, problem->x, fit, working, c)
                            : couple_by_features(run, problem->x, fit, working, c));
    if (c->whole.values)
        FSP_TRY(parallel_for(run, working.count, BAND, multiply_by_cosines, c));
    /* Cancellation can leave nothing of a feature that the support already explains. */
    for (size_t j = 0; j < working.count; j++)
        c->diagonal[j] = fmax(c->diagonal[j], 1e-15 * problem->x->squares[working.indices[j]]);
    *result =
        (quadratic){working.count, c->diagonal, c->whole.values ? times_whole : times_factored, c};
    return FSP_OK;
}
