/* Reads a table whose samples are columns. Its text is turned, cell by cell, so that the values go
 * through the same reader and checks as any others. */
#include "base/text.h"
#include "io/tables/csv_steps.h"
#include "io/tables/labels.h"
#include "io/tables/spellings.h"

#include <strings.h>

typedef struct turning {
    const table_request *request;
    csv_layout source;
    csv_margin margin;
    bool named;      /* the margin holds names, not a sample */
    bool *is_sample; /* per column */
    const char **sample_names;
    size_t samples, notes;
} turning;

static size_t names_column(const csv_layout *layout)
{
    size_t first = csv_first_column(layout);
    for (size_t j = first; j < layout->columns; j++)
        if (j == first ? csv_holds_names(layout, j) : csv_holds_text(layout, j))
            return j;
    return first;
}

/* Samples may be named by numbers, which only the corner tells from values. */
static fsp_status take_numbered_header(fsp_run *run, turning *job)
{
    csv_layout *source = &job->source;
    if (source->names || !csv_heads_names(job->margin.names[0]) || job->margin.count < 2)
        return FSP_OK;
    const char **names;
    TRY_SCRATCH(run, names, source->columns);
    for (size_t j = 0; j < source->columns; j++) {
        cell name = cell_at(source->sample, j);
        TRY_TEXT(run, names[j], "%.*s", (int)name.length, name.text);
        FSP_TRY(check_encoding(run, names[j], "the name of column", j + 1));
    }
    source->names = names;
    job->margin.lines++;
    job->margin.names++;
    job->margin.count--;
    return FSP_OK;
}

static fsp_status find_samples(fsp_run *run, turning *job)
{
    const csv_layout *source = &job->source;
    job->named = csv_holds_names(source, job->margin.column);
    for (size_t i = 0; i < job->margin.count; i++)
        job->named |= csv_names_label_row(job->request, job->margin.names[i]);
    if (job->named && !source->names && source->doubtful_start && !job->request->schema &&
        !csv_names_label_row(job->request, job->margin.names[0]))
        return run_fail(run, FSP_ERROR_DATA,
                        "line %zu could be a header or a feature; start the header with 'gene'",
                        source->body.line);
    TRY_SCRATCH_ZEROS(run, job->is_sample, source->columns);
    TRY_SCRATCH(run, job->sample_names, source->columns);
    for (size_t j = csv_first_column(source); j < source->columns; j++) {
        if (job->named && j == job->margin.column)
            continue;
        const char *name = source->names ? source->names[j] : "";
        job->is_sample[j] = !csv_holds_text(source, j);
        job->notes += !job->is_sample[j];
        if (job->is_sample[j])
            job->sample_names[job->samples++] = name;
    }
    if (!job->samples)
        return run_fail(run, FSP_ERROR_DATA, "no column holds a sample's numbers");
    return data_check_size(run, job->samples, job->margin.count);
}

/* Moves each sample's end past a separator and its cell, and with `text` copies them there. */
static fsp_status spread_line(fsp_run *run, const turning *job, splitter *split, record line,
                              size_t *ends, char *text)
{
    size_t columns = job->source.columns;
    FSP_TRY(splitter_start(run, split, line));
    for (size_t j = 0; j < columns || split->next; j++) {
        const char *start = split->next;
        cell taken;
        FSP_TRY(splitter_take(run, split, &taken));
        if (split->misquoted)
            return csv_refuse_quotes(run, line.line);
        if (!start || (j >= columns && taken.length))
            return run_fail(run, FSP_ERROR_DATA,
                            "line %zu has %s cells than the table's %zu columns; look for a lost "
                            "cell, a note, or a separator in a cell without quotes",
                            line.line, start ? "more" : "fewer", columns);
        if (j >= columns || !job->is_sample[j])
            continue;
        size_t length = (size_t)((split->next ? split->next - 1 : split->end) - start);
        if (text) {
            text[*ends] = split->separator;
            memcpy(text + *ends + 1, start, length);
        }
        *ends++ += length + 1;
    }
    return FSP_OK;
}

static fsp_status spread(fsp_run *run, const turning *job, size_t *ends, char *text)
{
    splitter *split;
    FSP_TRY(splitter_create(run, job->source.separator, &split));
    for (size_t i = 0; i < job->margin.count; i++)
        FSP_TRY(spread_line(run, job, split, job->margin.lines[i], ends, text));
    return run_poll(run);
}

/* Each turned row starts with a filler cell, so that an empty sample is not taken for a gap. */
static fsp_status turn_text(fsp_run *run, const turning *job, record_cursor *body)
{
    size_t *ends, size = 0;
    char *text;
    TRY_SCRATCH_ZEROS(run, ends, job->samples);
    FSP_TRY(spread(run, job, ends, NULL));
    for (size_t k = 0; k < job->samples; k++) {
        size_t length = ends[k];
        ends[k] = size + 1;
        size += length + 2;
    }
    TRY_SCRATCH(run, text, size);
    for (size_t k = 0; k < job->samples; k++)
        text[ends[k] - 1] = '-';
    FSP_TRY(spread(run, job, ends, text));
    for (size_t k = 0; k < job->samples; k++)
        text[ends[k]] = '\n';
    *body = (record_cursor){text, text + size, 1, '\n', false};
    return FSP_OK;
}

