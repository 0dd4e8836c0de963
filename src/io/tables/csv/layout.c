/* Finds the separator, the header and the first row. In doubt a line is taken for a row, where a
 * wrong guess ends in a message, and not for a title, where it would lose a sample. */
#include "io/tables/csv/layout.h"

#include "base/sort.h"
#include "base/text.h"
#include "io/tables/column_names.h"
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
    csv_line typical; /* the medians over the lines that have numbers, or over all if few have */
} head;

static bool has_separator(record source)
{
    for (const char *separator = SEPARATORS; *separator; separator++)
        if (memchr(source.text, *separator, source.length))
            return true;
    return false;
}

/* The separator that brings out the most numbers and divides the most lines. Spaces also stand
 * inside cells, so they count only on lines that have no other. */
static fsp_status choose_separator(fsp_run *run, record_cursor start, char *best)
{
    size_t most = 0;
    for (const char *separator = SEPARATORS " "; *separator; separator++) {
        splitter *split;
        FSP_TRY(splitter_create(run, *separator, &split));
        record_cursor cursor = start;
        record source;
        size_t score = 0;
        for (size_t i = 0; i < ENOUGH_LINES && records_next(&cursor, &source); i++) {
            csv_line line;
            if (*separator == ' ' && has_separator(source))
                continue;
            score += *separator != ' ' && memchr(source.text, *separator, source.length);
            source.length = min_size(source.length, TRIED_BYTES);
            FSP_TRY(csv_describe_line(run, split, source, &line));
            score += line.numbers;
        }
        if (score > most) {
            most = score;
            *best = *separator;
        }
    }
    if (most == 0)
        return run_fail(run, FSP_ERROR_DATA,
                        "found no rows of numbers or words; a table has cells separated by commas, "
                        "semicolons, tabs or spaces");
    return FSP_OK;
}

static size_t upper_median(double *values, size_t count)
{
    return count ? (size_t)select_value(values, count, count / 2) : 0;
}

static void find_typical(head *top)
{
    double filled[MOST_LINES], numbers[MOST_LINES], extents[MOST_LINES];
    size_t numeric = 0, count = 0;
    for (size_t i = 0; i < top->count; i++)
        numeric += top->lines[i].numbers > 0;
    for (const csv_line *line = top->lines; line < top->lines + top->count; line++)
        if (line->numbers || 4 * numeric < top->count) {
            filled[count] = (double)line->filled;
            numbers[count] = (double)line->numbers;
            extents[count++] = (double)line->extent;
        }
    top->typical.filled = upper_median(filled, count);
    top->typical.numbers = upper_median(numbers, count);
    top->typical.extent = upper_median(extents, count);
}

