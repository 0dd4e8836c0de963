/* BMP, on stb_image. Transparency is ignored. */
#include "io/images/format.h"
#include "io/images/signatures.h"

#include <endian.h>
#include <stb/stb_image.h>
#include <stdlib.h>
#include <string.h>

enum { PIXEL_OFFSET_AT = 10, DEPTH_AT = 28, COMPRESSION_AT = 30, SHORTEST_HEADERS = 54 };
enum { BIT_FIELDS = 3, MASKS_SIZE = 12, PALETTE_ENTRY_SIZE = 4 };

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

static size_t number_at(byte_span file, size_t offset)
{
    uint32_t number;
    memcpy(&number, file.bytes + offset, sizeof number);
    return le32toh(number);
}

/* Where the headers and the largest palette that the pixels can use would end. */
static size_t end_of_headers(byte_span file)
{
    size_t end = BMP_HEADER_LENGTH_AT + number_at(file, BMP_HEADER_LENGTH_AT);
    size_t depth = file.bytes[DEPTH_AT];
    if (depth <= 8)
        return end + ((size_t)PALETTE_ENTRY_SIZE << depth);
    bool masks_follow = end == SHORTEST_HEADERS && number_at(file, COMPRESSION_AT) == BIT_FIELDS;
    return masks_follow ? end + MASKS_SIZE : end;
}

/* Padding or an unused palette may lie before the pixels. stb miscounts it, so it gets a copy
 * without. */
static fsp_status close_gap(fsp_run *run, byte_span *file)
{
    if (file->size < SHORTEST_HEADERS || number_at(*file, PIXEL_OFFSET_AT) > file->size)
        return image_damaged(run, &bmp_format, "the file ends early");
    size_t start = end_of_headers(*file), end = number_at(*file, PIXEL_OFFSET_AT);
    if (start >= end)
        return FSP_OK;
    uint8_t *copy;
    size_t size = file->size - (end - start);
    TRY_SCRATCH(run, copy, size);
    memcpy(copy, file->bytes, start);
    memcpy(copy + start, file->bytes + end, file->size - end);
    uint32_t offset = htole32((uint32_t)start);
    memcpy(copy + PIXEL_OFFSET_AT, &offset, sizeof offset);
    *file = (byte_span){copy, size};
    return FSP_OK;
}

static fsp_status decode(fsp_run *run, byte_span file, image_size wanted, bool coloured,
                         raster *image)
{
    (void)wanted;
    image_header header = {0};
    FSP_TRY(measure(run, file, &header));
    if (header.size.width * header.size.height / 8 > file.size)
        return image_damaged(run, &bmp_format, "the file ends early");
    FSP_TRY(close_gap(run, &file));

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
