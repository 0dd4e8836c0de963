/* Reads every row. One quick pass finds where the rows are, so that the size is known before
 * memory is taken and threads can fill their chunks of the result in place. */
#include "base/parallel.h"
#include "base/text.h"
#include "io/tables/csv_chunks.h"
#include "io/tables/csv_steps.h"
#include "io/tables/labels.h"

#include <math.h>
#include <stdatomic.h>
#include <string.h>

enum { KNOWN_CATEGORIES = 64 };

typedef struct chunk {
    record_cursor records;
    size_t first_row;
    place examples[CELL_KINDS]; /* the first number of each kind; line 0 if there is none */
    unsigned kinds;             /* a bit for each kind that has an example */
    char *texts;                /* free room for labels, groups and ids */
    size_t room;
    cell known[KNOWN_CATEGORIES]; /* recent labels and groups, which later rows share */
    arena memory;
} chunk;

typedef struct reading {
    const csv_layout *layout;
    const csv_columns *columns;
    bool labels_optional, values_optional;
    size_t *streaks; /* how many columns in a row, from each on, are features */
    chunk *chunks;
    size_t chunk_count, rows, rows_before; /* places count the rows of earlier parts too */
    double *reals;                         /* one of the two */
    uint8_t *bytes;
    const char **labels, **groups, **ids;
    atomic_bool needs_reals, lacks_labels;
} reading;

static fsp_status refuse_cell(fsp_run *run, const reading *job, place at, const char *fault)
{
    if (job->layout->turned_lines)
        return run_fail(run, FSP_ERROR_DATA, "%s, sample %zu: %s",
                        csv_column_title(job->layout, at.column).characters, at.row + 1, fault);
    return run_fail(run, FSP_ERROR_DATA, "row %zu (line %zu), %s: %s", at.row + 1, at.line,
                    csv_column_title(job->layout, at.column).characters, fault);
}

static fsp_status refuse_value(fsp_run *run, const reading *job, place at, cell source,
                               cell_kind kind)
{
    const char *fault = "the value is missing; " MISSING_REMEDY;
    if (kind != CELL_MISSING)
        TRY_TEXT(run, fault,
                 "'%s' is not a %snumber; write a plain number, or remove "
                 "the column if it is no feature",
                 cell_excerpt(source).characters, kind == CELL_TEXT ? "" : "finite ");
    return refuse_cell(run, job, at, fault);
}

static fsp_status refuse_width(fsp_run *run, const reading *job, place at, size_t cells)
{
    return run_fail(run, FSP_ERROR_DATA,
                    "row %zu (line %zu) has %zu cell%s, but the table has %zu columns; look for a "
                    "lost cell, a note, or a separator in a cell without quotes",
                    at.row + 1, at.line, cells, cells == 1 ? "" : "s", job->layout->columns);
}

static fsp_status keep_text(fsp_run *run, chunk *part, cell source, char **kept)
{
    if (part->room <= source.length) {
        part->room = source.length + CHUNK_BYTES / 64;
        TRY_ZEROS(run, &part->memory, part->texts, part->room);
    }
    *kept = memcpy(part->texts, source.text, source.length);
    part->texts += source.length + 1;
    part->room -= source.length + 1;
    return FSP_OK;
}

/* A label or a group; NULL if it is missing. */
static fsp_status read_category(fsp_run *run, chunk *part, cell source, const char **category)
{
    size_t slot = 0;
    for (size_t i = 0; i < source.length; i++)
        slot = 11 * slot + (unsigned char)source.text[i];
    cell *known = &part->known[slot % KNOWN_CATEGORIES];
    *category = known->text;
    if (known->text && cells_equal(*known, source))
        return FSP_OK;
    double value;
    cell_kind kind = cell_read(source, &value);
    char *text = NULL;
    if (kind != CELL_MISSING)
        FSP_TRY(keep_text(run, part, source, &text));
    char *comma = text && is_number(kind) ? strchr(text, ',') : NULL;
    if (comma)
        *comma = '.';
    *known = (cell){text, source.length};
    *category = text;
    return FSP_OK;
}

static fsp_status read_label(fsp_run *run, reading *job, chunk *part, place at, cell source)
{
    FSP_TRY(read_category(run, part, source, &job->labels[at.row - job->rows_before]));
    if (job->labels[at.row - job->rows_before])
        return FSP_OK;
    job->lacks_labels = true;
    return job->labels_optional
               ? FSP_OK
               : refuse_cell(run, job, at, "the label is missing; fill it in or remove the row");
}

