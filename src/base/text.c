#include "base/text.h"

#include <pthread.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

__attribute__((format(printf, 3, 0))) static fsp_status
append(fsp_run *run, text_builder *text, const char *format, va_list arguments)
{
    va_list measured;
    va_copy(measured, arguments);
    size_t added = (size_t)vsnprintf(NULL, 0, format, measured);
    va_end(measured);

    if (text->length + added >= text->capacity) {
        size_t capacity = 2 * text->length + added + 1;
        char *larger;
        TRY_ALLOC(run, text->owner, larger, capacity);
        text->characters = memcpy(larger, text->characters, text->length);
        text->capacity = capacity;
    }
    vsnprintf((char *)text->characters + text->length, added + 1, format, arguments);
    text->length += added;
    return FSP_OK;
}

fsp_status text_append(fsp_run *run, text_builder *text, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    fsp_status status = append(run, text, format, arguments);
    va_end(arguments);
    return status;
}

char *text_format(fsp_run *run, arena *owner, const char *format, ...)
{
    text_builder text = text_in(owner);
    va_list arguments;
    va_start(arguments, format);
    fsp_status status = append(run, &text, format, arguments);
    va_end(arguments);
    return status == FSP_OK ? (char *)text.characters : NULL;
}

fsp_status names_copy(fsp_run *run, arena *owner, const char *const *names, size_t count,
                      const char *const **copy)
{
    *copy = NULL;
    if (!names)
        return FSP_OK;
    size_t size = 0;
    for (size_t i = 0; i < count; i++)
        size += strlen(names[i]) + 1;
    const char **list;
    char *next;
    TRY_ALLOC(run, owner, list, count);
    TRY_ALLOC(run, owner, next, size);
    for (size_t i = 0; i < count; i++) {
        list[i] = next;
        next = stpcpy(next, names[i]) + 1;
    }
    *copy = list;
    return FSP_OK;
}

static locale_t plain_locale;

static void make_plain_locale(void)
{
    plain_locale = newlocale(LC_ALL_MASK, "C", (locale_t)0);
}

locale_t use_plain_locale(void)
{
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    pthread_once(&once, make_plain_locale);
    return uselocale(plain_locale);
}

double real_parse(const char *text, const char **end)
{
    locale_t previous = use_plain_locale();
    double value = strtod(text, (char **)end);
    uselocale(previous);
    return value;
}

real_text real_format(double value)
{
    real_text text;
    locale_t previous = use_plain_locale();
    snprintf(text.characters, sizeof text.characters, "%.15g", value);
    if (strtod(text.characters, NULL) != value)
        snprintf(text.characters, sizeof text.characters, "%.17g", value);
    uselocale(previous);
    return text;
}