static fsp_status read_head(fsp_run *run, record_cursor cursor, char separator, head *top)
{
    const char *start = cursor.next;
    record source;
    while (top->count < MOST_LINES &&
           (top->count < ENOUGH_LINES || cursor.next - start < ENOUGH_BYTES) &&
           records_next(&cursor, &source)) {
        splitter *split; /* one each, since it holds the cells */
        FSP_TRY(splitter_create(run, separator, &split));
        FSP_TRY(csv_describe_line(run, split, source, &top->lines[top->count++]));
    }
    find_typical(top);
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

/* Whether the line is 0, 1, 2... as pandas names columns, or 1, 2, 3... as R does after an empty
 * corner. */
static bool counts_columns(const csv_line *line)
{
    size_t next = 0;
    size_t first = !cell_at(line, 0).length && cells_equal(cell_at(line, 1), cell_of("1"));
    double value;
    for (size_t j = 0; j < line->count; j++)
        next += cell_read(line->cells[j], &value) == CELL_WHOLE && value == (double)(first + next);
    return next > 2 && next == line->filled;
}

/* Whether the line has all the names of a model's features, in any order. */
static fsp_status find_features(fsp_run *run, const csv_line *line, const data_schema *schema,
                                bool *all)
{
    *all = schema && schema->feature_names && line->count >= schema->input.features;
    if (!*all)
        return FSP_OK;
    const char **names;
    TRY_SCRATCH(run, names, line->count);
    for (size_t j = 0; j < line->count; j++)
        TRY_TEXT(run, names[j], "%.*s", (int)line->cells[j].length, line->cells[j].text);
    qsort(names, line->count, sizeof *names, compare_strings);
    for (size_t k = 0; *all && k < schema->input.features; k++)
        *all =
            bsearch(&schema->feature_names[k], names, line->count, sizeof *names, compare_strings);
    return FSP_OK;
}

static bool recurs_below(const head *top, size_t index, size_t column)
{
    for (size_t i = index + 1; i < top->count; i++)
        if (cells_equal(cell_at(&top->lines[i], column), cell_at(&top->lines[index], column)))
            return true;
    return false;
}

/* How the words of a line stand to the cells below them. */
typedef struct word_evidence {
    size_t words, recurring, above_numbers, above_categories;
    bool usual; /* one is a column's usual name, or one that an option gives */
} word_evidence;

static word_evidence weigh_words(const head *top, size_t index, const table_request *request)
{
    const csv_line *line = &top->lines[index], *below = line + 1;
    word_evidence seen = {0};
    for (size_t j = 0; index + 1 < top->count && j < line->count; j++) {
        double value;
        if (cell_read(line->cells[j], &value) != CELL_TEXT)
            continue;
        cell_string word = cell_excerpt(line->cells[j]);
        bool recurs = recurs_below(top, index, j);
        bool above_number = is_number(cell_read(cell_at(below, j), &value));
        seen.words++;
        seen.recurring += recurs;
        seen.above_numbers += above_number;
        seen.above_categories += !above_number && recurs_below(top, index + 1, j);
        seen.usual |=
            !recurs && (names_labels(word.characters) || names_ids(word.characters) ||
                        (request->label && strcasecmp(word.characters, request->label) == 0) ||
                        (request->group && strcasecmp(word.characters, request->group) == 0));
    }
    return seen;
}

/* Whether a line of mostly numbers holds names all the same: years, wavelengths, positions. */
static fsp_status judge_numbers(fsp_run *run, const head *top, size_t index,
                                const table_request *request, bool *is_header)
{
    const csv_line *line = &top->lines[index], *below = line + 1;
    *is_header = false;
    if (index + 1 == top->count)
        return FSP_OK;
    FSP_TRY(find_features(run, line, request->schema, is_header));
    word_evidence seen = weigh_words(top, index, request);
    bool unnamed_corner = !cell_at(line, 0).length && cell_at(below, 0).length;
    bool ordered =
        is_ordered(line) && !is_ordered(below) && !is_ordered(&top->lines[top->count - 1]);
    bool telling_order = ordered && line->numbers >= NO_COINCIDENCE;
    *is_header |= seen.usual || seen.above_numbers > 1 || counts_columns(line) ||
                  (seen.above_categories > 2 && !seen.recurring) || (ordered && unnamed_corner) ||
                  (telling_order && seen.words && !seen.recurring);
    if (telling_order && !*is_header)
        return run_fail(run, FSP_ERROR_DATA,
                        "line %zu, whose numbers are in order, could be a header or a sample; give "
                        "--header yes or --header no",
                        line->source.line);
    return FSP_OK;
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

/* Of the lines above the numbers, the one whose width fits best, or NULL. Of equals it is the
 * first, unless an empty line sets that apart or a later one names more columns. `numbers` gets the
 * first line of numbers. */
static const csv_line *best_line_above(const head *top, const csv_line **numbers)
{
    const csv_line *best = NULL, *line = top->lines;
    for (; line < top->lines + top->count && !is_mostly_numbers(top, line); line++) {
        if (!spans_table(top, line))
            continue;
        bool set_apart = best && line->source.line > best->source.line + 1 && !line->numbers;
        /* A header may leave the corner empty. */
        bool fuller = best && !line->numbers && !is_faulty_row(top, line) &&
                      line->filled > best->filled + !cell_at(best, 0).length;
        if (!best || misfit(top, line) < misfit(top, best) + (set_apart || fuller))
            best = line;
    }
    *numbers = line;
    return best;
}

static bool has_words_of_row(const head *top, const csv_line *line, const table_request *request)
{
    word_evidence seen = weigh_words(top, (size_t)(line - top->lines), request);
    return !seen.usual && 2 * seen.recurring > seen.words;
}

static const csv_line *first_full_line(const head *top)
{
    const csv_line *line = top->lines;
    while (line + 1 < top->lines + top->count &&
           !(spans_table(top, line) && misfit(top, line) <= 1))
        line++;
    return line;
}

/* The table's first line, after any titles, and whether that is its header. */
static fsp_status find_start(fsp_run *run, const head *top, const table_request *request,
                             const csv_line **start, bool *is_header)
{
    if (!top->typical.numbers) {
        *start = first_full_line(top);
        *is_header = !has_words_of_row(top, *start, request);
        return FSP_OK;
    }
    const csv_line *numbers, *above = best_line_above(top, &numbers);
    bool numeric = false;
    if (numbers < top->lines + top->count && (!above || misfit(top, above) > 1)) {
        if (request->options->header)
            numeric = true;
        else
            FSP_TRY(judge_numbers(run, top, (size_t)(numbers - top->lines), request, &numeric));
    }
    *start = numeric || !above ? numbers : above;
    *is_header =
        numeric || (above && !is_faulty_row(top, above) && !has_words_of_row(top, above, request));
    return FSP_OK;
}

static fsp_status find_header(fsp_run *run, const head *top, const table_request *request,
                              const csv_line **start, bool *is_header)
{
    const char *said = request->options->header;
    if (said && strcasecmp(said, "yes") != 0 && strcasecmp(said, "no") != 0)
        return run_fail(run, FSP_ERROR_USAGE, "--header takes yes or no, not '%s'", said);
    *start = top->lines;
    *is_header = true;
    if (request->declared.header && said && strcasecmp(said, "no") == 0)
        return run_fail(run, FSP_ERROR_USAGE,
                        "this format always names its columns; leave out --header");
    if (request->declared.header)
        return FSP_OK;
    FSP_TRY(find_start(run, top, request, start, is_header));
    if (said)
        *is_header = strcasecmp(said, "yes") == 0;
    return FSP_OK;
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
        if (name.length > 2 && name.text[0] == '\'' && name.text[name.length - 1] == '\'')
            name = (cell){name.text + 1, name.length - 2};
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
    layout->body.line += request->declared.lines_before;
    layout->separator = request->declared.separator;
    if (!layout->separator)
        FSP_TRY(choose_separator(run, layout->body, &layout->separator));
    FSP_TRY(read_head(run, layout->body, layout->separator, top));

    const csv_line *start;
    bool is_header;
    FSP_TRY(find_header(run, top, request, &start, &is_header));
    const csv_line *header = is_header ? start : NULL;
    size_t first_row = (size_t)(start - top->lines) + is_header;
    if (first_row >= top->count ||
        (top->count == 1 && !start->numbers && !request->options->header))
        return run_fail(run, FSP_ERROR_DATA, "found no rows of numbers or words below the header");
    layout->columns = top->typical.extent;
    layout->title_lines = first_row - (header != NULL);
    layout->sample = top->lines + first_row;
    layout->sampled = top->count - first_row;
    layout->doubtful_start = !header && !request->options->header && layout->sampled > 1 &&
                             is_ordered(layout->sample) && !is_ordered(layout->sample + 1);
    layout->body.next = layout->sample->source.text;
    layout->body.line = layout->sample->source.line;
    for (const csv_line *line = header ? header : layout->sample; line < top->lines + top->count;
         line++)
        if (line->misquoted)
            return csv_refuse_quotes(run, line->source.line);
    return header ? name_columns(run, top, header, layout) : FSP_OK;
}
