/* The detector of Viola and Jones (2001), on the cascades that OpenCV publishes. */
#pragma once

#include "base/run.h"

#define CASCADE_FACES "haarcascade_frontalface_alt2.xml"

typedef struct cascade cascade;

typedef struct face_box {
    double x, y, width, height;
    size_t votes; /* how many windows found it */
} face_box;

/* A zero means the default. */
typedef struct detect_settings {
    double smallest, largest; /* widths in pixels; default the cascade's window, and no bound */
    double scale_step;        /* from one size to the next; at least 1.01, default 1.1 */
    size_t least_votes;       /* default 4 */
} detect_settings;

/* A name without a slash is looked for in the folder FACESPACE_CASCADES, or else in the Python
 * package and in Debian's opencv-data. Threads may share the result. */
FSP_MUST_USE fsp_status cascade_load(fsp_run *run, arena *owner, const char *name_or_path,
                                     const cascade **result);

/* Searches 8-bit grey rows. The boxes are in the run's scratch, largest first, and inside the
 * image. Time grows with width x height / smallest^2. */
FSP_MUST_USE fsp_status cascade_detect(fsp_run *run, const cascade *model, const uint8_t *pixels,
                                       size_t width, size_t height, const detect_settings *settings,
                                       face_box **boxes, size_t *count);
