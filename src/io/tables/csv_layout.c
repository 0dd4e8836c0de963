/* Finds the separator, the header and the first row. In doubt a line is taken for a row, where a
 * wrong guess ends in a message, and not for a title, where it would lose a sample. */
#include "base/sort.h"
#include "base/text.h"
#include "io/tables/csv_steps.h"
#include "io/tables/labels.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>

enum {
    MOST_LINES = 256, /* of the sample, which ends early once it has both of the next two */
    ENOUGH_LINES = 48,
    ENOUGH_BYTES = 1 << 20,
    TRIED_BYTES = 2048, /* of each line, to choose the separator */
    NO_COINCIDENCE = 8  /* numbers in order */
};

typedef struct head {
    csv_line lines[MOST_LINES];
    size_t count;
    csv_line typical; /* the medians over the lines that have numbers */
} head;

static bool has_separator(record source)
{
    for (const char *separator = SEPARATORS; *separator; separator++)
        if (memchr(source.text, *separator, source.length))
            return true;
    return false;
}

/* The separator that brings out the most numbers. Spaces also stand inside cells, so they count
 * only on lines that have no other. */
static fsp_status choose_separator(fsp_run *run, record_cursor start, char *best)
{
    size_t most = 0;
    for (const char *separator = SEPARATORS " "; *separator; separator++) {
        splitter *split;
        FSP_TRY(splitter_create(run, *separator, &split));
        record_cursor cursor = start;
        record source;
        size_t numbers = 0;
        for (size_t i = 0; i < ENOUGH_LINES && records_next(&cursor, &source); i++) {
            csv_line line;
            source.length = min_size(source.length, TRIED_BYTES);
            FSP_TRY(csv_describe_line(run, split, source, &line));
            numbers += *separator == ' ' && has_separator(source) ? 0 : line.numbers;
        }
        if (numbers > most) {
            most = numbers;
            *best = *separator;
        }
    }
    if (most == 0)
        return run_fail(
            run, FSP_ERROR_DATA,
            "found no rows of numbers; a table needs some, with cells separated by commas, "
            "semicolons, tabs or spaces");
    return FSP_OK;
}

static size_t upper_median(double *values, size_t count)
{
    return count ? (size_t)select_value(values, count, count / 2) : 0;
}

static fsp_status read_head(fsp_run *run, record_cursor cursor, char separator, head *top)
{
    const char *start = cursor.next;
    double filled[MOST_LINES], numbers[MOST_LINES], extents[MOST_LINES];
    size_t numeric = 0;
    record source;
    while (top->count < MOST_LINES &&
           (top->count < ENOUGH_LINES || cursor.next - start < ENOUGH_BYTES) &&
           records_next(&cursor, &source)) {
        splitter *split; /* one each, since it holds the cells */
        csv_line *line = &top->lines[top->count++];
        FSP_TRY(splitter_create(run, separator, &split));
        FSP_TRY(csv_describe_line(run, split, source, line));
        filled[numeric] = (double)line->filled;
        numbers[numeric] = (double)line->numbers;
        extents[numeric] = (double)line->extent;
        numeric += line->numbers > 0;
    }
    top->typical.filled = upper_median(filled, numeric);
    top->typical.numbers = upper_median(numbers, numeric);
    top->typical.extent = upper_median(extents, numeric);
    return FSP_OK;
}

static bool spans_table(const head *top, const csv_line *line)
{
    return 2 * line->filled > top->typical.filled || line->extent == top->typical.extent;
}

static bool is_mostly_numbers(const head *top, const csv_line *line)
{
    return spans_table(top, line) && 2 * line->numbers > top->typical.numbers;
}

/* Whether the line has several numbers, and each exceeds the last, or each falls short of it. */
static bool is_ordered(const csv_line *line)
{
    size_t rises = 0, falls = 0;
    double value, last = NAN;
    for (size_t j = 0; j < line->count; j++)
        if (is_number(cell_read(line->cells[j], &value))) {
            rises += value > last;
            falls += value < last;
            last = value;
        }
    return line->numbers > 1 && max_size(rises, falls) == line->numbers - 1;
}

/* Whether the line is 0, 1, 2... as pandas names columns. */
static bool counts_columns(const csv_line *line)
{
    size_t next = 0;
    double value;
    for (size_t j = 0; j < line->count; j++)
        next += cell_read(line->cells[j], &value) == CELL_WHOLE && value == (double)next;
    return next > 2 && next == line->filled;
}

static bool lists_features(const csv_line *line, const data_schema *schema)
{
    if (!schema || !schema->feature_names)
        return false;
    size_t next = 0;
    for (size_t j = 0; j < line->count && next < schema->input.features; j++)
        next += cells_equal(line->cells[j], cell_of(schema->feature_names[next]));
    return next == schema->input.features;
}

static bool recurs_below(const head *top, size_t index, size_t column)
{
    for (size_t i = index + 1; i < top->count; i++)
        if (cells_equal(cell_at(&top->lines[i], column), cell_at(&top->lines[index], column)))
            return true;
    return false;
}

