/* AdaBoost for K classes (SAMME: Zhu, Zou, Rosset and Hastie, 2009). A tree with weighted error e
 * gets the vote log((1 - e) / e) + log(K - 1), and the weights of the rows that it gets wrong grow
 * by the exponential of that, which brings their total to (K - 1) / K. A class scores its share of
 * the votes.
 *
 * A perfect tree ends the boosting. Its vote would be infinite and silence the others, so it gets
 * that of an error of half a sample. A tree no better than chance also ends it, and is kept only if
 * there is no other.
 *
 * Two classes in wide data often give a perfect first tree: set `max_depth` there. Nikolaou's
 * paper prints log(K + 1) for SAMME's log(K - 1). */
#include "base/random.h"
#include "methods/classify/trees/importances.h"
#include "methods/classify/trees/stored.h"

#include <string.h>

enum { USUAL_MIN_SPLIT = 10 };

typedef struct adaboost_params {
    tree_limits limits;
    size_t rounds;
} adaboost_params;

static const param entries[] = {
    {PARAM(adaboost_params, rounds, PARAM_COUNT), .default_text = "50", .min = 1, .max = 100000,
     .help = "Most trees to grow"},
    {PARAM(tree_limits, min_split, PARAM_COUNT), .min = 2,
     .help = "Fewest samples in a node that is split; if not given, 10, or a quarter of the "
             "samples if that is less"},
    TREE_PARAMS,
    {0},
};

typedef struct boosting {
    tree_grower grower;
    tree_workspace *workspace;
    tree_limits limits;
    double rows, classes; /* that have weight */
    bool *wrong;          /* by row, in the latest round */
    grown_tree *trees;
    double *votes;
    size_t count;
} boosting;

static fsp_status count_weighted(fsp_run *run, boosting *job)
{
    const fsp_data *train = job->grower.data;
    bool *seen;
    TRY_SCRATCH_ZEROS(run, seen, train->classes);
    for (size_t row = 0; row < train->rows; row++) {
        if (job->grower.weights[row] == 0)
            continue;
        job->rows++;
        job->classes += !seen[train->labels[row]];
        seen[train->labels[row]] = true;
    }
    return FSP_OK;
}

static void mark_errors(boosting *job, const grown_tree *tree, double *right, double *wrong)
{
    *right = *wrong = 0;
    for (const tree_node *node = tree->nodes; node < tree->nodes + tree->count; node++) {
        for (size_t i = node->span.begin; node->feature == TREE_LEAF && i < node->span.end; i++) {
            uint32_t row = tree->rows[i];
            job->wrong[row] = job->grower.data->labels[row] != node->label;
            *(job->wrong[row] ? wrong : right) += job->grower.weights[row];
        }
    }
}

static void reweigh(boosting *job, double right, double wrong)
{
    double *weights = job->grower.weights;
    for (size_t row = 0; row < job->grower.data->rows; row++)
        weights[row] =
            job->wrong[row] ? weights[row] / wrong * (job->classes - 1) : weights[row] / right;
}

/* Adds a tree, whose nodes `keeper` owns, and says why if it is the last. */
static fsp_status boost_once(fsp_run *run, boosting *job, arena *keeper, const char **ending)
{
    grown_tree *tree = &job->trees[job->count];
    double right, wrong, *vote = &job->votes[job->count];
    FSP_TRY(grow_tree(run, job->workspace, job->limits, seed_mix(run->seed, job->count), tree));
    mark_errors(job, tree, &right, &wrong);
    TRY_COPY(run, keeper, tree->nodes, tree->nodes, tree->count);
    tree->rows = NULL;
    if (wrong == 0) {
        *vote = log(2 * job->rows * fmax(job->classes - 1, 1));
        *ending = "made no training error; for more rounds, raise min_split or set max_depth";
    } else if (right * (job->classes - 1) <= wrong * (1 + 1e-10)) {
        *vote = 1;
        *ending = "was no better than chance; allow larger trees, or check the features";
        if (job->count > 0)
            return FSP_OK;
    } else {
        *vote = log(right) - log(wrong) + log(job->classes - 1);
        reweigh(job, right, wrong);
    }
    job->count++;
    return FSP_OK;
}