static fsp_status turn_layout(fsp_run *run, const turning *job, csv_layout *turned)
{
    const csv_margin *margin = &job->margin;
    *turned = (csv_layout){.separator = job->source.separator,
                           .columns = margin->count + 1,
                           .turned_lines = margin->lines};
    const char **names;
    TRY_SCRATCH(run, names, turned->columns);
    names[0] = "";
    for (size_t i = 0; job->named && i < margin->count; i++) {
        names[i + 1] = margin->names[i];
        FSP_TRY(check_encoding(run, names[i + 1], "the name in line", margin->lines[i].line));
    }
    turned->names = job->named ? names : NULL;
    return turn_text(run, job, &turned->body);
}

static fsp_status keep_models_features(fsp_run *run, const data_schema *schema,
                                       const csv_layout *turned, csv_columns *columns)
{
    int32_t *found;
    FSP_TRY(spellings_match(run, schema->feature_names, schema->input.features, turned->names + 1,
                            turned->columns - 1, &found));
    for (size_t j = 0; j < turned->columns; j++)
        if (columns->roles[j] == ROLE_FEATURE)
            columns->roles[j] = ROLE_IGNORED;
    for (size_t k = 0; k < schema->input.features; k++) {
        if (found[k] < 0)
            return run_fail(run, FSP_ERROR_DATA,
                            "no row is called '%s', which the training data had",
                            schema->feature_names[k]);
        columns->roles[found[k] + 1] = ROLE_FEATURE;
    }
    return FSP_OK;
}

static fsp_status assign_roles(fsp_run *run, const table_request *request, const csv_layout *turned,
                               csv_columns *columns)
{
    const data_schema *schema = request->schema;
    *columns = (csv_columns){.label = SIZE_MAX, .group = SIZE_MAX, .id = SIZE_MAX};
    TRY_SCRATCH(run, columns->roles, turned->columns);
    columns->roles[0] = ROLE_IGNORED;
    for (size_t j = 1; j < turned->columns; j++) {
        const char *name = turned->names ? turned->names[j] : "";
        column_role role = ROLE_FEATURE;
        if (request->group && strcasecmp(name, request->group) == 0) {
            role = schema ? ROLE_IGNORED : ROLE_GROUP;
            columns->group = schema ? SIZE_MAX : j;
        } else if (csv_names_label_row(request, name)) {
            if (columns->label != SIZE_MAX)
                return run_fail(run, FSP_ERROR_DATA,
                                "both %s and %s could hold the labels; remove one",
                                csv_column_title(turned, columns->label).characters,
                                csv_column_title(turned, j).characters);
            role = request->labels ? ROLE_IGNORED : ROLE_LABEL;
            columns->label = request->labels ? SIZE_MAX : j;
        }
        columns->roles[j] = role;
    }
    if (request->group && !schema && columns->group == SIZE_MAX)
        return run_fail(run, FSP_ERROR_DATA, "no row is called '%s'; give --group a row's name",
                        request->group);
    if (schema && schema->feature_names && turned->names)
        FSP_TRY(keep_models_features(run, schema, turned, columns));
    for (size_t j = 1; j < turned->columns; j++)
        columns->features += columns->roles[j] == ROLE_FEATURE;
    return columns->features ? FSP_OK
                             : run_fail(run, FSP_ERROR_DATA, "there are no rows besides labels");
}

/* The header holds the samples' names or, under a corner such as 'class', their labels. */
static fsp_status use_header(fsp_run *run, const turning *job, fsp_data *data)
{
    const char *const *header = job->source.names;
    if (!header)
        return FSP_OK;
    if (!data->labels && !job->request->labels &&
        csv_names_label_row(job->request, header[job->margin.column]))
        return labels_assign(run, job->sample_names, false, data);
    return names_copy(run, &data->memory, job->sample_names, job->samples, &data->row_names);
}

static fsp_status summarise(fsp_run *run, const turning *job, const csv_layout *turned,
                            size_t label, fsp_data *data)
{
    text_builder text = text_in(&data->memory);
    FSP_TRY(text_append(run, &text, "samples from the columns"));
    if (data->labels)
        FSP_TRY(text_append(run, &text, "; labels from %s",
                            label == SIZE_MAX ? "the header"
                                              : csv_column_title(turned, label).characters));
    if (job->notes)
        FSP_TRY(text_append(run, &text, "; not used: %zu column%s of text", job->notes,
                            job->notes == 1 ? "" : "s"));
    FSP_TRY(csv_summarise_head(run, &job->source, &text));
    data->summary = text.characters;
    return FSP_OK;
}

fsp_status csv_read_turned(fsp_run *run, const table_request *request, const csv_layout *layout,
                           fsp_data *data)
{
    turning job = {.request = request, .source = *layout};
    csv_layout turned;
    csv_columns columns;
    FSP_TRY(csv_list_lines(run, layout, names_column(layout), &job.margin));
    FSP_TRY(take_numbered_header(run, &job));
    FSP_TRY(find_samples(run, &job));
    FSP_TRY(turn_layout(run, &job, &turned));
    FSP_TRY(assign_roles(run, request, &turned, &columns));
    FSP_TRY(csv_read_body(run, request, &turned, &columns, data));
    FSP_TRY(use_header(run, &job, data));
    if (!data->labels && !request->labels && !request->schema)
        return run_fail(run, FSP_ERROR_DATA,
                        "no row is called '%s'; name the labels' row with --label, or give "
                        "--labels FILE",
                        request->label ? request->label : "label");
    return summarise(run, &job, &turned, columns.label, data);
}
