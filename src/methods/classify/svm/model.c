#include "methods/classify/svm/model.h"

#include "base/parallel.h"
#include "data/products.h"
#include "kernels/kernels.h"
#include "methods/blocks.h"
#include "methods/classify/svm/confidence.h"
#include "pipeline/interface/linear_classifier.h"

#include <string.h>

enum { MOST_PROBES = 256, VECTORS_AT_ONCE = 512 };

static fsp_status expect_ascending(fsp_run *run, const state_array *array, int32_t least_step)
{
    const int32_t *values = array->values;
    for (size_t i = 1; i < array->rows; i++)
        if (values[i] - values[i - 1] < least_step)
            return run_fail(run, FSP_ERROR_DATA, "its %s are out of order", array->name);
    return FSP_OK;
}

fsp_status svm_validate(fsp_run *run, const void *params, fsp_state *state)
{
    (void)params;
    const state_array *classes, *vectors, *starts;
    size_t features = state->input.features;
    FSP_TRY(state_expect(run, state, "mean", ARRAY_REALS, features, 1, NULL));
    FSP_TRY(state_expect(run, state, "settings", ARRAY_REALS, SVM_SETTINGS, 1, NULL));
    FSP_TRY(state_expect_indices(run, state, "classes", ANY_SIZE, state->classes, &classes));
    FSP_TRY(expect_ascending(run, classes, 1));
    size_t count = classes->rows;
    FSP_TRY(state_expect(run, state, "biases", ARRAY_REALS, svm_pairs(count), 1, NULL));
    if (state_find(state, "weights"))
        return state_expect(run, state, "weights", ARRAY_REALS, svm_pairs(count), features, NULL);
    FSP_TRY(state_expect(run, state, "vectors", ARRAY_REALS, ANY_SIZE, features, &vectors));
    FSP_TRY(state_expect(run, state, "norms", ARRAY_REALS, vectors->rows, 1, NULL));
    FSP_TRY(state_expect(run, state, "duals", ARRAY_REALS, vectors->rows, count - 1, NULL));
    FSP_TRY(state_expect_indices(run, state, "starts", count + 1, vectors->rows + 1, &starts));
    return expect_ascending(run, starts, 0);
}

typedef struct scoring {
    const fsp_state *state;
    const double *settings;
    size_t classes;
    bool as_margins;
} scoring;

static matrix stored(const fsp_state *state, const char *name)
{
    const state_array *array = state_find(state, name);
    return matrix_of(array->values, array->rows, array->columns);
}

/* For the vectors from `first` on, adds kernel value x multiplier to each probe's sum for their
 * class against each other class. */
static void add_class_sums(fsp_run *run, const scoring *job, matrix values, size_t first,
                           matrix sums)
{
    const int32_t *starts = state_values(job->state, "starts");
    matrix duals = stored(job->state, "duals");
    for (size_t c = 0; c < job->classes; c++) {
        size_t begin = max_size((size_t)starts[c], first);
        size_t end = min_size((size_t)starts[c + 1], first + values.columns);
        if (begin < end)
            matrix_multiply(run, 1, matrix_columns(values, begin - first, end - begin),
                            matrix_rows(duals, begin, end - begin), 1,
                            matrix_columns(sums, c * duals.columns, duals.columns));
    }
}

