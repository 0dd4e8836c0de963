/* In each class a feature is normal, with the class's mean and its variance plus a share of the
 * feature's own variance, so that no unit matters. A class of one row, or of copies of one, has no
 * variance to measure and borrows the other classes'.
 *
 * The state holds "means" and "scales" (1 / deviation), classes x features. A constant feature
 * says nothing, and has scale 0, as a category has. */
#include "base/parallel.h"
#include "data/categories.h"
#include "data/class_moments.h"
#include "methods/classify/naive_bayes.h"

#include <string.h>

typedef struct scaling {
    class_moments moments;
    size_t features;
    const fsp_levels *categories;
    double floor;
    bool *borrows;  /* by class */
    double pooling; /* all rows over those in classes that do not borrow; 0 without such classes */
    double *scales, *offsets;
} scaling;

static bool has_spread(const scaling *job, size_t label)
{
    for (size_t j = 0; job->moments.sizes[label] > 1 && j < job->features; j++)
        if (matrix_row(job->moments.variances, label)[j] > 0)
            return true;
    return false;
}

static double variance_of(const scaling *job, size_t label, size_t feature)
{
    const class_moments *moments = &job->moments;
    double total = moments->between[feature] + moments->within[feature];
    double own = matrix_row(moments->variances, label)[feature];
    if (job->borrows[label])
        own = job->pooling > 0 ? job->pooling * moments->within[feature] : total;
    return own + job->floor * total;
}

static fsp_status scale_classes(fsp_run *run, void *shared, size_t begin, size_t end)
{
    (void)run;
    const scaling *job = shared;
    const class_moments *moments = &job->moments;
    for (size_t c = begin; c < end; c++) {
        double *scales = job->scales + c * job->features, offset = 0;
        for (size_t j = 0; j < job->features; j++) {
            bool varies = !is_category(job->categories, j) &&
                          job->floor * (moments->between[j] + moments->within[j]) != 0;
            scales[j] = varies ? 1 / sqrt(variance_of(job, c, j)) : 0;
            offset += varies ? log(scales[j]) : 0;
        }
        job->offsets[c] += offset;
    }
    return FSP_OK;
}

static fsp_status fit(fsp_run *run, const fsp_data *train, double smoothing, fsp_state *state,
                      double *offsets)
{
    size_t classes = train->classes, features = train->features;
    double pooled = 0;
    scaling job = {.features = features, .categories = train->categories, .floor = smoothing};
    job.offsets = offsets;
    double *means;
    FSP_TRY(weighted_class_moments_of(run, train, &job.moments));
    FSP_TRY(state_add_matrix(run, state, "means", classes, features, &means));
    FSP_TRY(state_add_matrix(run, state, "scales", classes, features, &job.scales));
    TRY_SCRATCH(run, job.borrows, classes);
    for (size_t c = 0; c < classes; c++) {
        memcpy(means + c * features, matrix_row(job.moments.means, c), features * sizeof *means);
        job.borrows[c] = !has_spread(&job, c);
        pooled += job.borrows[c] ? 0 : job.moments.masses[c];
    }
    job.pooling = pooled > 0 ? job.moments.mass / pooled : 0;
    return parallel_for(run, classes, grain_for(8 * features), scale_classes, &job);
}

static fsp_status validate(fsp_run *run, const fsp_state *state)
{
    size_t classes = state->classes, features = state->input.features;
    FSP_TRY(state_expect(run, state, "means", ARRAY_REALS, classes, features, NULL));
    return state_expect(run, state, "scales", ARRAY_REALS, classes, features, NULL);
}

enum { STRIP = 512, GROUP = 4 };

/* Differences are taken before squaring: expanded into matrix products, they would lose the digits
 * that tight classes need. */
static void scaled_distances(const double *const *rows, const double *means, const double *scales,
                             size_t count, double *distances)
{
    const double *row_a = rows[0], *row_b = rows[1], *row_c = rows[2], *row_d = rows[3];
    double sum_a = 0, sum_b = 0, sum_c = 0, sum_d = 0;
#pragma omp simd reduction(+ : sum_a, sum_b, sum_c, sum_d)
    for (size_t j = 0; j < count; j++) {
        double a = (row_a[j] - means[j]) * scales[j], b = (row_b[j] - means[j]) * scales[j];
        double c = (row_c[j] - means[j]) * scales[j], d = (row_d[j] - means[j]) * scales[j];
        sum_a += a * a, sum_b += b * b, sum_c += c * c, sum_d += d * d;
    }
    distances[0] = sum_a, distances[1] = sum_b, distances[2] = sum_c, distances[3] = sum_d;
}

