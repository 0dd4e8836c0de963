/* Building text, and numbers as text whatever the program's locale. */
#pragma once

#include "base/run.h"

#include <locale.h>

/* NULL, with the run's message set, if memory runs out. */
PRINTF_LIKE(3) char *text_format(fsp_run *run, arena *owner, const char *format, ...);
/* Points `target` at formatted text in scratch, or returns FSP_ERROR_MEMORY from the caller. */
#define TRY_TEXT(run, target, ...)                                                                 \
    TRY_POINTER(target, text_format(run, &(run)->scratch, __VA_ARGS__))
FSP_MUST_USE fsp_status names_copy(fsp_run *run, arena *owner, const char *const *names,
                                   size_t count, const char *const **copy);

/* Text that grows in an arena. Start from text_in(arena); `characters` is always a string. */
typedef struct text_builder {
    arena *owner;
    const char *characters;
    size_t length, capacity;
} text_builder;

static inline text_builder text_in(arena *owner)
{
    return (text_builder){.owner = owner, .characters = ""};
}

PRINTF_LIKE(3)
FSP_MUST_USE fsp_status text_append(fsp_run *run, text_builder *text, const char *format, ...);

/* Gives this thread the C locale. Returns the one before, to hand to uselocale afterwards. */
locale_t use_plain_locale(void);

/* strtod with a decimal point. */
double real_parse(const char *text, const char **end);

/* A short form that reads back as the same double. */
typedef struct real_text {
    char characters[32];
} real_text;
real_text real_format(double value);
