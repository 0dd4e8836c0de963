/* Boosted trees are small, so it is faster to put every split to a tile of dense rows, in vectors,
 * than to follow each row's path. Large trees, sparse rows and a few rows take the usual way. */
#include "methods/classify/boost/margins.h"

#include "kernels/kernels.h"
#include "methods/blocks.h"
#include "pipeline/interface/softmax.h"

enum { MOST_NODES_FOR_TILES = 256 };

typedef struct scoring {
    const boosted_model *model;
    tree_votes votes;

    /* For tiles. */
    right_turn *turns;
    size_t *first_turns;       /* by tree, and the end */
    int32_t *leftmost;         /* by node: the leaf that is reached by always going left */
    size_t *features, columns; /* those that some node splits */
} scoring;

static void add_leaf(const void *user, size_t tree, size_t leaf, double *margins)
{
    (void)tree;
    const boosted_model *model = user;
    margins[model->trees.labels[leaf]] += model->values[leaf];
}

static fsp_status list_turns(fsp_run *run, scoring *job, size_t features)
{
    const stored_trees *trees = &job->model->trees;
    size_t *columns, count = 0; /* by feature, plus 1 */
    TRY_SCRATCH_ZEROS(run, columns, features);
    TRY_SCRATCH(run, job->features, features);
    TRY_SCRATCH(run, job->turns, trees->nodes);
    TRY_SCRATCH(run, job->first_turns, trees->trees + 1);
    TRY_SCRATCH(run, job->leftmost, trees->nodes);
    for (size_t node = trees->nodes; node-- > 0;)
        job->leftmost[node] = trees->features[node] == TREE_LEAF
                                  ? (int32_t)node
                                  : job->leftmost[trees->children[node]];
    for (size_t tree = 0; tree < trees->trees; tree++) {
        size_t end = tree + 1 < trees->trees ? (size_t)trees->roots[tree + 1] : trees->nodes;
        job->first_turns[tree] = count;
        for (size_t node = (size_t)trees->roots[tree]; node < end; node++) {
            int32_t feature = trees->features[node];
            if (feature == TREE_LEAF)
                continue;
            if (!columns[feature]) {
                job->features[job->columns++] = (size_t)feature;
                columns[feature] = job->columns;
            }
            job->turns[count++] =
                (right_turn){trees->thresholds[node], job->leftmost[node],
                             job->leftmost[trees->children[node] + 1], columns[feature] - 1};
        }
    }
    job->first_turns[trees->trees] = count;
    return FSP_OK;
}

static fsp_status sum_tiles(fsp_run *run, const scoring *job, const fsp_data *block,
                            double *margins)
{
    const stored_trees *trees = &job->model->trees;
    const boosting_kernels *kernel = kernels()->boosting;
    const fsp_data input = *block;
    size_t classes = job->votes.classes;
    double *tile, *sums;
    TRY_SCRATCH_ZEROS(run, tile, job->columns * BOOST_TILE);
    TRY_SCRATCH_ZEROS(run, sums, classes * BOOST_TILE);
    for (size_t first = 0; first < input.rows; first += BOOST_TILE) {
        size_t count = min_size(BOOST_TILE, input.rows - first);
        for (size_t i = 0; i < count; i++)
            for (size_t j = 0; j < job->columns; j++)
                tile[j * BOOST_TILE + i] =
                    data_value_at(&input, (first + i) * input.features + job->features[j]);
        for (size_t tree = 0; tree < trees->trees; tree++) {
            int32_t leaf = job->leftmost[trees->roots[tree]];
            kernel->add_leaves(tile, job->turns + job->first_turns[tree],
                               job->first_turns[tree + 1] - job->first_turns[tree], leaf,
                               job->model->values, sums + (size_t)trees->labels[leaf] * BOOST_TILE);
        }
        for (size_t i = 0; i < count; i++)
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
    FSP_TRY(job->turns ? sum_tiles(run, job, block, scores)
                       : count_votes(run, &votes, 0, block->rows, scores));
    for (size_t row = 0; row < block->rows; row++)
        add_multiple(1, job->model->offsets, votes.classes, scores + row * votes.classes);
    softmax_rows(scores, block->rows, votes.classes);
    return run_poll(run);
}

fsp_status boosted_scores(fsp_run *run, const boosted_model *model, const fsp_data *input,
                          fsp_data *output)
{
    scoring job = {.model = model,
                   .votes = {model->trees, add_leaf, model, input, output->features, NULL}};
    size_t grain = votes_grain(&job.votes);
    if (!data_is_sparse(input) && input->rows >= BOOST_TILE &&
        model->trees.nodes <= MOST_NODES_FOR_TILES * model->trees.trees) {
        FSP_TRY(list_turns(run, &job, input->features));
        grain = (grain + BOOST_TILE - 1) / BOOST_TILE * BOOST_TILE;
    }
    return map_blocks(run, input, grain, score_rows, &job, output);
}
