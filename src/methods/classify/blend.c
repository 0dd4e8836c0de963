/* A weighted mean of pipelines' calibrated probabilities; `calibrate` is the blend of one.
 *
 * The members are cross-validated. By the log loss of the held-out rows, each gets a temperature,
 * then a weight, and their mean a last temperature, as a mean of calibrated members is too timid.
 * Only members with weight are fitted to all the rows.
 *
 * A rare class is seldom the likeliest. So the class that is named has the largest product of
 * probability and "factor", which makes a rare class count as if it had the others' mean size.
 *
 * A class that only weights make rare is not favoured. A feature's importance is the weighted
 * mean of its share in each member: of the gain in trees, or of the squared coefficients in a
 * linear model of standardized features or tf-idf. Other members add nothing. */
#include "methods/classify/blend/calibration.h"
#include "metrics/metrics.h"
#include "pipeline/interface/stage.h"

#include <string.h>

typedef struct blend_params {
    size_t folds;
    bool favour_rare;
} blend_params;

static const param entries[] = {
    {PARAM(blend_params, folds, PARAM_COUNT), .default_text = "5", .min = 2, .max = 1000,
     .help = "Folds of the cross-validation inside the training data"},
    {PARAM(blend_params, favour_rare, PARAM_FLAG), .default_text = "true",
     .help = "Name a rare class as readily as if it were common; probabilities stay as they are"},
    {0},
};

typedef struct blend_arrays {
    double *priors, *factors; /* by class */
    double *weights;          /* by member */
    double *temperatures;     /* by member, then that of their mean */
} blend_arrays;

static fsp_status add_arrays(fsp_run *run, fsp_state *state, blend_arrays *arrays)
{
    size_t members = state->members.count;
    FSP_TRY(state_add_reals(run, state, "priors", state->classes, &arrays->priors));
    FSP_TRY(state_add_reals(run, state, "factors", state->classes, &arrays->factors));
    FSP_TRY(state_add_reals(run, state, "weights", members, &arrays->weights));
    FSP_TRY(state_add_reals(run, state, "temperatures", members + 1, &arrays->temperatures));
    for (size_t c = 0; c < state->classes; c++) {
        arrays->priors[c] = 0;
        arrays->factors[c] = 1;
    }
    for (size_t i = 0; i < members; i++)
        arrays->weights[i] = 1 / (double)members;
    for (size_t i = 0; i <= members; i++)
        arrays->temperatures[i] = 1;
    return FSP_OK;
}

static void measure_priors(const fsp_data *train, double *priors)
{
    double total = 0;
    for (size_t row = 0; row < train->rows; row++)
        priors[train->labels[row]] += train->weights ? train->weights[row] : 1;
    for (size_t c = 0; c < train->classes; c++)
        total += priors[c];
    for (size_t c = 0; c < train->classes; c++)
        priors[c] /= total;
}

static fsp_status favour_rare_classes(fsp_run *run, const fsp_data *train, blend_arrays arrays)
{
    bool *is_rare, *has_few_rows;
    size_t rare;
    fsp_data unweighted = *train;
    unweighted.weights = NULL;
    FSP_TRY(rare_classes(run, train, &is_rare, &rare));
    FSP_TRY(rare_classes(run, &unweighted, &has_few_rows, &rare));
    /* A class that only the user's weights make light is meant to count for little. */
    for (size_t c = 0; c < train->classes; c++)
        is_rare[c] &= has_few_rows[c];
    double others = 0, share = 0;
    for (size_t c = 0; c < train->classes; c++)
        if (!is_rare[c] && arrays.priors[c] > 0) {
            others++;
            share += arrays.priors[c];
        }
    for (size_t c = 0; c < train->classes; c++)
        if (is_rare[c] && arrays.priors[c] > 0)
            arrays.factors[c] = share / others / arrays.priors[c];
    return FSP_OK;
}

static void add_weighted(const double *scores, double weight, size_t count, double *sum)
{
    for (size_t k = 0; k < count; k++)
        sum[k] += weight * scores[k];
}

static double log_loss_of(const held_out *held, const double *probabilities)
{
    double loss = 0;
    for (size_t row = 0; row < held->rows; row++, probabilities += held->classes)
        loss -= held->weights[row] * log(fmax(probabilities[held->labels[row]], 1e-15));
    return loss / (double)held->rows;
}

static fsp_status weigh_members(fsp_run *run, const held_out *held, blend_arrays arrays,
                                fsp_state *state)
{
    size_t members = state->members.count, count = held->rows * held->classes;
    double *losses, *mean;
    FSP_TRY(state_add_reals(run, state, "log_losses", members, &losses));
    for (size_t i = 0; i < members; i++) {
        double *scores = held_out_scores(held, i);
        FSP_TRY(fit_temperature(run, held, arrays.priors, scores, &arrays.temperatures[i]));
        losses[i] = log_loss_of(held, scores);
    }
    if (members == 1)
        return FSP_OK;
    FSP_TRY(fit_mixture(run, held, members, arrays.weights));
    TRY_SCRATCH_ZEROS(run, mean, count);
    for (size_t i = 0; i < members; i++)
        add_weighted(held_out_scores(held, i), arrays.weights[i], count, mean);
    return fit_temperature(run, held, arrays.priors, mean, &arrays.temperatures[members]);
}