static fsp_status read_group(fsp_run *run, reading *job, chunk *part, place at, cell source)
{
    FSP_TRY(read_category(run, part, source, &job->groups[at.row - job->rows_before]));
    return job->groups[at.row - job->rows_before]
               ? FSP_OK
               : refuse_cell(run, job, at, "the group is missing; fill it in or remove the row");
}

static fsp_status read_id(fsp_run *run, reading *job, chunk *part, place at, cell source)
{
    char *id;
    FSP_TRY(keep_text(run, part, source, &id));
    job->ids[at.row - job->rows_before] = id;
    return check_encoding(run, id, "the name of row", at.row + 1);
}

static fsp_status read_value(fsp_run *run, const reading *job, chunk *part, place at, cell source,
                             double *value)
{
    cell_kind kind = cell_read(source, value);
    if (kind == CELL_MISSING && job->values_optional) {
        *value = NAN;
        return FSP_OK;
    }
    if (!is_number(kind) || isinf(*value))
        return refuse_value(run, job, at, source, kind);
    if (!part->examples[kind].line)
        part->examples[kind] = at;
    part->kinds |= 1U << kind;
    return FSP_OK;
}

/* `value` is where a feature would go. */
static fsp_status read_cell(fsp_run *run, reading *job, chunk *part, splitter *split, place at,
                            double *value)
{
    bool beyond = at.column >= job->layout->columns;
    column_role role = beyond ? ROLE_EMPTY : job->columns->roles[at.column];
    if (!split->next && role != ROLE_IGNORED && !(role == ROLE_LABEL && job->labels_optional))
        return refuse_width(run, job, at, at.column);
    cell source;
    FSP_TRY(splitter_take(run, split, &source));
    if (split->misquoted)
        return csv_refuse_quotes(run, at.line);
    if (role == ROLE_FEATURE)
        return read_value(run, job, part, at, source, value);
    if (role == ROLE_LABEL)
        return read_label(run, job, part, at, source);
    if (role == ROLE_GROUP)
        return read_group(run, job, part, at, source);
    if (role == ROLE_EMPTY && source.length)
        return beyond ? refuse_width(run, job, at, at.column + 1)
                      : refuse_cell(run, job, at,
                                    "a value stands in a column that is otherwise empty");
    return at.column == job->columns->id ? read_id(run, job, part, at, source) : FSP_OK;
}

static fsp_status read_row(fsp_run *run, reading *job, chunk *part, splitter *split, place at,
                           double *values)
{
    size_t columns = job->layout->columns;
    while (at.column < columns || split->next) {
        size_t streak = at.column < columns ? job->streaks[at.column] : 0;
        size_t count = cells_read_numbers(&split->next, split->end, split->separator, part->kinds,
                                          values, streak);
        if (count == 0)
            FSP_TRY(read_cell(run, job, part, split, at, values));
        values += count ? count : streak > 0;
        at.column += max_size(count, 1);
    }
    return FSP_OK;
}

static fsp_status read_chunk(fsp_run *run, void *shared, size_t index, size_t end)
{
    (void)end;
    reading *job = shared;
    chunk *part = &job->chunks[index];
    size_t features = job->columns->features;
    splitter *split;
    double *buffer;
    FSP_TRY(splitter_create(run, job->layout->separator, &split));
    TRY_SCRATCH(run, buffer, job->bytes ? features : 0);
    record_cursor records = part->records;
    record source;
    for (size_t row = part->first_row; records_next(&records, &source); row++) {
        double *values = job->bytes ? buffer : job->reals + row * features;
        FSP_TRY(splitter_start(run, split, source));
        FSP_TRY(read_row(run, job, part, split, (place){job->rows_before + row, source.line, 0},
                         values));
        if (!job->bytes)
            continue;
        if (job->needs_reals || !fit_in_bytes(values, features)) {
            job->needs_reals = true;
            break;
        }
        for (size_t j = 0; j < features; j++)
            job->bytes[row * features + j] = (uint8_t)values[j];
    }
    return run_poll(run);
}

static fsp_status find_chunks(fsp_run *run, reading *job)
{
    csv_chunk *found;
    /* A row too short to hold its values must not be given memory for them. */
    FSP_TRY(
        csv_find_chunks(run, job->layout->body, job->columns->features, &found, &job->chunk_count));
    const csv_chunk *last = &found[job->chunk_count - 1];
    job->rows = last->first_row + last->rows;
    FSP_TRY(data_check_size(run, job->rows, job->columns->features));
    if (last->short_record.text) {
        splitter *split;
        cell *cells;
        size_t count;
        FSP_TRY(splitter_create(run, job->layout->separator, &split));
        FSP_TRY(splitter_list(run, split, last->short_record, &cells, &count));
        return refuse_width(
            run, job, (place){job->rows_before + job->rows, last->short_record.line, 0}, count);
    }
    TRY_SCRATCH(run, job->chunks, job->chunk_count);
    for (size_t k = 0; k < job->chunk_count; k++)
        job->chunks[k] = (chunk){.records = found[k].records, .first_row = found[k].first_row};
    return FSP_OK;
}

