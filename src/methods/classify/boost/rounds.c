/* Margins start at the logarithms of the classes' shares. A round adds a tree to each class's
 * margin, or with two classes to the second alone. Weights are scaled to a mean of 1.
 *
 * Unless the rounds are given, large data holds out a tenth of its groups, and keeps the rounds up
 * to the lowest loss on them. */
#include "methods/classify/boost/rounds.h"

#include "base/memory.h"
#include "base/parallel.h"
#include "base/random.h"
#include "kernels/kernels.h"

#include <stdatomic.h>
#include <string.h>

enum {
    LARGE_DATA = 10000,
    USUAL_ROUNDS = 100,
    MOST_ROUNDS = 300,
    PATIENCE = 10,
    HELD_OUT_ONE_IN = 10,
    ROWS_AT_ONCE = 256,
    NODES_AT_ONCE = 4096
};

static const double absent_margin = -1000; /* its exponential is 0 */

/* Owns the nodes of a worker's trees, which are too small for an allocation each. */
typedef struct node_store {
    arena memory;
    tree_node *next;
    size_t room;
} node_store;

typedef struct boosting {
    const fsp_data *train;
    boost_params params;
    boosted_trees *result;

    float *weights;
    size_t *usable, usable_count; /* the rows that have weight and are not held out */
    size_t *held_out, held_out_count;
    int32_t *growing; /* the classes that get trees */
    size_t growing_count;

    double *margins;  /* classes x rows */
    float *residuals; /* likewise */
    uint32_t *rows;   /* as in newton_task */
    size_t learning;

    size_t workers;
    newton_grower **growers;
    node_store *stores;
    atomic_size_t next_tree;
} boosting;

static fsp_status weigh_rows(fsp_run *run, boosting *job)
{
    const fsp_data *train = job->train;
    double largest = train->weights ? 0 : 1, total = 0;
    for (size_t row = 0; train->weights && row < train->rows; row++)
        largest = fmax(largest, train->weights[row]);
    TRY_SCRATCH(run, job->weights, train->rows);
    TRY_SCRATCH(run, job->usable, train->rows);
    for (size_t row = 0; row < train->rows; row++) {
        job->weights[row] =
            train->weights && largest ? (float)(train->weights[row] / largest) : (float)largest;
        total += job->weights[row];
        if (job->weights[row] > 0)
            job->usable[job->usable_count++] = row;
    }
    if (job->usable_count == 0)
        return run_fail(run, FSP_ERROR_DATA,
                        "every sample has weight zero; give some a larger one");
    for (size_t row = 0; row < train->rows; row++)
        job->weights[row] *= (float)((double)job->usable_count / total);
    return FSP_OK;
}

static bool is_held_out(const boosting *job, size_t row, uint64_t seed)
{
    return seed_mix(seed, data_group(job->train, row)) % HELD_OUT_ONE_IN == 0;
}

/* A few large groups may give too few rows, or take most of a class. Then none are held out. */
static fsp_status hold_out(fsp_run *run, boosting *job)
{
    size_t count = 0, kept = 0;
    ptrdiff_t *surplus; /* by class: rows that stay, less those that are held out */
    TRY_SCRATCH_ZEROS(run, surplus, job->train->classes);
    for (size_t i = 0; i < job->usable_count; i++) {
        bool held = is_held_out(job, job->usable[i], run->seed);
        surplus[job->train->labels[job->usable[i]]] += held ? -1 : 1;
        count += held;
    }
    for (size_t c = 0; c < job->train->classes; c++)
        if (surplus[c] < 0)
            return FSP_OK;
    if (count < job->usable_count / HELD_OUT_ONE_IN / 2)
        return FSP_OK;
    TRY_SCRATCH(run, job->held_out, count);
    for (size_t i = 0; i < job->usable_count; i++) {
        size_t row = job->usable[i];
        if (is_held_out(job, row, run->seed))
            job->held_out[job->held_out_count++] = row;
        else
            job->usable[kept++] = row;
    }
    job->usable_count = kept;
    return FSP_OK;
}

static fsp_status settle_params(fsp_run *run, boosting *job)
{
    boost_params *params = &job->params;
    bool large = job->usable_count > LARGE_DATA;
    if (!params->min_leaf)
        params->min_leaf = min_size(max_size(job->usable_count / 20, 1), 20);
    if (!params->features)
        params->features = large ? 1 : fmax(0.3, fmin(2 / sqrt((double)job->train->features), 1));
    if (!params->rate)
        params->rate = large ? 0.1 : 0.07;
    if (!params->samples)
        params->samples = large ? 1 : 0.8;
    if (!params->rounds && large)
        FSP_TRY(hold_out(run, job));
    if (!params->rounds)
        params->rounds = job->held_out ? MOST_ROUNDS : USUAL_ROUNDS;
    return FSP_OK;
}

