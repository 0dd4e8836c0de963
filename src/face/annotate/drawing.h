/* Boxes and captions on a picture. */
#pragma once

#include "face/annotate/canvas.h"

/* A face of width 0 gets no box, and its caption goes to the top left. Any caption may be NULL, and
 * so may the list. */
FSP_MUST_USE fsp_status draw_faces(fsp_run *run, canvas picture, const rectangle *faces,
                                   const char *const *captions, size_t count);
