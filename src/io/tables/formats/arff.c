/* Attributes are declared one a line, and rows follow @data. As in Weka, commas and spaces both
 * separate values, either kind of quote protects them, and % starts a comment. A sparse row,
 * {index value, ...}, leaves out zeros and each nominal attribute's first value. A weight in braces
 * may end any row. */
#include "io/tables/formats/arff.h"

#include "base/limits.h"
#include "base/text.h"
#include "io/tables/column_names.h"
#include "io/tables/formats/lines.h"
#include "io/tables/formats/writer.h"

#define WEIGHT_COLUMN "instance weight"

/* ---- Tokens ---- */

typedef enum token_kind { LINE_END, WORD, QUOTED, OPEN, CLOSE, UNCLOSED } token_kind;

typedef struct token {
    token_kind kind;
    cell text; /* without its quotes, but with its escapes */
} token;

static bool is_gap(char letter)
{
    return letter == ',' || ((unsigned char)letter <= ' ' && !ends_line(letter));
}

static bool ends_word(char letter)
{
    return (unsigned char)letter <= ' ' || letter == ',' || letter == '%' || letter == '{' ||
           letter == '}';
}

/* Stays at the end of a line. */
static token next_token(scanner *text)
{
    const char *next = text->next, *end = text->end;
    while (next < end && is_gap(*next))
        next++;
    const char *start = text->next = next;
    if (next == end || ends_line(*next) || *next == '%')
        return (token){LINE_END, {start, 0}};
    if (*start == '{' || *start == '}')
        return (token){*start == '{' ? OPEN : CLOSE, {text->next++, 1}};
    if (*start != '\'' && *start != '"') {
        while (next < end && !ends_word(*next))
            next++;
        text->next = next;
        return (token){WORD, {start, (size_t)(next - start)}};
    }
    for (next++; next < end && *next != *start && !ends_line(*next); next++)
        next += *next == '\\' && next + 1 < end && !ends_line(next[1]);
    bool closed = next < end && *next == *start;
    text->next = next + closed;
    return (token){closed ? QUOTED : UNCLOSED, {start + 1, (size_t)(next - start - 1)}};
}

/* Goes to the next line that has a token, unless this one has; false at the end of the text. */
static bool find_token(scanner *text, token *found)
{
    while ((*found = next_token(text)).kind == LINE_END)
        if (!next_line(text, &(record){0}))
            return false;
    return true;
}

static bool is_value(token value)
{
    return value.kind == WORD || value.kind == QUOTED;
}

/* Takes in the words that follow before the next comma. */
static token with_next_words(scanner *text, token value)
{
    scanner ahead = *text;
    for (token next; value.kind == WORD && (next = next_token(&ahead)).kind == WORD &&
                     !memchr(text->next, ',', (size_t)(next.text.text - text->next));
         *text = ahead)
        value.text.length = (size_t)(ahead.next - value.text.text);
    return value;
}

/* It lasts until `spare` is used again. */
static cell unescaped(token value, writer *spare)
{
    if (value.kind != QUOTED || !memchr(value.text.text, '\\', value.text.length))
        return value.text;
    spare->size = 0;
    for (size_t i = 0; i < value.text.length; i++) {
        char letter = value.text.text[i];
        if (letter == '\\' && i + 1 < value.text.length) {
            letter = value.text.text[++i];
            if (letter == 'n' || letter == 'r' || letter == 't')
                letter = ' '; /* so that lines keep their numbers */
        }
        write_letter(spare, letter);
    }
    return (cell){spare->text, spare->size};
}

bool arff_recognises(const table_request *request)
{
    scanner text = lines_of(request);
    token first;
    return find_token(&text, &first) && first.kind == WORD && cell_is(first.text, "@relation");
}

/* ---- Attributes ---- */

typedef enum attribute_type { NUMERIC, NOMINAL, TEXT } attribute_type;

typedef struct attribute {
    const char *name;
    attribute_type type;
    bool spaced;    /* its values have spaces without quotes, as in {very good,bad} */
    token unstated; /* its value where a sparse row has none */
} attribute;

typedef struct arff_file {
    scanner text;
    attribute *attributes;
    size_t count;
    bool weighted;
    writer *out, *spare;
} arff_file;

static fsp_status refuse(fsp_run *run, const arff_file *file, token found, const char *expected)
{
    if (found.kind == UNCLOSED)
        return run_fail(run, FSP_ERROR_DATA, "line %zu has an unclosed quote", file->text.line);
    if (found.kind == LINE_END)
        return run_fail(run, FSP_ERROR_DATA, "line %zu ends where ARFF needs %s", file->text.line,
                        expected);
    return run_fail(run, FSP_ERROR_DATA, "line %zu has '%s' where ARFF needs %s", file->text.line,
                    cell_excerpt(found.text).characters, expected);
}

