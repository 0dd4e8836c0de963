/* How the formats that need a library begin. A build without those libraries still knows them. */
#pragma once

#include "io/images/format.h"

enum { BMP_HEADER_LENGTH_AT = 14 };

static inline bool is_png(byte_span start)
{
    return HAS_BYTES(start, 0, "\x89PNG");
}

static inline bool is_jpeg(byte_span start)
{
    return HAS_BYTES(start, 0, "\xFF\xD8\xFF") || HAS_BYTES(start, 0, "\xFF\xD8\0");
}

static inline bool is_gif(byte_span start)
{
    return HAS_BYTES(start, 0, "GIF87a") || HAS_BYTES(start, 0, "GIF89a");
}

/* Text may begin with "BM" too, but has no small binary header length. */
static inline bool is_bmp(byte_span start)
{
    return HAS_BYTES(start, 0, "BM") && HAS_BYTES(start, BMP_HEADER_LENGTH_AT + 1, "\0\0\0");
}

static inline bool is_tiff(byte_span start)
{
    return HAS_BYTES(start, 0, "II*\0") || HAS_BYTES(start, 0, "MM\0*") ||
           HAS_BYTES(start, 0, "II+\0") || HAS_BYTES(start, 0, "MM\0+");
}

static inline bool is_webp(byte_span start)
{
    return HAS_BYTES(start, 0, "RIFF") && HAS_BYTES(start, 8, "WEBP");
}
