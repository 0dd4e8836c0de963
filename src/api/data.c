/* Data sets in memory. */
#include "api/options.h"
#include "data/description.h"
#include "data/values.h"
#include "face/photo_facts.h"
#include "io/save.h"

/* The members that a table and a data set have in common, as an initialiser. */
#define TABLE_MEMBERS(from)                                                                        \
    .rows = (from)->rows, .features = (from)->features, .reals = (from)->reals,                    \
    .bytes = (from)->bytes, .labels = (from)->labels, .classes = (from)->classes,                  \
    .class_names = (from)->class_names, .feature_names = (from)->feature_names,                    \
    .row_names = (from)->row_names, .width = (from)->width, .height = (from)->height,              \
    .weights = (from)->weights, .groups = (from)->groups, .missing = (from)->missing,              \
    .floats = (from)->floats, .row_starts = (from)->row_starts, .columns = (from)->columns,        \
    .categories = (from)->categories

static fsp_status borrow_table(fsp_run *run, const fsp_table *table, fsp_data **data)
{
    FSP_TRY(data_create(run, data));
    **data = (fsp_data){TABLE_MEMBERS(table), .memory = (*data)->memory};
    return CHECK_RESERVED(run, table);
}

fsp_status fsp_data_new(fsp_context *context, const fsp_table *table, fsp_data **data)
{
    fsp_run run = run_begin(context, "checking");
    return run_end(&run, data_finish(&run, borrow_table(&run, table, data), data));
}

fsp_table fsp_data_table(const fsp_data *data)
{
    return (fsp_table){TABLE_MEMBERS(data)};
}

static fsp_status widen(fsp_run *run, const fsp_data *data, fsp_data **result)
{
    FSP_TRY(data_create(run, result));
    arena memory = (*result)->memory;
    **result = *data;
    (*result)->memory = memory;
    return data_widen(run, data, *result);
}

fsp_status fsp_data_as_reals(fsp_context *context, const fsp_data *data, fsp_data **result)
{
    fsp_run run = run_begin(context, "converting");
    return run_end(&run, data_finish(&run, widen(&run, data, result), result));
}

fsp_face fsp_data_face(const fsp_data *data, size_t row)
{
    return row < data->rows ? row_face(data, row) : (fsp_face){0};
}

const char *fsp_data_summary(const fsp_data *data)
{
    return data->summary ? data->summary : "";
}

static fsp_status describe(fsp_run *run, const fsp_data *data, char **json)
{
    json_t *document;
    FSP_TRY(data_describe(run, data, &document));
    return document_text(run, document, json);
}

fsp_status fsp_data_describe(fsp_context *context, const fsp_data *data, char **json)
{
    fsp_run run = run_begin(context, "describing");
    return run_end(&run, describe(&run, data, json));
}

void fsp_data_free(fsp_data *data)
{
    data_free(data);
}

fsp_status fsp_data_save(fsp_context *context, const fsp_data *data, const char *path)
{
    fsp_run run = run_begin(context, "writing");
    return run_end(&run, data_save(&run, data, path));
}
