#include "io/tables/label_file.h"

#include "base/text.h"
#include "io/tables/labels.h"
#include "io/tables/records.h"
#include "io/tables/spellings.h"

#include <strings.h>

/* The separator that most lines have; a line end if most have none. */
static char find_separator(record_cursor start, size_t *lines)
{
    char best = '\n';
    size_t most = 0;
    for (const char *separator = SEPARATORS; *separator; separator++) {
        record_cursor cursor = start;
        size_t count = 0;
        *lines = 0;
        for (record source; records_next(&cursor, &source); ++*lines)
            count += memchr(source.text, *separator, source.length) != NULL;
        if (count > most && 2 * count > *lines) {
            most = count;
            best = *separator;
        }
    }
    return best;
}

static fsp_status next_line(fsp_run *run, splitter *split, record source, csv_line *line)
{
    FSP_TRY(csv_describe_line(run, split, source, line));
    return line->misquoted ? csv_refuse_quotes(run, source.line) : FSP_OK;
}

/* The first and the last column that any line fills. */
static fsp_status find_extent(fsp_run *run, splitter *split, record_cursor cursor, size_t *first,
                              size_t *last)
{
    *first = SIZE_MAX;
    *last = 0;
    for (record source; records_next(&cursor, &source);) {
        csv_line line;
        FSP_TRY(next_line(run, split, source, &line));
        for (size_t j = 0; j < line.extent; j++)
            if (line.cells[j].length) {
                *first = min_size(*first, j);
                *last = max_size(*last, j);
            }
    }
    return FSP_OK;
}

static fsp_status choose_column(fsp_run *run, const csv_line *header, const char *given,
                                size_t last, size_t *column)
{
    size_t matches = 0;
    /* R's write.table leaves out the cell above the row names. */
    size_t shift = header->count == last;
    for (size_t j = 0; j < header->count; j++) {
        cell_string name = cell_excerpt(header->cells[j]);
        if (given ? strcasecmp(name.characters, given) == 0 : names_labels(name.characters)) {
            *column = j + shift;
            matches++;
        }
    }
    if (matches != 1)
        return run_fail(run, FSP_ERROR_DATA,
                        "cannot tell which column holds the labels; give --label a name that the "
                        "header has once, or keep only names and labels");
    return FSP_OK;
}

/* Whether the line is a header such as label,id. */
static bool heads_labels_first(const csv_line *line, size_t first)
{
    return names_labels(cell_excerpt(cell_at(line, first)).characters) &&
           csv_heads_names(cell_excerpt(cell_at(line, first + 1)).characters) && line->filled == 2;
}

static const char *text_of(fsp_run *run, cell source)
{
    return text_format(run, &run->scratch, "%.*s", (int)source.length, source.text);
}

static fsp_status add_line(fsp_run *run, const csv_line *line, size_t names, size_t column,
                           label_file *file)
{
    double value;
    cell label = cell_at(line, column);
    if (cell_read(label, &value) == CELL_MISSING)
        return run_fail(run, FSP_ERROR_DATA, "line %zu has no label; fill it in",
                        line->source.line);
    if (file->names)
        TRY_POINTER(file->names[file->count], text_of(run, cell_at(line, names)));
    TRY_POINTER(file->labels[file->count], text_of(run, label));
    file->count++;
    return FSP_OK;
}

fsp_status label_file_read(fsp_run *run, const table_request *source, const label_file **result)
{
    record_cursor cursor;
    splitter *split;
    label_file *file;
    size_t lines = 0, first, last;
    FSP_TRY(records_begin(run, source->content, source->size, &cursor));
    FSP_TRY(splitter_create(run, find_separator(cursor, &lines), &split));
    FSP_TRY(data_check_size(run, lines, 1));
    FSP_TRY(find_extent(run, split, cursor, &first, &last));
    TRY_SCRATCH_ZEROS(run, file, 1);
    TRY_SCRATCH(run, file->labels, lines);
    if (first < last)
        TRY_SCRATCH(run, file->names, lines);

    size_t names = first, column = last;
    bool undecided = first < last && last - first > 1;
    for (record next; records_next(&cursor, &next);) {
        csv_line line;
        FSP_TRY(next_line(run, split, next, &line));
        if (file->names && !file->count && line.filled == 1 && line.extent == first + 1)
            continue; /* a title */
        if (!file->count && last == first + 1 && heads_labels_first(&line, first)) {
            column = first;
            names = last;
        }
        if (undecided)
            FSP_TRY(choose_column(run, &line, source->label, last, &column));
        else
            FSP_TRY(add_line(run, &line, names, column, file));
        undecided = false;
    }
    if (!file->count)
        return run_fail(run, FSP_ERROR_DATA, "the file holds no labels");
    file->path = source->path;
    *result = file;
    return FSP_OK;
}

