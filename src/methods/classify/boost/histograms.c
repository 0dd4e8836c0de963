/* A block of dense features is summed and searched in one go, while its histogram is in the nearest
 * cache. Sparse rows add to all blocks at once, so they are summed first, in a part for each
 * thread; so are dense rows if there are too few blocks for the threads. The sums are of integers,
 * and do not depend on how the rows are divided. */
#include "methods/classify/boost/histograms.h"

#include "base/parallel.h"
#include "base/random.h"
#include "kernels/kernels.h"

#include <math.h>
#include <string.h>

enum { FEWEST_BLOCKS = 8, BLOCKS_PER_THREAD = 4, ADDITIONS_PER_PART = 1 << 16 };

fsp_status split_finder_make(fsp_run *run, const binned_data *data, size_t threads,
                             split_finder *finder)
{
    *finder = (split_finder){.data = data};
    if (data->cells || (threads > 1 && data->blocks < BLOCKS_PER_THREAD * threads))
        finder->most_parts = threads;
    TRY_SCRATCH(run, finder->blocks, data->blocks);
    TRY_SCRATCH(run, finder->ordered, data->rows);
    TRY_SCRATCH(run, finder->parts, finder->most_parts * cell_count(data));
    TRY_SCRATCH(run, finder->found, 2 * data->blocks);
    return FSP_OK;
}

/* Leaving out whole blocks saves their work, but is too coarse where there are few. */
void draw_features(split_finder *finder, double share, uint64_t seed)
{
    size_t all = finder->data->blocks;
    size_t wanted = min_size(all, max_size(FEWEST_BLOCKS, (size_t)ceil(share * (double)all)));
    random_stream stream = {seed};
    finder->block_count = 0;
    for (size_t block = 0; block < all; block++)
        if (random_below(&stream, all - block) < wanted - finder->block_count)
            finder->blocks[finder->block_count++] = block;
    finder->share = share * (double)all / (double)max_size(wanted, 1);
}

static size_t additions_for(const binned_data *data, size_t rows)
{
    return data->cells ? rows * data->row_starts[data->rows] / data->rows
                       : rows * data->blocks * BOOST_BLOCK;
}

bool worth_keeping(const binned_data *data, size_t rows)
{
    return additions_for(data, rows) > (data->cells ? cell_count(data) / 2 : 2 * cell_count(data));
}

typedef struct search {
    const split_finder *finder;
    node_search *nodes;
    size_t count, parts, grain;
} search;

static void order_pairs(const search *job, size_t begin, size_t end)
{
    for (size_t i = begin; i < end; i++)
        job->finder->ordered[i] = job->finder->pairs[job->nodes->rows[i]];
}

static void sum_block(const search *job, size_t block, size_t begin, size_t end,
                      gradient_pair *restrict histogram)
{
    const binned_data *data = job->finder->data;
    const uint8_t *codes = data->by_blocks + block * data->rows * BOOST_BLOCK;
    const gradient_pair *pairs = job->finder->ordered;
    const uint32_t *rows = job->nodes->rows;
    memset(histogram, 0, bins_of_block(data, block) * BOOST_BLOCK * sizeof *histogram);
    for (size_t i = begin; i < end; i++) {
        __builtin_prefetch(codes +
                           (size_t)rows[min_size(i + 2 * ROWS_AHEAD, end - 1)] * BOOST_BLOCK);
        const uint8_t *row = codes + (size_t)rows[i] * BOOST_BLOCK;
        gradient_pair pair = pairs[i];
        for (size_t lane = 0; lane < BOOST_BLOCK; lane++)
            histogram[(size_t)row[lane] * BOOST_BLOCK + lane] += pair;
    }
}

static void sum_sparse_rows(const search *job, size_t begin, size_t end,
                            gradient_pair *restrict histogram)
{
    const binned_data *data = job->finder->data;
    memset(histogram, 0, cell_count(data) * sizeof *histogram);
    for (size_t i = begin; i < end; i++) {
        size_t row = job->nodes->rows[i];
        gradient_pair pair = job->finder->pairs[row];
        for (size_t k = data->row_starts[row]; k < data->row_starts[row + 1]; k++)
            histogram[data->cells[k]] += pair;
    }
}

static fsp_status sum_part(fsp_run *run, void *shared, size_t part, size_t next)
{
    (void)run;
    const search *job = shared;
    const split_finder *finder = job->finder;
    size_t begin = job->nodes->count * part / job->parts;
    size_t end = job->nodes->count * next / job->parts;
    gradient_pair *histogram = finder->parts + part * cell_count(finder->data);
    if (finder->data->cells) {
        sum_sparse_rows(job, begin, end, histogram);
        return FSP_OK;
    }
    order_pairs(job, begin, end);
    for (const size_t *block = finder->blocks; block < finder->blocks + finder->block_count;
         block++)
        sum_block(job, *block, begin, end, histogram + finder->data->block_starts[*block]);
    return FSP_OK;
}

