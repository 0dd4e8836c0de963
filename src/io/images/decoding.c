/* What the decoders share. */
#include "io/images/format.h"

#include <string.h>

bool has_bytes(byte_span file, size_t offset, const char *bytes, size_t count)
{
    return offset + count <= file.size && memcmp(file.bytes + offset, bytes, count) == 0;
}

fsp_status grey_from_rgb(fsp_run *run, const uint8_t *samples, image_size size, size_t stride,
                         grey_image *image)
{
    uint8_t *pixels;
    TRY_SCRATCH(run, pixels, size.width * size.height);
    for (size_t y = 0; y < size.height; y++)
        samples_to_grey(samples + y * stride, 3, size.width, pixels + y * size.width, 1);
    *image = (grey_image){size, pixels};
    return FSP_OK;
}
