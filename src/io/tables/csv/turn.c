#include "io/tables/csv/turn.h"

#include "base/text.h"
#include "io/tables/column_names.h"
#include "io/tables/csv/margin.h"
#include "io/tables/labels.h"

#include <stdlib.h>

typedef struct turning {
    const table_request *request;
    csv_layout source;
    csv_margin margin;
    bool named;                   /* the margin holds names, not a sample */
    bool *is_ignored, *is_sample; /* per column */
    const char **sample_names;
    size_t samples, set_aside;
} turning;

/* By name, or else by number. SIZE_MAX if there is none. */
static size_t find_column(const csv_layout *layout, const char *given)
{
    for (size_t j = 0; layout->names && j < layout->columns; j++)
        if (strcasecmp(layout->names[j], given) == 0)
            return j;
    char *end;
    size_t number = strtoul(given, &end, 10);
    return !*end && number >= 1 && number <= layout->columns ? number - 1 : SIZE_MAX;
}

/* Applies each --ignore that names a column of the file. The others stay in the options, as they
 * may name its rows. */
static fsp_status ignore_columns(fsp_run *run, turning *job, fsp_load_options *options)
{
    const char **left;
    size_t count = 0;
    TRY_SCRATCH_ZEROS(run, job->is_ignored, job->source.columns);
    TRY_SCRATCH(run, left, options->ignore_count);
    for (size_t i = 0; i < options->ignore_count; i++) {
        size_t column = find_column(&job->source, options->ignore[i]);
        if (column == SIZE_MAX)
            left[count++] = options->ignore[i];
        else
            job->is_ignored[column] = true;
    }
    options->ignore = left;
    options->ignore_count = count;
    return FSP_OK;
}

/* The column that --id gives, or else the first of text that is not ignored. */
static size_t names_column(turning *job, fsp_load_options *options)
{
    const csv_layout *layout = &job->source;
    size_t given = options->id_count ? find_column(layout, options->ids[0]) : SIZE_MAX;
    if (given != SIZE_MAX) {
        options->ids++;
        options->id_count--;
        job->named = true;
        return given;
    }
    if (job->request->declared.samples_in_columns) {
        job->named = true;
        return 0;
    }
    size_t first = csv_first_column(layout);
    while (first + 1 < layout->columns && job->is_ignored[first])
        first++;
    for (size_t j = first; j < layout->columns; j++)
        if (!job->is_ignored[j] &&
            (j == first ? csv_holds_names(layout, j) : csv_holds_text(layout, j)))
            return j;
    return first;
}

/* Samples may be named by numbers, which only the corner tells from values. */
static fsp_status take_numbered_header(fsp_run *run, turning *job)
{
    csv_layout *source = &job->source;
    if (source->names || job->request->options->header || !csv_heads_names(job->margin.names[0]) ||
        job->margin.count < 2)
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

/* Where the format says which columns are samples, text in one of them is a fault to report. */
static bool describes_features(const turning *job, size_t column, const char *name)
{
    const declared_layout *declared = &job->request->declared;
    if (!declared->samples_in_columns)
        return csv_holds_text(&job->source, column);
    return declared->texts && name_among(name, declared->texts);
}

static fsp_status find_samples(fsp_run *run, turning *job)
{
    const csv_layout *source = &job->source;
    job->named |= csv_holds_names(source, job->margin.column);
    for (size_t i = 0; i < job->margin.count; i++)
        job->named |= csv_names_label_row(job->request, job->margin.names[i]);
    if (job->named && !source->names && source->doubtful_start && !job->request->schema &&
        !csv_names_label_row(job->request, job->margin.names[0]))
        return run_fail(run, FSP_ERROR_DATA,
                        "line %zu could be a header or a feature; give --header yes or --header no",
                        source->body.line);
    TRY_SCRATCH_ZEROS(run, job->is_sample, source->columns);
    TRY_SCRATCH(run, job->sample_names, source->columns);
    for (size_t j = csv_first_column(source); j < source->columns; j++) {
        if (job->named && j == job->margin.column)
            continue;
        const char *name = source->names ? source->names[j] : "";
        job->is_sample[j] = !job->is_ignored[j] && !describes_features(job, j, name);
        job->set_aside += !job->is_sample[j];
        if (job->is_sample[j])
            job->sample_names[job->samples++] = *name ? name : "-";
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

/* Each turned row starts with its name, or a filler, so that an empty one is not taken for a gap.
 */
static fsp_status turn_text(fsp_run *run, const turning *job, record_cursor *body)
{
    size_t *ends, *starts, size = 0;
    char *text;
    TRY_SCRATCH_ZEROS(run, ends, job->samples);
    TRY_SCRATCH(run, starts, job->samples);
    FSP_TRY(spread(run, job, ends, NULL));
    for (size_t k = 0; k < job->samples; k++) {
        const char *name = job->sample_names[k];
        starts[k] = size;
        size += csv_write(NULL, 0, name, strlen(name)) + ends[k] + 1;
    }
    TRY_SCRATCH(run, text, size);
    for (size_t k = 0; k < job->samples; k++) {
        const char *name = job->sample_names[k];
        ends[k] = starts[k] + csv_write(text + starts[k], size - starts[k], name, strlen(name));
    }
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
                           .title_lines = job->source.title_lines,
                           .turned_lines = margin->lines};
    const char **names;
    TRY_SCRATCH(run, names, turned->columns);
    names[0] = job->source.names ? job->source.names[margin->column] : "";
    for (size_t i = 0; job->named && i < margin->count; i++) {
        names[i + 1] = margin->names[i];
        FSP_TRY(check_encoding(run, names[i + 1], "the name in line", margin->lines[i].line));
    }
    turned->names = job->named ? names : NULL;
    return turn_text(run, job, &turned->body);
}

fsp_status csv_turn(fsp_run *run, const table_request *request, fsp_load_options *options,
                    csv_layout *layout, bool *headless, size_t *set_aside)
{
    turning job = {.request = request, .source = *layout};
    FSP_TRY(ignore_columns(run, &job, options));
    FSP_TRY(csv_list_lines(run, layout, names_column(&job, options), &job.margin));
    FSP_TRY(take_numbered_header(run, &job));
    FSP_TRY(find_samples(run, &job));
    *headless = !job.source.names;
    *set_aside = job.set_aside;
    return turn_layout(run, &job, layout);
}