static fsp_status decide_by_vectors(fsp_run *run, const scoring *job, matrix probes,
                                    matrix decisions)
{
    matrix vectors = stored(job->state, "vectors"), room;
    const double *norms = state_values(job->state, "norms");
    double gamma = job->settings[SVM_GAMMA], probe_norms[MOST_PROBES];
    size_t rivals = job->classes - 1;
    matrix sums = matrix_of(NULL, probes.rows, job->classes * rivals);
    TRY_SCRATCH_ZEROS(run, sums.values, sums.rows * sums.columns);
    FSP_TRY(matrix_new(run, probes.rows, min_size(VECTORS_AT_ONCE, vectors.rows), &room));
    for (size_t i = 0; i < probes.rows; i++)
        probe_norms[i] =
            kernels()->vector->dot(matrix_row(probes, i), matrix_row(probes, i), probes.columns);
    for (size_t first = 0; first < vectors.rows; first += room.columns) {
        matrix values = matrix_columns(room, 0, min_size(room.columns, vectors.rows - first));
        matrix some = matrix_rows(vectors, first, values.columns);
        matrix_multiply(run, 1, probes, transposed(some), 0, values);
        for (size_t i = 0; gamma > 0 && i < probes.rows; i++)
            kernels()->vector->gaussian(matrix_row(values, i), values.columns, gamma,
                                        probe_norms[i], norms + first);
        add_class_sums(run, job, values, first, sums);
    }
    for (size_t i = 0; i < probes.rows; i++) {
        const double *sum = matrix_row(sums, i);
        double *decision = matrix_row(decisions, i);
        for (size_t a = 0; a < job->classes; a++)
            for (size_t b = a + 1; b < job->classes; b++)
                *decision++ = sum[a * rivals + svm_rival(a, b)] - sum[b * rivals + svm_rival(b, a)];
    }
    return FSP_OK;
}

/* A class's margin is the number of pairs that it wins. The sum of its decisions, squeezed to less
 * than a third, settles ties. Two classes get half of their one decision each. */
static void class_margins(const double *decisions, size_t classes, size_t *wins, double *margins)
{
    memset(wins, 0, classes * sizeof *wins);
    memset(margins, 0, classes * sizeof *margins);
    for (size_t a = 0; a < classes; a++)
        for (size_t b = a + 1; b < classes; b++, decisions++) {
            margins[a] += *decisions;
            margins[b] -= *decisions;
            wins[*decisions > 0 ? a : b]++;
        }
    for (size_t c = 0; c < classes; c++)
        margins[c] = classes == 2 ? margins[c] / 2
                                  : (double)wins[c] + margins[c] / (3 * (fabs(margins[c]) + 1));
}

static fsp_status write_scores(fsp_run *run, const scoring *job, matrix decisions, matrix scores)
{
    const double *biases = state_values(job->state, "biases");
    const int32_t *classes = state_values(job->state, "classes");
    size_t *wins;
    double *chances;
    TRY_SCRATCH(run, wins, job->classes);
    TRY_SCRATCH(run, chances, job->classes);
    for (size_t k = 0; k < scores.rows * scores.columns; k++) /* for classes that had no rows */
        scores.values[k] = job->as_margins ? ABSENT_CLASS_OFFSET : 0;
    for (size_t i = 0; i < decisions.rows; i++) {
        double *row = matrix_row(decisions, i);
        for (size_t pair = 0; pair < decisions.columns; pair++)
            row[pair] += biases[pair];
        if (job->as_margins)
            class_margins(row, job->classes, wins, chances);
        else
            svm_scores(row, job->classes, job->settings[SVM_SHARPNESS], wins, chances);
        for (size_t c = 0; c < job->classes; c++)
            matrix_row(scores, i)[classes[c]] = chances[c];
    }
    return run_poll(run);
}

static fsp_status score_rows(fsp_run *run, const void *shared, const fsp_data *block,
                             double *scores)
{
    const scoring *job = shared;
    matrix probes, decisions;
    FSP_TRY(matrix_new(run, block->rows, block->features, &probes));
    const double *mean = state_values(job->state, "mean");
    for (size_t i = 0; i < block->rows; i++)
        svm_point(block, i, mean, job->settings[SVM_UNIT], matrix_row(probes, i));
    FSP_TRY(matrix_new(run, block->rows, svm_pairs(job->classes), &decisions));
    if (state_find(job->state, "weights"))
        matrix_multiply(run, 1, probes, transposed(stored(job->state, "weights")), 0, decisions);
    else
        FSP_TRY(decide_by_vectors(run, job, probes, decisions));
    return write_scores(run, job, decisions, matrix_of(scores, block->rows, job->state->classes));
}

typedef struct sparse_scoring {
    const scoring *job;
    centred_data probes; /* less the mean */
    matrix weights;      /* a row per feature */
    matrix scores;
} sparse_scoring;

