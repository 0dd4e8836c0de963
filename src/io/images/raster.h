/* Images in memory, and the bytes that they are decoded from. */
#pragma once

#include "base/run.h"

typedef struct image_size {
    size_t width, height;
} image_size;

typedef struct grey_image {
    image_size size;
    const uint8_t *pixels; /* line by line */
} grey_image;

enum { RGB_CHANNELS = 3 };

typedef struct colour_image {
    image_size size;
    const uint8_t *pixels; /* line by line: red, green and blue for each pixel */
} colour_image;

/* An image of either kind. */
typedef struct raster {
    image_size size;
    bool coloured;         /* red, green and blue for each pixel, in place of one grey byte */
    const uint8_t *pixels; /* line by line */
} raster;

static inline size_t channel_count(bool coloured)
{
    return coloured ? RGB_CHANNELS : 1;
}

typedef struct byte_span {
    const uint8_t *bytes;
    size_t size;
} byte_span;
