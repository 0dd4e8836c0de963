#include "methods/project/graph.h"

#include "neighbours/neighbours.h"

#include <math.h>

typedef struct adjacency {
    size_t most;           /* neighbours of a row */
    neighbour_list *lists; /* one per row */
    const size_t *members; /* the rows being searched */
} adjacency;

static void keep_nearest(void *user, size_t probe, const neighbourhood *nearest)
{
    const adjacency *near = user;
    neighbour_list *list = &near->lists[near->members[probe]];
    for (size_t k = 0; k < nearest->rows.count && list->count < near->most; k++) {
        neighbour other = nearest->rows.items[k];
        if (other.row != probe)
            list->items[list->count++] = (neighbour){other.distance, near->members[other.row]};
    }
}

static fsp_status search_class(fsp_run *run, const fsp_data *points, size_t label, adjacency near)
{
    arena mark = run->scratch;
    size_t *members, count = 0;
    TRY_SCRATCH(run, members, points->rows);
    for (size_t i = 0; i < points->rows; i++)
        if (!points->labels || (size_t)points->labels[i] == label)
            members[count++] = i;
    if (count > 1) {
        fsp_data part;
        FSP_TRY(data_take_rows(run, points, members, count, &part));
        near.members = members;
        FSP_TRY(find_neighbours(run, &(neighbour_query){.known = &part,
                                                        .probes = &part,
                                                        .rows = min_size(near.most + 1, count),
                                                        .found = keep_nearest,
                                                        .user = &near}));
    }
    arena_rewind(&run->scratch, mark);
    return FSP_OK;
}

static bool lists_row(neighbour_list list, size_t row)
{
    for (size_t k = 0; k < list.count; k++)
        if (list.items[k].row == row)
            return true;
    return false;
}

/* The weights hold squared lengths until now. */
static void weigh_by_heat(graph *joined)
{
    double mean = 0;
    for (size_t e = 0; e < joined->count; e++)
        mean += joined->edges[e].weight / (double)joined->count;
    for (size_t e = 0; e < joined->count; e++)
        joined->edges[e].weight = mean > 0 ? exp(-joined->edges[e].weight / mean) : 1;
}

fsp_status neighbour_graph(fsp_run *run, const fsp_data *points, size_t neighbours, graph *result)
{
    adjacency near = {.most = min_size(neighbours, points->rows)};
    neighbour *items;
    TRY_SCRATCH(run, near.lists, points->rows);
    TRY_SCRATCH(run, items, points->rows * near.most);
    for (size_t i = 0; i < points->rows; i++)
        near.lists[i] = (neighbour_list){items + i * near.most, 0};
    for (size_t label = 0; label < (points->labels ? points->classes : 1); label++)
        FSP_TRY(search_class(run, points, label, near));

    *result = (graph){0};
    TRY_SCRATCH(run, result->edges, points->rows * near.most);
    for (size_t i = 0; i < points->rows; i++)
        for (size_t k = 0; k < near.lists[i].count; k++) {
            neighbour other = near.lists[i].items[k];
            if (other.row > i || !lists_row(near.lists[other.row], i))
                result->edges[result->count++] =
                    (graph_edge){i, other.row, other.distance * other.distance};
        }
    weigh_by_heat(result);
    return FSP_OK;
}
