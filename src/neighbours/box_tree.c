/* A node is a range of the order, which splits between classes or at the median of its widest
 * feature. Splits are at least half a leaf apart, so a split's position can number its two halves.
 * The root is box 0. */
#include "neighbours/box_tree.h"

#include "base/random.h"

#include <math.h>
#include <string.h>

enum { MOST_FEATURES = 8 };

bool box_tree_pays(const fsp_data *known)
{
    return known->features <= MOST_FEATURES && known->rows >= (size_t)512 << known->features;
}

size_t box_tree_boxes(size_t rows)
{
    return 2 * (rows / (LEAF_ROWS / 2) + 1);
}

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