static fsp_status boost(fsp_run *run, boosting *job, size_t rounds, arena *keeper,
                        const char **ending)
{
    arena mark = run->scratch;
    while (job->count < rounds && !*ending) {
        progress_scope outer = progress_enter(run, 1 / (double)rounds);
        FSP_TRY(boost_once(run, job, keeper, ending));
        FSP_TRY(progress_leave(run, outer));
        arena_rewind(&run->scratch, mark);
    }
    return FSP_OK;
}

static fsp_status fit(fsp_run *run, const void *values, const fsp_data *train, fsp_state *state)
{
    const adaboost_params *params = values;
    boosting job = {.limits = params->limits};
    FSP_TRY(grower_make(run, train, FOR_TREES_IN_TURN, &job.grower));
    FSP_TRY(tree_workspace_make(run, &job.grower, &job.workspace));
    FSP_TRY(count_weighted(run, &job));
    if (job.limits.min_split == 0)
        job.limits.min_split = min_size(USUAL_MIN_SPLIT, (size_t)job.rows / 4);
    TRY_SCRATCH_ZEROS(run, job.wrong, train->rows);
    TRY_SCRATCH(run, job.trees, params->rounds);
    TRY_SCRATCH(run, job.votes, params->rounds);
    const char *ending = NULL;
    arena nodes = {0};
    fsp_status status = boost(run, &job, params->rounds, &nodes, &ending);
    arena_move(&run->scratch, &nodes);
    FSP_TRY(status);
    if (job.count < params->rounds)
        FSP_TRY(state_note(run, state, "stopped early, as a tree %s", ending));

    double *votes;
    FSP_TRY(trees_store(run, job.trees, job.count, state));
    FSP_TRY(importances_store(run, job.trees, job.votes, job.count, state));
    FSP_TRY(state_add_reals(run, state, "votes", job.count, &votes));
    memcpy(votes, job.votes, job.count * sizeof *votes);
    return state_add_diagnostic(run, state, "trees", (double)job.count);
}

static fsp_status validate(fsp_run *run, const void *params, fsp_state *state)
{
    (void)params;
    FSP_TRY(trees_validate(run, state));
    return trees_expect_votes(run, state, "votes", trees_of(state).trees);
}

typedef struct committee {
    stored_trees trees;
    const double *votes;
} committee;

static void vote_for_label(const void *user, size_t tree, size_t leaf, double *scores)
{
    const committee *members = user;
    scores[members->trees.labels[leaf]] += members->votes[tree];
}

static fsp_status apply(fsp_run *run, const void *params, const fsp_state *state,
                        const fsp_data *input, fsp_data *output)
{
    (void)params;
    committee members = {trees_of(state), state_values(state, "votes")};
    bool as_margins = output->destination.margins;
    FSP_TRY(trees_apply(run, &members.trees, vote_for_label, &members, input, output));
    /* In a margin, a vote for another class counts as -1 / (K - 1). */
    double *shares = (double *)output->reals, rivals = (double)state->classes - 1;
    for (size_t k = 0; as_margins && k < output->rows * output->features; k++)
        shares[k] -= (1 - shares[k]) / rivals;
    return FSP_OK;
}

const fsp_stage adaboost_stage = {
    .name = "adaboost",
    .summary = "Classify by a weighted vote of boosted decision trees (SAMME)",
    .role = STAGE_CLASSIFY,
    .needs = FSP_NEEDS_LABELS,
    .takes = TAKES_FLOATS | TAKES_SPARSE,
    .takes_weights = true,
    .has_margins = true,
    .params = &(const param_table){sizeof(adaboost_params), entries},
    .fit = fit,
    .validate = validate,
    .apply = apply,
};
