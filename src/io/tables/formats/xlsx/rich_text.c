#include "io/tables/formats/xlsx/rich_text.h"

#include <ctype.h>
#include <stdlib.h>
#include <utf8proc.h>

enum { ESCAPE_LENGTH = sizeof "_x000D_" - 1 };

void rich_text_tag(rich_text *text, const char *element, bool opens)
{
    if (strcmp(element, "t") == 0)
        text->inside = opens;
    else if (strcmp(element, "rPh") == 0)
        text->phonetic = opens;
}

fsp_status rich_text_add(rich_text *text, cell characters)
{
    if (text->inside && !text->phonetic)
        write_bytes(text->out, characters.text, characters.length);
    return text->out->status;
}

/* The character that an escape at `text` stands for, or 0. */
static int32_t escaped_at(const char *text, size_t length)
{
    if (length < ESCAPE_LENGTH || text[0] != '_' || text[1] != 'x' ||
        text[ESCAPE_LENGTH - 1] != '_')
        return 0;
    for (size_t i = 2; i < ESCAPE_LENGTH - 1; i++)
        if (!isxdigit((unsigned char)text[i]))
            return 0;
    int32_t code = (int32_t)strtol(text + 2, NULL, 16);
    return utf8proc_codepoint_valid(code) ? code : 0;
}

void rich_text_finish(rich_text *text, size_t start)
{
    writer *out = text->out;
    size_t kept = start;
    for (size_t i = start; i < out->size;) {
        int32_t code = escaped_at(out->text + i, out->size - i);
        if (code) {
            kept += (size_t)utf8proc_encode_char(code, (utf8proc_uint8_t *)out->text + kept);
            i += ESCAPE_LENGTH;
        } else {
            out->text[kept++] = out->text[i++];
        }
    }
    out->size = kept;
}

typedef struct string_list {
    rich_text text;
    writer *ends;
    size_t start; /* of the string in hand */
} string_list;

static fsp_status on_start(void *self, const char *element, const char **attributes)
{
    (void)attributes;
    rich_text_tag(&((string_list *)self)->text, element, true);
    return FSP_OK;
}

static fsp_status on_end(void *self, const char *element)
{
    string_list *list = self;
    rich_text_tag(&list->text, element, false);
    if (strcmp(element, "si") == 0) {
        rich_text_finish(&list->text, list->start);
        list->start = list->text.out->size;
        write_bytes(list->ends, (const char *)&list->start, sizeof list->start);
    }
    return list->ends->status;
}

static fsp_status on_text(void *self, cell characters)
{
    return rich_text_add(&((string_list *)self)->text, characters);
}

fsp_status shared_strings_read(fsp_run *run, package *book, const char *part,
                               shared_strings *result)
{
    static const part_reader reader = {.start = on_start, .end = on_end, .text = on_text};
    string_list list = {0};
    FSP_TRY(writer_create(run, book->limit, &list.text.out));
    FSP_TRY(writer_create(run, book->limit, &list.ends));
    FSP_TRY(package_read(run, book, part, &reader, &list));
    *result = (shared_strings){list.text.out->text, (const void *)list.ends->text,
                               list.ends->size / sizeof *result->ends};
    return FSP_OK;
}
