/* Each caption in turn takes the cheapest free place. The cost is its distance from its face, plus
 * a penalty for each face that it hides. */
#include "face/annotate/placement.h"

#include <math.h>

/* A caption stays within reach of its face, counted in its own heights. */
enum { GAP = 2, REACH = 6 };
/* Hiding a whole face costs as much as this many face widths of distance. */
static const double hiding_penalty = 12;

typedef struct place_search {
    canvas picture;
    const rectangle *faces, *captions;
    size_t count, current; /* the captions before the current one have their places */
    rectangle best;
    double best_cost;
} place_search;

/* The length that two intervals share; if negative, the gap between them. */
static int shared_length(int start, int length, int other_start, int other_length)
{
    int end = start + length, other_end = other_start + other_length;
    return (end < other_end ? end : other_end) - (start > other_start ? start : other_start);
}

static double shared_area(rectangle a, rectangle b)
{
    int across = shared_length(a.x, a.width, b.x, b.width);
    int down = shared_length(a.y, a.height, b.y, b.height);
    return across > 0 && down > 0 ? (double)across * down : 0;
}

/* Zero for a caption that is centred on the top or bottom edge of its face. */
static double distance(rectangle caption, rectangle face)
{
    double across = caption.x + caption.width / 2.0 - (face.x + face.width / 2.0);
    double down = shared_length(caption.y, caption.height, face.y, face.height);
    return sqrt(across * across / 4 + down * down);
}

static void consider(place_search *search, int x, int y)
{
    rectangle place = search->captions[search->current], face = search->faces[search->current];
    place.x = x;
    place.y = y;
    double cost = distance(place, face);
    if (cost >= search->best_cost || x < 0 || y < 0 || x + place.width > search->picture.width ||
        y + place.height > search->picture.height)
        return;
    rectangle spaced = {x - GAP, y - GAP, place.width + 2 * GAP, place.height + 2 * GAP};
    for (size_t i = 0; i < search->current; i++)
        if (shared_area(spaced, search->captions[i]) > 0)
            return;
    for (const rectangle *other = search->faces; other < search->faces + search->count; other++)
        if (other->height)
            cost += hiding_penalty * shared_area(place, *other) / other->height;
    if (cost < search->best_cost) {
        search->best = place;
        search->best_cost = cost;
    }
}

size_t place_captions(canvas picture, const rectangle *faces, rectangle *captions, size_t count)
{
    size_t without_room = 0;
    for (size_t i = 0; i < count; i++) {
        rectangle face = faces[i], caption = captions[i];
        if (caption.width == 0)
            continue;
        place_search search = {picture, faces, captions, count, i, .best_cost = INFINITY};
        int centred = face.x + (face.width - caption.width) / 2;
        centred = (int)fmax(0, fmin(centred, picture.width - caption.width));
        consider(&search, centred, face.y - caption.height);
        consider(&search, centred, face.y + face.height);
        int reach = REACH * caption.height, step = caption.height / 2 + GAP;
        for (int y = face.y - caption.height - reach; y <= face.y + face.height + reach; y += step)
            for (int x = face.x - caption.width - reach; x <= face.x + face.width + reach;
                 x += step)
                consider(&search, x, y);
        captions[i] = search.best;
        without_room += search.best.width == 0;
    }
    return without_room;
}
