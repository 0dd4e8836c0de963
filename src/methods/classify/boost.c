/* Gradient-boosted trees for the log loss (Friedman, 2001), with Newton steps and histograms.
 *
 * Besides the stored trees, whose labels say to which class's margin they add, the state has each
 * leaf's "values" and each class's "offsets". A feature's importance is its share of the loss that
 * all splits remove.
 *
 * Splits fall between bins of equal frequency. Columns of sparse data that are stored fewer than
 * `min_leaf` times are left out. Parameters that are not given follow from the n rows and d
 * features:
 *
 *     parameter  n up to 10,000              more rows
 *     rounds     100                         the best of up to 300; 10 without gain end the fit
 *     rate       0.07                        0.1
 *     samples    0.8                         1
 *     features   2 / sqrt(d), from 0.3 to 1  1
 *     min_leaf   n / 20, from 1 to 20        20
 *     bins       an eighth of the values that a column stores, from 16 to 256 */
#include "methods/classify/boost/margins.h"
#include "methods/classify/boost/rounds.h"

#include <string.h>

static const param entries[] = {
    {PARAM(boost_params, rounds, PARAM_COUNT), .min = 1, .max = 100000,
     .help = "Trees for each class; if not given, 100, or chosen on held-out rows of large data"},
    {PARAM(boost_params, rate, PARAM_REAL), .above_min = true, .max = 1,
     .help = "Share of each tree's step that is taken; if not given, 0.07, or 0.1 on large data"},
    {PARAM(boost_params, leaves, PARAM_COUNT), .default_text = "31", .min = 2, .max = 4096,
     .help = "Most leaves of a tree"},
    {PARAM(boost_params, min_leaf, PARAM_COUNT), .min = 1,
     .help = "Fewest samples in a leaf, judged by their curvature; up to 20 if not given"},
    {PARAM(boost_params, max_depth, PARAM_COUNT), .min = 1,
     .help = "Most splits on the way to a leaf; no limit if not given"},
    {PARAM(boost_params, l2, PARAM_REAL), .default_text = "1",
     .help = "Penalty on the squares of the leaves' values"},
    {PARAM(boost_params, features, PARAM_REAL), .above_min = true, .max = 1,
     .help = "Share of the features tried for a split; by the size of the data if not given"},
    {PARAM(boost_params, samples, PARAM_REAL), .above_min = true, .max = 1,
     .help = "Share of the samples drawn for a round; by the size of the data if not given"},
    {PARAM(boost_params, bins, PARAM_COUNT), .min = 2, .max = MOST_BINS,
     .help = "Most bins of a feature; by the size of the data if not given"},
    {0},
};

static fsp_status store_values(fsp_run *run, const boosted_trees *boosted, fsp_state *state)
{
    size_t features = state->input.features;
    double *values, *importances, total = 0;
    FSP_TRY(state_add_reals(run, state, "values", trees_of(state).nodes, &values));
    FSP_TRY(state_add_reals(run, state, "importances", features, &importances));
    memset(importances, 0, features * sizeof *importances);
    for (const grown_tree *tree = boosted->trees; tree < boosted->trees + boosted->count; tree++)
        for (const tree_node *node = tree->nodes; node < tree->nodes + tree->count; node++) {
            *values++ = leaf_value(node);
            total += split_gain(node);
            if (node->feature != TREE_LEAF)
                importances[node->feature] += split_gain(node);
        }
    for (size_t j = 0; total > 0 && j < features; j++)
        importances[j] /= total;
    return FSP_OK;
}

static fsp_status fit(fsp_run *run, const void *params, const fsp_data *train, fsp_state *state)
{
    boosted_trees boosted;
    double *offsets;
    FSP_TRY(boost_trees(run, *(const boost_params *)params, train, &boosted));
    FSP_TRY(trees_store(run, boosted.trees, boosted.count, state));
    FSP_TRY(store_values(run, &boosted, state));
    FSP_TRY(state_add_reals(run, state, "offsets", train->classes, &offsets));
    memcpy(offsets, boosted.offsets, train->classes * sizeof *offsets);
    return state_add_diagnostic(run, state, "rounds", (double)boosted.rounds);
}

static fsp_status validate(fsp_run *run, const void *params, fsp_state *state)
{
    (void)params;
    FSP_TRY(trees_validate(run, state));
    FSP_TRY(state_expect(run, state, "values", ARRAY_REALS, trees_of(state).nodes, 1, NULL));
    FSP_TRY(state_expect(run, state, "offsets", ARRAY_REALS, state->classes, 1, NULL));
    return state_expect(run, state, "importances", ARRAY_REALS, state->input.features, 1, NULL);
}

static fsp_status apply(fsp_run *run, const void *params, const fsp_state *state,
                        const fsp_data *input, fsp_data *output)
{
    (void)params;
    boosted_model model = {trees_of(state), state_values(state, "values"),
                           state_values(state, "offsets")};
    return boosted_scores(run, &model, input, output);
}

const fsp_stage boost_stage = {
    .name = "boost",
    .summary = "Classify by gradient-boosted decision trees",
    .role = STAGE_CLASSIFY,
    .needs = FSP_NEEDS_LABELS,
    .takes = TAKES_FLOATS | TAKES_SPARSE,
    .takes_weights = true,
    .has_margins = true,
    .params = &(const param_table){sizeof(boost_params), entries},
    .fit = fit,
    .validate = validate,
    .apply = apply,
};
