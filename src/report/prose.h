/* A paragraph being written. A failure is kept until the end, so that the code reads as its text.
 */
#pragma once

#include "base/text.h"

typedef struct prose {
    fsp_run *run;
    text_builder text;
    fsp_status status;
} prose;

/* Takes a printf format. Sentences end with a space. */
#define SAY(out, ...)                                                                              \
    ((out)->status = (out)->status != FSP_OK ? (out)->status                                       \
                                             : text_append((out)->run, &(out)->text, __VA_ARGS__))

static inline const char *plural(size_t count)
{
    return count == 1 ? "" : "s";
}

/* What comes before an item of a list such as "a, b and c". */
static inline const char *list_separator(size_t item, size_t count)
{
    return item == 0 ? "" : item + 1 == count ? " and " : ", ";
}
