/* Reads delimited text, in one direction: its layout, its cells as columns, their roles, and then
 * the samples. */
#include "base/text.h"
#include "io/tables/column_names.h"
#include "io/tables/columns/given_roles.h"
#include "io/tables/columns/roles.h"
#include "io/tables/columns/samples.h"
#include "io/tables/csv/margin.h"
#include "io/tables/csv/orientation.h"
#include "io/tables/csv/rows.h"
#include "io/tables/csv/turn.h"
#include "io/tables/notes.h"

enum { REPEATS_EXPECTED = 3 };

typedef struct csv_reading {
    table_request request;
    fsp_load_options options;
    csv_layout layout;
    bool headless;
    size_t not_samples; /* columns of a table that was turned */
    column_table table;
    bool settled; /* the roles are; the first part of a table does that for all */

    size_t part_rows;
    record_cursor rest;
    number_examples examples;
    double first_sum; /* of the first feature, over the parts so far */
} csv_reading;

static fsp_status declare_columns(fsp_run *run, csv_reading *job)
{
    const csv_layout *layout = &job->layout;
    column_table *table = &job->table;
    FSP_TRY(columns_create(run, layout->names, layout->columns, table));
    table->turned = layout->turned_lines != NULL;
    for (size_t j = 1; table->turned && j < table->count; j++)
        table->columns[j].line = layout->turned_lines[j - 1].line;
    /* A header holds the samples' names or, after a corner such as 'class', their labels. */
    if (table->turned &&
        (job->request.labels || !csv_names_label_row(&job->request, table->columns->name)))
        table->columns->role = job->headless ? ROLE_GAP : ROLE_ID;
    FSP_TRY(roles_give(run, &job->request, table));
    FSP_TRY(csv_find_words(run, layout, table));
    for (table_column *next = table->columns; table->matched && next < columns_end(table); next++)
        if (next->role == ROLE_OPEN && !next->as_words) {
            next->role = ROLE_IGNORED;
            next->reason = BY_MODEL;
        }
    return FSP_OK;
}

/* Numbers in order, with a label that no other row has, are more likely names than a sample. */
static fsp_status check_first_row(fsp_run *run, const csv_layout *layout, const fsp_data *data)
{
    size_t *sizes, present;
    FSP_TRY(data_class_sizes(run, data, &sizes, &present));
    if (sizes[data->labels[0]] == 1 && data->rows >= REPEATS_EXPECTED * (present - 1))
        return run_fail(run, FSP_ERROR_DATA,
                        "line %zu could be a header or the only sample of class '%s'; give "
                        "--header yes or --header no",
                        layout->body.line, data->class_names[data->labels[0]]);
    return FSP_OK;
}

/* The sum, over these rows, of the first feature that is not a category. */
static double sum_rows(const fsp_data *data, size_t begin, size_t end)
{
    size_t j = 0;
    while (data->categories && j + 1 < data->features && data->categories[j].count)
        j++;
    double sum = 0;
    for (size_t i = begin; i < end; i++) {
        double value = data_value_at(data, i * data->features + j);
        sum += isnan(value) ? 0 : value;
    }
    return sum;
}

/* A spreadsheet's last row may add up the others, and would pass for a sample. */
static fsp_status check_last_row(fsp_run *run, const csv_reading *job, const fsp_data *data)
{
    static const char *const usual[] = {"total", "totals", "total:", "grand total", "sum", NULL};
    size_t last = data->rows - 1, samples = data->rows_before + data->rows;
    bool called_so = false;
    for (const table_column *next = job->table.columns; next < columns_end(&job->table); next++)
        called_so |= next->words && next->words[last] && name_among(next->words[last], usual);
    if (!called_so || samples < 3)
        return FSP_OK;
    double sum = job->first_sum + sum_rows(data, 0, last);
    if (fabs(sum_rows(data, last, last + 1) - sum) <= 0.01 * fabs(sum)) /* cells may be rounded */
        return run_fail(run, FSP_ERROR_DATA,
                        "sample %zu, the last, holds the totals of the others; remove it", samples);
    return FSP_OK;
}

static fsp_status note(fsp_run *run, const char *role, const char *reason, fsp_data *data)
{
    return notes_add(run, (data_note){NULL, role, reason}, reason, data);
}