static void gather_examples(const reading *job, place *examples)
{
    for (size_t k = 0; k < job->chunk_count; k++)
        for (size_t kind = 0; kind < CELL_KINDS; kind++)
            if (!examples[kind].line)
                examples[kind] = job->chunks[k].examples[kind];
}

/* A file has one decimal mark. 1.234 and 1,234 alone are trusted only beside the separator that
 * goes with that mark. */
static fsp_status check_decimal_marks(fsp_run *run, const reading *job, const place *examples)
{
    place sure_point = examples[CELL_POINT], sure_comma = examples[CELL_COMMA];
    place point = sure_point.line ? sure_point : examples[CELL_POINT_OR_THOUSANDS];
    place comma = sure_comma.line ? sure_comma : examples[CELL_COMMA_OR_THOUSANDS];
    bool semicolons = job->layout->separator == ';';
    if (point.line && comma.line && job->layout->turned_lines)
        return refuse_cell(run, job, comma,
                           "this number has a comma, and others have a point; save the table with "
                           "one decimal mark and no thousands separator");
    if (point.line && comma.line)
        return run_fail(
            run, FSP_ERROR_DATA,
            "line %zu, %s has a number with a point, and line %zu, %s one with a comma; "
            "save the table with one decimal mark and no thousands separator",
            point.line, csv_column_title(job->layout, point.column).characters, comma.line,
            csv_column_title(job->layout, comma.column).characters);
    if (semicolons ? point.line && !sure_point.line : comma.line && !sure_comma.line)
        return refuse_cell(run, job, semicolons ? point : comma,
                           "the mark before the last three digits could set off decimals or "
                           "thousands; save the table with commas between cells, decimal points "
                           "and no thousands separator");
    return FSP_OK;
}

/* As bytes, and from the start again as reals once a value does not fit. */
static fsp_status read_values(fsp_run *run, reading *job, fsp_data *data)
{
    arena mark = data->memory;
    FSP_TRY(data_add_bytes(run, data, &job->bytes));
    fsp_status status = parallel_for(run, job->chunk_count, 1, read_chunk, job);
    if (!job->needs_reals || (status != FSP_OK && status != FSP_ERROR_DATA))
        return status;
    arena_rewind(&data->memory, mark);
    job->bytes = NULL;
    FSP_TRY(data_add_reals(run, data, &job->reals));
    return parallel_for(run, job->chunk_count, 1, read_chunk, job);
}

fsp_status csv_read_rows(fsp_run *run, const csv_layout *layout, const csv_columns *columns,
                         bool labels_optional, csv_progress *progress, fsp_data *data,
                         const char ***labels)
{
    reading job = {.layout = layout,
                   .columns = columns,
                   .labels_optional = labels_optional,
                   .values_optional = data->missing,
                   .rows_before = data->rows_before};
    FSP_TRY(find_chunks(run, &job));
    TRY_SCRATCH_ZEROS(run, job.streaks, layout->columns + 1);
    for (size_t j = layout->columns; j-- > 0;)
        job.streaks[j] = columns->roles[j] == ROLE_FEATURE ? job.streaks[j + 1] + 1 : 0;
    data->rows = job.rows;
    data->features = columns->features;
    if (columns->label != SIZE_MAX)
        TRY_SCRATCH(run, job.labels, job.rows);
    if (columns->group != SIZE_MAX)
        TRY_SCRATCH(run, job.groups, job.rows);
    if (columns->id != SIZE_MAX)
        TRY_SCRATCH(run, job.ids, job.rows);
    fsp_status status = read_values(run, &job, data);
    for (size_t k = 0; k < job.chunk_count; k++)
        arena_move(&run->scratch, &job.chunks[k].memory);
    FSP_TRY(status);
    gather_examples(&job, progress->examples);
    if (!progress->more)
        FSP_TRY(check_decimal_marks(run, &job, progress->examples));
    if (job.groups)
        FSP_TRY(groups_assign(run, job.groups, false, data));
    *labels = job.lacks_labels ? NULL : job.labels;
    return names_copy(run, &data->memory, job.ids, job.rows, &data->row_names);
}