static fsp_status start_margins(fsp_run *run, boosting *job)
{
    size_t rows = job->train->rows, classes = job->train->classes;
    FSP_TRY(memory_check(run, (double)(classes * rows) * (sizeof(double) + sizeof(float)),
                         "use fewer rows or classes"));
    TRY_SCRATCH(run, job->margins, classes * rows);
    TRY_SCRATCH(run, job->residuals, classes * rows);
    TRY_SCRATCH(run, job->growing, classes);
    TRY_SCRATCH_ZEROS(run, job->result->offsets, classes);
    double *offsets = job->result->offsets;
    for (size_t i = 0; i < job->usable_count; i++)
        offsets[job->train->labels[job->usable[i]]] += job->weights[job->usable[i]];
    for (size_t c = 0; c < classes; c++) {
        if (offsets[c] > 0)
            job->growing[job->growing_count++] = (int32_t)c;
        offsets[c] = offsets[c] > 0 ? log(offsets[c] / (double)job->usable_count) : absent_margin;
        for (size_t row = 0; row < rows; row++)
            job->margins[c * rows + row] = offsets[c];
    }
    if (job->growing_count == 2)
        job->growing[0] = job->growing[--job->growing_count];
    return FSP_OK;
}

/* A softmax across the classes, whose margins lie apart so that their trees can grow side by side.
 */
static fsp_status find_residuals(fsp_run *run, void *shared, size_t begin, size_t end)
{
    const boosting *job = shared;
    size_t rows = job->train->rows, classes = job->train->classes;
    double *odds;
    TRY_SCRATCH(run, odds, classes * ROWS_AT_ONCE);
    for (size_t first = begin; first < end; first += ROWS_AT_ONCE) {
        size_t count = min_size(ROWS_AT_ONCE, end - first);
        const double *margins = job->margins + first;
        const int32_t *labels = job->train->labels + first;
        double best[ROWS_AT_ONCE], totals[ROWS_AT_ONCE] = {0};
        memcpy(best, margins, count * sizeof *best);
        for (size_t c = 1; c < classes; c++)
            for (size_t i = 0; i < count; i++)
                best[i] = margins[c * rows + i] > best[i] ? margins[c * rows + i] : best[i];
        for (size_t c = 0; c < classes; c++)
            for (size_t i = 0; i < count; i++)
                odds[c * count + i] = margins[c * rows + i] - best[i];
        kernels()->vector->exponentials(odds, classes * count);
        for (size_t c = 0; c < classes; c++)
            add_multiple(1, odds + c * count, count, totals);
        for (size_t k = 0; k < job->growing_count; k++) {
            int32_t label = job->growing[k];
            const double *own = odds + (size_t)label * count;
            float *residuals = job->residuals + (size_t)label * rows + first;
            for (size_t i = 0; i < count; i++)
                residuals[i] = (float)(own[i] / totals[i] - (labels[i] == label));
        }
    }
    return FSP_OK;
}

/* With two classes, the residual of the one that grows serves both. */
static double held_out_loss(const boosting *job)
{
    double loss = 0;
    for (size_t i = 0; i < job->held_out_count; i++) {
        size_t row = job->held_out[i];
        int32_t label = job->growing_count == 1 ? job->growing[0] : job->train->labels[row];
        float missing = fabsf(job->residuals[(size_t)label * job->train->rows + row]);
        loss -= job->weights[row] * log(1 + 1e-7 - missing);
    }
    return loss;
}

static void draw_rows(boosting *job, uint64_t seed)
{
    random_stream stream = {seed};
    size_t others = job->train->rows, next = 0;
    job->learning = 0;
    for (size_t row = 0; row < job->train->rows; row++) {
        bool usable = next < job->usable_count && job->usable[next] == row;
        next += usable;
        if (usable && random_uniform(&stream) < job->params.samples)
            job->rows[job->learning++] = (uint32_t)row;
        else
            job->rows[--others] = (uint32_t)row;
    }
}

