/* The gallery's state. docs/model-format.md lists its arrays. */
#pragma once

#include "face/gallery/gallery.h"

enum { PLAIN, ADAPTED, SPACES };

/* The array "settings". */
typedef struct gallery_settings {
    calibration strangers;
    double prior_distances[SPACES];
} gallery_settings;

enum { SETTINGS_SIZE = sizeof(gallery_settings) / sizeof(double) };

static inline const char *templates_name(size_t which)
{
    return which == PLAIN ? "templates" : "adapted_templates";
}

static inline double space_weight(double adapted_weight, size_t which)
{
    return which == ADAPTED ? adapted_weight : 1 - adapted_weight;
}

static inline vector_rows space_source(gallery_vectors vectors, size_t which)
{
    return which == ADAPTED && vectors.descriptors.size ? vectors.descriptors : vectors.given;
}
