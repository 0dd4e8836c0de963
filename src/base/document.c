#include "base/document.h"

#include "base/text.h"

#include <math.h>

static fsp_status unless_failed(fsp_run *run, bool failed)
{
    return failed ? run_fail(run, FSP_ERROR_DATA,
                             "cannot write JSON: a name is not UTF-8, or memory ran out")
                  : FSP_OK;
}

static void release(void *value)
{
    json_decref(value);
}

fsp_status document_own(fsp_run *run, json_t *value)
{
    FSP_TRY(unless_failed(run, !value));
    return arena_adopt(run, &run->scratch, value, release);
}

fsp_status document_set(fsp_run *run, json_t *object, const char *key, json_t *value)
{
    return unless_failed(run, json_object_set_new(object, key, value) != 0);
}

fsp_status document_append(fsp_run *run, json_t *array, json_t *value)
{
    return unless_failed(run, json_array_append_new(array, value) != 0);
}

fsp_status document_spell(fsp_run *run, const char *text, json_t **string)
{
    *string = json_string(text);
    if (*string)
        return FSP_OK;
    text_builder spelt = text_in(&run->scratch);
    for (const unsigned char *byte = (const unsigned char *)text; *byte; byte++)
        FSP_TRY(text_append(run, &spelt, *byte < 0x80 ? "%c" : "\\x%02x", *byte));
    *string = json_string(spelt.characters);
    return FSP_OK;
}

fsp_status document_set_text(fsp_run *run, json_t *object, const char *key, const char *text)
{
    json_t *string;
    FSP_TRY(document_spell(run, text, &string));
    return document_set(run, object, key, string);
}

fsp_status document_add_list(fsp_run *run, json_t *object, const char *key, json_t **list)
{
    *list = json_array();
    return document_set(run, object, key, *list);
}

/* The list with the value added, or NULL once anything has failed. */
static json_t *extended(json_t *list, json_t *value)
{
    if (json_array_append_new(list, value) == 0)
        return list;
    json_decref(list);
    return NULL;
}

json_t *document_names(const char *const *names, size_t count)
{
    if (!names)
        return json_null();
    json_t *list = json_array();
    for (size_t i = 0; list && i < count; i++)
        list = extended(list, json_string(names[i]));
    return list;
}

json_t *document_reals(const double *values, size_t count)
{
    json_t *list = json_array();
    for (size_t i = 0; list && i < count; i++)
        list = extended(list, isfinite(values[i]) ? json_real(values[i]) : json_null());
    return list;
}

json_t *document_number(double value)
{
    if (!isfinite(value))
        return json_null();
    return value == rint(value) && fabs(value) < 0x1p53 ? json_integer((json_int_t)value)
                                                        : json_real(value);
}

fsp_status document_text(fsp_run *run, const json_t *document, char **text)
{
    *text = json_dumps(document, JSON_INDENT(1));
    return unless_failed(run, !*text);
}
