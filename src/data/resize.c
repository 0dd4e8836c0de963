/* Position i of an axis that shrinks by the ratio r is centred on (i + 1/2) r - 1/2 of the source.
 * Source positions within 2 max(r, 1) of that centre count, with the weights of Keys's cubic,
 * scaled to sum to 1. Lines and columns are resampled in turn. */
#include "data/resize.h"

#include "base/parallel.h"
#include "kernels/kernels.h"

#include <math.h>
#include <string.h>

/* The weights that make each position of one axis from `taps` consecutive source positions. */
typedef struct axis_filter {
    size_t source_size, size;
    size_t taps, stride; /* a position has `stride` weights, of which those past `taps` are 0 */
    size_t *first;
    double *weights;
    int16_t *fixed_weights;
} axis_filter;

struct resizer {
    axis_filter across, down;
};

static double cubic(double distance)
{
    if (distance < 1)
        return (1.5 * distance - 2.5) * distance * distance + 1;
    return distance < 2 ? ((2.5 - 0.5 * distance) * distance - 4) * distance + 2 : 0;
}

static void weigh_position(axis_filter *filter, size_t i, double centre, double reach)
{
    double *weights = filter->weights + i * filter->stride, total = 0;
    for (size_t t = 0; t < filter->taps; t++)
        total += weights[t] = cubic(2 * fabs((double)(filter->first[i] + t) - centre) / reach);
    /* Rounding the running sum makes the fixed weights add up exactly. */
    double sum = 0;
    long assigned = 0;
    for (size_t t = 0; t < filter->taps; t++) {
        sum += weights[t] /= total;
        long due = lrint(sum * (1 << RESAMPLE_WEIGHT_BITS));
        filter->fixed_weights[i * filter->stride + t] = (int16_t)(due - assigned);
        assigned = due;
    }
}

static fsp_status make_filter(fsp_run *run, arena *owner, size_t source_size, size_t size,
                              axis_filter *filter)
{
    double ratio = (double)source_size / (double)size, reach = 2 * fmax(ratio, 1);
    size_t taps = min_size((size_t)ceil(2 * reach), source_size);
    *filter =
        (axis_filter){.source_size = source_size,
                      .size = size,
                      .taps = taps,
                      .stride = (taps + RESAMPLE_GROUP - 1) / RESAMPLE_GROUP * RESAMPLE_GROUP};
    TRY_ALLOC(run, owner, filter->first, size);
    TRY_ZEROS(run, owner, filter->weights, size * filter->stride);
    TRY_ZEROS(run, owner, filter->fixed_weights, size * filter->stride);
    for (size_t i = 0; i < size; i++) {
        double centre = ((double)i + 0.5) * ratio - 0.5;
        filter->first[i] =
            min_size(centre < reach ? 0 : (size_t)(centre - reach) + 1, source_size - taps);
        weigh_position(filter, i, centre, reach);
    }
    return FSP_OK;
}

fsp_status resizer_make(fsp_run *run, arena *owner, size_t source_width, size_t source_height,
                        size_t width, size_t height, const resizer **made)
{
    resizer *how;
    TRY_ALLOC(run, owner, how, 1);
    *made = how;
    FSP_TRY(make_filter(run, owner, source_width, width, &how->across));
    return make_filter(run, owner, source_height, height, &how->down);
}

static bool keeps_size(const resizer *how)
{
    return how->across.size == how->across.source_size && how->down.size == how->down.source_size;
}

fsp_status resize_bytes(fsp_run *run, const resizer *how, const uint8_t *source, uint8_t *target)
{
    const axis_filter *across = &how->across, *down = &how->down;
    if (keeps_size(how)) {
        memcpy(target, source, across->size * down->size);
        return FSP_OK;
    }
    const resample_kernels *resample = kernels()->resample;
    int16_t *line;
    TRY_SCRATCH_ZEROS(run, line, across->source_size + RESAMPLE_GROUP);
    for (size_t y = 0; y < down->size; y++) {
        resample->vertical(source + down->first[y] * across->source_size, across->source_size,
                           down->fixed_weights + y * down->stride, down->taps, line);
        resample->horizontal(line, across->first, across->fixed_weights, across->stride,
                             across->size, target + y * across->size);
    }
    return FSP_OK;
}

