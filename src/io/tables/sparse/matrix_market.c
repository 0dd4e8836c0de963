/* Matrix Market text: a banner, a line of sizes, and a line for each entry. */
#include "io/tables/sparse/matrix_market.h"

#include "base/limits.h"
#include "io/tables/sheets/sheet.h"
#include "io/tables/sparse/sparse_builder.h"

#include <ctype.h>
#include <strings.h>

static const char banner[] = "%%MatrixMarket";

static bool word_is(cell word, const char *name)
{
    return word.length == strlen(name) && strncasecmp(word.text, name, word.length) == 0;
}

/* The banner looks like a comment, so here nothing is one. */
static scanner scan_banner(const table_request *request)
{
    return scan_words(request->content, request->size, '\n');
}

bool market_recognises(const table_request *request)
{
    scanner text = scan_banner(request);
    cell word;
    return next_row(&text, &word) &&
           word_is((cell){word.text, min_size(word.length, strlen(banner))}, banner);
}

static fsp_status read_banner(fsp_run *run, scanner *text, market_matrix *matrix)
{
    cell first, object, layout, field, symmetry;
    next_row(text, &first);
    next_word(text, &object);
    next_word(text, &layout);
    next_word(text, &field);
    next_word(text, &symmetry);
    if (word_is(field, "complex"))
        return run_fail(run, FSP_ERROR_DATA,
                        "its numbers are complex; save their real part or their size");
    matrix->is_array = word_is(layout, "array");
    matrix->is_pattern = word_is(field, "pattern");
    matrix->mirror = word_is(symmetry, "symmetric") - word_is(symmetry, "skew-symmetric");
    bool has_values = word_is(field, "real") || word_is(field, "double") ||
                      word_is(field, "integer") || word_is(field, "unsigned-integer");
    bool known = word_is(layout, "coordinate") ? has_values || matrix->is_pattern
                                               : matrix->is_array && has_values;
    if (!word_is(object, "matrix") || !known ||
        (matrix->mirror == 0 && !word_is(symmetry, "general")) || next_word(text, &first))
        return run_fail(run, FSP_ERROR_DATA,
                        "the first line must be like '%s matrix coordinate real general'", banner);
    return FSP_OK;
}

/* A number past every limit stays past them. */
static bool read_whole(cell word, size_t *number)
{
    size_t digits = 0;
    for (*number = 0; digits < word.length && isdigit((unsigned char)word.text[digits]); digits++)
        *number = min_size(*number * 10 + (size_t)(word.text[digits] - '0'), LIMIT_VALUES + 1);
    return digits && digits == word.length;
}

static bool next_whole(scanner *text, size_t *number)
{
    cell word;
    return next_word(text, &word) && read_whole(word, number);
}

/* A symmetric array lists its lower triangle, and a skew one leaves out the diagonal too. */
static size_t first_listed_row(const market_matrix *matrix, size_t column)
{
    return matrix->mirror == 0 ? 0 : column + (matrix->mirror < 0);
}

static fsp_status read_sizes(fsp_run *run, scanner *text, market_matrix *matrix)
{
    cell word;
    if (!next_row(text, &word) || !read_whole(word, &matrix->rows) ||
        !next_whole(text, &matrix->columns) ||
        (!matrix->is_array && !next_whole(text, &matrix->entries)) || next_word(text, &word))
        return run_fail(run, FSP_ERROR_DATA, "line %zu must have the numbers of %s", text->line,
                        matrix->is_array ? "rows and columns" : "rows, columns and entries");
    size_t rows = matrix->rows, columns = matrix->columns;
    if (!rows || !columns || (matrix->mirror != 0 && rows != columns))
        return run_fail(run, FSP_ERROR_DATA, "a matrix of %zu x %zu is %s", rows, columns,
                        rows && columns ? "not square, and cannot be symmetric" : "empty");
    /* Whichever side the samples are. */
    FSP_TRY(data_check_sparse_size(run, max_size(rows, columns), min_size(rows, columns),
                                   matrix->entries));
    if (matrix->is_array)
        matrix->entries = matrix->mirror == 0  ? rows * columns
                          : matrix->mirror > 0 ? rows * (rows + 1) / 2
                                               : rows * (rows - 1) / 2;
    return FSP_OK;
}

static fsp_status truncated(fsp_run *run, const market_matrix *matrix)
{
    return run_fail(run, FSP_ERROR_DATA,
                    "the file is truncated: it has fewer than the %zu entries that it declares; "
                    "copy or save it again",
                    matrix->entries);
}

fsp_status market_open(fsp_run *run, const table_request *request, market_matrix *matrix)
{
    *matrix = (market_matrix){.body = scan_banner(request)};
    FSP_TRY(read_banner(run, &matrix->body, matrix));
    matrix->body.comment = '%';
    FSP_TRY(read_sizes(run, &matrix->body, matrix));
    size_t shortest_line = strlen(matrix->is_array ? "1\n" : "1 1\n");
    return matrix->entries > request->size / shortest_line ? truncated(run, matrix) : FSP_OK;
}

