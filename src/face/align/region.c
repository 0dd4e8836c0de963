#include "face/align/region.h"

#include <math.h>

region region_within(region outer, double right, double down, double width, double height)
{
    double x = right * outer.width, y = down * outer.height;
    double cosine = cos(outer.angle), sine = sin(outer.angle);
    return (region){outer.x + cosine * x - sine * y, outer.y + sine * x + cosine * y,
                    width * outer.width, height * outer.height, outer.angle};
}

static double clamp(double value, double highest)
{
    return value < 0 ? 0 : value > highest ? highest : value;
}

double raster_sample(const raster *image, size_t channel, double x, double y)
{
    size_t width = image->size.width, height = image->size.height,
           step = channel_count(image->coloured);
    x = clamp(x - 0.5, (double)width - 1);
    y = clamp(y - 0.5, (double)height - 1);
    size_t column = (size_t)(int)x, top = (size_t)(int)y;
    size_t left = step * column + channel, right = step * min_size(column + 1, width - 1) + channel;
    const uint8_t *above = image->pixels + top * width * step;
    const uint8_t *below = image->pixels + min_size(top + 1, height - 1) * width * step;
    x -= (int)x;
    double upper = above[left] + x * (above[right] - above[left]);
    double lower = below[left] + x * (below[right] - below[left]);
    return upper + (y - (int)y) * (lower - upper);
}

image_size region_size(region area, double scale)
{
    return (image_size){max_size(1, (size_t)lround(scale * area.width)),
                        max_size(1, (size_t)lround(scale * area.height))};
}

enum { SPAN = 64 };

static bool has_four_neighbours(const raster *image, double x, double y)
{
    return x >= 1 && y >= 1 && x <= (double)image->size.width - 1 &&
           y <= (double)image->size.height - 1;
}

static double blend_pair(int32_t pair, double share)
{
    int32_t left = pair & UINT8_MAX, right = pair >> 8;
    return left + share * (right - left);
}

/* What raster_sample gives away from the edges, in steps that each become vector instructions. */
static void sample_inside(const raster *photo, region start, double step_x, double step_y,
                          int first, int count, uint8_t *line)
{
    double across[SPAN], down[SPAN];
    int32_t lefts[SPAN], tops[SPAN];
    for (int i = 0; i < count; i++) {
        double x = start.x + (first + i) * step_x - 0.5, y = start.y + (first + i) * step_y - 0.5;
        lefts[i] = (int32_t)x;
        tops[i] = (int32_t)y;
        across[i] = x - lefts[i];
        down[i] = y - tops[i];
    }
    size_t step = channel_count(photo->coloured), stride = step * photo->size.width;
    for (size_t channel = 0; channel < step; channel++) {
        int32_t above[SPAN], below[SPAN], values[SPAN]; /* the first two hold two neighbours each */
        for (int i = 0; i < count; i++) {
            const uint8_t *corner =
                photo->pixels + (size_t)tops[i] * stride + (size_t)lefts[i] * step + channel;
            above[i] = corner[0] | corner[step] << 8;
            below[i] = corner[stride] | corner[stride + step] << 8;
        }
        for (int i = 0; i < count; i++) {
            double upper = blend_pair(above[i], across[i]), lower = blend_pair(below[i], across[i]);
            values[i] = (int32_t)(0.5 + (upper + down[i] * (lower - upper)));
        }
        for (int i = 0; i < count; i++)
            line[(size_t)(first + i) * step + channel] = (uint8_t)values[i];
    }
}

static void sample_line(const raster *photo, region start, double step_x, double step_y, int width,
                        uint8_t *line)
{
    size_t channels = channel_count(photo->coloured);
    for (int first = 0; first < width; first += SPAN) {
        int last = first + SPAN < width ? first + SPAN - 1 : width - 1;
        if (has_four_neighbours(photo, start.x + first * step_x, start.y + first * step_y) &&
            has_four_neighbours(photo, start.x + last * step_x, start.y + last * step_y))
            sample_inside(photo, start, step_x, step_y, first, last + 1 - first, line);
        else
            for (int x = first; x <= last; x++)
                for (size_t channel = 0; channel < channels; channel++)
                    line[(size_t)x * channels + channel] =
                        (uint8_t)(0.5 + raster_sample(photo, channel, start.x + x * step_x,
                                                      start.y + x * step_y));
    }
}

static fsp_status turn(fsp_run *run, const raster *photo, region area, size_t width, size_t height,
                       const uint8_t **result)
{
    region whole = region_of(photo->size);
    *result = photo->pixels;
    if (area.x == whole.x && area.y == whole.y && area.width == whole.width &&
        area.height == whole.height && area.angle == 0)
        return FSP_OK;
    uint8_t *turned;
    size_t stride = width * channel_count(photo->coloured);
    TRY_SCRATCH(run, turned, stride * height);
    double step = area.width / (double)width;
    double step_x = step * cos(area.angle), step_y = step * sin(area.angle);
    for (size_t y = 0; y < height; y++) {
        region start = region_within(area, 0.5 / (double)width - 0.5,
                                     ((double)y + 0.5) / (double)height - 0.5, 0, 0);
        sample_line(photo, start, step_x, step_y, (int)width, turned + y * stride);
    }
    *result = turned;
    return FSP_OK;
}

/* Turns at the photo's resolution, which leaves the filtering to the resizer. */
fsp_status region_cut(fsp_run *run, const raster *photo, region area, image_size size,
                      uint8_t *pixels)
{
    arena mark = run->scratch;
    raster turned = {region_size(area, 1), photo->coloured, NULL};
    FSP_TRY(turn(run, photo, area, turned.size.width, turned.size.height, &turned.pixels));
    FSP_TRY(raster_resize(run, &turned, size, pixels));
    arena_rewind(&run->scratch, mark);
    return FSP_OK;
}
