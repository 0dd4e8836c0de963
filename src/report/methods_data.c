#include "report/methods_data.h"

#include "data/description.h"
#include "report/reading.h"

#include <string.h>

enum { MOST_NAMED = 8 };

static bool has_role(const data_note *note, const char *role)
{
    return note->column && strcmp(note->role, role) == 0;
}

/* `format` takes the name of the column with this role, if there is one. */
#define SAY_COLUMN(out, data, role, format)                                                        \
    for (size_t note = 0; note < (data)->note_count; note++)                                       \
        if (has_role(&(data)->notes[note], role))                                                  \
    SAY(out, format, (data)->notes[note].column)

static fsp_status say_classes(prose *out, const fsp_data *data)
{
    size_t *sizes, present, least = SIZE_MAX, most = 0;
    FSP_TRY(data_class_sizes(out->run, data, &sizes, &present));
    SAY(out, ", in %zu class%s", data->classes, data->classes == 1 ? "" : "es");
    SAY_COLUMN(out, data, "label", " given by the column “%s”");
    for (size_t label = 0; label < data->classes; label++) {
        least = min_size(least, sizes[label]);
        most = max_size(most, sizes[label]);
        if (data->classes <= MOST_NAMED)
            SAY(out, "%s%zu of “%s”", label ? list_separator(label, data->classes) : ": ",
                sizes[label], data->class_names[label]);
    }
    if (data->classes > MOST_NAMED && least == most)
        SAY(out, ", with %zu sample%s each", most, plural(most));
    else if (data->classes > MOST_NAMED)
        SAY(out, ", with %zu to %zu samples each", least, most);
    return FSP_OK;
}

static void say_set_aside(prose *out, const fsp_data *data, const char *role, const char *fate)
{
    size_t count = 0, named = 0;
    for (size_t i = 0; i < data->note_count; i++)
        count += has_role(&data->notes[i], role);
    if (count == 0)
        return;
    SAY(out, "The column%s ", plural(count));
    for (const data_note *note = data->notes; named < min_size(count, MOST_NAMED); note++) {
        if (!has_role(note, role))
            continue;
        SAY(out, "%s“%s”", list_separator(named++, min_size(count, MOST_NAMED + 1)), note->column);
        if (note->reason && strcmp(role, "ignored") == 0)
            SAY(out, " (%s)", note->reason);
    }
    if (count > named)
        SAY(out, " and %zu more", count - named);
    SAY(out, " %s %s. ", count == 1 ? "was" : "were", fate);
}

fsp_status count_groups(fsp_run *run, const fsp_data *data, size_t *count)
{
    bool *seen;
    TRY_SCRATCH_ZEROS(run, seen, data_group_bound(data));
    *count = 0;
    for (size_t row = 0; row < data->rows; row++) {
        *count += !seen[data_group(data, row)];
        seen[data_group(data, row)] = true;
    }
    return FSP_OK;
}

static fsp_status say_groups(prose *out, const fsp_data *data)
{
    size_t groups;
    FSP_TRY(count_groups(out->run, data, &groups));
    SAY(out, "The samples formed %zu group%s", groups, plural(groups));
    SAY_COLUMN(out, data, "group", ", given by the column “%s”");
    SAY(out, ". ");
    return FSP_OK;
}

fsp_status say_data(prose *out, const fsp_data *data)
{
    json_t *description;
    FSP_TRY(data_describe(out->run, data, &description));
    if (data->width)
        SAY(out, "The data comprised %zu images of %zu × %zu pixels", data->rows, data->width,
            data->height);
    else
        SAY(out, "The data comprised %zu samples of %zu feature%s", data->rows, data->features,
            plural(data->features));
    if (data->labels)
        FSP_TRY(say_classes(out, data));
    SAY(out, ". ");
    say_set_aside(out, data, "id", "used only to identify samples");
    say_set_aside(out, data, "ignored", "left out");

    size_t categories = length_at(description, "categories");
    size_t missing = count_at(description, "missing");
    if (categories)
        SAY(out,
            "Of the features, %zu %s categorical, with levels learnt from the training samples. ",
            categories, categories == 1 ? "was" : "were");
    if (missing)
        SAY(out, "Of all values, %zu (%.2g%%) %s missing%s. ", missing,
            100.0 * (double)missing / (double)data->rows / (double)data->features,
            missing == 1 ? "was" : "were",
            data->missing ? "; missing numbers were imputed from the training samples" : "");
    if (data->groups)
        FSP_TRY(say_groups(out, data));
    if (data->weights) {
        SAY(out, "The samples were weighted");
        SAY_COLUMN(out, data, "weight", " by the column “%s”");
        SAY(out, ". ");
    }
    return FSP_OK;
}
