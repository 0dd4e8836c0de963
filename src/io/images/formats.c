#include "io/images/format.h"

#include <string.h>
#include <strings.h>

bool has_bytes(byte_span file, size_t offset, const char *bytes, size_t count)
{
    return offset + count <= file.size && memcmp(file.bytes + offset, bytes, count) == 0;
}

/* Text may begin with "BM" too, but has no small binary header length. */
static bool is_bmp(byte_span start)
{
    return HAS_BYTES(start, 0, "BM") && HAS_BYTES(start, 15, "\0\0\0");
}

static bool is_tiff(byte_span start)
{
    return HAS_BYTES(start, 0, "II*\0") || HAS_BYTES(start, 0, "MM\0*");
}

static bool is_webp(byte_span start)
{
    return HAS_BYTES(start, 0, "RIFF") && HAS_BYTES(start, 8, "WEBP");
}

static bool is_heif(byte_span start)
{
    return HAS_BYTES(start, 4, "ftyphei") || HAS_BYTES(start, 4, "ftypmif1") ||
           HAS_BYTES(start, 4, "ftypavif");
}

static bool is_jpeg_2000(byte_span start)
{
    return HAS_BYTES(start, 0, "\0\0\0\fjP  ");
}

static bool is_jpeg_xl(byte_span start)
{
    return HAS_BYTES(start, 0, "\0\0\0\fJXL ") || HAS_BYTES(start, 0, "\xFF\n");
}

static const image_format *const formats[] = {
    &pnm_format,
    &png_format,
    &jpeg_format,
    &gif_format,
    &(const image_format){.name = "BMP", .matches = is_bmp},
    &(const image_format){.name = "TIFF", .matches = is_tiff},
    &(const image_format){.name = "WebP", .matches = is_webp},
    &(const image_format){.name = "HEIC or AVIF", .matches = is_heif},
    &(const image_format){.name = "JPEG 2000", .matches = is_jpeg_2000},
    &(const image_format){.name = "JPEG XL", .matches = is_jpeg_xl},
};

const image_format *image_format_of(byte_span start)
{
    for (size_t i = 0; i < COUNT_OF(formats); i++)
        if (formats[i]->matches(start))
            return formats[i];
    return NULL;
}

bool has_image_ending(const char *path)
{
    static const char *const endings[] = {
        ".pgm", ".ppm", ".pbm",  ".pnm",  ".pam",  ".png",  ".jpg",  ".jpeg", ".jfif", ".gif",
        ".bmp", ".tif", ".tiff", ".webp", ".heic", ".heif", ".avif", ".jp2",  ".jxl",  ".tga"};
    const char *ending = strrchr(path, '.');
    for (size_t i = 0; ending && i < COUNT_OF(endings); i++)
        if (strcasecmp(ending, endings[i]) == 0)
            return true;
    return false;
}
