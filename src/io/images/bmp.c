/* BMP, on stb_image. Transparency is ignored. */
#include "io/images/format.h"
#include "io/images/signatures.h"

#include <stb/stb_image.h>
#include <stdlib.h>
#include <string.h>

enum { COMPRESSION_AT = 30 };

static fsp_status measure(fsp_run *run, byte_span file, image_header *header)
{
    /* stb misreads the palettes of OS/2. */
    if (HAS_BYTES(file, BMP_HEADER_LENGTH_AT, "\f"))
        return image_unsupported(run, "OS/2 BMP");
    if (HAS_BYTES(file, COMPRESSION_AT, "\1") || HAS_BYTES(file, COMPRESSION_AT, "\2"))
        return image_unsupported(run, "run-length BMP");
    int width, height;
    if (!stbi_info_from_memory(file.bytes, (int)file.size, &width, &height, NULL) || width < 0)
        return image_damaged(run, &bmp_format, "its header cannot be read");
    /* A negative height means that the top line comes first. */
    header->size = (image_size){(size_t)width, (size_t)llabs(height)};
    return FSP_OK;
}

/* stb takes missing bytes for zeros, so only its source can notice a truncated file. */
typedef struct bmp_source {
    byte_span unread;
    bool ran_out;
} bmp_source;

static void skip_bytes(void *handle, int wanted)
{
    byte_span *unread = &((bmp_source *)handle)->unread;
    size_t count = min_size((size_t)wanted, unread->size);
    *unread = (byte_span){unread->bytes + count, unread->size - count};
}

static int supply_bytes(void *handle, char *bytes, int wanted)
{
    bmp_source *source = handle;
    size_t count = min_size((size_t)wanted, source->unread.size);
    source->ran_out |= count == 0;
    memcpy(bytes, source->unread.bytes, count);
    skip_bytes(source, wanted);
    return (int)count;
}

static int is_at_end(void *handle)
{
    return ((bmp_source *)handle)->unread.size == 0;
}

static fsp_status decode(fsp_run *run, byte_span file, image_size wanted, bool coloured,
                         raster *image)
{
    (void)wanted;
    image_header header = {0};
    FSP_TRY(measure(run, file, &header));
    if (header.size.width * header.size.height / 8 > file.size)
        return image_damaged(run, &bmp_format, "the file ends early");

    static const stbi_io_callbacks callbacks = {supply_bytes, skip_bytes, is_at_end};
    bmp_source source = {.unread = file};
    int width, height;
    uint8_t *samples =
        stbi_load_from_callbacks(&callbacks, &source, &width, &height, NULL, RGB_CHANNELS);
    if (!samples)
        return image_damaged(run, &bmp_format, "it cannot be decoded");
    FSP_TRY(arena_adopt(run, &run->scratch, samples, stbi_image_free));
    if (source.ran_out)
        return image_damaged(run, &bmp_format, "the file ends early");
    return raster_from_rgb(run, samples, header.size, RGB_CHANNELS * header.size.width, coloured,
                           image);
}

const image_format bmp_format = {"BMP", is_bmp, measure, decode, .short_header = true};
