/* Replaces each value by the number of its bin. The state holds "edges", a row per feature. */
#include "data/categories.h"
#include "methods/prepare/bins.h"
#include "pipeline/interface/stage.h"

typedef struct discretize_params {
    size_t bins;
    bin_strategy strategy;
} discretize_params;

static const char *const strategies[] = {"frequency", "width", NULL};

static const param entries[] = {
    {PARAM(discretize_params, bins, PARAM_COUNT), .default_text = "10", .min = 2, .max = MOST_BINS,
     .help = "Number of bins for each feature"},
    {PARAM(discretize_params, strategy, PARAM_CHOICE), .default_text = "frequency",
     .choices = strategies, .help = "What the bins have equal"},
    {0},
};

static fsp_status fit(fsp_run *run, const void *params, const fsp_data *train, fsp_state *state)
{
    const discretize_params *settings = params;
    size_t count = settings->bins - 1;
    double *edges;
    FSP_TRY(state_add_matrix(run, state, "edges", train->features, count, &edges));
    return find_bin_edges(run, train, settings->strategy, matrix_of(edges, train->features, count));
}

static fsp_status validate(fsp_run *run, const void *params, fsp_state *state)
{
    const discretize_params *settings = params;
    state->output.levels = levels_with_categories(state->input, settings->bins);
    return state_expect(run, state, "edges", ARRAY_REALS, state->input.features, settings->bins - 1,
                        NULL);
}

static fsp_status apply(fsp_run *run, const void *params, const fsp_state *state,
                        const fsp_data *input, fsp_data *output)
{
    const discretize_params *settings = params;
    matrix edges = matrix_of(state_values(state, "edges"), input->features, settings->bins - 1);
    return find_bin_codes(run, input, edges, output);
}

const fsp_stage discretize_stage = {
    .name = "discretize",
    .summary = "Replace each value by the number of its bin",
    .role = STAGE_PREPARE,
    .takes = TAKES_FLOATS | TAKES_SPARSE | TAKES_CATEGORIES,
    .keeps_columns = true,
    .params = &(const param_table){sizeof(discretize_params), entries},
    .fit = fit,
    .validate = validate,
    .apply = apply,
};
