/* Boosted trees are small, so it is faster to put every split to a tile of rows, in vectors, than
 * to follow each row's path. Large trees and a few rows take the usual way. */
#include "methods/classify/boost/margins.h"

#include "kernels/kernels.h"
#include "methods/blocks.h"
#include "pipeline/interface/softmax.h"

typedef struct tiled_tree {
    right_turn *turns;
    double *values; /* of the leaves, from the left */
    size_t turn_count, leaf_count, label;
} tiled_tree;

typedef struct scoring {
    const boosted_model *model;
    tree_votes votes;

    tiled_tree *tiled;         /* NULL for the usual way */
    size_t *features, columns; /* of a tile: the features that some node splits */
    uint32_t *columns_of;      /* by feature: its column plus 1, or 0 */
    bool as_margins;
} scoring;

static void add_leaf(const void *user, size_t tree, size_t leaf, double *margins)
{
    (void)tree;
    const boosted_model *model = user;
    margins[model->trees.labels[leaf]] += model->values[leaf];
}

/* Adds the node and those below it, unless that makes more turns than there is room for. */
static bool list_turns(scoring *job, tiled_tree *tree, int32_t node, size_t room)
{
    const stored_trees *trees = &job->model->trees;
    int32_t feature = trees->features[node];
    if (feature == TREE_LEAF) {
        tree->values[tree->leaf_count++] = job->model->values[node];
        tree->label = (size_t)trees->labels[node];
        return true;
    }
    if (tree->turn_count == room)
        return false;
    if (!job->columns_of[feature]) {
        job->features[job->columns++] = (size_t)feature;
        job->columns_of[feature] = (uint32_t)job->columns;
    }
    right_turn *turn = &tree->turns[tree->turn_count++];
    size_t first = tree->leaf_count;
    if (!list_turns(job, tree, trees->children[node], room))
        return false;
    uint64_t left = ((uint64_t)1 << tree->leaf_count) - ((uint64_t)1 << first);
    *turn = (right_turn){trees->thresholds[node], ~left, job->columns_of[feature] - 1};
    return list_turns(job, tree, trees->children[node] + 1, room);
}

static fsp_status tile_trees(fsp_run *run, scoring *job, size_t features)
{
    const stored_trees *trees = &job->model->trees;
    tiled_tree *tiled;
    right_turn *turns;
    double *values;
    size_t room = trees->nodes / 2;
    TRY_SCRATCH_ZEROS(run, job->columns_of, features);
    TRY_SCRATCH(run, job->features, min_size(features, room));
    TRY_SCRATCH(run, tiled, trees->trees);
    TRY_SCRATCH(run, turns, room);
    TRY_SCRATCH(run, values, room + trees->trees);
    for (size_t t = 0; t < trees->trees; t++) {
        tiled[t] = (tiled_tree){.turns = turns, .values = values};
        if (!list_turns(job, &tiled[t], trees->roots[t], min_size(room, BOOST_TILE_LEAVES - 1)))
            return FSP_OK;
        turns += tiled[t].turn_count;
        room -= tiled[t].turn_count;
        values += tiled[t].leaf_count;
    }
    job->tiled = tiled;
    return FSP_OK;
}

static void read_dense(const scoring *job, fsp_data rows, double *restrict tile)
{
    for (size_t j = 0; j < job->columns; j++)
        for (size_t i = 0; i < rows.rows; i++)
            tile[j * BOOST_TILE + i] = data_value_at(&rows, i * rows.features + job->features[j]);
}

/* Writes what the rows store, or puts the fill back in its place. */
static void spread_sparse(const scoring *job, fsp_data rows, bool restore, double *restrict tile)
{
    for (size_t i = 0; i < rows.rows; i++)
        for (size_t k = data_row_start(&rows, i); k < data_row_start(&rows, i + 1); k++) {
            size_t feature = (size_t)rows.columns[k], column = job->columns_of[feature];
            if (column)
                tile[(column - 1) * BOOST_TILE + i] =
                    restore ? data_fill(&rows, feature) : data_value_at(&rows, k);
        }
}

static fsp_status sum_tiles(fsp_run *run, const scoring *job, const fsp_data *block,
                            double *margins)
{
    const boosting_kernels *kernel = kernels()->boosting;
    const tiled_tree *end = job->tiled + job->model->trees.trees;
    size_t classes = job->votes.classes;
    double *tile, *sums;
    TRY_SCRATCH(run, tile, job->columns * BOOST_TILE);
    TRY_SCRATCH_ZEROS(run, sums, classes * BOOST_TILE);
    for (size_t i = 0; i < job->columns * BOOST_TILE; i++)
        tile[i] = data_fill(block, job->features[i / BOOST_TILE]);
    for (size_t first = 0; first < block->rows; first += BOOST_TILE) {
        fsp_data rows = data_slice(block, first, min_size(BOOST_TILE, block->rows - first));
        if (data_is_sparse(block))
            spread_sparse(job, rows, false, tile);
        else
            read_dense(job, rows, tile);
        for (const tiled_tree *tree = job->tiled; tree < end; tree++)
            kernel->add_leaves(tile, tree->turns, tree->turn_count, tree->values,
                               sums + tree->label * BOOST_TILE);
        if (data_is_sparse(block))
            spread_sparse(job, rows, true, tile);
        for (size_t i = 0; i < rows.rows; i++)
            for (size_t c = 0; c < classes; c++) {
                margins[(first + i) * classes + c] = sums[c * BOOST_TILE + i];
                sums[c * BOOST_TILE + i] = 0;
            }
    }
    return FSP_OK;
}

static fsp_status score_rows(fsp_run *run, const void *shared, const fsp_data *block,
                             double *scores)
{
    const scoring *job = shared;
    tree_votes votes = job->votes;
    votes.input = block;
    FSP_TRY(job->tiled ? sum_tiles(run, job, block, scores)
                       : count_votes(run, &votes, 0, block->rows, scores));
    for (size_t row = 0; row < block->rows; row++)
        add_multiple(1, job->model->offsets, votes.classes, scores + row * votes.classes);
    if (!job->as_margins)
        softmax_rows(scores, block->rows, votes.classes);
    return run_poll(run);
}

fsp_status boosted_scores(fsp_run *run, const boosted_model *model, const fsp_data *input,
                          fsp_data *output)
{
    scoring job = {.model = model,
                   .as_margins = output->destination.margins,
                   .votes = {model->trees, add_leaf, model, input, output->features, NULL}};
    if (input->rows >= BOOST_TILE)
        FSP_TRY(tile_trees(run, &job, input->features));
    size_t grain = (votes_grain(&job.votes) + BOOST_TILE - 1) / BOOST_TILE * BOOST_TILE;
    return map_blocks(run, input, grain, score_rows, &job, output);
}
