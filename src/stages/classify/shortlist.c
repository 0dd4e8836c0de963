#include "stages/classify/shortlist.h"

#include <math.h>

static const neighbour nobody = {INFINITY, SIZE_MAX};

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

static void sort_into_distances(neighbour_list heap, metric kind)
{
    for (size_t left = heap.count; left--;) {
        neighbour furthest = heap.items[0];
        replace_furthest(heap.items, left, heap.items[left]);
        heap.items[left] = (neighbour){metric_distance(kind, furthest.distance), furthest.row};
    }
}

static size_t tracked_classes(const neighbour_query *query)
{
    return query->classes ? query->known->classes : 0;
}

fsp_status shortlist_new(fsp_run *run, const neighbour_query *query, shortlist *list)
{
    size_t classes = tracked_classes(query);
    *list = (shortlist){.query = query};
    TRY_SCRATCH(run, list->class_bests, classes + query->classes + query->rows);
    list->nearest.classes.items = list->class_bests + classes;
    list->nearest.rows.items = list->nearest.classes.items + query->classes;
    for (size_t label = 0; label < classes; label++)
        list->class_bests[label] = nobody;
    return FSP_OK;
}

void shortlist_offer(shortlist *list, size_t row, double squared_distance)
{
    neighbour item = {squared_distance, row};
    keep_if_near(&list->nearest.rows, list->query->rows, item);
    if (list->query->classes) {
        neighbour *best = &list->class_bests[list->query->known->labels[row]];
        if (nearer(item, *best))
            *best = item;
    }
}

void shortlist_deliver(shortlist *list, size_t probe)
{
    const neighbour_query *query = list->query;
    for (size_t label = 0; label < tracked_classes(query); label++) {
        if (list->class_bests[label].row != nobody.row)
            keep_if_near(&list->nearest.classes, query->classes, list->class_bests[label]);
        list->class_bests[label] = nobody;
    }
    sort_into_distances(list->nearest.rows, query->metric);
    sort_into_distances(list->nearest.classes, query->metric);
    query->found(query->user, probe, &list->nearest);
    list->nearest.rows.count = list->nearest.classes.count = 0;
}
