/* Drawn faces of people who do not exist, for the demo, tests and benchmarks. */
#pragma once

#include <stddef.h>
#include <stdint.h>

/* Draws one grey image, line by line, framed alike at every size. A seed and a person's number
 * fix the face; the photo's number adds light, pose, expression and noise. */
void synthetic_face(size_t person, size_t photo, size_t width, size_t height, uint64_t seed,
                    uint8_t *pixels);
