#include "io/tables/csv_steps.h"

#include "base/text.h"
#include "io/tables/labels.h"

#include <math.h>
#include <stdio.h>
#include <string.h>

enum { MOST_LISTED = 5, REPEATS_EXPECTED = 3 };

column_title csv_column_title(const csv_layout *layout, size_t column)
{
    column_title title;
    bool turned = layout->turned_lines && column;
    const char *name = layout->names ? layout->names[column] : "";
    snprintf(title.characters, sizeof title.characters, "%s %zu%s%s%s", turned ? "line" : "column",
             turned ? layout->turned_lines[column - 1].line : column + 1, *name ? " ('" : "",
             cell_excerpt(cell_of(name)).characters, *name ? "')" : "");
    return title;
}

static fsp_status name_features(fsp_run *run, const csv_layout *layout, const csv_columns *columns,
                                fsp_data *data)
{
    const char **names;
    TRY_SCRATCH(run, names, data->features);
    for (size_t j = 0, k = 0; j < layout->columns; j++)
        if (columns->roles[j] == ROLE_FEATURE)
            names[k++] = layout->names[j];
    return names_copy(run, &data->memory, names, data->features, &data->feature_names);
}

/* Numbers in order, with a label that no other row has, are more likely names than a sample. */
static fsp_status check_first_row(fsp_run *run, const csv_layout *layout, const fsp_data *data)
{
    size_t *sizes, present;
    FSP_TRY(data_class_sizes(run, data, &sizes, &present));
    if (sizes[data->labels[0]] == 1 && data->rows >= REPEATS_EXPECTED * (present - 1))
        return run_fail(run, FSP_ERROR_DATA,
                        "line %zu could be a header or the only sample of class '%s'; start the "
                        "table with a header that calls the labels' column 'label'",
                        layout->body.line, data->class_names[data->labels[0]]);
    return FSP_OK;
}

static double first_value(const fsp_data *data, size_t row)
{
    return data->reals ? data->reals[row * data->features] : data->bytes[row * data->features];
}

static void add_first_values(const fsp_data *data, size_t rows, csv_progress *progress)
{
    for (size_t i = 0; i < rows; i++)
        progress->first_sum += isnan(first_value(data, i)) ? 0 : first_value(data, i);
}

/* A spreadsheet's last row may add up the others, and would pass for a sample. */
static fsp_status check_last_row(fsp_run *run, const fsp_data *data, const char *label,
                                 csv_progress *progress)
{
    static const char *const usual[] = {"total", "totals", "total:", "grand total", "sum", NULL};
    size_t last = data->rows - 1, samples = data->rows_before + data->rows;
    bool called_so = (data->row_names && name_among(data->row_names[last], usual)) ||
                     (label && name_among(label, usual));
    if (!called_so || samples < 3)
        return FSP_OK;
    add_first_values(data, last, progress);
    double sum = progress->first_sum;
    if (fabs(first_value(data, last) - sum) <= 0.01 * fabs(sum)) /* cells may be shown rounded */
        return run_fail(run, FSP_ERROR_DATA,
                        "sample %zu, the last, holds the totals of the others; remove it", samples);
    return FSP_OK;
}

static fsp_status list_columns(fsp_run *run, const csv_layout *layout, const csv_columns *columns,
                               column_role role, const char *heading, text_builder *text)
{
    size_t count = 0;
    for (size_t j = 0; j < layout->columns; j++)
        if (columns->roles[j] == role && count++ < MOST_LISTED)
            FSP_TRY(text_append(run, text, "%s%s", count == 1 ? heading : ", ",
                                csv_column_title(layout, j).characters));
    return count > MOST_LISTED ? text_append(run, text, " and %zu more", count - MOST_LISTED)
                               : FSP_OK;
}

fsp_status csv_summarise_head(fsp_run *run, const csv_layout *layout, text_builder *text)
{
    if (!layout->names)
        FSP_TRY(text_append(run, text, "; no header"));
    if (layout->title_lines)
        FSP_TRY(text_append(run, text, "; skipped %zu line%s above the table", layout->title_lines,
                            layout->title_lines == 1 ? "" : "s"));
    return FSP_OK;
}

