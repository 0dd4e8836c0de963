/* A pretrained network that turns an aligned colour crop of a face into a vector. */
#pragma once

#include "face/networks/runtime.h"

enum { EMBEDDER_LANDMARKS = 5 };

typedef struct embedder {
    const char *identity; /* NAME:SHA256, of all that changes the vectors */
    size_t width, height; /* of a crop */
    /* Where a crop has the eyes, the tip of the nose and the corners of the mouth, each pair from
     * the picture's left to its right, as x and y. The first pixel's centre is (0, 0). */
    double landmarks[EMBEDDER_LANDMARKS][2];
    size_t dimensions; /* of a vector */

    network *net;
    bool bgr;      /* the order of the network's input planes */
    float mean[3]; /* of red, green and blue; the network gets (value - mean) * scale */
    float scale;
} embedder;

/* Whether the default network's file and the runtime are both there. */
bool embedder_available(void);

/* `choice` is a name (dlib, sface, arcface), the path of a description, or NULL for dlib. Opening
 * the same one again is quick. */
FSP_MUST_USE fsp_status embedder_open(fsp_run *run, arena *owner, const char *choice,
                                      const embedder **opened);
/* Opens the embedder that made a model's vectors, and refuses any other. With a NULL `choice` it
 * goes by the name in `identity`. */
FSP_MUST_USE fsp_status embedder_open_recorded(fsp_run *run, arena *owner, const char *identity,
                                               const char *choice, const embedder **opened);

/* `crop` is height x width pixels of red, green and blue bytes. `vector` gets the mean of the
 * network's answers for it and for its mirror image. Threads may share an embedder. */
FSP_MUST_USE fsp_status embedder_embed(fsp_run *run, const embedder *e, const uint8_t *crop,
                                       float *vector);
