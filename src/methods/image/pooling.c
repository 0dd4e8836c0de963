#include "methods/image/pooling.h"

#include <math.h>

static void weigh_point(pooling_axis *axis, size_t point, double centre, double sigma, double reach)
{
    float *weights = axis->weights + point * axis->taps, total = 0;
    for (size_t t = 0; t < axis->taps; t++) {
        double distance = fabs((double)(axis->first[point] + t) - centre);
        weights[t] = distance > reach ? 0 : expf((float)(-0.5 * pow(distance / sigma, 2)));
        total += weights[t];
    }
    for (size_t t = 0; t < axis->taps; t++)
        weights[t] /= total;
}

static fsp_status make_axis(fsp_run *run, size_t size, double sigma, size_t step,
                            pooling_axis *axis)
{
    double reach = 3 * sigma;
    *axis = (pooling_axis){.size = size,
                           .points = pooling_points(size, step),
                           .taps = min_size((size_t)(2 * reach) + 1, size)};
    TRY_SCRATCH(run, axis->first, axis->points);
    TRY_SCRATCH(run, axis->weights, axis->points * axis->taps);
    double margin = (double)(size - 1 - (axis->points - 1) * step) / 2;
    for (size_t point = 0; point < axis->points; point++) {
        double centre = margin + (double)(point * step);
        axis->first[point] = min_size((size_t)fmax(ceil(centre - reach), 0), size - axis->taps);
        weigh_point(axis, point, centre, sigma, reach);
    }
    return FSP_OK;
}

fsp_status pooling_make(fsp_run *run, const fsp_data *images, double sigma, size_t step,
                        pooling *made)
{
    FSP_TRY(make_axis(run, images->width, sigma, step, &made->across));
    return make_axis(run, images->height, sigma, step, &made->down);
}

/* Averages the point's lines of `length` values each, in blocks whose sums stay in registers. */
static inline size_t average_blocks(const float *lines, size_t length, const float *weights,
                                    size_t taps, size_t block, size_t done, float *average)
{
    enum { LARGEST_BLOCK = 32 };
    for (; done + block <= length; done += block) {
        float sums[LARGEST_BLOCK] = {0};
        for (size_t t = 0; t < taps; t++)
#pragma omp simd
            for (size_t j = 0; j < block; j++)
                sums[j] += weights[t] * lines[t * length + done + j];
        for (size_t j = 0; j < block; j++)
            average[done + j] = sums[j];
    }
    return done;
}

static void average_lines(const pooling_axis *axis, size_t point, const float *source,
                          size_t length, float *average)
{
    const float *lines = source + axis->first[point] * length;
    const float *weights = axis->weights + point * axis->taps;
    size_t done = average_blocks(lines, length, weights, axis->taps, 32, 0, average);
    done = average_blocks(lines, length, weights, axis->taps, 4, done, average);
    average_blocks(lines, length, weights, axis->taps, 1, done, average);
}

void pool_channels(const pooling *how, const float *source, size_t channels, float *room,
                   float *pooled)
{
    size_t width = how->across.size;
    float *by_channel = room, *by_pixel = room + channels * width;
    for (size_t y = 0; y < how->down.points; y++) {
        average_lines(&how->down, y, source, channels * width, by_channel);
        for (size_t channel = 0; channel < channels; channel++)
            for (size_t x = 0; x < width; x++)
                by_pixel[x * channels + channel] = by_channel[channel * width + x];
        for (size_t x = 0; x < how->across.points; x++, pooled += channels)
            average_lines(&how->across, x, by_pixel, channels, pooled);
    }
}
