#include "base/limits.h"
#include "fuzz/support.h"

fsp_status fuzz_one(fsp_run *run, byte_span input)
{
    image_header header = {0};
    FSP_TRY(pnm_format.measure(run, input, &header));
    size_t pixels = header.size.width * header.size.height;
    if (pixels == 0 || pixels > LIMIT_PIXELS)
        return FSP_OK;
    raster image;
    FSP_TRY(pnm_format.decode(run, input, (image_size){0, 0}, input.size % 2, &image));
    REQUIRE(image.size.width == header.size.width && image.size.height == header.size.height);
    /* The pixels may be the file's own, so read them all. */
    uint8_t *copy;
    TRY_COPY(run, &run->scratch, copy, image.pixels, pixels * channel_count(image.coloured));
    return FSP_OK;
}
