/* The posterior of a class is proportional to its share of the training rows times the product of
 * each feature's likelihood in it. The state holds those shares as "priors", and as "offsets" the
 * part of each class's log-likelihood that is the same for every row. A row of weight w counts as w
 * rows do. */
#include "methods/classify/naive_bayes.h"

#include "methods/blocks.h"
#include "pipeline/interface/softmax.h"

#include <string.h>

typedef struct bayes_params {
    double alpha, variance_floor;
} bayes_params;

static const param entries[] = {
    {PARAM(bayes_params, alpha, PARAM_REAL), .default_text = "1", .min = 1e-10, .max = 1e10,
     .help = "For codes and categories: what is added to every count"},
    {PARAM(bayes_params, variance_floor, PARAM_REAL), .default_text = "1e-9", .min = 1e-15,
     .max = 1e3, .help = "For real values: share of a feature's variance added to each class's"},
    {0},
};

static const bayes_model *model_for(const fsp_state *state)
{
    return state->input.levels ? &bayes_counts : &bayes_gaussian;
}

/* After discretize, categories are codes like any other. */
static bool counts_levels(const fsp_state *state)
{
    return state->input.categories && !state->input.levels;
}

static fsp_status fit(fsp_run *run, const void *params, const fsp_data *train, fsp_state *state)
{
    const bayes_params *settings = params;
    double *masses, total, *priors, *offsets;
    FSP_TRY(data_class_masses(run, train, &masses, &total));
    FSP_TRY(state_add_reals(run, state, "priors", train->classes, &priors));
    FSP_TRY(state_add_reals(run, state, "offsets", train->classes, &offsets));
    for (size_t c = 0; c < train->classes; c++) {
        priors[c] = masses[c] / total;
        offsets[c] = 0;
    }
    if (counts_levels(state))
        FSP_TRY(bayes_levels_fit(run, train, settings->alpha, state));
    double smoothing = train->levels ? settings->alpha : settings->variance_floor;
    return model_for(state)->fit(run, train, smoothing, state, offsets);
}

static fsp_status validate(fsp_run *run, const void *params, fsp_state *state)
{
    (void)params;
    FSP_TRY(state_expect(run, state, "priors", ARRAY_REALS, state->classes, 1, NULL));
    FSP_TRY(state_expect(run, state, "offsets", ARRAY_REALS, state->classes, 1, NULL));
    const double *priors = state_values(state, "priors");
    double total = 0;
    for (size_t c = 0; c < state->classes; c++)
        total += priors[c] >= 0 ? priors[c] : INFINITY;
    if (fabs(total - 1) > 1e-6)
        return run_fail(run, FSP_ERROR_DATA, "its priors are not probabilities");
    if (counts_levels(state))
        FSP_TRY(bayes_levels_validate(run, state));
    return model_for(state)->validate(run, state);
}

typedef struct scoring {
    const fsp_state *state;
    const double *priors;
    double *offsets; /* with the priors' logarithms */
    double *scores;  /* of sparse rows */
} scoring;

/* A row so far away that every likelihood overflows gets the priors. */
static void to_posteriors(const scoring *job, double *scores)
{
    size_t classes = job->state->classes;
    for (size_t c = 0; c < classes; c++)
        scores[c] += job->offsets[c];
    if (!isfinite(softmax(scores, classes)))
        memcpy(scores, job->priors, classes * sizeof *scores);
}

static fsp_status score_rows(fsp_run *run, const void *shared, const fsp_data *block,
                             double *result)
{
    const scoring *job = shared;
    size_t classes = job->state->classes;
    for (size_t first = 0; first < block->rows; first += BAYES_BLOCK) {
        fsp_data part = data_slice(block, first, min_size(BAYES_BLOCK, block->rows - first));
        double *scores = memset(result + first * classes, 0, part.rows * classes * sizeof *scores);
        FSP_TRY(model_for(job->state)->add_likelihoods(run, job->state, &part, scores));
        if (counts_levels(job->state))
            bayes_levels_add(job->state, &part, scores);
        for (size_t i = 0; i < part.rows; i++)
            to_posteriors(job, scores + i * classes);
    }
    return FSP_OK;
}

static fsp_status finish_rows(fsp_run *run, void *shared, size_t begin, size_t end)
{
    (void)run;
    const scoring *job = shared;
    for (size_t i = begin; i < end; i++)
        to_posteriors(job, job->scores + i * job->state->classes);
    return FSP_OK;
}

static fsp_status apply(fsp_run *run, const void *params, const fsp_state *state,
                        const fsp_data *input, fsp_data *output)
{
    (void)params;
    scoring job = {.state = state, .priors = state_values(state, "priors")};
    TRY_COPY(run, &run->scratch, job.offsets, state_values(state, "offsets"), state->classes);
    for (size_t c = 0; c < state->classes; c++)
        job.offsets[c] += log(job.priors[c]);
    if (data_is_sparse(input)) {
        FSP_TRY(data_add_reals(run, output, &job.scores));
        FSP_TRY(model_for(state)->sparse_likelihoods(run, state, input, job.scores));
        return parallel_for(run, input->rows, grain_for(16 * state->classes), finish_rows, &job);
    }
    size_t blocks = grain_for(BAYES_BLOCK * input->features * state->classes);
    return map_blocks(run, input, blocks * BAYES_BLOCK, score_rows, &job, output);
}

const fsp_stage naive_bayes_stage = {
    .name = "naive_bayes",
    .summary = "Naive Bayes: Gaussian on real values, smoothed counts on codes and categories",
    .role = STAGE_CLASSIFY,
    .needs = FSP_NEEDS_LABELS,
    .takes = TAKES_FLOATS | TAKES_SPARSE | TAKES_CATEGORIES,
    .takes_weights = true,
    .params = &(const param_table){sizeof(bayes_params), entries},
    .fit = fit,
    .validate = validate,
    .apply = apply,
};
