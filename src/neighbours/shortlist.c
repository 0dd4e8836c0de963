#include "neighbours/shortlist.h"

#include <math.h>

static bool nearer(neighbour a, neighbour b)
{
    return a.distance < b.distance || (a.distance == b.distance && a.row < b.row);
}

static void replace_furthest(neighbour *heap, size_t count, neighbour item)
{
    size_t place = 0;
    for (size_t child; (child = 2 * place + 1) < count; place = child) {
        child += child + 1 < count && nearer(heap[child], heap[child + 1]);
        if (!nearer(item, heap[child]))
            break;
        heap[place] = heap[child];
    }
    heap[place] = item;
}

static void keep_if_near(neighbour_list *heap, size_t capacity, neighbour item)
{
    if (heap->count < capacity) {
        size_t place = heap->count++;
        for (; place && nearer(heap->items[(place - 1) / 2], item); place = (place - 1) / 2)
            heap->items[place] = heap->items[(place - 1) / 2];
        heap->items[place] = item;
    } else if (capacity && nearer(item, heap->items[0])) {
        replace_furthest(heap->items, capacity, item);
    }
}

/* The entry that makes way is that of the item's own class, or else the last. */
static void keep_if_nearest_of_class(neighbour_list *sorted, size_t capacity, neighbour item,
                                     const int32_t *labels)
{
    neighbour *items = sorted->items;
    if (sorted->count == capacity && (!capacity || !nearer(item, items[capacity - 1])))
        return;
    size_t place = 0;
    while (place < sorted->count && labels[items[place].row] != labels[item.row])
        place++;
    if (place == capacity)
        place--;
    else if (place == sorted->count)
        sorted->count++;
    else if (!nearer(item, items[place]))
        return;
    for (; place && nearer(item, items[place - 1]); place--)
        items[place] = items[place - 1];
    items[place] = item;
}

static void sort_heap(neighbour_list heap)
{
    for (size_t left = heap.count; left--;) {
        neighbour furthest = heap.items[0];
        replace_furthest(heap.items, left, heap.items[left]);
        heap.items[left] = furthest;
    }
}

static void convert_to_distances(neighbour_list list, metric kind)
{
    for (size_t i = 0; i < list.count; i++)
        list.items[i].distance = metric_distance(kind, list.items[i].distance);
}

fsp_status shortlist_new(fsp_run *run, const neighbour_query *query, shortlist *list)
{
    *list = (shortlist){.query = query};
    TRY_SCRATCH(run, list->nearest.rows.items, query->rows + query->classes);
    list->nearest.classes.items = list->nearest.rows.items + query->rows;
    return FSP_OK;
}

void shortlist_offer(shortlist *list, size_t row, double squared_distance)
{
    const neighbour_query *query = list->query;
    neighbour item = {squared_distance, row};
    keep_if_near(&list->nearest.rows, query->rows, item);
    keep_if_nearest_of_class(&list->nearest.classes, query->classes, item, query->known->labels);
}

void shortlist_merge(shortlist *list, const shortlist *other)
{
    const neighbour_query *query = list->query;
    for (size_t i = 0; i < other->nearest.rows.count; i++)
        keep_if_near(&list->nearest.rows, query->rows, other->nearest.rows.items[i]);
    for (size_t i = 0; i < other->nearest.classes.count; i++)
        keep_if_nearest_of_class(&list->nearest.classes, query->classes,
                                 other->nearest.classes.items[i], query->known->labels);
}

double shortlist_radius(const shortlist *list, int32_t label)
{
    const neighbour_query *query = list->query;
    neighbour_list rows = list->nearest.rows, classes = list->nearest.classes;
    size_t rank = 0; /* of the entry that would make way */
    while (rank < classes.count && rank + 1 < query->classes &&
           query->known->labels[classes.items[rank].row] != label)
        rank++;
    if (rows.count < query->rows || (query->classes && rank == classes.count))
        return INFINITY;
    double for_rows = rows.count ? rows.items[0].distance : 0;
    double for_classes = classes.count ? classes.items[rank].distance : 0;
    return for_rows > for_classes ? for_rows : for_classes;
}

void shortlist_deliver(shortlist *list, size_t probe)
{
    const neighbour_query *query = list->query;
    sort_heap(list->nearest.rows);
    convert_to_distances(list->nearest.rows, query->metric);
    convert_to_distances(list->nearest.classes, query->metric);
    query->found(query->user, probe, &list->nearest);
    list->nearest.rows.count = list->nearest.classes.count = 0;
}
