#include "stages/classify/trees/forest.h"

#include "base/parallel.h"

#include <string.h>

static const double largest_vote = 1e6; /* a logarithm of odds stays far below */

fsp_status forest_store(fsp_run *run, const grown_tree *trees, size_t count, fsp_state *state)
{
    size_t nodes = 0;
    for (size_t t = 0; t < count; t++)
        nodes += trees[t].count;
    if (nodes > INT32_MAX)
        return run_fail(run, FSP_ERROR_DATA, "the trees have too many nodes; raise min_split");
    int32_t *roots, *features, *children, *labels;
    double *thresholds;
    FSP_TRY(state_add_integers(run, state, "roots", count, &roots));
    FSP_TRY(state_add_integers(run, state, "features", nodes, &features));
    FSP_TRY(state_add_reals(run, state, "thresholds", nodes, &thresholds));
    FSP_TRY(state_add_integers(run, state, "children", nodes, &children));
    FSP_TRY(state_add_integers(run, state, "labels", nodes, &labels));
    size_t at = 0, depth = 0;
    for (size_t t = 0; t < count; t++) {
        roots[t] = (int32_t)at;
        depth = max_size(depth, trees[t].depth);
        for (size_t i = 0; i < trees[t].count; i++, at++) {
            const tree_node *node = &trees[t].nodes[i];
            bool leaf = node->feature == TREE_LEAF;
            features[at] = node->feature;
            thresholds[at] = leaf ? 0 : node->threshold;
            children[at] = leaf ? 0 : roots[t] + node->left;
            labels[at] = node->label;
        }
    }
    FSP_TRY(state_add_diagnostic(run, state, "leaves", (double)(nodes + count) / 2));
    return state_add_diagnostic(run, state, "depth", (double)depth);
}

forest forest_of(const fsp_state *state)
{
    return (forest){.trees = state_find(state, "roots")->rows,
                    .nodes = state_find(state, "features")->rows,
                    .roots = state_values(state, "roots"),
                    .features = state_values(state, "features"),
                    .children = state_values(state, "children"),
                    .labels = state_values(state, "labels"),
                    .thresholds = state_values(state, "thresholds")};
}

fsp_status forest_validate(fsp_run *run, const fsp_state *state)
{
    const state_array *features;
    FSP_TRY(state_expect(run, state, "features", ARRAY_INTEGERS, ANY_SIZE, 1, &features));
    size_t nodes = features->rows;
    FSP_TRY(state_expect_indices(run, state, "roots", ANY_SIZE, nodes, NULL));
    FSP_TRY(state_expect_indices(run, state, "children", nodes, nodes, NULL));
    FSP_TRY(state_expect_indices(run, state, "labels", nodes, state->classes, NULL));
    FSP_TRY(state_expect(run, state, "thresholds", ARRAY_REALS, nodes, 1, NULL));
    forest trees = forest_of(state);
    for (size_t i = 0; i < nodes; i++) {
        /* Children that come after their parent rule out cycles. */
        size_t left = (size_t)trees.children[i];
        if (trees.features[i] != TREE_LEAF &&
            ((size_t)trees.features[i] >= state->input.features || left <= i || left + 1 >= nodes))
            return run_fail(run, FSP_ERROR_DATA, "node %zu has a wrong feature or child", i);
    }
    return FSP_OK;
}

fsp_status forest_expect_votes(fsp_run *run, const fsp_state *state, const char *name, size_t count)
{
    FSP_TRY(state_expect(run, state, name, ARRAY_REALS, count, 1, NULL));
    const double *votes = state_values(state, name);
    for (size_t i = 0; i < count; i++)
        if (votes[i] <= 0 || votes[i] > largest_vote)
            return run_fail(run, FSP_ERROR_DATA, "entry %zu of '%s' is out of range", i, name);
    return FSP_OK;
}

static size_t leaf_of(const forest *trees, size_t tree, const fsp_data *input, size_t row)
{
    int32_t node = trees->roots[tree];
    while (trees->features[node] != TREE_LEAF) {
        double value = value_at(input, row, (size_t)trees->features[node]);
        node = trees->children[node] + (value > trees->thresholds[node]);
    }
    return (size_t)node;
}

typedef struct ballot {
    const forest *trees;
    leaf_vote vote;
    const void *user;
    const fsp_data *input;
    size_t classes;
    double *scores;
} ballot;

static fsp_status vote_on_rows(fsp_run *run, void *shared, size_t begin, size_t end)
{
    const ballot *job = shared;
    memset(job->scores + begin * job->classes, 0, (end - begin) * job->classes * sizeof(double));
    for (size_t tree = 0; tree < job->trees->trees; tree++)
        for (size_t row = begin; row < end; row++)
            job->vote(job->user, tree, leaf_of(job->trees, tree, job->input, row),
                      job->scores + row * job->classes);
    for (size_t row = begin; row < end; row++) {
        double *scores = job->scores + row * job->classes, total = 0;
        for (size_t label = 0; label < job->classes; label++)
            total += scores[label];
        for (size_t label = 0; label < job->classes; label++)
            scores[label] /= total;
    }
    return run_poll(run);
}

fsp_status forest_apply(fsp_run *run, const forest *trees, leaf_vote vote, const void *user,
                        const fsp_data *input, fsp_data *output)
{
    ballot job = {trees, vote, user, input, output->features, NULL};
    FSP_TRY(data_add_reals(run, output, &job.scores));
    size_t grain = grain_for(32 * trees->trees + job.classes);
    return parallel_for(run, input->rows, grain, vote_on_rows, &job);
}
