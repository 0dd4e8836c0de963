/* Searching a box tree. Its nodes are opened as probes reach them: several levels are laid side by
 * side in a fan, as are the rows of a leaf, so that one pass measures them all and the nearest is
 * visited first. */
#include "neighbours/box_tree.h"

#include "base/parallel.h"
#include "kernels/kernels.h"
#include "neighbours/shortlist.h"

#include <float.h>
#include <math.h>
#include <string.h>

_Static_assert((int)LEAF_ROWS <= (int)BOXES, "a leaf must fit in a fan");

enum { MOST_FANS = 1 << 13, POLL_PROBES = 256 };

typedef struct node {
    size_t begin, end, box; /* its range of the order */
    int32_t label;
    struct fan *fan; /* NULL until it is opened */
} node;

typedef struct fan {
    size_t count;
    double *lower, *upper; /* by feature; the same for rows */
    node parts[];          /* none in a leaf */
} fan;

typedef struct descent {
    fsp_run *run;
    const neighbour_query *query;
    const box_kernels *kernel;
    shortlist list;
    point probe;
    double *buffer;
    size_t fans;
} descent;

static size_t rows_in(const node *part)
{
    return part->end - part->begin;
}

/* A part of one class stays whole if it fills a fan of fans, or in such a fan a fan of leaves. */
static bool worth_halving(const node *part, const node *whole)
{
    const size_t small = BOXES * LEAF_ROWS, large = BOXES * small;
    if (rows_in(whole) <= small)
        return rows_in(part) > LEAF_ROWS;
    return rows_in(part) > (rows_in(whole) > large && part->label != MIXED ? large : small);
}

static size_t divide(const box_tree *tree, const node *whole, node *parts)
{
    size_t count = 1;
    parts[0] = *whole;
    while (count < BOXES) {
        node *largest = NULL;
        for (node *part = parts; part < parts + count; part++)
            if (worth_halving(part, whole) && (!largest || rows_in(part) > rows_in(largest)))
                largest = part;
        if (!largest)
            break;
        size_t split =
            allowed_split((size_t)tree->splits[largest->box], largest->begin, largest->end);
        size_t box = first_half_box(split);
        parts[count++] = (node){split, largest->end, box + 1, tree->labels[box + 1], NULL};
        *largest = (node){largest->begin, split, box, tree->labels[box], NULL};
    }
    return count;
}

static void lay_out(const double *values, size_t features, double *column)
{
    for (size_t j = 0; j < features; j++)
        column[j * BOXES] = values[j];
}

static fsp_status open_node(descent *walk, node *whole)
{
    const box_tree *tree = walk->query->tree;
    const fsp_data *known = walk->query->known;
    size_t features = known->features, corner = features * BOXES;
    node parts[BOXES];
    size_t count = rows_in(whole) > LEAF_ROWS ? divide(tree, whole, parts) : 0;
    size_t head = sizeof(fan) + count * sizeof *parts;
    char *memory;
    TRY_SCRATCH_ZEROS(walk->run, memory, head + (count ? 2 : 1) * corner * sizeof(double));
    fan *opened = whole->fan = (fan *)memory;
    double *lower = (double *)(memory + head);
    *opened = (fan){count ? count : rows_in(whole), lower, count ? lower + corner : lower};
    memcpy(opened->parts, parts, count * sizeof *parts);
    for (size_t i = 0; i < count; i++) {
        const double *box = tree->boxes + parts[i].box * 2 * features;
        lay_out(box, features, opened->lower + i);
        lay_out(box + features, features, opened->upper + i);
    }
    for (size_t i = 0; !count && i < opened->count; i++)
        lay_out(data_row(known, (size_t)tree->order[whole->begin + i], walk->buffer), features,
                lower + i);
    walk->fans++;
    return FSP_OK;
}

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

static void offer_row(descent *walk, size_t place)
{
    const fsp_data *known = walk->query->known;
    size_t row = (size_t)walk->query->tree->order[place];
    point member = {data_row(known, row, walk->buffer), 0};
    shortlist_offer(&walk->list, row, squared_separation(walk->probe, member, known->features));
}

/* `limit` is the node's reach. */
static fsp_status descend(descent *walk, node *whole, double limit)
{
    if (!whole->fan)
        FSP_TRY(open_node(walk, whole));
    fan *opened = whole->fan;
    double gaps[BOXES], gap;
    walk->kernel->measure(walk->probe.values, walk->query->known->features, opened->lower,
                          opened->upper, opened->count, gaps);
    for (size_t i; (i = walk->kernel->take_least(gaps, limit, &gap)) < BOXES;) {
        if (rows_in(whole) <= LEAF_ROWS) {
            offer_row(walk, whole->begin + i);
        } else {
            node *part = &opened->parts[i];
            double own_limit = part->label == whole->label ? limit : reach(walk, part->label);
            if (gap > own_limit)
                continue;
            FSP_TRY(descend(walk, part, own_limit));
        }
        limit = reach(walk, whole->label);
    }
    return FSP_OK;
}

static fsp_status search_probes(fsp_run *run, void *shared, size_t first, size_t last)
{
    const neighbour_query *query = shared;
    const fsp_data *known = query->known;
    descent walk = {.run = run, .query = query, .kernel = kernels()->boxes};
    node root = {.end = known->rows, .label = query->tree->labels[0]};
    FSP_TRY(shortlist_new(run, query, &walk.list));
    TRY_SCRATCH(run, walk.buffer, 2 * known->features);
    arena unopened = run->scratch;
    for (size_t i = first; i < last; i++) {
        if (walk.fans > MOST_FANS) {
            arena_rewind(&run->scratch, unopened);
            root.fan = NULL;
            walk.fans = 0;
        }
        walk.probe.values = data_row(query->probes, i, walk.buffer + known->features);
        FSP_TRY(descend(&walk, &root, INFINITY));
        shortlist_deliver(&walk.list, i);
        if (i % POLL_PROBES == 0)
            FSP_TRY(run_poll(run));
    }
    return FSP_OK;
}

/* Each piece opens nodes of its own, so there is one for each thread. */
fsp_status box_tree_search(fsp_run *run, const neighbour_query *query)
{
    size_t probes = query->probes->rows, grain = max_size(32, probes / (size_t)run->threads + 1);
    return parallel_for(run, probes, grain, search_probes, (void *)query);
}
