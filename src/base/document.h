/* JSON documents, on jansson. Its constructors return NULL for NaN, for text that is not UTF-8 and
 * when memory runs out; these functions take over the value and turn that into a status. */
#pragma once

#include "base/run.h"

#include <jansson.h>

/* The run's scratch owns `value`. */
FSP_MUST_USE fsp_status document_own(fsp_run *run, json_t *value);
FSP_MUST_USE fsp_status document_set(fsp_run *run, json_t *object, const char *key, json_t *value);
FSP_MUST_USE fsp_status document_append(fsp_run *run, json_t *array, json_t *value);
/* For text that may hold names of files, which need not be UTF-8. Its bytes are then spelt as \xNN.
 */
FSP_MUST_USE fsp_status document_spell(fsp_run *run, const char *text, json_t **string);
FSP_MUST_USE fsp_status document_set_text(fsp_run *run, json_t *object, const char *key,
                                          const char *text);
/* Adds an empty array to an object. */
FSP_MUST_USE fsp_status document_add_list(fsp_run *run, json_t *object, const char *key,
                                          json_t **list);

/* Null for a NULL list. */
json_t *document_names(const char *const *names, size_t count);
json_t *document_reals(const double *values, size_t count);
/* A whole number where the value is one, and null where it is not finite. */
json_t *document_number(double value);

/* Of the list under `key`: NULL and 0 where there is none. */
static inline const json_t *item_at(const json_t *object, const char *key, size_t index)
{
    return json_array_get(json_object_get(object, key), index);
}

static inline size_t length_at(const json_t *object, const char *key)
{
    return json_array_size(json_object_get(object, key));
}

/* Text for the caller to free with fsp_text_free. */
FSP_MUST_USE fsp_status document_text(fsp_run *run, const json_t *document, char **text);
