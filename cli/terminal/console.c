#include "terminal/console.h"

#include "terminal/progress.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <wchar.h>

void *allocated(void *pointer)
{
    if (pointer)
        return pointer;
    fputs("facespace: out of memory\n", stderr);
    exit(EXIT_FAILURE);
}

/* These would reorder the rest of the line. */
static bool overrides_direction(wchar_t character)
{
    return (character >= 0x202a && character <= 0x202e) ||
           (character >= 0x2066 && character <= 0x2069);
}

/* The bytes of the first character if it may be shown, otherwise 0. */
static size_t visible_bytes(const char *text, const char *end)
{
    wchar_t character;
    size_t left = (size_t)(end - text), bytes = mbrtowc(&character, text, left, &(mbstate_t){0});
    return bytes <= left && wcwidth(character) >= 0 && !overrides_direction(character) ? bytes : 0;
}

char *escaped(const char *text, size_t length)
{
    char *result = allocated(malloc(4 * length + 1)), *next = result;
    for (const char *end = text + length; text < end;) {
        size_t bytes = visible_bytes(text, end);
        if (bytes)
            next = mempcpy(next, text, bytes);
        else
            next += sprintf(next, "\\x%02x", (unsigned char)*text);
        text += bytes ? bytes : 1;
    }
    *next = '\0';
    return result;
}

char *printable(const char *format, va_list values)
{
    char *raw;
    raw = allocated(vasprintf(&raw, format, values) < 0 ? NULL : raw);
    char *result = escaped(raw, strlen(raw));
    free(raw);
    return result;
}

size_t text_width(const char *text)
{
    size_t width = 0;
    wchar_t character;
    for (int bytes; (bytes = mbtowc(&character, text, MB_CUR_MAX)) > 0; text += bytes)
        width += (size_t)wcwidth(character);
    return width;
}

void print_line(const char *format, ...)
{
    va_list values;
    va_start(values, format);
    char *line = printable(format, values);
    va_end(values);
    progress_erase();
    puts(line);
    free(line);
}

void print_message(const char *prefix, const char *text)
{
    progress_erase();
    for (; *text; prefix = "") {
        size_t length = strcspn(text, "\n");
        char *line = escaped(text, length);
        fprintf(stderr, "%s%s\n", prefix, line);
        free(line);
        text += length + (text[length] == '\n');
    }
}

fsp_status fail(fsp_status status, const char *format, ...)
{
    va_list values;
    va_start(values, format);
    char *message = printable(format, values);
    va_end(values);
    print_message("facespace: ", message);
    free(message);
    return status;
}
