#include "io/tables/formats/orange.h"

#include "base/limits.h"
#include "base/text.h"
#include "io/tables/formats/lines.h"
#include "io/tables/formats/writer.h"

typedef enum orange_type {
    TYPE_NONE,
    TYPE_NUMBER,
    TYPE_CATEGORY,
    TYPE_LIST,
    TYPE_TEXT
} orange_type;
typedef enum orange_role { PLAIN, CLASS, META, WEIGHT, NO_ROLE } orange_role;

typedef struct header_line {
    cell *cells;
    size_t count;
} header_line;

static cell header_cell(header_line line, size_t column)
{
    return column < line.count ? line.cells[column] : cell_of("");
}

static orange_type type_of(cell type)
{
    if (cell_is(type, "c") || cell_is(type, "continuous"))
        return TYPE_NUMBER;
    if (cell_is(type, "d") || cell_is(type, "discrete"))
        return TYPE_CATEGORY;
    if (cell_is(type, "s") || cell_is(type, "string") || cell_is(type, "text") ||
        cell_is(type, "t") || cell_is(type, "time"))
        return TYPE_TEXT;
    return type.length ? TYPE_LIST : TYPE_NONE; /* a category may list its values instead */
}

/* Words such as key=value may stand beside the role. */
static orange_role role_of(cell flags)
{
    scanner words = {flags.text, flags.text + flags.length, 0, '\0'};
    orange_role role = PLAIN;
    for (cell word; next_word(&words, &word);)
        if (cell_is(word, "class") || cell_is(word, "c"))
            role = CLASS;
        else if (cell_is(word, "meta") || cell_is(word, "m") || cell_is(word, "ignore") ||
                 cell_is(word, "i"))
            role = META;
        else if (cell_is(word, "weight") || cell_is(word, "w"))
            role = WEIGHT;
        else if (memchr(word.text, '=', word.length))
            break;
        else
            return NO_ROLE;
    return role;
}

/* Rows of data, even of single letters, must not pass for the types and the roles. */
static bool is_orange(header_line types, header_line roles, size_t columns)
{
    size_t named_types = 0, plain = 0;
    bool spelt_out = false;
    for (size_t j = 0; j < columns; j++) {
        orange_role role = role_of(header_cell(roles, j));
        orange_type type = type_of(header_cell(types, j));
        if (role == NO_ROLE)
            return false;
        named_types += type != TYPE_NONE && type != TYPE_LIST;
        plain += role == PLAIN;
        spelt_out |= cell_is(header_cell(roles, j), "class");
    }
    return plain && (spelt_out || named_types == columns);
}

static fsp_status declare(fsp_run *run, const header_line *lines, declared_layout *declared)
{
    const char **categories, **texts, *name;
    size_t classes = 0;
    TRY_SCRATCH_ZEROS(run, categories, lines->count + 1);
    TRY_SCRATCH_ZEROS(run, texts, lines->count + 1);
    declared->categories = categories;
    declared->texts = texts;
    for (size_t j = 0; j < lines->count; j++) {
        orange_type type = type_of(header_cell(lines[1], j));
        orange_role role = role_of(header_cell(lines[2], j));
        TRY_TEXT(run, name, "%.*s", (int)lines->cells[j].length, lines->cells[j].text);
        /* Of several classes the user names one, and the others would give it away. */
        if (role == META || type == TYPE_TEXT || role == CLASS)
            *texts++ = name;
        else if (type == TYPE_CATEGORY || type == TYPE_LIST)
            *categories++ = name;
        if (role == CLASS)
            declared->label = classes++ ? NULL : name;
        if (role == WEIGHT)
            declared->weight = name;
    }
    return FSP_OK;
}

/* Splitting a wide table's first lines only to find that they are numbers would slow every CSV. */
static bool could_be_roles(record line, char separator)
{
    for (size_t start = 0, end; start < line.length; start = end + 1) {
        for (end = start; end < line.length && line.text[end] != separator;)
            end++;
        size_t quote = end - start >= 2 && line.text[start] == '"';
        if (role_of((cell){line.text + start + quote, end - start - 2 * quote}) == NO_ROLE)
            return false;
    }
    return true;
}

fsp_status orange_unwrap(fsp_run *run, table_request *request)
{
    scanner text = lines_of(request);
    const char *end = text.end;
    text.end = text.next + min_size((size_t)(end - text.next), LIMIT_ORANGE_HEADER_BYTES);
    record lines[3];
    for (size_t i = 0; i < COUNT_OF(lines); i++)
        next_line(&text, &lines[i]);
    char separator = memchr(lines->text, '\t', lines->length) ? '\t' : first_separator(lines[0]);
    if (text.next == text.end || !could_be_roles(lines[2], separator))
        return FSP_OK;
    header_line header[COUNT_OF(lines)];
    for (size_t i = 0; i < COUNT_OF(lines); i++) {
        fsp_status status =
            line_cells(run, lines[i], separator, &header[i].cells, &header[i].count);
        if (status != FSP_OK)
            return status == FSP_ERROR_DATA ? FSP_OK : status;
    }
    while (header->count && !header->cells[header->count - 1].length)
        header->count--;
    if (header->count < 2 || !is_orange(header[1], header[2], header->count))
        return FSP_OK;
    request->declared = (declared_layout){.separator = separator, .header = true};
    FSP_TRY(declare(run, header, &request->declared));
    writer *out;
    FSP_TRY(writer_create(run, SIZE_MAX, &out));
    write_bytes(out, lines->text, lines->length);
    write_repeated(out, text.next[-1], COUNT_OF(lines)); /* lines keep their numbers */
    write_bytes(out, text.next, (size_t)(end - text.next));
    return writer_hand_over(out, request);
}
