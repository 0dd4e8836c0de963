/* A node is a range of the order, which splits between classes or at the median of its widest
 * feature. Splits are at least half a leaf apart, so a split's position can number its two halves.
 * The root is box 0. */
#include "stages/classify/box_tree.h"

#include "base/parallel.h"
#include "base/random.h"
#include "stages/classify/shortlist.h"

#include <float.h>
#include <math.h>
#include <string.h>

enum { LEAF_ROWS = 16, MOST_FEATURES = 8, MIXED = -1 };

bool box_tree_pays(const fsp_data *known)
{
    return known->features <= MOST_FEATURES && known->rows >= (size_t)512 << known->features;
}

size_t box_tree_boxes(size_t rows)
{
    return 2 * (rows / (LEAF_ROWS / 2) + 1);
}

static size_t first_half_box(size_t split)
{
    return 2 * (split / (LEAF_ROWS / 2));
}

/* Neither half may be so small that boxes collide or the tree gets deep. */
static size_t allowed_split(size_t split, size_t begin, size_t end)
{
    size_t margin = max_size(LEAF_ROWS / 2, (end - begin) / 16);
    return min_size(max_size(split, begin + margin), end - margin);
}

/* ---- Building ---- */

typedef struct keyed_row {
    double key;
    int32_t row;
} keyed_row;

typedef struct building {
    const fsp_data *known;
    box_tree tree;
    keyed_row *keyed;
    const size_t *class_ends; /* in the order, if classes are parted first */
} building;

/* Moves the items below the pivot to the front and counts them. It has no branch to mispredict. */
static size_t partition_below(keyed_row *items, size_t count, double pivot)
{
    size_t below = 0;
    for (size_t i = 0; i < count; i++) {
        keyed_row item = items[i];
        items[i] = items[below];
        items[below] = item;
        below += item.key < pivot;
    }
    return below;
}

static void put_smallest_first(keyed_row *items, size_t count, size_t wanted)
{
    random_stream stream = {count};
    while (wanted > 0 && wanted < count) {
        double pivot = items[random_below(&stream, count)].key;
        size_t below = partition_below(items, count, pivot);
        if (below >= wanted) {
            count = below;
            continue;
        }
        if (below == 0) /* the pivot is the least, so take all its equals */
            below = partition_below(items, count, nextafter(pivot, INFINITY));
        items += below;
        count -= below;
        wanted -= min_size(below, wanted);
    }
}

static double value_at(const fsp_data *known, int32_t row, size_t feature)
{
    size_t place = (size_t)row * known->features + feature;
    return known->reals ? known->reals[place] : known->bytes[place];
}

/* Sets the box around about a leaf's worth of evenly spread rows; returns its widest feature. */
static size_t enclose_sample(const building *job, size_t begin, size_t end, double *box)
{
    size_t features = job->known->features, widest = 0, step = (end - begin - 1) / LEAF_ROWS + 1;
    for (size_t j = 0; j < features; j++) {
        double low = INFINITY, high = -INFINITY;
        for (size_t i = begin; i < end; i += step) {
            double value = value_at(job->known, job->tree.order[i], j);
            low = value < low ? value : low;
            high = value > high ? value : high;
        }
        box[j] = low;
        box[features + j] = high;
        if (high - low > box[features + widest] - box[widest])
            widest = j;
    }
    return widest;
}

static void enclose_halves(const double *halves, size_t features, double *box)
{
    const double *other = halves + 2 * features;
    for (size_t j = 0; j < 2 * features; j++)
        box[j] = (halves[j] < other[j]) == (j < features) ? halves[j] : other[j];
}

static int32_t label_at(const building *job, size_t place)
{
    return job->known->labels[job->tree.order[place]];
}

static size_t split_range(const building *job, size_t begin, size_t end, size_t widest)
{
    size_t middle = (begin + end) / 2;
    if (job->class_ends && label_at(job, begin) != label_at(job, end - 1)) {
        int32_t label = label_at(job, middle);
        label -= label == label_at(job, end - 1);
        return allowed_split(job->class_ends[label], begin, end);
    }
    int32_t *order = job->tree.order;
    for (size_t i = begin; i < end; i++)
        job->keyed[i] = (keyed_row){value_at(job->known, order[i], widest), order[i]};
    put_smallest_first(job->keyed + begin, end - begin, middle - begin);
    for (size_t i = begin; i < end; i++)
        order[i] = job->keyed[i].row;
    return middle;
}

static void grow(const building *job, size_t begin, size_t end, size_t box)
{
    size_t features = job->known->features;
    int32_t *labels = job->tree.labels;
    double *corners = job->tree.boxes + box * 2 * features;
    size_t widest = enclose_sample(job, begin, end, corners);
    if (end - begin <= LEAF_ROWS) {
        labels[box] = label_at(job, begin);
        for (size_t i = begin; i < end; i++)
            labels[box] = label_at(job, i) == labels[box] ? labels[box] : MIXED;
        return;
    }
    size_t split = split_range(job, begin, end, widest), half = first_half_box(split);
    grow(job, begin, split, half);
    grow(job, split, end, half + 1);
    job->tree.splits[box] = (int32_t)split;
    labels[box] = labels[half] == labels[half + 1] ? labels[half] : MIXED;
    enclose_halves(job->tree.boxes + half * 2 * features, features, corners);
}

