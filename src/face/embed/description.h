/* How to use an ONNX embedder, from a small JSON file; docs/networks.md lists its keys. */
#pragma once

#include "face/embed/embedder.h"

typedef struct embedder_description {
    const char *name;
    const char *path; /* of the network */
    embedder usage;   /* all but the identity, the dimensions and the network */
} embedder_description;

/* `choice` is the path of a description if it ends in .json. Otherwise it is the name of one that
 * is built in, or that the networks' folder has as NAME.json. The texts are in scratch. */
FSP_MUST_USE fsp_status description_find(fsp_run *run, const char *choice,
                                         embedder_description *found);

/* Letters, digits, - and _, so that it is no path. */
bool is_embedder_name(const char *text);
