/* Text for people. All of it passes through here, so no control character reaches a terminal. */
#pragma once

#include "facespace.h"

#include <stdarg.h>

#define PRINTF_LIKE(position) __attribute__((format(printf, position, (position) + 1)))

#define TRY(call)                                                                                  \
    do {                                                                                           \
        fsp_status tried = (call);                                                                 \
        if (tried != FSP_OK)                                                                       \
            return tried;                                                                          \
    } while (0)

/* Returns the pointer, or ends the program if it is NULL. */
void *allocated(void *pointer) __attribute__((returns_nonnull));

/* New text in which control characters and invalid UTF-8 are spelt as \xNN. */
char *escaped(const char *text, size_t length);
/* The same for formatted text. */
char *printable(const char *format, va_list values) __attribute__((format(printf, 1, 0)));
/* The terminal columns that printable text takes. */
size_t text_width(const char *text);

/* One line on standard output. */
void print_line(const char *format, ...) PRINTF_LIKE(1);
/* Lines on standard error. */
void print_message(const char *prefix, const char *text);
/* Prints an error and returns the status. */
fsp_status fail(fsp_status status, const char *format, ...) PRINTF_LIKE(2);
