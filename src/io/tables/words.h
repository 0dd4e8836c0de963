/* Text as lines of words, with spaces or tabs between them. */
#pragma once

#include "io/tables/cell.h"

#include <math.h>

typedef struct scanner {
    const char *next, *end;
    size_t line;
    char comment; /* it ends the words of its line */
} scanner;

/* Steps over a byte-order mark. */
static inline scanner scan_words(const char *content, size_t size, char comment)
{
    size_t mark = size >= 3 && memcmp(content, "\xEF\xBB\xBF", 3) == 0 ? 3 : 0;
    return (scanner){content + mark, content + size, 1, comment};
}

static inline bool ends_line(char letter)
{
    return letter == '\n' || letter == '\r';
}

/* False at the end of the line or at a comment. */
static inline bool next_word(scanner *text, cell *word)
{
    while (text->next < text->end && (*text->next == ' ' || *text->next == '\t'))
        text->next++;
    const char *start = text->next;
    while (text->next < text->end && *text->next != ' ' && *text->next != '\t' &&
           *text->next != text->comment && !ends_line(*text->next))
        text->next++;
    *word = (cell){start, (size_t)(text->next - start)};
    return word->length > 0;
}

/* Once a line's words are used up, goes to the next line that has any, and takes its first. */
static inline bool next_row(scanner *text, cell *word)
{
    while (!next_word(text, word)) {
        while (text->next < text->end && !ends_line(*text->next))
            text->next++;
        if (text->next == text->end)
            return false;
        char ending = *text->next++;
        text->line += ending == '\n' || text->next == text->end || *text->next != '\n';
    }
    return true;
}

static inline bool read_number(cell word, double *value)
{
    return !memchr(word.text, ',', word.length) && is_number(cell_read(word, value)) &&
           isfinite(*value);
}
