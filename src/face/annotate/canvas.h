/* A colour picture to draw on. Whatever is drawn past its edges is dropped. */
#pragma once

#include "io/images/image.h"

typedef struct canvas {
    int width, height;
    uint8_t *pixels; /* line by line: red, green and blue for each pixel */
} canvas;

typedef struct rectangle {
    int x, y, width, height;
} rectangle;

/* An opacity of 255 replaces the pixel. */
static inline void canvas_blend(canvas picture, int x, int y, const uint8_t colour[RGB_CHANNELS],
                                int opacity)
{
    if (x < 0 || y < 0 || x >= picture.width || y >= picture.height)
        return;
    uint8_t *pixel =
        picture.pixels + RGB_CHANNELS * ((size_t)y * (size_t)picture.width + (size_t)x);
    for (size_t c = 0; c < RGB_CHANNELS; c++)
        pixel[c] = (uint8_t)((colour[c] * opacity + pixel[c] * (UINT8_MAX - opacity)) / UINT8_MAX);
}
