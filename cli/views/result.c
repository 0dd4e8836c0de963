#include "views/result.h"

#include "terminal/console.h"
#include "terminal/progress.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

/* A double holds these for certain; with more, 0.1 would print as 0.10000000000000001. */
enum { REAL_DIGITS = 15 };

json_t *result_from_text(char *text)
{
    json_t *result = json_loads(text, 0, NULL);
    fsp_text_free(text);
    return allocated(result);
}

void result_set(json_t *object, const char *key, json_t *value)
{
    allocated(json_object_set_new(object, key, value) == 0 ? object : NULL);
}

void result_append(json_t *list, json_t *value)
{
    allocated(json_array_append_new(list, value) == 0 ? list : NULL);
}

fsp_status result_add_data(fsp_context *context, json_t *object, const char *key,
                           const fsp_data *data)
{
    char *text;
    TRY(fsp_data_describe(context, data, &text));
    result_set(object, key, result_from_text(text));
    return FSP_OK;
}

json_t *result_name(const char *name)
{
    json_t *string = json_string(name);
    if (string)
        return string;
    char *spelt = escaped(name, strlen(name));
    string = json_string(spelt);
    free(spelt);
    return allocated(string);
}

/* In ASCII, no name can act on a terminal. */
static const size_t json_style = JSON_ENSURE_ASCII | JSON_REAL_PRECISION(REAL_DIGITS);

char *result_json_text(const json_t *result)
{
    return allocated(json_dumps(result, json_style | JSON_INDENT(2)));
}

void result_print_json_line(const json_t *result)
{
    char *text = allocated(json_dumps(result, json_style));
    puts(text);
    free(text);
}

void result_print_json(const json_t *result)
{
    char *text = result_json_text(result);
    progress_erase();
    puts(text);
    free(text);
}

const char *text_at(const json_t *object, const char *key)
{
    const char *text = json_string_value(json_object_get(object, key));
    return text ? text : "";
}

double number_at(const json_t *object, const char *key)
{
    return json_number_value(json_object_get(object, key));
}

size_t count_at(const json_t *object, const char *key)
{
    return (size_t)number_at(object, key);
}

size_t length_at(const json_t *object, const char *key)
{
    return json_array_size(json_object_get(object, key));
}

json_t *item_at(const json_t *object, const char *key, size_t index)
{
    return json_array_get(json_object_get(object, key), index);
}

double number_or_nan_at(const json_t *object, const char *key)
{
    return json_is_number(json_object_get(object, key)) ? number_at(object, key) : NAN;
}

double percent_at(const json_t *object, const char *key)
{
    return 100 * number_or_nan_at(object, key);
}