fsp_status box_tree_build(fsp_run *run, const fsp_data *known, bool classes_first, box_tree tree)
{
    size_t *next, present, boxes = box_tree_boxes(known->rows);
    FSP_TRY(data_class_sizes(run, known, &next, &present));
    for (size_t label = 0, start = 0; label < known->classes; label++) {
        start += next[label];
        next[label] = start - next[label];
    }
    for (size_t i = 0; i < known->rows; i++)
        tree.order[next[known->labels[i]]++] = (int32_t)i;

    memset(tree.boxes, 0, boxes * 2 * known->features * sizeof *tree.boxes);
    memset(tree.splits, 0, boxes * sizeof *tree.splits);
    memset(tree.labels, 0, boxes * sizeof *tree.labels);
    building job = {.known = known, .tree = tree, .class_ends = classes_first ? next : NULL};
    TRY_SCRATCH(run, job.keyed, known->rows);
    grow(&job, 0, known->rows, 0);
    return FSP_OK;
}

/* ---- Searching ---- */

typedef struct descent {
    const neighbour_query *query;
    shortlist list;
    point probe;
    double *buffer;
} descent;

/* The squared distance beyond which a row of this class changes nothing, widened so that rounding
 * hides no row. Only what is certainly beyond is passed over: a probe that has overflowed into NaN
 * must still get its neighbours. */
static double reach(const descent *walk, int32_t label)
{
    const neighbour_query *query = walk->query;
    neighbour_list rows = walk->list.nearest.rows, classes = walk->list.nearest.classes;
    size_t rank = 0;
    while (rank < classes.count && rank + 1 < query->classes &&
           query->known->labels[classes.items[rank].row] != label)
        rank++;
    if (rows.count < query->rows || (query->classes && rank == classes.count))
        return INFINITY;
    double for_rows = rows.count ? rows.items[0].distance : 0;
    double for_classes = classes.count ? classes.items[rank].distance : 0;
    return (for_rows > for_classes ? for_rows : for_classes) * (1 + 1e-12) + DBL_MIN;
}

static double squared_gap(const double *probe, const double *box, size_t features)
{
    double sum = 0;
    for (size_t j = 0; j < features; j++) {
        double nearest = probe[j] > box[j] ? probe[j] : box[j];
        nearest = nearest < box[features + j] ? nearest : box[features + j];
        sum += (probe[j] - nearest) * (probe[j] - nearest);
    }
    return sum;
}

/* The rough sums come first and together, so that the waits for memory overlap. */
static void search_leaf(descent *walk, size_t begin, size_t end, int32_t label)
{
    const fsp_data *known = walk->query->known;
    const int32_t *rows = walk->query->tree->order + begin;
    double rough[LEAF_ROWS] = {0};
    for (size_t j = 0; j < known->features; j++)
        for (size_t i = 0; i < end - begin; i++) {
            double difference = value_at(known, rows[i], j) - walk->probe.values[j];
            rough[i] += difference * difference;
        }
    double limit = reach(walk, label);
    for (size_t i = 0; i < end - begin; i++)
        if (!(rough[i] > limit)) {
            point member = {data_row(known, (size_t)rows[i], walk->buffer), 0};
            shortlist_offer(&walk->list, (size_t)rows[i],
                            squared_separation(walk->probe, member, known->features));
            limit = reach(walk, label);
        }
}

static void descend(descent *walk, size_t begin, size_t end, size_t box)
{
    const box_tree *tree = walk->query->tree;
    if (end - begin <= LEAF_ROWS) {
        search_leaf(walk, begin, end, tree->labels[box]);
        return;
    }
    size_t bounds[] = {begin, allowed_split((size_t)tree->splits[box], begin, end), end};
    size_t features = walk->query->known->features, first = first_half_box(bounds[1]);
    const double *halves = tree->boxes + first * 2 * features;
    double gaps[] = {squared_gap(walk->probe.values, halves, features),
                     squared_gap(walk->probe.values, halves + 2 * features, features)};
    for (size_t turn = 0, half = gaps[1] < gaps[0]; turn < 2; turn++, half = 1 - half)
        if (gaps[half] == 0 || !(gaps[half] > reach(walk, tree->labels[first + half])))
            descend(walk, bounds[half], bounds[half + 1], first + half);
}

static fsp_status search_probes(fsp_run *run, void *shared, size_t first, size_t last)
{
    const neighbour_query *query = shared;
    const fsp_data *known = query->known;
    descent walk = {.query = query};
    FSP_TRY(shortlist_new(run, query, &walk.list));
    TRY_SCRATCH(run, walk.buffer, 2 * known->features);
    for (size_t i = first; i < last; i++) {
        walk.probe.values = data_row(query->probes, i, walk.buffer + known->features);
        descend(&walk, 0, known->rows, 0);
        shortlist_deliver(&walk.list, i);
    }
    return run_poll(run);
}

fsp_status box_tree_search(fsp_run *run, const neighbour_query *query)
{
    return parallel_for(run, query->probes->rows, 32, search_probes, (void *)query);
}
