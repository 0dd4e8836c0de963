/* Text in DejaVu Sans, which is built into the library. */
#pragma once

#include "face/annotate/canvas.h"

typedef struct text_line {
    const int32_t *characters; /* from left to right */
    size_t count;
} text_line;

typedef struct text_block {
    const text_line *lines;
    size_t line_count;
    int line_height, width, height; /* in pixels */
} text_block;

/* Breaks UTF-8 text into lines of at most `widest` pixels, in scratch. A character that the font
 * lacks is spelt as its code, such as U+674E, so that different names never look the same. */
FSP_MUST_USE fsp_status text_typeset(fsp_run *run, const char *text, int line_height, int widest,
                                     text_block *block);

/* In black, from the block's top left corner. */
FSP_MUST_USE fsp_status text_draw(fsp_run *run, const text_block *block, canvas picture, int left,
                                  int top);
