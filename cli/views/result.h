/* A command's result is a JSON document, printed as it is or put into words. */
#pragma once

#include "facespace.h"

#include <jansson.h>

/* Parses and frees the library's text. */
json_t *result_from_text(char *text);
void result_set(json_t *object, const char *key, json_t *value);
void result_append(json_t *list, json_t *value);
/* Sets a member to the library's description of the data. */
FSP_MUST_USE fsp_status result_add_data(fsp_context *context, json_t *object, const char *key,
                                        const fsp_data *data);
/* A string, with \xNN for the bytes of a file name that is not UTF-8. */
json_t *result_name(const char *name);
char *result_json_text(const json_t *result); /* the caller frees it */
void result_print_json(const json_t *result);
void result_print_json_line(const json_t *result);

/* A missing member is "", 0 or an empty list. */
const char *text_at(const json_t *object, const char *key);
double number_at(const json_t *object, const char *key);
size_t count_at(const json_t *object, const char *key);
size_t length_at(const json_t *object, const char *key);
/* NULL past the end. */
json_t *item_at(const json_t *object, const char *key, size_t index);
/* Here it is NaN, which a table shows as no value. */
double number_or_nan_at(const json_t *object, const char *key);
double percent_at(const json_t *object, const char *key);

#define FOR_EACH_AT(item, object, key)                                                             \
    for (size_t item##_index = 0; ((item) = item_at(object, key, item##_index)); item##_index++)
