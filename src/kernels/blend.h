/* The two passes of resizing an 8-bit image, in fixed point. The versions agree exactly. */
#pragma once

#include <stddef.h>
#include <stdint.h>

enum {
    BLEND_WEIGHT_BITS = 14, /* one output's weights may be negative, and sum to 1 << this */
    BLEND_LINE_BITS = 6,    /* of fraction, kept between the passes; one more is for overshoot */
    BLEND_GROUP = 8         /* each output's weights are padded with zeros to a multiple of this */
};

typedef struct blend_kernels {
    /* Blends `taps` consecutive lines of `width` pixels into one. */
    void (*down)(const uint8_t *source, size_t width, const int16_t *weights, size_t taps,
                 int16_t *line);
    /* Pixel x blends the values from line[first[x]] on; `taps` includes the padding. */
    void (*across)(const int16_t *line, const size_t *first, const int16_t *weights, size_t taps,
                   size_t width, uint8_t *target);
} blend_kernels;

enum {
    BLEND_DOWN_SHIFT = BLEND_WEIGHT_BITS - BLEND_LINE_BITS,
    BLEND_ACROSS_SHIFT = BLEND_WEIGHT_BITS + BLEND_LINE_BITS
};

extern const blend_kernels blend_portable, blend_avx2;