static fsp_status add_likelihoods(fsp_run *run, const fsp_state *state, const fsp_data *block,
                                  double *sums)
{
    const double *means = state_values(state, "means"), *scales = state_values(state, "scales");
    size_t classes = state->classes, features = block->features;
    const double *values;
    FSP_TRY(data_reals(run, block, &values));
    for (size_t left = 0; left < features; left += STRIP)
        for (size_t i = 0; i < block->rows; i += GROUP) {
            size_t count = min_size(GROUP, block->rows - i);
            const double *rows[GROUP];
            for (size_t g = 0; g < GROUP; g++)
                rows[g] = values + (i + min_size(g, count - 1)) * features + left;
            for (size_t c = 0; c < classes; c++) {
                double distances[GROUP];
                scaled_distances(rows, means + c * features + left, scales + c * features + left,
                                 min_size(STRIP, features - left), distances);
                for (size_t g = 0; g < count; g++)
                    sums[(i + g) * classes + c] -= distances[g] / 2;
            }
        }
    return FSP_OK;
}

/* A stored value takes back its fill's term. That would lose all digits where the fill is very many
 * deviations from the mean, so such columns are left out of the row of fills and added row by row.
 * They are few: nearly all of the class's training rows must have stored them. */
enum { FAR_SQUARED = 1000000 };

typedef struct sparse_class {
    const fsp_data *input;
    const double *means, *scales;
    double of_fills;
    int32_t *far; /* rising columns, and then INT32_MAX */
    double *sums; /* a row's is `classes` after the one before */
    size_t classes;
} sparse_class;

static double squared_score(const sparse_class *job, size_t column, double value)
{
    double score = (value - job->means[column]) * job->scales[column];
    return score * score;
}

static double squared_fill(const sparse_class *job, int32_t column)
{
    return squared_score(job, (size_t)column, data_fill(job->input, (size_t)column));
}

static fsp_status score_sparse_rows(fsp_run *run, void *shared, size_t begin, size_t end)
{
    (void)run;
    const sparse_class *job = shared;
    const fsp_data *input = job->input;
    for (size_t i = begin; i < end; i++) {
        const int32_t *far = job->far;
        double sum = job->of_fills;
        for (size_t k = data_row_start(input, i); k < data_row_start(input, i + 1); k++) {
            int32_t column = input->columns[k];
            while (*far < column)
                sum += squared_fill(job, *far++);
            double own = squared_score(job, (size_t)column, data_value_at(input, k));
            sum += *far == column ? own : own - squared_fill(job, column);
            far += *far == column;
        }
        while (*far < INT32_MAX)
            sum += squared_fill(job, *far++);
        job->sums[i * job->classes] = -sum / 2;
    }
    return FSP_OK;
}

static fsp_status sparse_likelihoods(fsp_run *run, const fsp_state *state, const fsp_data *input,
                                     double *sums)
{
    const double *means = state_values(state, "means"), *scales = state_values(state, "scales");
    size_t features = input->features, grain = grain_for(data_stored(input) / input->rows + 1);
    int32_t *far;
    TRY_SCRATCH(run, far, features + 1);
    for (size_t c = 0; c < state->classes; c++) {
        sparse_class job = {input, means + c * features, scales + c * features, .far = far,
                            .classes = state->classes};
        job.sums = sums + c;
        size_t count = 0;
        for (int32_t j = 0; j < (int32_t)features; j++) {
            double square = squared_fill(&job, j);
            if (square > FAR_SQUARED)
                far[count++] = j;
            else
                job.of_fills += square;
        }
        far[count] = INT32_MAX;
        FSP_TRY(parallel_for(run, input->rows, grain, score_sparse_rows, &job));
    }
    return FSP_OK;
}

const bayes_model bayes_gaussian = {fit, validate, add_likelihoods, sparse_likelihoods};