/* What sparse rows do not store goes to the bin of the fill. */
static void join_parts(const search *job, size_t block, gradient_pair *restrict histogram)
{
    const binned_data *data = job->finder->data;
    const gradient_pair *part = job->finder->parts + data->block_starts[block];
    size_t size = bins_of_block(data, block) * BOOST_BLOCK;
    gradient_pair stored[BOOST_BLOCK] = {0};
    for (size_t first = 0; first < size; first += BOOST_BLOCK)
        for (size_t lane = 0; lane < BOOST_BLOCK; lane++)
            stored[lane] += histogram[first + lane] = part[first + lane];
    for (size_t other = 1; other < job->parts; other++) {
        part += cell_count(data);
        for (size_t first = 0; first < size; first += BOOST_BLOCK)
            for (size_t lane = 0; lane < BOOST_BLOCK; lane++) {
                stored[lane] += part[first + lane];
                histogram[first + lane] += part[first + lane];
            }
    }
    for (size_t lane = 0; lane < BOOST_BLOCK; lane++)
        histogram[(size_t)data->places[block * BOOST_BLOCK + lane].fill * BOOST_BLOCK + lane] +=
            job->nodes->terms.total - stored[lane];
}

/* Where empty bins follow the split, it moves to the middle of them. */
static bin_split split_at(const gradient_pair *lane, size_t place, size_t last_bin, float score)
{
    gradient_pair left = 0;
    for (size_t bin = 0; bin <= last_bin; bin++)
        left += lane[bin * BOOST_BLOCK];
    size_t empty = 0;
    while (lane[(last_bin + 1 + empty) * BOOST_BLOCK] == 0)
        empty++;
    return (bin_split){score, (uint32_t)place, (uint32_t)(last_bin + empty / 2), left};
}

/* One feature is sure to be tried, so that no node becomes a leaf for want of any. */
static bool tries(const split_finder *finder, const node_search *node, size_t place)
{
    if (random_uniform(&(random_stream){seed_mix(node->seed, place)}) < finder->share)
        return true;
    random_stream stream = {node->seed};
    size_t first = finder->blocks[random_below(&stream, finder->block_count)] * BOOST_BLOCK;
    return place ==
           first + random_below(&stream, min_size(BOOST_BLOCK, finder->data->count - first));
}

static void search_block(const split_finder *finder, const node_search *node, size_t block,
                         const gradient_pair *histogram, bin_split *best)
{
    if (!node->wanted)
        return;
    float scores[BOOST_BLOCK];
    int32_t last_bins[BOOST_BLOCK];
    kernels()->boosting->best_splits(histogram, bins_of_block(finder->data, block), node->terms,
                                     scores, last_bins);
    for (size_t lane = 0, place = block * BOOST_BLOCK; lane < BOOST_BLOCK; lane++, place++)
        if (scores[lane] > best->score && tries(finder, node, place))
            *best = split_at(histogram + lane, place, (size_t)last_bins[lane], scores[lane]);
}

static fsp_status search_blocks(fsp_run *run, void *shared, size_t begin, size_t end)
{
    (void)run;
    const search *job = shared;
    const split_finder *finder = job->finder;
    _Alignas(64) gradient_pair passing[MOST_BINS * BOOST_BLOCK];
    bin_split best[2] = {0};
    for (size_t i = begin; i < end; i++) {
        size_t block = finder->blocks[i], start = finder->data->block_starts[block];
        gradient_pair *histogram = job->nodes->histogram ? job->nodes->histogram + start : passing;
        if (job->parts)
            join_parts(job, block, histogram);
        else
            sum_block(job, block, 0, job->nodes->count, histogram);
        search_block(finder, &job->nodes[0], block, histogram, &best[0]);
        if (job->count == 2) {
            gradient_pair *sibling = job->nodes[1].histogram + start;
            size_t size = bins_of_block(finder->data, block) * BOOST_BLOCK;
            for (size_t cell = 0; cell < size; cell++)
                sibling[cell] -= histogram[cell];
            search_block(finder, &job->nodes[1], block, sibling, &best[1]);
        }
    }
    memcpy(finder->found + 2 * (begin / job->grain), best, sizeof best);
    return FSP_OK;
}

static fsp_status search_nodes(fsp_run *run, search job)
{
    const split_finder *finder = job.finder;
    const binned_data *data = finder->data;
    size_t rows = job.nodes->count, part = max_size(ADDITIONS_PER_PART, 8 * cell_count(data));
    job.parts = min_size(finder->most_parts, additions_for(data, rows) / part);
    if (job.parts < 2)
        job.parts = data->cells != NULL;
    if (job.parts)
        FSP_TRY(parallel_for(run, job.parts, 1, sum_part, &job));
    else
        order_pairs(&job, 0, rows);
    job.grain = grain_for((job.parts ? 0 : rows * BOOST_BLOCK) +
                          cell_count(data) / max_size(data->blocks, 1));
    FSP_TRY(parallel_for(run, finder->block_count, job.grain, search_blocks, &job));
    for (size_t piece = 0; piece * job.grain < finder->block_count; piece++)
        for (size_t i = 0; i < job.count; i++)
            if (finder->found[2 * piece + i].score > job.nodes[i].best.score)
                job.nodes[i].best = finder->found[2 * piece + i];
    return FSP_OK;
}

fsp_status search_node(fsp_run *run, const split_finder *finder, node_search *node)
{
    if (!node->wanted)
        return FSP_OK;
    return search_nodes(run, (search){.finder = finder, .nodes = node, .count = 1});
}

fsp_status search_siblings(fsp_run *run, const split_finder *finder, node_search nodes[2])
{
    return search_nodes(run, (search){.finder = finder, .nodes = nodes, .count = 2});
}