static fsp_status score_sparse_rows(fsp_run *run, void *shared, size_t begin, size_t end)
{
    const sparse_scoring *all = shared;
    centred_data probes = centred_slice(&all->probes, begin, end - begin);
    matrix decisions;
    FSP_TRY(matrix_new(run, end - begin, all->weights.columns, &decisions));
    FSP_TRY(centred_times(run, &probes, all->weights, decisions));
    for (size_t k = 0; k < decisions.rows * decisions.columns; k++)
        decisions.values[k] /= all->job->settings[SVM_UNIT];
    return write_scores(run, all->job, decisions, matrix_rows(all->scores, begin, end - begin));
}

/* Each block passes over all the weights, so more features call for more rows. */
static fsp_status score_sparse(fsp_run *run, const scoring *job, const fsp_data *input,
                               fsp_data *output)
{
    sparse_scoring all = {job, .scores = matrix_of(NULL, input->rows, job->state->classes)};
    FSP_TRY(centred_view(run, input, state_values(job->state, "mean"), &all.probes));
    FSP_TRY(matrix_new_transpose(run, stored(job->state, "weights"), &all.weights));
    FSP_TRY(data_add_reals(run, output, &all.scores.values));
    size_t grain = max_size(MOST_PROBES, input->features / 16);
    return parallel_for(run, input->rows, grain, score_sparse_rows, &all);
}

fsp_status svm_apply(fsp_run *run, const void *params, const fsp_state *state,
                     const fsp_data *input, fsp_data *output)
{
    (void)params;
    scoring job = {state, state_values(state, "settings"), state_find(state, "classes")->rows,
                   output->destination.margins};
    if (data_is_sparse(input) && state_find(state, "weights"))
        return score_sparse(run, &job, input, output);
    size_t affordable = ((size_t)1 << 22) / (job.classes * job.classes + input->features);
    size_t least = min_size(MOST_PROBES / 4, max_size(8, grain_for(input->features)));
    size_t grain = min_size(MOST_PROBES, max_size(least, (input->rows + 1) / 2));
    return map_blocks(run, input, min_size(affordable, grain), score_rows, &job, output);
}

/* Each pair's weights are the sum of its two classes' vectors, times their signed multipliers. */
static void weigh_vectors(const fsp_state *state, size_t classes, matrix weights)
{
    const int32_t *starts = state_values(state, "starts");
    matrix vectors = stored(state, "vectors"), duals = stored(state, "duals");
    for (size_t a = 0, pair = 0; a < classes; a++)
        for (size_t b = a + 1; b < classes; b++, pair++) {
            for (size_t i = (size_t)starts[a]; i < (size_t)starts[a + 1]; i++)
                add_multiple(matrix_row(duals, i)[svm_rival(a, b)], matrix_row(vectors, i),
                             weights.columns, matrix_row(weights, pair));
            for (size_t i = (size_t)starts[b]; i < (size_t)starts[b + 1]; i++)
                add_multiple(-matrix_row(duals, i)[svm_rival(b, a)], matrix_row(vectors, i),
                             weights.columns, matrix_row(weights, pair));
        }
}

fsp_status svm_coefficients(fsp_run *run, const fsp_state *state, linear_function *result)
{
    const double *settings = state_values(state, "settings");
    if (settings[SVM_GAMMA] > 0)
        return run_fail(run, FSP_ERROR_USAGE, "svm has coefficients only with kernel=linear");
    size_t classes = state_find(state, "classes")->rows, pairs = svm_pairs(classes);
    size_t count = pairs * state->input.features;
    matrix weights = matrix_of(NULL, pairs, state->input.features);
    TRY_SCRATCH_ZEROS(run, weights.values, count);
    if (state_find(state, "weights"))
        memcpy(weights.values, state_values(state, "weights"), count * sizeof *weights.values);
    else
        weigh_vectors(state, classes, weights);
    *result = (linear_function){.weights = weights};
    TRY_COPY(run, &run->scratch, result->intercepts, state_values(state, "biases"), pairs);
    double sign = classes == 2 ? -1 : 1;
    for (size_t k = 0; k < count; k++)
        weights.values[k] *= sign / settings[SVM_UNIT];
    for (size_t pair = 0; pair < pairs; pair++)
        result->intercepts[pair] *= sign;
    linear_uncentre(state_values(state, "mean"), *result);
    return FSP_OK;
}
