#include "report/search_settings.h"

#include "base/text.h"
#include "report/reading.h"

#include <string.h>

static fsp_status record(fsp_run *run, setting_list *list, setting wanted, size_t candidate,
                         const char *value)
{
    setting *one = list->items, *end = one + list->count;
    while (one < end && (one->slot != wanted.slot || strcmp(one->stage, wanted.stage) != 0 ||
                         strcmp(one->key, wanted.key) != 0))
        one++;
    if (one == end) {
        if (list->count == MOST_SETTINGS)
            return FSP_OK;
        list->items[list->count++] = wanted;
        TRY_SCRATCH_ZEROS(run, one->values, list->candidates);
    }
    one->values[candidate] = value;
    return FSP_OK;
}

/* Cuts up text of the form "stage(key=value, key=value) | stage". */
static fsp_status read_pipeline(fsp_run *run, setting_list *list, size_t candidate, char *text)
{
    for (size_t slot = 0; text; slot++) {
        char *rest, *stage = strtok_r(strsep(&text, "|"), " (", &rest);
        if (!stage)
            continue;
        FSP_TRY(record(run, list, (setting){slot, stage, "", NULL}, candidate, stage));
        for (char *value; (value = strtok_r(NULL, " ,)", &rest));) {
            const char *key = strsep(&value, "=");
            FSP_TRY(record(run, list, (setting){slot, stage, key, NULL}, candidate, value));
        }
    }
    return FSP_OK;
}

static bool varies(const setting *one, size_t candidates)
{
    for (size_t i = 0; i < candidates; i++)
        if (!one->values[i] || strcmp(one->values[i], one->values[0]) != 0)
            return true;
    return false;
}

fsp_status settings_read(fsp_run *run, const json_t *candidates, setting_list *list)
{
    *list = (setting_list){.candidates = json_array_size(candidates)};
    for (size_t i = 0; i < list->candidates; i++) {
        const char *pipeline = text_at(json_array_get(candidates, i), "pipeline");
        char *copy;
        TRY_COPY(run, &run->scratch, copy, pipeline, strlen(pipeline) + 1);
        FSP_TRY(read_pipeline(run, list, i, copy));
    }
    size_t kept = 0;
    for (size_t i = 0; i < list->count; i++)
        if (varies(&list->items[i], list->candidates))
            list->items[kept++] = list->items[i];
    list->count = kept;
    return FSP_OK;
}

fsp_status settings_name(fsp_run *run, const setting_list *list, size_t candidate,
                         const setting *omitted, const char **name)
{
    text_builder text = text_in(&run->scratch);
    for (const setting *one = list->items; one < list->items + list->count; one++)
        if (one != omitted && one->values[candidate])
            FSP_TRY(text_append(run, &text, "%s%s%s%s", text.length ? ", " : "", one->key,
                                *one->key ? "=" : "", one->values[candidate]));
    *name = text.characters;
    return FSP_OK;
}

double setting_number(const setting *one, size_t candidate)
{
    const char *text = one->values[candidate], *end;
    if (!text)
        return NAN;
    double value = real_parse(text, &end);
    return end == text || *end ? NAN : value;
}