/* Whether a line of mostly numbers holds names all the same: years, wavelengths, positions. */
static bool is_numeric_header(const head *top, size_t index, const table_request *request)
{
    const char *label = request->label;
    const csv_line *line = &top->lines[index], *below = line + 1;
    if (index + 1 == top->count)
        return false;
    size_t words_above_numbers = 0;
    for (size_t j = 0; j < line->count; j++) {
        double value;
        if (cell_read(line->cells[j], &value) != CELL_TEXT)
            continue;
        cell_string word = cell_excerpt(line->cells[j]);
        bool known = names_labels(word.characters) || names_ids(word.characters) ||
                     (label && strcasecmp(word.characters, label) == 0) ||
                     (request->group && strcasecmp(word.characters, request->group) == 0);
        if (known && !recurs_below(top, index, j))
            return true;
        words_above_numbers += is_number(cell_read(cell_at(below, j), &value));
    }
    bool unnamed_corner = !cell_at(line, 0).length && cell_at(below, 0).length;
    bool telling_order = (unnamed_corner || line->numbers >= NO_COINCIDENCE) && is_ordered(line) &&
                         !is_ordered(below) && !is_ordered(&top->lines[top->count - 1]);
    return words_above_numbers > 1 || counts_columns(line) ||
           lists_features(line, request->schema) || telling_order;
}

static size_t misfit(const head *top, const csv_line *line)
{
    return (size_t)labs((long)line->extent - (long)top->typical.extent);
}

/* Whether it lacks numbers because values are missing, and has no more words than a row has. */
static bool is_faulty_row(const head *top, const csv_line *line)
{
    size_t words = 0;
    double value;
    for (size_t j = 0; j < line->count; j++)
        words += cell_read(line->cells[j], &value) == CELL_TEXT;
    return words <= top->typical.filled - top->typical.numbers && words < line->count;
}

/* The header, or NULL: of the lines above the numbers, the one whose width fits best. Of equals it
 * is the first, unless an empty line sets that apart. `first_row` gets an index. */
static const csv_line *find_header(const head *top, const table_request *request, size_t *first_row)
{
    const csv_line *header = NULL, *line = top->lines, *end = line + top->count;
    for (; line < end && !is_mostly_numbers(top, line); line++) {
        if (!spans_table(top, line))
            continue;
        bool set_apart = header && line->source.line > header->source.line + 1 && !line->numbers;
        if (!header || misfit(top, line) < misfit(top, header) + set_apart)
            header = line;
    }
    if (line < end && (!header || misfit(top, header) > 1) &&
        is_numeric_header(top, (size_t)(line - top->lines), request))
        header = line;
    if (header && header != line && is_faulty_row(top, header)) {
        *first_row = (size_t)(header - top->lines);
        return NULL;
    }
    *first_row = (size_t)((header ? header + 1 : line) - top->lines);
    return header;
}

static fsp_status name_columns(fsp_run *run, const head *top, const csv_line *header,
                               csv_layout *layout)
{
    /* R's write.table leaves out the cell above the row names. */
    size_t shift = header->extent + 1 == top->typical.extent && header->count == header->extent;
    /* NumPy's savetxt starts with "# ", which is a cell of its own between spaces. */
    size_t hash = header->extent > top->typical.extent && layout->separator == ' ' &&
                  cells_equal(header->cells[0], cell_of("#"));
    layout->columns = max_size(layout->columns, header->extent + shift - hash);
    const char **names;
    char *next;
    TRY_SCRATCH(run, names, layout->columns);
    TRY_SCRATCH_ZEROS(run, next, header->source.length + layout->columns);
    for (size_t j = 0; j < layout->columns; j++) {
        cell name = j < shift ? (cell){"", 0} : cell_at(header, j + hash - shift);
        names[j] = memcpy(next, name.text, name.length);
        next += name.length + 1;
        FSP_TRY(check_encoding(run, names[j], "the name of column", j + 1));
    }
    if (strncmp(names[0], "# ", 2) == 0)
        names[0] += 2;
    layout->names = names;
    return FSP_OK;
}

fsp_status csv_find_layout(fsp_run *run, const table_request *request, csv_layout *layout)
{
    *layout = (csv_layout){0};
    head *top;
    TRY_SCRATCH_ZEROS(run, top, 1);
    FSP_TRY(records_begin(run, request->content, request->size, &layout->body));
    FSP_TRY(choose_separator(run, layout->body, &layout->separator));
    FSP_TRY(read_head(run, layout->body, layout->separator, top));

    size_t first_row;
    const csv_line *header = find_header(top, request, &first_row);
    if (first_row == top->count)
        return run_fail(run, FSP_ERROR_DATA, "found no rows of numbers below the header");
    layout->columns = top->typical.extent;
    layout->title_lines = first_row - (header != NULL);
    layout->sample = top->lines + first_row;
    layout->sampled = top->count - first_row;
    layout->doubtful_start = !header && layout->sampled > 1 && is_ordered(layout->sample) &&
                             !is_ordered(layout->sample + 1);
    layout->body.next = layout->sample->source.text;
    layout->body.line = layout->sample->source.line;
    for (const csv_line *line = header ? header : layout->sample; line < top->lines + top->count;
         line++)
        if (line->misquoted)
            return csv_refuse_quotes(run, line->source.line);
    return header ? name_columns(run, top, header, layout) : FSP_OK;
}
