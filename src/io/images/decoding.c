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
