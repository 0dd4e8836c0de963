/* Where captions go in a picture. */
#pragma once

#include "face/annotate/canvas.h"

/* Sets the position of each caption, whose size is given: inside the picture, clear of the other
 * captions, near its face, and off all faces if there is room nearby. One of width 0 is passed
 * over. Returns how many found no room; their width becomes 0. */
size_t place_captions(canvas picture, const rectangle *faces, rectangle *captions, size_t count);