/* The vertical pass does not mind that channels alternate. The horizontal one takes them singly. */
fsp_status resize_rgb(fsp_run *run, const resizer *how, const uint8_t *source, uint8_t *target)
{
    enum { CHANNELS = 3 };
    const axis_filter *across = &how->across, *down = &how->down;
    if (keeps_size(how)) {
        memcpy(target, source, CHANNELS * across->size * down->size);
        return FSP_OK;
    }
    const resample_kernels *resample = kernels()->resample;
    size_t source_width = across->source_size, width = across->size;
    int16_t *line, *channel;
    uint8_t *resized;
    TRY_SCRATCH(run, line, CHANNELS * source_width);
    TRY_SCRATCH_ZEROS(run, channel, source_width + RESAMPLE_GROUP);
    TRY_SCRATCH(run, resized, width);
    for (size_t y = 0; y < down->size; y++, target += CHANNELS * width) {
        resample->vertical(source + down->first[y] * CHANNELS * source_width,
                           CHANNELS * source_width, down->fixed_weights + y * down->stride,
                           down->taps, line);
        for (size_t c = 0; c < CHANNELS; c++) {
            for (size_t x = 0; x < source_width; x++)
                channel[x] = line[CHANNELS * x + c];
            resample->horizontal(channel, across->first, across->fixed_weights, across->stride,
                                 width, resized);
            for (size_t x = 0; x < width; x++)
                target[CHANNELS * x + c] = resized[x];
        }
    }
    return FSP_OK;
}

static void resample_lines(const axis_filter *down, const double *source, size_t width,
                           double *target)
{
    for (size_t y = 0; y < down->size; y++) {
        double *restrict line = memset(target + y * width, 0, width * sizeof *line);
        for (size_t t = 0; t < down->taps; t++) {
            double weight = down->weights[y * down->stride + t];
            const double *from = source + (down->first[y] + t) * width;
            for (size_t x = 0; x < width; x++)
                line[x] += weight * from[x];
        }
    }
}

static void resample_columns(const axis_filter *across, const double *source, size_t height,
                             double *target)
{
    for (size_t y = 0; y < height; y++, source += across->source_size)
        for (size_t x = 0; x < across->size; x++) {
            double sum = 0;
            for (size_t t = 0; t < across->taps; t++)
                sum += across->weights[x * across->stride + t] * source[across->first[x] + t];
            *target++ = sum;
        }
}

/* Resampling columns is the slower step, so it is done where the image has fewer lines. */
static fsp_status resize_reals(fsp_run *run, const resizer *how, const double *source,
                               double *target)
{
    const axis_filter *across = &how->across, *down = &how->down;
    arena mark = run->scratch;
    double *halfway;
    if (down->size > down->source_size) {
        TRY_SCRATCH(run, halfway, down->source_size * across->size);
        resample_columns(across, source, down->source_size, halfway);
        resample_lines(down, halfway, across->size, target);
    } else {
        TRY_SCRATCH(run, halfway, down->size * across->source_size);
        resample_lines(down, source, across->source_size, halfway);
        resample_columns(across, halfway, down->size, target);
    }
    arena_rewind(&run->scratch, mark);
    return FSP_OK;
}

typedef struct resizing {
    const resizer *how;
    const fsp_data *source;
    size_t features;
    double *reals;
    uint8_t *bytes;
} resizing;

static fsp_status resize_range(fsp_run *run, void *shared, size_t begin, size_t end)
{
    const resizing *job = shared;
    for (size_t i = begin; i < end; i++) {
        size_t from = i * job->source->features, to = i * job->features;
        FSP_TRY(job->reals
                    ? resize_reals(run, job->how, job->source->reals + from, job->reals + to)
                    : resize_bytes(run, job->how, job->source->bytes + from, job->bytes + to));
    }
    return FSP_OK;
}

fsp_status resize_rows(fsp_run *run, const fsp_data *source, fsp_data *result)
{
    resizing job = {.source = source, .features = result->features};
    FSP_TRY(resizer_make(run, &run->scratch, source->width, source->height, result->width,
                         result->height, &job.how));
    FSP_TRY(source->reals ? data_add_reals(run, result, &job.reals)
                          : data_add_bytes(run, result, &job.bytes));
    return parallel_for(run, source->rows, grain_for(source->features), resize_range, &job);
}
