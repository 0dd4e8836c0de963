/* Two windows agree if no edge differs by more than a fifth of the smaller one's mean side. Each
 * connected set of them gives its mean as a box, with a vote for every member. */
#include "face/detect/cascade/votes.h"

#include <math.h>
#include <stdlib.h>

#define TOLERANCE 0.2

static int compare(double a, double b)
{
    return (a > b) - (a < b);
}

static int by_position(const void *first, const void *second)
{
    const face_box *a = first, *b = second;
    return 8 * compare(a->x, b->x) + 4 * compare(a->y, b->y) + 2 * compare(a->width, b->width) +
           compare(a->height, b->height);
}

static int largest_first(const void *first, const void *second)
{
    const face_box *a = first, *b = second;
    return a->width != b->width ? compare(b->width, a->width) : by_position(a, b);
}

static double leeway(const face_box *box)
{
    return TOLERANCE * (box->width + box->height) / 2;
}

static bool agree(const face_box *a, const face_box *b)
{
    double most = leeway(a->width < b->width ? a : b), dx = a->x - b->x, dy = a->y - b->y;
    return fabs(dy) <= most && fabs(dx) <= most && fabs(dx + a->width - b->width) <= most &&
           fabs(dy + a->height - b->height) <= most;
}

static size_t leader_of(size_t *leaders, size_t i)
{
    while (leaders[i] != i)
        i = leaders[i] = leaders[leaders[i]];
    return i;
}

/* A set's leader is its first window. */
static void link_agreeing(const face_box *windows, size_t count, size_t *leaders)
{
    for (size_t i = 0; i < count; i++)
        leaders[i] = i;
    for (size_t i = 0; i < count; i++)
        for (size_t j = i + 1; j < count && windows[j].x - windows[i].x <= leeway(&windows[i]); j++)
            if (agree(&windows[i], &windows[j])) {
                size_t a = leader_of(leaders, i), b = leader_of(leaders, j);
                leaders[max_size(a, b)] = min_size(a, b);
            }
}

static void absorb(face_box *mean, face_box *window)
{
    double votes = (double)++mean->votes;
    mean->x += (window->x - mean->x) / votes;
    mean->y += (window->y - mean->y) / votes;
    mean->width += (window->width - mean->width) / votes;
    mean->height += (window->height - mean->height) / votes;
    window->votes = 0;
}

static size_t keep_voted(face_box *boxes, size_t count, size_t least_votes)
{
    size_t kept = 0;
    for (size_t i = 0; i < count; i++)
        if (boxes[i].votes >= least_votes)
            boxes[kept++] = boxes[i];
    return kept;
}

static bool contains(const face_box *outer, const face_box *inner)
{
    double margin = leeway(outer);
    return inner->x >= outer->x - margin && inner->y >= outer->y - margin &&
           inner->x + inner->width <= outer->x + outer->width + margin &&
           inner->y + inner->height <= outer->y + outer->height + margin;
}

/* No face holds another. The inner box goes, unless it has more votes: then the outer is false. */
static void drop_nested(face_box *boxes, size_t count)
{
    for (size_t outer = 0; outer < count; outer++) {
        for (size_t i = outer + 1; i < count && boxes[outer].votes; i++)
            if (boxes[i].votes > boxes[outer].votes && contains(&boxes[outer], &boxes[i]))
                boxes[outer].votes = 0;
        for (size_t i = outer + 1; i < count && boxes[outer].votes; i++)
            if (contains(&boxes[outer], &boxes[i]))
                boxes[i].votes = 0;
    }
}

fsp_status cascade_count_votes(fsp_run *run, size_t least_votes, face_box *boxes, size_t *count)
{
    size_t *leaders;
    TRY_SCRATCH(run, leaders, *count);
    qsort(boxes, *count, sizeof *boxes, by_position);
    link_agreeing(boxes, *count, leaders);
    for (size_t i = 0; i < *count; i++)
        if (leaders[i] != i)
            absorb(&boxes[leader_of(leaders, i)], &boxes[i]);
    *count = keep_voted(boxes, *count, least_votes);
    qsort(boxes, *count, sizeof *boxes, largest_first);
    drop_nested(boxes, *count);
    *count = keep_voted(boxes, *count, 1);
    return FSP_OK;
}
