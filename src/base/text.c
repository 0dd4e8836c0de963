#include "base/text.h"

#include <math.h>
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

#ifdef __SIZEOF_INT128__
typedef unsigned __int128 wide;

static const uint64_t past_17_digits = 100000000000000000;

static wide power_of_five(int exponent)
{
    uint64_t power = 1;
    for (uint64_t square = 5; exponent; exponent /= 2, square *= square)
        power *= exponent % 2 ? square : 1;
    return power;
}

/* A size from 1e-10 to 1e14 is m 2^e, and moving its point by k places gives m 5^k 2^(e + k), of
 * which m 5^k is exact in 128 bits. On that scale, the next double is 5^k away. Returns 17 digits,
 * the last two zero if 15 will do. `*exponent` is the first digit's, and may start one too low. */
static uint64_t round_to_digits(uint64_t mantissa, int binary_exponent, int *exponent)
{
    int places = 16 - *exponent, shift = -(binary_exponent + places);
    wide gap = power_of_five(places), exact = mantissa * gap;
    uint64_t whole = (uint64_t)(exact >> shift), brief = (whole + 50) / 100 * 100;
    if (whole >= past_17_digits) {
        ++*exponent;
        return round_to_digits(mantissa, binary_exponent, exponent);
    }
    wide above = ((wide)brief << shift) - exact;
    bool closer_below = mantissa == 1ULL << 52;
    if (brief > whole ? 2 * above >= gap : -above << (1 + closer_below) >= gap)
        return (uint64_t)((exact + ((wide)1 << (shift - 1)) - 1 + whole % 2) >> shift);
    *exponent += brief == past_17_digits;
    return brief == past_17_digits ? brief / 10 : brief;
}

/* The text that printf would give, many times sooner. */
static void format_moderate(double value, char *next)
{
    int binary_exponent;
    uint64_t mantissa = (uint64_t)(frexp(fabs(value), &binary_exponent) * 0x1p53);
    int exponent = (int)floor((binary_exponent - 1) * (M_LN2 / M_LN10));
    uint64_t digits = round_to_digits(mantissa, binary_exponent - 53, &exponent);

    bool scientific = exponent < -4;
    int zeros = exponent < 0 && !scientific ? -exponent : 0, last = zeros + 16;
    int units = exponent < 0 ? 0 : exponent;
    *next = '-';
    next += value < 0;
    for (int i = last; i >= 0; i--, digits /= 10)
        next[i + (i > units)] = (char)('0' + digits % 10);
    next[units + 1] = '.';
    for (next += last + 1; *next == '0';)
        next--;
    next += *next != '.';
    *next = '\0';
    if (scientific)
        memcpy(next,
               (char[]){'e', '-', (char)('0' - exponent / 10), (char)('0' - exponent % 10), 0},
               sizeof "e-05");
}
#endif

real_text real_format(double value)
{
    real_text text;
#ifdef __SIZEOF_INT128__
    if (fabs(value) >= 1e-10 && fabs(value) < 1e14) {
        format_moderate(value, text.characters);
        return text;
    }
#endif
    locale_t previous = use_plain_locale();
    snprintf(text.characters, sizeof text.characters, "%.15g", value);
    if (strtod(text.characters, NULL) != value)
        snprintf(text.characters, sizeof text.characters, "%.17g", value);
    uselocale(previous);
    return text;
}
