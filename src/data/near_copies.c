/* Compression changes an image's fine detail and keeps the means of its larger areas, while
 * another photo, even of the same face in the same pose, differs in those too. So images are sorted
 * by one coarse measure, and neighbours in that order are compared by their means over a grid. */
#include "data/near_copies.h"

#include "base/sort.h"

#include <math.h>

/* Looking at only so many neighbours on each side keeps the time linear. */
enum { GRID = 4, CELLS = GRID * GRID, SMALLEST_SIDE = 4 * GRID, MOST_NEIGHBOURS = 256 };

/* The root mean square differences of a copy, as shares of the image's standard deviation. */
static const double cell_limit = 0.012, pixel_limit = 0.15;

typedef struct thumbnail {
    const fsp_data *data;
    size_t row;
    double deviation;    /* of the pixels */
    double cells[CELLS]; /* their means */
} thumbnail;

static thumbnail make_thumbnail(const fsp_data *data, size_t row, double *buffer)
{
    thumbnail result = {.data = data, .row = row};
    const double *pixels = data_row(data, row, buffer);
    double sum = 0, squares = 0, count = (double)(data->width * data->height);
    for (size_t y = 0; y < data->height; y++, pixels += data->width) {
        for (size_t column = 0; column < GRID; column++) {
            double part = 0;
            for (size_t x = column * data->width / GRID; x < (column + 1) * data->width / GRID;
                 x++) {
                part += pixels[x];
                squares += pixels[x] * pixels[x];
            }
            result.cells[y * GRID / data->height * GRID + column] += part * CELLS / count;
            sum += part;
        }
    }
    result.deviation = sqrt(fmax(squares / count - sum * sum / (count * count), 0));
    return result;
}

/* The upper half less the lower, in which a shift of all the pixels by rounding cancels. It differs
 * between two images by no more than their cells do. */
static double tilt_of(const thumbnail *image)
{
    double tilt = 0;
    for (size_t cell = 0; cell < CELLS; cell++)
        tilt += cell < CELLS / 2 ? image->cells[cell] : -image->cells[cell];
    return tilt / CELLS;
}

static bool are_within(const double *a, const double *b, size_t count, double limit)
{
    double room = limit * limit * (double)count;
    for (size_t i = 0; i < count && room > 0; i++)
        room -= (a[i] - b[i]) * (a[i] - b[i]);
    return room > 0;
}

/* `buffer` has room for two images. */
static bool are_copies(const thumbnail *a, const thumbnail *b, double *buffer)
{
    size_t size = a->data->features;
    double deviation = fmin(a->deviation, b->deviation);
    return are_within(a->cells, b->cells, CELLS, cell_limit * deviation) &&
           are_within(data_row(a->data, a->row, buffer), data_row(b->data, b->row, buffer + size),
                      size, pixel_limit * deviation);
}

fsp_status find_near_copies(fsp_run *run, const fsp_data *source, const fsp_data *other,
                            size_t *copied)
{
    if (min_size(source->width, source->height) < SMALLEST_SIDE || source->width != other->width)
        return FSP_OK;
    size_t first_of_other = other == source ? 0 : source->rows,
           count = first_of_other + other->rows;
    thumbnail *images;
    double *buffer, *tilts;
    ranked *order;
    TRY_SCRATCH(run, images, count);
    TRY_SCRATCH(run, tilts, count);
    TRY_SCRATCH(run, buffer, 2 * source->features);
    for (size_t i = 0; i < count; i++) {
        images[i] = i < first_of_other ? make_thumbnail(source, i, buffer)
                                       : make_thumbnail(other, i - first_of_other, buffer);
        tilts[i] = tilt_of(&images[i]);
    }
    FSP_TRY(rank_by_score(run, tilts, count, &order));
    for (size_t i = 0; i < count; i++) {
        double lowest = order[i].score - cell_limit * images[order[i].index].deviation;
        for (size_t k = i + 1; k < min_size(count, i + MOST_NEIGHBOURS) && order[k].score > lowest;
             k++) {
            const thumbnail *earlier = &images[min_size(order[i].index, order[k].index)];
            const thumbnail *later = &images[max_size(order[i].index, order[k].index)];
            if (earlier->data == source && later->data == other &&
                copied[later->row] == NO_ORIGINAL && are_copies(earlier, later, buffer))
                copied[later->row] = earlier->row;
        }
        FSP_TRY(run_poll(run));
    }
    return FSP_OK;
}