static fsp_status read_levels(fsp_run *run, arff_file *file, attribute *result)
{
    const char *start = file->text.next;
    size_t phrases = 0;
    token level = result->unstated = next_token(&file->text);
    for (; is_value(level); level = next_token(&file->text))
        phrases += with_next_words(&file->text, level).text.length > level.text.length;
    result->type = NOMINAL;
    result->spaced = phrases && memchr(start, ',', (size_t)(file->text.next - start));
    return level.kind == CLOSE ? FSP_OK : refuse(run, file, level, "a closing brace");
}

static fsp_status read_attribute(fsp_run *run, arff_file *file, attribute *result)
{
    token name = next_token(&file->text), type = next_token(&file->text);
    if (!is_value(name))
        return refuse(run, file, name, "an attribute's name");
    cell plain = unescaped(name, file->spare);
    while (plain.length && plain.text[0] == ' ') /* as the header's cell will be read */
        plain = (cell){plain.text + 1, plain.length - 1};
    while (plain.length && plain.text[plain.length - 1] == ' ')
        plain.length--;
    *result = (attribute){.type = NUMERIC, .unstated = {WORD, cell_of("0")}};
    TRY_TEXT(run, result->name, "%.*s", (int)plain.length, plain.text);
    if (type.kind == OPEN)
        return read_levels(run, file, result);
    if (cell_is(type.text, "string") || cell_is(type.text, "date")) {
        result->type = TEXT;
        result->unstated.text = cell_of("?");
    } else if (cell_is(type.text, "relational")) {
        return run_fail(run, FSP_ERROR_DATA,
                        "line %zu: the attribute '%s' is relational, which is not read; flatten it "
                        "with Weka's filter MultiInstanceToPropositional",
                        file->text.line, cell_excerpt(plain).characters);
    } else if (!cell_starts(type.text, "numeric") && !cell_starts(type.text, "real") &&
               !cell_starts(type.text, "integer")) { /* a range may follow */
        return refuse(run, file, type,
                      "numeric, string, date or {values}; put a name with spaces between quotes");
    }
    return FSP_OK;
}

static size_t count_declarations(scanner text)
{
    size_t count = 0;
    for (token first; find_token(&text, &first) && cell_is(first.text, "@attribute"); count++)
        next_line(&text, &(record){0});
    return count;
}

/* Stops on the line of @data. */
static fsp_status read_attributes(fsp_run *run, arff_file *file)
{
    token first;
    find_token(&file->text, &first);
    next_line(&file->text, &(record){0}); /* the relation's name */
    file->count = count_declarations(file->text);
    if (file->count > LIMIT_FEATURES)
        return run_fail(run, FSP_ERROR_DATA, "the file is past the limit of %u attributes",
                        LIMIT_FEATURES);
    TRY_SCRATCH(run, file->attributes, file->count);
    for (size_t j = 0; j < file->count; j++) {
        find_token(&file->text, &first);
        FSP_TRY(read_attribute(run, file, &file->attributes[j]));
        next_line(&file->text, &(record){0});
    }
    find_token(&file->text, &first);
    if (!file->count || !cell_is(first.text, "@data"))
        return refuse(run, file, first, file->count ? "@attribute or @data" : "@attribute");
    return FSP_OK;
}

/* The better of two has the higher rank, or comes later. A numeric y is more often a coordinate. */
static int rank_as_label(const attribute *candidate, bool last)
{
    bool nominal = candidate->type == NOMINAL;
    if (names_labels(candidate->name) && (nominal || strcasecmp(candidate->name, "y") != 0))
        return nominal ? 3 : 2;
    return nominal && last;
}

static fsp_status declare(fsp_run *run, const arff_file *file, declared_layout *declared)
{
    const char **categories, **texts;
    TRY_SCRATCH_ZEROS(run, categories, file->count + 1);
    TRY_SCRATCH_ZEROS(run, texts, file->count + 1);
    *declared = (declared_layout){.separator = ',',
                                  .header = true,
                                  .categories = categories,
                                  .texts = texts,
                                  .weight = file->weighted ? WEIGHT_COLUMN : NULL,
                                  .lines_before = file->text.line - 1};
    int best = 1;
    for (const attribute *each = file->attributes; each < file->attributes + file->count; each++) {
        if (each->type != NUMERIC)
            *(each->type == NOMINAL ? categories++ : texts++) = each->name;
        int rank = rank_as_label(each, each + 1 == file->attributes + file->count);
        if (rank >= best) {
            best = rank;
            declared->label = each->name;
            declared->label_reason =
                best == 1 ? "the label is the last attribute, as in Weka" : NULL;
        }
    }
    return FSP_OK;
}

/* ---- Rows ---- */