static fsp_status note_count(fsp_run *run, const char *role, const char *before, size_t count,
                             const char *noun, const char *after, fsp_data *data)
{
    if (!count)
        return FSP_OK;
    const char *reason;
    TRY_POINTER(reason, text_format(run, &data->memory, "%s %zu %s%s %s", before, count, noun,
                                    count == 1 ? "" : "s", after));
    return note(run, role, reason, data);
}

static fsp_status note_format(fsp_run *run, const csv_reading *job, fsp_data *data)
{
    const declared_layout *declared = &job->request.declared;
    const table_column *label = column_with_role(&job->table, ROLE_LABEL);
    if (declared->label_reason && data->labels && label && label->reason == BY_FORMAT)
        FSP_TRY(note(run, "label", declared->label_reason, data));
    if (!declared->worksheet)
        return FSP_OK;
    const char *reason;
    TRY_POINTER(reason, text_format(run, &data->memory,
                                    "read worksheet '%s', as no other visible one has values",
                                    declared->worksheet));
    return note(run, "worksheet", reason, data);
}

static fsp_status note_layout(fsp_run *run, const csv_reading *job, fsp_data *data)
{
    FSP_TRY(note_format(run, job, data));
    FSP_TRY(note_count(run, "ignored", "not used:", job->not_samples, "column", "without a sample",
                       data));
    if (job->headless)
        FSP_TRY(note(run, "header", "no header", data));
    return note_count(run, "title", "skipped", job->layout.title_lines, "line", "above the table",
                      data);
}

static fsp_status read_samples(fsp_run *run, csv_reading *job, record_cursor rows, bool last,
                               fsp_data *data)
{
    csv_layout part = job->layout;
    part.body = rows;
    job->table.rows_before = data->rows_before;
    FSP_TRY(csv_read_rows(run, &part, job->request.schema, &job->examples, &job->table));
    if (last)
        FSP_TRY(csv_check_decimal_marks(run, &part, &job->examples, &job->table));
    if (!job->settled)
        FSP_TRY(roles_settle(run, &job->request, &job->table));
    job->settled = true;
    FSP_TRY(samples_take(run, &job->request, &job->table, data));
    if (last)
        FSP_TRY(check_last_row(run, job, data));
    else
        job->first_sum += sum_rows(data, 0, data->rows);
    return note_layout(run, job, data);
}

static fsp_status read_part(fsp_run *run, void *source, fsp_data *data, bool *last)
{
    csv_reading *job = source;
    if (data->rows_before == 0) {
        job->rest = job->layout.body;
        job->examples = (number_examples){0};
        job->first_sum = 0;
    }
    record_cursor rows = records_take(&job->rest, job->part_rows);
    *last = !records_remain(job->rest);
    return read_samples(run, job, rows, *last, data);
}

static bool offers_parts(csv_reading *job, table_parts *parts)
{
    if (!parts || job->table.turned)
        return false;
    job->part_rows = batch_rows_for(parts->batches, job->layout.columns);
    job->rest = job->layout.body;
    records_take(&job->rest, job->part_rows);
    job->table.in_parts = records_remain(job->rest);
    if (job->table.in_parts) {
        parts->source = job;
        parts->read = read_part;
    }
    return job->table.in_parts;
}

fsp_status csv_read(fsp_run *run, const table_request *request, fsp_data *data)
{
    csv_reading *job;
    TRY_SCRATCH(run, job, 1);
    *job = (csv_reading){.request = *request, .options = *request->options};
    job->request.options = &job->options;
    csv_layout *layout = &job->layout;
    bool turned;
    FSP_TRY(csv_find_layout(run, request, layout));
    FSP_TRY(csv_find_orientation(run, request, layout, &turned));
    job->headless = !layout->names;
    if (turned)
        FSP_TRY(csv_turn(run, request, &job->options, layout, &job->headless, &job->not_samples));
    FSP_TRY(declare_columns(run, job));
    if (offers_parts(job, request->parts))
        return FSP_OK;
    FSP_TRY(read_samples(run, job, layout->body, true, data));
    if (layout->doubtful_start && data->labels && !request->schema)
        FSP_TRY(check_first_row(run, layout, data));
    return FSP_OK;
}
