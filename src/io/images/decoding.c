/* What the decoders share. */
#include "io/images/format.h"

#include <string.h>

bool has_bytes(byte_span file, size_t offset, const char *bytes, size_t count)
{
    return offset + count <= file.size && memcmp(file.bytes + offset, bytes, count) == 0;
}

fsp_status raster_from_rgb(fsp_run *run, const uint8_t *samples, image_size size, size_t stride,
                           bool coloured, raster *image)
{
    size_t line_size = size.width * channel_count(coloured);
    *image = (raster){size, coloured, samples};
    if (stride == line_size)
        return FSP_OK;
    uint8_t *pixels;
    TRY_SCRATCH(run, pixels, line_size * size.height);
    for (size_t y = 0; y < size.height; y++)
        convert_pixels(samples + y * stride, RGB_CHANNELS, size.width, coloured,
                       pixels + y * line_size, 1);
    image->pixels = pixels;
    return FSP_OK;
}

/* Cameras put 8, 10, 12 or 14 bits into the low end of 16. Bytes that were widened, by a factor of
 * 256 or 257, use all 16 however dark they are. */
static uint32_t maximum_in_use(const uint16_t *samples, size_t count)
{
    uint32_t used = 0, maximum = UINT8_MAX;
    bool repeated = true;
    for (size_t i = 0; i < count; i++) {
        used |= samples[i];
        repeated &= samples[i] >> 8 == (samples[i] & UINT8_MAX);
    }
    if (repeated || (used & UINT8_MAX) == 0)
        return UINT16_MAX;
    while (maximum < used)
        maximum = maximum << 2 | 3;
    return maximum;
}

fsp_status raster_from_deep(fsp_run *run, deep_image deep, bool coloured, raster *image)
{
    size_t length = deep.size.width * deep.channels;
    size_t stride = deep.size.width * channel_count(coloured);
    uint32_t maximum = deep.maximum == UINT16_MAX
                           ? maximum_in_use(deep.samples, length * deep.size.height)
                           : deep.maximum;
    uint8_t *pixels, *line, *levels;
    TRY_SCRATCH(run, pixels, stride * deep.size.height);
    TRY_SCRATCH(run, line, length);
    TRY_SCRATCH(run, levels, maximum + 1);
    for (uint32_t light = 0; light <= maximum; light++)
        levels[deep.inverted ? maximum - light : light] =
            (uint8_t)((light * UINT8_MAX + maximum / 2) / maximum);
    for (size_t y = 0; y < deep.size.height; y++) {
        for (size_t i = 0; i < length; i++)
            line[i] = levels[deep.samples[y * length + i]];
        convert_pixels(line, deep.channels, deep.size.width, coloured, pixels + y * stride, 1);
    }
    *image = (raster){deep.size, coloured, pixels};
    return FSP_OK;
}
