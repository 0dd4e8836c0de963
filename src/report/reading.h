/* Reading results. A missing member is "", NaN, 0 or an empty list, so no document is unsafe. */
#pragma once

#include "base/document.h"

#include <math.h>

#define FOR_EACH_AT(item, object, key)                                                             \
    for (size_t item##_index = 0; ((item) = item_at(object, key, item##_index)); item##_index++)

static inline const char *text_of(const json_t *value)
{
    return json_is_string(value) ? json_string_value(value) : "";
}

static inline const char *text_at(const json_t *object, const char *key)
{
    return text_of(json_object_get(object, key));
}

static inline double number_at(const json_t *object, const char *key)
{
    const json_t *value = json_object_get(object, key);
    return json_is_number(value) ? json_number_value(value) : NAN;
}

static inline size_t count_at(const json_t *object, const char *key)
{
    return (size_t)json_integer_value(json_object_get(object, key));
}

/* In percent. */
typedef struct interval {
    double mean, ci95;
} interval;

static inline interval interval_at(const json_t *object, const char *key)
{
    const json_t *summary = json_object_get(object, key);
    return (interval){100 * number_at(summary, "mean"), 100 * number_at(summary, "ci95")};
}
