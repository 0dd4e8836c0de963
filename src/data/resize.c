#include "data/resize.h"

#include "base/parallel.h"

#include <math.h>

/* The weights that make each position of one axis from `taps` consecutive source positions. */
typedef struct axis_filter {
    size_t taps;
    size_t *first;
    float *weights;
} axis_filter;

static fsp_status make_filter(fsp_run *run, size_t source_size, size_t size, axis_filter *filter)
{
    double ratio = (double)source_size / (double)size, reach = fmax(ratio, 1);
    filter->taps = min_size((size_t)ceil(2 * reach), source_size);
    TRY_SCRATCH(run, filter->first, size);
    TRY_SCRATCH(run, filter->weights, size * filter->taps);
    for (size_t i = 0; i < size; i++) {
        double centre = ((double)i + 0.5) * ratio - 0.5, total = 0;
        size_t first =
            min_size((size_t)fmax(floor(centre - reach) + 1, 0), source_size - filter->taps);
        float *weights = filter->weights + i * filter->taps;
        for (size_t t = 0; t < filter->taps; t++)
            total += weights[t] = (float)fmax(1 - fabs((double)(first + t) - centre) / reach, 0);
        for (size_t t = 0; t < filter->taps; t++)
            weights[t] /= (float)total;
        filter->first[i] = first;
    }
    return FSP_OK;
}

typedef struct resizer {
    size_t source_width, width, height;
    axis_filter across, down;
} resizer;

static fsp_status make_resizer(fsp_run *run, size_t source_width, size_t source_height,
                               size_t width, size_t height, resizer *made)
{
    *made = (resizer){.source_width = source_width, .width = width, .height = height};
    FSP_TRY(make_filter(run, source_width, width, &made->across));
    return make_filter(run, source_height, height, &made->down);
}

/* Vertical first, as that pass runs along whole lines and vectorises. */
#define DEFINE_RESIZE(name, pixel, sum, rounding)                                                  \
    static fsp_status name(fsp_run *run, const resizer *how, const pixel source[], pixel target[]) \
    {                                                                                              \
        const size_t source_width = how->source_width, taps = how->across.taps;                    \
        typedef sum accumulator;                                                                   \
        accumulator *restrict line;                                                                \
        TRY_SCRATCH(run, line, source_width);                                                      \
        for (size_t y = 0; y < how->height; y++) {                                                 \
            for (size_t t = 0; t < how->down.taps; t++) {                                          \
                const pixel *from = source + (how->down.first[y] + t) * source_width;              \
                accumulator weight = how->down.weights[y * how->down.taps + t];                    \
                for (size_t x = 0; x < source_width; x++)                                          \
                    line[x] = (t ? line[x] : 0) + weight * from[x];                                \
            }                                                                                      \
            for (size_t x = 0; x < how->width; x++) {                                              \
                accumulator value = rounding;                                                      \
                for (size_t t = 0; t < taps; t++)                                                  \
                    value += how->across.weights[x * taps + t] * line[how->across.first[x] + t];   \
                target[y * how->width + x] = (pixel)value;                                         \
            }                                                                                      \
        }                                                                                          \
        return FSP_OK;                                                                             \
    }

DEFINE_RESIZE(resize_bytes, uint8_t, float, 0.5F)
DEFINE_RESIZE(resize_reals, double, double, 0)

fsp_status resize_image(fsp_run *run, const uint8_t *source, size_t source_width,
                        size_t source_height, uint8_t *target, size_t width, size_t height)
{
    resizer how;
    FSP_TRY(make_resizer(run, source_width, source_height, width, height, &how));
    return resize_bytes(run, &how, source, target);
}

typedef struct resizing {
    resizer how;
    const fsp_data *source;
    double *reals;
    uint8_t *bytes;
} resizing;

static fsp_status resize_range(fsp_run *run, void *shared, size_t begin, size_t end)
{
    const resizing *job = shared;
    for (size_t i = begin; i < end; i++) {
        size_t from = i * job->source->features, to = i * job->how.width * job->how.height;
        FSP_TRY(job->reals
                    ? resize_reals(run, &job->how, job->source->reals + from, job->reals + to)
                    : resize_bytes(run, &job->how, job->source->bytes + from, job->bytes + to));
    }
    return FSP_OK;
}

fsp_status resize_rows(fsp_run *run, const fsp_data *source, fsp_data *result)
{
    resizing job = {.source = source};
    FSP_TRY(
        make_resizer(run, source->width, source->height, result->width, result->height, &job.how));
    FSP_TRY(source->reals ? data_add_reals(run, result, &job.reals)
                          : data_add_bytes(run, result, &job.bytes));
    return parallel_for(run, source->rows, grain_for(source->features), resize_range, &job);
}
