#include "data/description.h"

#include "data/values.h"

#include <math.h>

static size_t count_missing(const fsp_data *data)
{
    size_t count = 0, first = data_row_start(data, 0), end = data_row_start(data, data->rows);
    for (size_t place = first; (data->missing || data->categories) && place < end; place++)
        count += isnan(data_value_at(data, place)) != 0;
    return count;
}

fsp_status describe_categories(fsp_run *run, data_form form, const char *const *feature_names,
                               json_t *document)
{
    json_t *list;
    FSP_TRY(document_add_list(run, document, "categories", &list));
    for (size_t j = 0; form.categories && j < form.features; j++) {
        fsp_levels levels = form.categories[j];
        if (levels.count)
            FSP_TRY(document_append(run, list,
                                    json_pack("{sI ss? so}", "index", (json_int_t)j, "name",
                                              feature_names ? feature_names[j] : NULL, "levels",
                                              document_names(levels.names, levels.count))));
    }
    return FSP_OK;
}

static fsp_status add_notes(fsp_run *run, const fsp_data *data, json_t *document)
{
    json_t *list;
    FSP_TRY(document_add_list(run, document, "notes", &list));
    for (size_t i = 0; i < data->note_count; i++) {
        data_note note = data->notes[i];
        FSP_TRY(document_append(run, list,
                                json_pack("{ss? ss ss?}", "column", note.column, "role", note.role,
                                          "reason", note.reason)));
    }
    return FSP_OK;
}

fsp_status data_describe(fsp_run *run, const fsp_data *data, json_t **document)
{
    size_t samples = data->rows_before + data->rows;
    bool is_later_batch = data->rows_before > 0; /* which knows nothing of the gaps before it */
    *document = json_pack(
        "{sI sI so}", "samples", (json_int_t)samples, "features", (json_int_t)data->features,
        "missing", is_later_batch ? json_null() : json_integer((json_int_t)count_missing(data)));
    FSP_TRY(document_own(run, *document));
    FSP_TRY(describe_categories(run, data_form_of(data), data->feature_names, *document));
    FSP_TRY(add_notes(run, data, *document));
    return document_set_text(run, *document, "summary", data->summary ? data->summary : "");
}
