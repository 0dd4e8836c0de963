/* What an image format supplies. A new format is its file and one line in formats.c. */
#pragma once

#include "io/images/image.h"

#include <string.h>

typedef struct image_header {
    image_size size; /* as stored */
    int orientation; /* EXIF's: 2 to 8 mirror or turn the image, and any other value does not */
} image_header;

typedef struct image_format {
    const char *name;
    bool (*matches)(byte_span start);
    /* These two are NULL for a format that is recognised but not read. `decode` follows `measure`,
     * once the size is known to be within the limit. It works in scratch, and its sizes are as
     * stored. */
    fsp_status (*measure)(fsp_run *run, byte_span file, image_header *header);
    fsp_status (*decode)(fsp_run *run, byte_span file, image_size wanted, bool coloured,
                         raster *image);
    bool short_header; /* `measure` is worth trying on the start of the file */
} image_format;

extern const image_format pnm_format, png_format, jpeg_format, gif_format, bmp_format, tiff_format,
    webp_format, heif_format;

/* NULL if no signature matches. */
const image_format *image_format_of(byte_span start);

/* Whether `file` holds the bytes of a string literal at `offset`. */
#define HAS_BYTES(file, offset, literal) has_bytes(file, offset, literal, sizeof(literal) - 1)
bool has_bytes(byte_span file, size_t offset, const char *bytes, size_t count);

static inline fsp_status image_damaged(fsp_run *run, const image_format *format, const char *cause)
{
    return run_fail(run, FSP_ERROR_DATA, "the %s image is damaged (%s); replace or remove it",
                    format->name, cause);
}

/* Refuses one form of a format that is otherwise read. */
static inline fsp_status image_unsupported(fsp_run *run, const char *form)
{
    return run_fail(run, FSP_ERROR_DATA, "%s images are not supported; convert it to PNG", form);
}

/* The weights of ITU-R BT.601, which are also JPEG's. Grey stays exactly as it is. */
static inline uint8_t luma(uint32_t red, uint32_t green, uint32_t blue)
{
    return (uint8_t)((19595 * red + 38470 * green + 7471 * blue + 32768) >> 16);
}

static inline void copy_pixel(uint8_t *target, const uint8_t *source, bool coloured)
{
    if (coloured)
        memcpy(target, source, RGB_CHANNELS);
    else
        *target = *source;
}

/* Writes `count` pixels of one or three channels as grey or in colour, `spacing` pixels apart. */
static inline void convert_pixels(const uint8_t *samples, size_t channels, size_t count,
                                  bool coloured, uint8_t *pixels, size_t spacing)
{
    if (!coloured) {
        for (size_t i = 0; i < count; i++, samples += channels)
            pixels[i * spacing] =
                channels == 1 ? samples[0] : luma(samples[0], samples[1], samples[2]);
        return;
    }
    for (size_t i = 0; i < count; i++, samples += channels, pixels += spacing * RGB_CHANNELS)
        for (size_t c = 0; c < RGB_CHANNELS; c++)
            pixels[c] = samples[channels == 1 ? 0 : c];
}

/* From lines of red, green and blue bytes, `stride` bytes apart. The pixels are those same bytes,
 * or in scratch. */
FSP_MUST_USE fsp_status raster_from_rgb(fsp_run *run, const uint8_t *samples, image_size size,
                                        size_t stride, bool coloured, raster *image);

/* Samples of up to 16 bits, line by line, with one or three for each pixel. */
typedef struct deep_image {
    image_size size;
    size_t channels;
    const uint16_t *samples;
    uint16_t maximum; /* as the file states it; no sample is larger */
    bool inverted;    /* 0 is white */
} deep_image;

/* Scales the samples to bytes, in scratch. If the maximum is 65535, which says nothing of the
 * camera, the scale is that of the bits which the image uses. */
FSP_MUST_USE fsp_status raster_from_deep(fsp_run *run, deep_image deep, bool coloured,
                                         raster *image);
