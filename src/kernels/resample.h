/* The two passes of resizing an 8-bit image, in fixed point. The builds agree exactly. */
#pragma once

#include <stddef.h>
#include <stdint.h>

enum {
    RESAMPLE_WEIGHT_BITS = 14, /* one output's weights may be negative, and sum to 1 << this */
    RESAMPLE_LINE_BITS = 6,    /* of fraction, kept between the passes; one more is for overshoot */
    RESAMPLE_GROUP = 8 /* each output's weights are padded with zeros to a multiple of this */
};

typedef struct resample_kernels {
    /* The weighted sum of `taps` consecutive lines of `width` pixels. */
    void (*vertical)(const uint8_t *source, size_t width, const int16_t *weights, size_t taps,
                     int16_t *line);
    /* Pixel x is a weighted sum of the values from line[first[x]] on; `taps` includes the padding.
     */
    void (*horizontal)(const int16_t *line, const size_t *first, const int16_t *weights,
                       size_t taps, size_t width, uint8_t *target);
} resample_kernels;

enum {
    RESAMPLE_VERTICAL_SHIFT = RESAMPLE_WEIGHT_BITS - RESAMPLE_LINE_BITS,
    RESAMPLE_HORIZONTAL_SHIFT = RESAMPLE_WEIGHT_BITS + RESAMPLE_LINE_BITS
};