typedef struct market_entry {
    size_t row, column; /* from 0 */
    double value;
} market_entry;

/* `word` is the first of its line. */
static fsp_status read_entry(fsp_run *run, const market_matrix *matrix, scanner *text, cell word,
                             market_entry *entry)
{
    if (!matrix->is_array) {
        size_t row, column;
        if (!read_whole(word, &row) || !next_whole(text, &column) || !row || !column ||
            row > matrix->rows || column > matrix->columns)
            return run_fail(
                run, FSP_ERROR_DATA,
                "line %zu must start with a row from 1 to %zu and a column from 1 to %zu",
                text->line, matrix->rows, matrix->columns);
        *entry = (market_entry){row - 1, column - 1, 1};
        if (!matrix->is_pattern)
            next_word(text, &word);
    }
    if (!matrix->is_pattern && !read_number(word, &entry->value))
        return run_fail(run, FSP_ERROR_DATA,
                        "line %zu: '%s' is no finite value with a decimal point", text->line,
                        cell_excerpt(word).characters);
    if (next_word(text, &word))
        return run_fail(run, FSP_ERROR_DATA, "line %zu: '%s' is more than an entry has", text->line,
                        cell_excerpt(word).characters);
    return FSP_OK;
}

static fsp_status add_entry(fsp_run *run, const market_matrix *matrix, market_entry entry,
                            bool samples_in_columns, sparse_builder *builder)
{
    size_t sample = samples_in_columns ? entry.column : entry.row;
    size_t feature = samples_in_columns ? entry.row : entry.column;
    if (entry.value == 0)
        return FSP_OK;
    if (matrix->mirror != 0 && sample != feature)
        FSP_TRY(sparse_add(run, builder, feature, sample, matrix->mirror * entry.value));
    return sparse_add(run, builder, sample, feature, entry.value);
}

fsp_status market_take_values(fsp_run *run, const market_matrix *matrix, bool samples_in_columns,
                              fsp_data *data)
{
    data->rows = samples_in_columns ? matrix->columns : matrix->rows;
    data->features = samples_in_columns ? matrix->rows : matrix->columns;
    size_t most = matrix->entries * (matrix->mirror != 0 ? 2 : 1);
    sparse_builder *builder;
    FSP_TRY(sparse_begin(run, data, VALUES_REALS, most, &builder));
    scanner text = matrix->body;
    market_entry entry = {.row = first_listed_row(matrix, 0)};
    cell word;
    for (size_t k = 0; k < matrix->entries; k++) {
        if (!next_row(&text, &word))
            return truncated(run, matrix);
        FSP_TRY(read_entry(run, matrix, &text, word, &entry));
        FSP_TRY(add_entry(run, matrix, entry, samples_in_columns, builder));
        if (matrix->is_array && ++entry.row == matrix->rows)
            entry.row = first_listed_row(matrix, ++entry.column);
    }
    if (next_row(&text, &word))
        return run_fail(run, FSP_ERROR_DATA,
                        "line %zu is past the %zu entries that the file declares; correct that "
                        "number",
                        text.line, matrix->entries);
    return sparse_finish(run, builder, true);
}

fsp_status market_check_options(fsp_run *run, const table_request *request)
{
    if (request->schema)
        return FSP_OK;
    if (!request->labels)
        return run_fail(run, FSP_ERROR_DATA,
                        "a Matrix Market file has no labels; give them with --labels FILE");
    return FSP_OK;
}

/* How well a reading fits what else is known. The number of features counts for most. */
static int fit_of(const table_request *request, size_t samples, size_t features)
{
    return 2 * (features == request->features) +
           (request->sheet && sheet_fits(request->sheet, samples));
}

static fsp_status orient(fsp_run *run, const table_request *request, const market_matrix *matrix,
                         bool *samples_in_columns)
{
    int in_rows = fit_of(request, matrix->rows, matrix->columns);
    int in_columns = fit_of(request, matrix->columns, matrix->rows);
    *samples_in_columns =
        request->samples ? samples_said(request, "columns") : in_columns > in_rows;
    if (request->samples || in_rows != in_columns || (in_rows && matrix->mirror > 0))
        return FSP_OK;
    return run_fail(run, FSP_ERROR_DATA,
                    "%s of the %zu x %zu matrix fit the %s; %sgive --samples rows or --samples "
                    "columns",
                    in_rows ? "both the rows and the columns" : "neither the rows nor the columns",
                    matrix->rows, matrix->columns, request->features ? "features" : "labels",
                    in_rows ? "" : "check their number, or ");
}

fsp_status market_read(fsp_run *run, const table_request *request, fsp_data *data)
{
    market_matrix matrix;
    bool samples_in_columns;
    FSP_TRY(market_open(run, request, &matrix));
    FSP_TRY(market_check_options(run, request));
    FSP_TRY(orient(run, request, &matrix, &samples_in_columns));
    data->summary = samples_in_columns ? "samples from the columns of a Matrix Market file"
                                       : "samples from the rows of a Matrix Market file";
    return market_take_values(run, &matrix, samples_in_columns, data);
}