/* Finds whether any row has a weight, and refuses sparse rows that stand for too many cells. */
static fsp_status survey_rows(fsp_run *run, arff_file *file)
{
    scanner text = file->text;
    if (!memchr(text.next, '{', (size_t)(text.end - text.next)))
        return FSP_OK;
    size_t sparse_rows = 0;
    for (token each; find_token(&text, &each);) {
        sparse_rows += each.kind == OPEN;
        while ((each = next_token(&text)).kind != LINE_END)
            file->weighted |= each.kind == OPEN;
    }
    if (sparse_rows > LIMIT_SPARSE_ARFF_CELLS / file->count)
        return run_fail(run, FSP_ERROR_DATA,
                        "%zu sparse rows of %zu attributes are past the limit of %d cells; save "
                        "them from Weka as LIBSVM text, which stays sparse",
                        sparse_rows, file->count, LIMIT_SPARSE_ARFF_CELLS);
    return FSP_OK;
}

static fsp_status write_value(fsp_run *run, arff_file *file, size_t column, token value)
{
    const attribute *owner = &file->attributes[column];
    if (column)
        write_letter(file->out, ',');
    double number;
    if (is_value(value) && owner->type != NUMERIC) {
        write_cell(file->out, unescaped(value, file->spare));
        return FSP_OK;
    }
    if (is_value(value) && !memchr(value.text.text, ',', value.text.length) &&
        cell_read(value.text, &number) != CELL_TEXT) {
        write_bytes(file->out, value.text.text, value.text.length);
        return FSP_OK;
    }
    const char *expected;
    TRY_TEXT(run, expected, "a %s for '%s'", owner->type == NUMERIC ? "number" : "value",
             cell_excerpt(cell_of(owner->name)).characters);
    return refuse(run, file, value, expected);
}

static fsp_status write_dense_row(fsp_run *run, arff_file *file, token first)
{
    for (size_t j = 0; j < file->count; j++) {
        token value = j ? next_token(&file->text) : first;
        if (file->attributes[j].spaced)
            value = with_next_words(&file->text, value);
        FSP_TRY(write_value(run, file, j, value));
    }
    return FSP_OK;
}

static fsp_status write_sparse_row(fsp_run *run, arff_file *file)
{
    for (size_t column = 0;; column++) {
        token index = next_token(&file->text);
        double place = (double)file->count;
        if (index.kind != CLOSE &&
            (index.kind != WORD || cell_read(index.text, &place) != CELL_WHOLE ||
             place < (double)column || place >= (double)file->count))
            return refuse(run, file, index, "an attribute's index, above the one before, or }");
        for (; column < (size_t)place; column++)
            if (column && file->attributes[column].type == NUMERIC)
                write_bytes(file->out, ",0", 2);
            else
                FSP_TRY(write_value(run, file, column, file->attributes[column].unstated));
        if (index.kind == CLOSE)
            return FSP_OK;
        FSP_TRY(write_value(run, file, column, next_token(&file->text)));
    }
}

static fsp_status end_row(fsp_run *run, arff_file *file)
{
    token next = next_token(&file->text), weight = {WORD, cell_of("1")};
    if (next.kind == OPEN) {
        weight = next_token(&file->text);
        if (!read_number(weight.text, &(double){0}) || next_token(&file->text).kind != CLOSE)
            return refuse(run, file, weight, "a weight between braces");
        next = next_token(&file->text);
    }
    if (next.kind != LINE_END)
        return refuse(run, file, next,
                      "the end of the row; put a value with spaces or commas between quotes");
    if (file->weighted) {
        write_letter(file->out, ',');
        write_cell(file->out, weight.text);
    }
    return file->out->status;
}

/* Comments become blank lines, so that rows keep their numbers. */
static fsp_status write_rows(fsp_run *run, arff_file *file)
{
    size_t line = file->text.line;
    for (token first; find_token(&file->text, &first); line = file->text.line) {
        write_repeated(file->out, '\n', max_size(1, file->text.line - line));
        FSP_TRY(first.kind == OPEN ? write_sparse_row(run, file)
                                   : write_dense_row(run, file, first));
        FSP_TRY(end_row(run, file));
        FSP_TRY(run_poll(run));
    }
    write_letter(file->out, '\n');
    return file->spare->status;
}

fsp_status arff_unwrap(fsp_run *run, table_request *request)
{
    arff_file file = {.text = lines_of(request)};
    /* A long first value could be repeated by every sparse row. */
    FSP_TRY(writer_create(run, 4 * (request->size + LIMIT_SPARSE_ARFF_CELLS), &file.out));
    FSP_TRY(writer_create(run, request->size, &file.spare));
    FSP_TRY(read_attributes(run, &file));
    FSP_TRY(survey_rows(run, &file));
    FSP_TRY(declare(run, &file, &request->declared));
    for (size_t j = 0; j < file.count; j++) {
        write_repeated(file.out, ',', j > 0);
        write_cell(file.out, cell_of(file.attributes[j].name));
    }
    if (file.weighted)
        write_bytes(file.out, "," WEIGHT_COLUMN, strlen("," WEIGHT_COLUMN));
    FSP_TRY(write_rows(run, &file));
    return writer_hand_over(file.out, request);
}
