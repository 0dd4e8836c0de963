#include "io/images/format.h"
#include "io/images/signatures.h"

#include <string.h>
#include <strings.h>

static bool is_jpeg_2000(byte_span start)
{
    return HAS_BYTES(start, 0, "\0\0\0\fjP  ");
}

static bool is_jpeg_xl(byte_span start)
{
    return HAS_BYTES(start, 0, "\0\0\0\fJXL ") || HAS_BYTES(start, 0, "\xFF\n");
}

#ifdef FSP_WITHOUT_CODECS
const image_format png_format = {.name = "PNG", .matches = is_png};
const image_format jpeg_format = {.name = "JPEG", .matches = is_jpeg};
const image_format gif_format = {.name = "GIF", .matches = is_gif};
const image_format bmp_format = {.name = "BMP", .matches = is_bmp};
const image_format tiff_format = {.name = "TIFF", .matches = is_tiff};
const image_format webp_format = {.name = "WebP", .matches = is_webp};
#endif

static const image_format *const formats[] = {
    &pnm_format,
    &png_format,
    &jpeg_format,
    &gif_format,
    &bmp_format,
    &tiff_format,
    &webp_format,
    &heif_format,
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
