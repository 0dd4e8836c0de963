/* Cuts a stream of JPEG, PGM or PPM images into frames, however its bytes arrive. A whole frame is
 * given as soon as its last byte is there. One that was cut short ends where the next begins. */
#pragma once

#include "io/images/image.h"

typedef struct frame {
    byte_span bytes;     /* valid until the next feed; empty if there is a problem */
    const char *problem; /* NULL, or why no frame could be cut here */
} frame;

/* Start from one that is zeroed but for `limit`, and free its memory at the end. */
typedef struct frame_splitter {
    size_t limit; /* of a frame's bytes */
    bool ended;   /* the caller sets this when no more bytes will come */

    uint8_t *buffer;
    size_t capacity, start, end; /* the bytes from start to end have not been given yet */
    size_t searched;             /* how many of them are known to belong to the first frame */
    size_t overlap;              /* how many of them also ended the frame before */
    bool in_scan;                /* the search has passed a JPEG's headers */
    bool skipping;               /* over damage that has been reported */
    arena memory;
} frame_splitter;

FSP_MUST_USE fsp_status splitter_feed(fsp_run *run, frame_splitter *splitter, byte_span bytes);
/* False if it needs more bytes. */
bool splitter_next(frame_splitter *splitter, frame *next);
