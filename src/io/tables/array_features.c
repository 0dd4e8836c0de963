#include "io/tables/array_features.h"

#include "base/text.h"
#include "io/tables/notes.h"

#include <stdlib.h>

/* By name, or else by number. All features that share a name are marked. */
static bool mark(const fsp_data *data, const char *given, bool *marked)
{
    bool found = false;
    for (int any_case = 0; any_case < 2 && !found && data->feature_names; any_case++)
        for (size_t j = 0; j < data->features; j++)
            if ((any_case ? strcasecmp : strcmp)(data->feature_names[j], given) == 0)
                found = marked[j] = true;
    char *end;
    size_t number = strtoul(given, &end, 10);
    if (!found && !*end && number >= 1 && number <= data->features)
        found = marked[number - 1] = true;
    return found;
}

static fsp_status mark_each(fsp_run *run, const table_request *request, const sample_sheet *own,
                            const fsp_data *data, bool ignore, bool **marked)
{
    const fsp_load_options *options = request->options;
    const char *const *given = ignore ? options->ignore : options->keep;
    TRY_SCRATCH_ZEROS(run, *marked, data->features);
    for (size_t i = 0; i < (ignore ? options->ignore_count : options->keep_count); i++)
        if (!mark(data, given[i], *marked) && !request->schema &&
            !(ignore && (sheet_find(request->sheet, given[i]) || sheet_find(own, given[i]))))
            return run_fail(run, FSP_ERROR_DATA,
                            "no feature is called '%s'; give %s %sa number from 1 to %zu", given[i],
                            ignore ? "--ignore" : "--keep", data->feature_names ? "a name or " : "",
                            data->features);
    return FSP_OK;
}

/* Features without names get those of the columns that they were, as in a saved table. */
static fsp_status keep_features(fsp_run *run, const int32_t *kept, size_t count, fsp_data *data)
{
    const char **names;
    TRY_ALLOC(run, &data->memory, names, count);
    for (size_t j = 0; j < count; j++)
        TRY_POINTER(names[j], data->feature_names
                                  ? data->feature_names[kept[j]]
                                  : text_format(run, &data->memory, "f%d", kept[j]));
    fsp_data narrow = data_reshaped(data, (data_form){.features = count});
    fsp_status status = data_gather_columns(run, data, kept, &narrow);
    data_borrow_values(&narrow, data);
    arena_move(&data->memory, &narrow.memory);
    data->features = count;
    data->feature_names = names;
    return status;
}

static fsp_status note_ignored(fsp_run *run, size_t feature, fsp_data *data)
{
    const char *name = data->feature_names ? data->feature_names[feature] : NULL, *words;
    if (!name)
        TRY_TEXT(run, name, "%zu", feature + 1);
    TRY_TEXT(run, words, "not used: feature %s", name);
    return notes_add(run, (data_note){name, "ignored", NULL}, words, data);
}

fsp_status features_choose(fsp_run *run, const table_request *request, const sample_sheet *own,
                           fsp_data *data)
{
    for (size_t i = 0; i < request->options->id_count && !request->options->reused; i++)
        if (!sheet_find(request->sheet, request->options->ids[i]))
            return run_fail(run, FSP_ERROR_DATA, "--id %s names no column of the sample sheet",
                            request->options->ids[i]);
    if (!request->options->ignore_count && !request->options->keep_count)
        return FSP_OK;
    bool *ignored, *wanted;
    int32_t *kept;
    size_t count = 0;
    FSP_TRY(mark_each(run, request, own, data, true, &ignored));
    FSP_TRY(mark_each(run, request, own, data, false, &wanted));
    TRY_SCRATCH(run, kept, data->features);
    for (size_t j = 0; j < data->features; j++) {
        if (ignored[j] && wanted[j])
            return run_fail(run, FSP_ERROR_USAGE, "--ignore and --keep both name feature %zu",
                            j + 1);
        if (ignored[j])
            FSP_TRY(note_ignored(run, j, data));
        else
            kept[count++] = (int32_t)j;
    }
    if (count == data->features)
        return FSP_OK;
    if (!count || data->width || libsvm_recognises(request))
        return run_fail(run, FSP_ERROR_USAGE, "--ignore cannot leave out %s",
                        !count        ? "every feature"
                        : data->width ? "pixels of a stack of images"
                                      : "an index of LIBSVM text");
    return keep_features(run, kept, count, data);
}
