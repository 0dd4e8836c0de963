/* A face model's description, in words. */
#pragma once

#include <jansson.h>

/* Its people, its vectors, and how it will do on strangers and on those it knows. Prints nothing
 * for other models. */
void gallery_view(const json_t *model);