static fsp_status fit(fsp_run *run, const void *params, const fsp_data *train, fsp_state *state)
{
    const blend_params *settings = params;
    const stage_members *members = &state->members;
    blend_arrays arrays;
    FSP_TRY(add_arrays(run, state, &arrays));
    measure_priors(train, arrays.priors);
    if (settings->favour_rare)
        FSP_TRY(favour_rare_classes(run, train, arrays));

    arena mark = run->scratch;
    held_out held;
    progress_scope outer = progress_enter(run, 0.7);
    FSP_TRY(hold_out(run, members, train, settings->folds, &held));
    FSP_TRY(progress_leave(run, outer));
    FSP_TRY(held.rows ? weigh_members(run, &held, arrays, state)
                      : state_note(run, state,
                                   "too few samples to hold any out, so the probabilities are not "
                                   "calibrated"));
    arena_rewind(&run->scratch, mark);

    for (size_t i = 0; i < members->count; i++) {
        outer = progress_enter(run, 0.3 / (double)members->count);
        if (arrays.weights[i] > 0)
            FSP_TRY(members->fit(run, state, i, train));
        FSP_TRY(progress_leave(run, outer));
    }
    return FSP_OK;
}

static fsp_status expect_within(fsp_run *run, const fsp_state *state, const char *name,
                                size_t count, double least, double most)
{
    FSP_TRY(state_expect(run, state, name, ARRAY_REALS, count, 1, NULL));
    const double *values = state_values(state, name);
    for (size_t i = 0; i < count; i++)
        if (!(values[i] >= least && values[i] <= most))
            return run_fail(run, FSP_ERROR_DATA, "'%s' must lie from %g to %g", name, least, most);
    return FSP_OK;
}

static fsp_status validate(fsp_run *run, const void *params, fsp_state *state)
{
    (void)params;
    const stage_members *members = &state->members;
    FSP_TRY(expect_within(run, state, "priors", state->classes, 0, 1));
    FSP_TRY(expect_within(run, state, "factors", state->classes, 0, INFINITY));
    FSP_TRY(expect_within(run, state, "weights", members->count, 0, 1));
    FSP_TRY(expect_within(run, state, "temperatures", members->count + 1, 1e-3, 1e3));
    const double *weights = state_values(state, "weights");
    for (size_t i = 0; i < members->count; i++)
        if ((weights[i] > 0) != (members->outputs[i].features > 0))
            return run_fail(run, FSP_ERROR_DATA, "just the members with weight must be fitted");
    state->class_factors = state_values(state, "factors");
    return FSP_OK;
}

static fsp_status apply(fsp_run *run, const void *params, const fsp_state *state,
                        const fsp_data *input, fsp_data *output)
{
    (void)params;
    const stage_members *members = &state->members;
    const double *priors = state_values(state, "priors"), *weights = state_values(state, "weights");
    const double *temperatures = state_values(state, "temperatures");
    size_t classes = state->classes, count = input->rows * classes;
    double *mean, *scores;
    FSP_TRY(data_add_reals(run, output, &mean));
    memset(mean, 0, count * sizeof *mean);
    for (size_t i = 0; i < members->count; i++) {
        if (weights[i] == 0)
            continue;
        arena mark = run->scratch;
        fsp_data given;
        FSP_TRY(members->apply(run, members, i, input, &given));
        TRY_COPY(run, &run->scratch, scores, given.reals, count);
        FSP_TRY(apply_temperature(run, temperatures[i], priors, classes, input->rows, scores));
        add_weighted(scores, weights[i], count, mean);
        arena_rewind(&run->scratch, mark);
    }
    return apply_temperature(run, temperatures[members->count], priors, classes, input->rows, mean);
}

/* Each member fills missing values in, or refuses them itself. */
#define BLENDING                                                                                   \
    .role = STAGE_CLASSIFY, .needs = FSP_NEEDS_LABELS | FSP_NEEDS_CLASSIFIERS,                     \
    .takes = TAKES_FLOATS | TAKES_SPARSE | TAKES_CATEGORIES, .fills_missing = true,                \
    .takes_weights = true, .takes_members = true, .chooses_members = true,                         \
    .params = &(const param_table){sizeof(blend_params), entries}, .fit = fit,                     \
    .validate = validate, .apply = apply

const fsp_stage blend_stage = {
    .name = "blend",
    .summary =
        "Calibrate pipelines and weigh them by cross-validation: blend([logistic], [forest])",
    BLENDING,
};

const fsp_stage calibrate_stage = {
    .name = "calibrate",
    .summary = "Turn a pipeline's scores into calibrated probabilities: calibrate([svm])",
    .one_member = true,
    BLENDING,
};