static fsp_status summarise(fsp_run *run, const csv_layout *layout, const csv_columns *columns,
                            const char *unlabelled, fsp_data *data)
{
    text_builder text = text_in(&data->memory);
    FSP_TRY(text_append(run, &text, "%s%s", data->labels ? "labels from " : unlabelled,
                        data->labels ? csv_column_title(layout, columns->label).characters : ""));
    FSP_TRY(list_columns(run, layout, columns, ROLE_GROUP, "; groups from ", &text));
    FSP_TRY(list_columns(run, layout, columns, ROLE_ID, "; set aside as ids: ", &text));
    FSP_TRY(list_columns(run, layout, columns, ROLE_IGNORED, "; not used: ", &text));
    FSP_TRY(csv_summarise_head(run, layout, &text));
    data->summary = text.characters;
    return FSP_OK;
}

fsp_status csv_read_body(fsp_run *run, const table_request *request, const csv_layout *layout,
                         const csv_columns *columns, fsp_data *data)
{
    const char **labels;
    csv_progress progress = {0};
    FSP_TRY(csv_read_rows(run, layout, columns, request->schema != NULL, &progress, data, &labels));
    if (layout->names)
        FSP_TRY(name_features(run, layout, columns, data));
    if (labels)
        FSP_TRY(labels_assign(run, labels, false, data));
    return check_last_row(
        run, data, labels ? data->class_names[data->labels[data->rows - 1]] : NULL, &progress);
}

typedef struct csv_parts {
    csv_layout layout;
    csv_columns columns;
    size_t rows; /* of a part */
    record_cursor rest;
    csv_progress progress;
} csv_parts;

static fsp_status read_part(fsp_run *run, void *source, fsp_data *data, bool *last)
{
    csv_parts *job = source;
    if (data->rows_before == 0) {
        job->rest = job->layout.body;
        job->progress = (csv_progress){0};
    }
    csv_layout part = job->layout;
    part.body = records_take(&job->rest, job->rows);
    job->progress.more = records_remain(job->rest);
    *last = !job->progress.more;
    const char **labels;
    FSP_TRY(csv_read_rows(run, &part, &job->columns, true, &job->progress, data, &labels));
    if (part.names)
        FSP_TRY(name_features(run, &part, &job->columns, data));
    if (*last)
        FSP_TRY(check_last_row(run, data, labels ? labels[data->rows - 1] : NULL, &job->progress));
    else
        add_first_values(data, data->rows, &job->progress);
    return summarise(run, &part, &job->columns, "read in batches", data);
}

static fsp_status offer_parts(fsp_run *run, table_parts *parts, const csv_layout *layout,
                              const csv_columns *columns)
{
    csv_parts job = {*layout, *columns, batch_rows_for(parts->batches, layout->columns),
                     .rest = layout->body};
    records_take(&job.rest, job.rows);
    if (!records_remain(job.rest))
        return FSP_OK;
    TRY_POINTER(parts->source, arena_copy(run, &run->scratch, &job, 1, sizeof job));
    parts->read = read_part;
    return FSP_OK;
}

fsp_status csv_read(fsp_run *run, const table_request *request, fsp_data *data)
{
    csv_layout layout;
    csv_columns columns;
    bool turned;
    FSP_TRY(csv_find_layout(run, request, &layout));
    FSP_TRY(csv_find_orientation(run, request, &layout, &turned));
    if (turned)
        return csv_read_turned(run, request, &layout, data);
    FSP_TRY(csv_assign_roles(run, request, &layout, &columns));
    if (request->parts)
        FSP_TRY(offer_parts(run, request->parts, &layout, &columns));
    if (request->parts && request->parts->read)
        return FSP_OK;
    FSP_TRY(csv_read_body(run, request, &layout, &columns, data));
    if (layout.doubtful_start && data->labels && !request->schema)
        FSP_TRY(check_first_row(run, &layout, data));
    return summarise(run, &layout, &columns,
                     request->labels ? "samples from the rows" : "no labels", data);
}