static bool recurs(const label_file *file, size_t line)
{
    for (size_t i = 0; i < file->count; i++)
        if (i != line && strcasecmp(file->labels[i], file->labels[line]) == 0)
            return true;
    return false;
}

static bool may_have_header(const label_file *file)
{
    double value;
    return !recurs(file, 0) && cell_read(cell_of(file->labels[0]), &value) == CELL_TEXT;
}

bool label_file_fits(const label_file *file, size_t samples)
{
    return file->count == samples || (file->count == samples + 1 && may_have_header(file));
}

/* The header, and any title above one that has a usual name. */
static size_t lines_above_labels(const label_file *file, size_t samples)
{
    size_t spare = file->count - min_size(samples, file->count);
    if (spare && names_labels(file->labels[spare - 1]) && !recurs(file, spare - 1))
        return spare;
    return may_have_header(file) && (spare || names_labels(file->labels[0]));
}

/* A list of the samples would give each a class of its own. */
static fsp_status refuse_bare_names(fsp_run *run, const char *const *labels, const fsp_data *data)
{
    int32_t *found;
    FSP_TRY(spellings_match(run, labels, data->rows, data->row_names, data->rows, &found));
    for (size_t i = 0; i < data->rows; i++)
        if (found[i] < 0)
            return FSP_OK;
    return run_fail(run, FSP_ERROR_DATA,
                    "it lists only the samples' names; put each one's label after it");
}

static fsp_status assign_in_order(fsp_run *run, const label_file *file, fsp_data *data)
{
    size_t header = lines_above_labels(file, data->rows);
    if (file->count - header != data->rows)
        return run_fail(run, FSP_ERROR_DATA,
                        "%zu labels for %zu samples; give each sample one, or add --samples "
                        "columns if they are the columns of a text table",
                        file->count - header, data->rows);
    if (!header && may_have_header(file) && file->count > 1 && recurs(file, 1))
        return run_fail(run, FSP_ERROR_DATA,
                        "'%s' could be a header or the only sample of its class; start the file "
                        "with the line 'label'",
                        file->labels[0]);
    const char *const *labels = file->labels + header;
    if (data->row_names && data->rows > 2)
        FSP_TRY(refuse_bare_names(run, labels, data));
    size_t word = strcspn(labels[0], " ");
    for (size_t i = 0; data->row_names && labels[0][word] && i < data->rows; i++)
        if (cells_equal((cell){labels[0], word}, cell_of(data->row_names[i])))
            return run_fail(run, FSP_ERROR_DATA,
                            "'%s' starts with a sample's name; put a comma or a tab between name "
                            "and label",
                            labels[0]);
    return labels_assign(run, labels, false, data);
}

static fsp_status assign_by_name(fsp_run *run, const label_file *file, fsp_data *data)
{
    if (!data->row_names)
        return run_fail(run, FSP_ERROR_DATA,
                        "the table's samples have no names to match; give one label a line, or "
                        "call the table's column of names 'id'");
    int32_t *found;
    const char **labels;
    bool *used;
    FSP_TRY(spellings_match(run, data->row_names, data->rows, file->names, file->count, &found));
    TRY_SCRATCH(run, labels, data->rows);
    TRY_SCRATCH_ZEROS(run, used, file->count);
    for (size_t i = 0; i < data->rows; i++) {
        if (found[i] < 0)
            return run_fail(
                run, FSP_ERROR_DATA,
                "no label for the sample '%s'; give each sample a line that starts with its name",
                data->row_names[i]);
        labels[i] = file->labels[found[i]];
        used[found[i]] = true;
    }
    for (size_t i = may_have_header(file); i < file->count; i++)
        if (!used[i])
            return run_fail(run, FSP_ERROR_DATA,
                            "'%s' is listed twice or is no sample of the table; remove its line",
                            file->names[i]);
    return labels_assign(run, labels, false, data);
}

fsp_status label_file_apply(fsp_run *run, const label_file *file, fsp_data *data)
{
    FSP_TRY(run_locate(
        run, file->names ? assign_by_name(run, file, data) : assign_in_order(run, file, data),
        file->path));
    TRY_POINTER(data->summary,
                text_format(run, &data->memory, "%s; labels from %s, %s%s", data->summary,
                            file->path, file->names ? "by name" : "in order",
                            file->count > data->rows ? ", below its header" : ""));
    return FSP_OK;
}
