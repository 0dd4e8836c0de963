/* A cascade as its file describes it. */
#pragma once

#include "face/detect/cascade/cascade.h"

typedef struct rectangle {
    int x, y, width, height;
    float weight;
} rectangle;

typedef struct feature {
    rectangle parts[WINDOW_RECTANGLES];
    size_t count;
    bool tilted;
} feature;

typedef struct tree_node {
    int sides[2], feature;
    uint8_t place;
    float threshold, leaves[2];
} tree_node;

typedef struct cascade_source {
    tree_node *nodes;
    feature *features;
    size_t node_count, feature_count;
} cascade_source;

/* Fills in the model's window and stages. The source is in scratch, and its features are not yet
 * known to exist or to lie in the window. */
FSP_MUST_USE fsp_status cascade_read_xml(fsp_run *run, const char *path, cascade *model,
                                         cascade_source *source);