static fsp_status keep_nodes(fsp_run *run, node_store *store, grown_tree *tree)
{
    if (store->room < tree->count) {
        store->room = max_size(tree->count, NODES_AT_ONCE);
        TRY_ALLOC(run, &store->memory, store->next, store->room);
    }
    tree->nodes = memcpy(store->next, tree->nodes, tree->count * sizeof *tree->nodes);
    store->next += tree->count;
    store->room -= tree->count;
    return FSP_OK;
}

static fsp_status grow_trees(fsp_run *run, void *shared, size_t worker, size_t end)
{
    (void)end;
    boosting *job = shared;
    for (size_t k; (k = job->next_tree++) < job->growing_count;) {
        size_t number = job->result->count + k, first = (size_t)job->growing[k] * job->train->rows;
        grown_tree *tree = &job->result->trees[number];
        newton_task task = {.residuals = job->residuals + first,
                            .weights = job->weights,
                            .rows = job->rows,
                            .learning = job->learning,
                            .seed = seed_mix(~run->seed, 2 * number),
                            .margins = job->margins + first};
        FSP_TRY(grow_newton_tree(run, job->growers[worker], &task, tree));
        FSP_TRY(keep_nodes(run, &job->stores[worker], tree));
        for (size_t i = 0; i < tree->count; i++)
            tree->nodes[i].label = job->growing[k];
    }
    return FSP_OK;
}

static fsp_status update_residuals(fsp_run *run, boosting *job)
{
    size_t grain = max_size(ROWS_AT_ONCE, grain_for(4 * job->train->classes));
    return parallel_for(run, job->train->rows, grain, find_residuals, job);
}

static fsp_status play_rounds(fsp_run *run, boosting *job)
{
    boosted_trees *result = job->result;
    double lowest = INFINITY;
    FSP_TRY(update_residuals(run, job));
    for (size_t round = 0; round < job->params.rounds && round < result->rounds + PATIENCE;) {
        if (round == 0 || job->params.samples < 1)
            draw_rows(job, seed_mix(~run->seed, 2 * round + 1));
        job->next_tree = 0;
        FSP_TRY(parallel_for(run, job->workers, 1, grow_trees, job));
        result->count = ++round * job->growing_count;
        FSP_TRY(update_residuals(run, job));
        double loss = held_out_loss(job);
        if (!job->held_out || loss < lowest) {
            lowest = loss;
            result->rounds = round;
        }
        FSP_TRY(run_progress(run, (double)round / (double)job->params.rounds));
    }
    result->count = result->rounds * job->growing_count;
    return FSP_OK;
}

/* The threads take a class each if there are enough classes, and otherwise share each tree. */
static fsp_status make_growers(fsp_run *run, boosting *job, const binned_data *binned)
{
    const boost_params *params = &job->params;
    newton_settings settings = {params->leaves, params->min_leaf, params->max_depth,
                                params->rate,   params->l2,       params->features};
    size_t threads = (size_t)run->threads;
    job->workers = 2 * job->growing_count > threads ? min_size(job->growing_count, threads) : 1;
    TRY_SCRATCH(run, job->growers, job->workers);
    TRY_SCRATCH_ZEROS(run, job->stores, job->workers);
    for (size_t worker = 0; worker < job->workers; worker++)
        FSP_TRY(newton_grower_make(run, binned, settings, job->workers > 1 ? 1 : threads,
                                   &job->growers[worker]));
    return FSP_OK;
}

fsp_status boost_trees(fsp_run *run, boost_params params, const fsp_data *train,
                       boosted_trees *result)
{
    *result = (boosted_trees){0};
    boosting job = {.train = train, .params = params, .result = result};
    binned_data binned;
    FSP_TRY(weigh_rows(run, &job));
    FSP_TRY(settle_params(run, &job));
    FSP_TRY(start_margins(run, &job));
    FSP_TRY(bin_features(run, train, job.usable, job.usable_count, params.bins, job.params.min_leaf,
                         &binned));
    FSP_TRY(make_growers(run, &job, &binned));
    size_t trees = job.params.rounds * job.growing_count;
    FSP_TRY(memory_check(run, (double)trees * (sizeof(grown_tree) + sizeof(tree_node)),
                         "lower rounds"));
    TRY_SCRATCH(run, result->trees, trees);
    TRY_SCRATCH(run, job.rows, train->rows);
    fsp_status status = play_rounds(run, &job);
    for (size_t worker = 0; worker < job.workers; worker++)
        arena_move(&run->scratch, &job.stores[worker].memory);
    return status;
}
