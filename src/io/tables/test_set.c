#include "io/tables/test_set.h"

/* The names of the training data's columns that have this role, in scratch. */
static fsp_status columns_in_role(fsp_run *run, const fsp_data *training, const char *role,
                                  const char *const **columns, size_t *count)
{
    const char **found;
    TRY_SCRATCH(run, found, training->note_count + 1);
    *count = 0;
    for (size_t i = 0; i < training->note_count; i++)
        if (training->notes[i].column && strcmp(training->notes[i].role, role) == 0)
            found[(*count)++] = training->notes[i].column;
    found[*count] = NULL;
    *columns = found;
    return FSP_OK;
}

/* Sets `column` to the training data's column with this role, unless the user has named one. */
static fsp_status fill_in_role(fsp_run *run, const fsp_data *training, const char *role,
                               const char **column)
{
    const char *const *columns;
    size_t count;
    FSP_TRY(columns_in_role(run, training, role, &columns, &count));
    *column = *column ? *column : columns[0];
    return FSP_OK;
}

static fsp_status take_roles(fsp_run *run, const fsp_data *training, fsp_load_options *options)
{
    if (!options->labels)
        FSP_TRY(fill_in_role(run, training, "label", &options->label));
    FSP_TRY(fill_in_role(run, training, "group", &options->group));
    if (training->feature_names) /* they find the features, wherever those stand */
        return FSP_OK;
    FSP_TRY(columns_in_role(run, training, "id", &options->ids, &options->id_count));
    return columns_in_role(run, training, "ignored", &options->ignore, &options->ignore_count);
}

fsp_status test_set_follow_training(fsp_run *run, table_request *request)
{
    const fsp_data *training = request->options->training;
    if (request->schema || !training || !training->note_count || training->width)
        return FSP_OK;
    data_schema *schema;
    fsp_load_options *options;
    TRY_SCRATCH(run, schema, 1);
    TRY_SCRATCH(run, options, 1);
    *schema = (data_schema){.input = data_form_of(training),
                            .feature_names = training->feature_names,
                            .classes = training->classes,
                            .class_names = training->class_names};
    *options = *request->options;
    FSP_TRY(take_roles(run, training, options));
    request->schema = schema;
    request->options = options;
    request->label = options->label;
    request->group = options->group;
    request->features = training->features;
    return FSP_OK;
}
