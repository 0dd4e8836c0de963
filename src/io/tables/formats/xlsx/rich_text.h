/* A workbook's strings: runs of text, which cells hold themselves or share through one list. */
#pragma once

#include "io/tables/formats/writer.h"
#include "io/tables/formats/xlsx/package.h"

/* Gathers the text of <t> elements, but not that of the phonetic guides among them. */
typedef struct rich_text {
    writer *out;
    bool inside, phonetic;
} rich_text;

void rich_text_tag(rich_text *text, const char *element, bool opens);
FSP_MUST_USE fsp_status rich_text_add(rich_text *text, cell characters);
/* Decodes escapes such as _x000D_ in what was gathered from `start` on. */
void rich_text_finish(rich_text *text, size_t start);

typedef struct shared_strings {
    const char *text;
    const size_t *ends;
    size_t count;
} shared_strings;

/* In scratch. */
FSP_MUST_USE fsp_status shared_strings_read(fsp_run *run, package *book, const char *part,
                                            shared_strings *result);

static inline cell shared_string(const shared_strings *strings, size_t index)
{
    size_t start = index ? strings->ends[index - 1] : 0;
    return (cell){strings->text + start, strings->ends[index] - start};
}
