/* A random forest (Breiman, 2001). Each tree grows on a bootstrap sample, and each of its nodes
 * takes the best split among a few features drawn at random. A class scores the mean of its shares
 * of the leaves that a row reaches.
 *
 * The out-of-bag accuracy is that of the training rows, each classified by the trees whose samples
 * left it out.
 *
 * A tree depends only on the seed and its number, so a smaller forest is the start of a larger.
 *
 * The bootstrap draws whole groups, so copies of a row are in or out together. Earlier stages
 * did see the rows that are out, so after `lda` or a selector the out-of-bag accuracy is too
 * high. Importances favour features with many distinct values. */
#include "base/memory.h"
#include "base/parallel.h"
#include "base/random.h"
#include "data/duplicates.h"
#include "methods/classify/trees/bagging.h"
#include "methods/classify/trees/importances.h"
#include "methods/classify/trees/shares.h"

#include <string.h>

typedef struct forest_params {
    tree_limits limits;
    size_t trees;
} forest_params;

static const param entries[] = {
    {PARAM(forest_params, trees, PARAM_COUNT), .default_text = "100", .min = 1, .max = 100000,
     .help = "Number of trees"},
    {PARAM(tree_limits, features, PARAM_COUNT), .min = 1,
     .help = "Most features tried for a split; the square root of their number if not given"},
    {PARAM(tree_limits, min_split, PARAM_COUNT), .default_text = "2", .min = 2,
     .help = "Fewest samples in a node that is split"},
    TREE_PARAMS,
    {0},
};

typedef struct forest_fit {
    tree_grower grower;
    bagging bags;
    tree_limits limits;
    uint64_t seed;
    size_t count, workers;
    arena *arenas; /* by worker: they own the trees' nodes and shares */
    grown_tree *trees;
    class_share **shares; /* by tree */
    bool *in_bag;         /* trees x rows */
} forest_fit;

/* A worker grows its share of the trees in one workspace. */
static fsp_status grow_range(fsp_run *run, void *shared, size_t worker)
{
    const forest_fit *job = shared;
    tree_grower grower = job->grower;
    size_t rows = grower.data->rows;
    tree_workspace *workspace;
    uint32_t *draws;
    double *sums;
    class_share *shares;
    TRY_SCRATCH(run, grower.weights, rows);
    TRY_SCRATCH(run, draws, job->bags.group_bound);
    TRY_SCRATCH_ZEROS(run, sums, grower.data->classes);
    TRY_SCRATCH(run, shares, rows);
    FSP_TRY(tree_workspace_make(run, &grower, &workspace));
    size_t first = job->count * worker / job->workers;
    size_t end = job->count * (worker + 1) / job->workers;
    for (size_t t = first; t < end; t++) {
        grown_tree *tree = &job->trees[t];
        progress_scope outer = progress_enter(run, 1 / (double)(end - first));
        draw_bag(&job->bags, seed_mix(job->seed, 2 * t), draws, grower.weights,
                 job->in_bag + t * rows);
        FSP_TRY(grow_tree(run, workspace, job->limits, seed_mix(job->seed, 2 * t + 1), tree));
        if (t == 0) /* the others will be about as large, and all are kept twice in the end */
            FSP_TRY(memory_check(run,
                                 (double)((job->count - 1) * tree->count) * sizeof *tree->nodes,
                                 "lower trees or max_depth, or raise min_leaf"));
        size_t share_count = list_shares(&grower, tree, sums, shares);
        TRY_COPY(run, &job->arenas[worker], job->shares[t], shares, share_count);
        TRY_COPY(run, &job->arenas[worker], tree->nodes, tree->nodes, tree->count);
        FSP_TRY(progress_leave(run, outer));
    }
    return FSP_OK;
}

/* In scratch. */
static fsp_status grow_forest(fsp_run *run, forest_fit *job)
{
    job->workers = min_size(job->count, (size_t)run->threads);
    TRY_SCRATCH_ZEROS(run, job->arenas, job->workers);
    TRY_SCRATCH(run, job->trees, job->count);
    TRY_SCRATCH(run, job->shares, job->count);
    FSP_TRY(memory_check(run, (double)(job->count * job->grower.data->rows), "lower trees"));
    TRY_SCRATCH(run, job->in_bag, job->count * job->grower.data->rows);
    fsp_status status = parallel_tasks(run, job->workers, grow_range, job);
    for (size_t worker = 0; worker < job->workers; worker++)
        arena_move(&run->scratch, &job->arenas[worker]);
    return status;
}

static fsp_status store_forest(fsp_run *run, const forest_fit *job, size_t count, fsp_state *state)
{
    FSP_TRY(shares_store(run, job->trees, job->shares, count, state));
    FSP_TRY(importances_store(run, job->trees, NULL, count, state));
    leaf_shares leaves = shares_of(state);
    const fsp_data *train = job->grower.data;
    tree_votes votes = {trees_of(state), vote_by_share,  &leaves,
                        train,           train->classes, job->in_bag};
    double accuracy;
    FSP_TRY(out_of_bag_accuracy(run, &job->bags, &votes, &accuracy));
    if (isnan(accuracy))
        return state_note(run, state, "no out-of-bag accuracy, as every tree saw every sample");
    return state_add_diagnostic(run, state, "oob_accuracy", accuracy);
}

/* How many trees the candidate takes from a forest with these limits: 0 if its own differ. */
static size_t trees_wanted(const stage_candidate *candidate, tree_limits limits)
{
    const forest_params *params = candidate->params;
    tree_limits own = params->limits;
    bool same = own.min_split == limits.min_split && own.min_leaf == limits.min_leaf &&
                own.max_depth == limits.max_depth && own.prune == limits.prune &&
                own.features == limits.features;
    return same ? params->trees : 0;
}

/* Fits the first candidate, and those that differ from it only in their number of trees. */
static fsp_status fit_alike(fsp_run *run, forest_fit job, const stage_candidate *candidates,
                            size_t count, double share_each)
{
    tree_limits limits = job.limits = ((const forest_params *)candidates->params)->limits;
    size_t features = job.grower.data->features, alike = 0;
    job.limits.features =
        limits.features ? min_size(limits.features, features) : (size_t)sqrt((double)features);
    for (size_t i = 0; i < count; i++) {
        job.count = max_size(job.count, trees_wanted(&candidates[i], limits));
        alike += trees_wanted(&candidates[i], limits) > 0;
    }
    progress_scope outer = progress_enter(run, share_each * (double)alike);
    FSP_TRY(grow_forest(run, &job));
    for (size_t i = 0; i < count; i++) {
        size_t trees = trees_wanted(&candidates[i], limits);
        if (trees > 0)
            FSP_TRY(store_forest(run, &job, trees, candidates[i].state));
    }
    return progress_leave(run, outer);
}

static fsp_status fit_many(fsp_run *run, const stage_candidate *candidates, size_t count,
                           const fsp_data *train)
{
    forest_fit job = {.seed = run->seed};
    fsp_data grouped;
    size_t copies;
    FSP_TRY(group_duplicates(run, train, &grouped, &copies));
    FSP_TRY(grower_make(run, train, FOR_DRAWN_FEATURES, &job.grower));
    FSP_TRY(bagging_make(run, &grouped, job.grower.weights, &job.bags));
    arena mark = run->scratch;
    for (size_t i = 0; i < count; i++) {
        if (!state_find(candidates[i].state, "roots"))
            FSP_TRY(fit_alike(run, job, candidates + i, count - i, 1 / (double)count));
        arena_rewind(&run->scratch, mark);
    }
    return FSP_OK;
}

static fsp_status validate(fsp_run *run, const void *params, fsp_state *state)
{
    FSP_TRY(shares_validate(run, params, state));
    return state_expect(run, state, "importances", ARRAY_REALS, state->input.features, 1, NULL);
}

const fsp_stage forest_stage = {
    .name = "forest",
    .summary = "Classify by a random forest of decision trees",
    .role = STAGE_CLASSIFY,
    .needs = FSP_NEEDS_LABELS,
    .takes = TAKES_FLOATS | TAKES_SPARSE,
    .takes_weights = true,
    .params = &(const param_table){sizeof(forest_params), entries},
    .fit_many = fit_many,
    .validate = validate,
    .apply = shares_apply,
};
