/* A decimal is m * 10^e. Where m and 10^|e| are both exact, one multiplication or division rounds
 * correctly (Clinger, 1990). In extended precision that covers 19 digits, and rounding once more
 * to a double is right unless the first result lies halfway between two. strtod does the rest. */
#include "io/tables/cell.h"

#include "base/text.h"

#include <float.h>
#include <stdlib.h>
#include <string.h>

enum { EXACT_DIGITS = 19, EXACT_POWER = 22, EXTENDED_POWER = 27, LONGEST_NUMBER = 400 };

static const double powers[] = {1e0,  1e1,  1e2,  1e3,  1e4,  1e5,  1e6,  1e7,
                                1e8,  1e9,  1e10, 1e11, 1e12, 1e13, 1e14, 1e15,
                                1e16, 1e17, 1e18, 1e19, 1e20, 1e21, 1e22};

static bool scale_exactly(uint64_t mantissa, int exponent, double *value)
{
    int size = abs(exponent);
    if (mantissa >> DBL_MANT_DIG == 0 && size <= EXACT_POWER) {
        double whole = (double)(int64_t)mantissa;
        *value = exponent < 0 ? whole / powers[size] : whole * powers[size];
        return true;
    }
    if (LDBL_MANT_DIG < 64 || size > EXTENDED_POWER)
        return false;
    long double power = (long double)powers[size / 2] * powers[size - size / 2];
    long double extended = exponent < 0 ? mantissa / power : mantissa * power;
    *value = (double)extended;
    long double mirrored = extended + (extended - *value);
    return extended == *value || mirrored != (double)mirrored;
}

static double parse_slowly(cell source)
{
    char copy[LONGEST_NUMBER + 1];
    for (size_t i = 0; i < source.length; i++)
        copy[i] = source.text[i] == ',' ? '.' : source.text[i];
    copy[source.length] = '\0';
    return real_parse(copy, NULL);
}

static cell_kind kind_of_text(cell source)
{
    static const char *const missing[] = {"",    "NA",   "N/A",  "n/a", "#N/A",
                                          "NaN", "NULL", "null", "nan", "?"};
    for (size_t i = 0; i < COUNT_OF(missing); i++)
        if (cells_equal(source, cell_of(missing[i])))
            return CELL_MISSING;
    return CELL_TEXT;
}

/* Appends the digits at `*next` to a number, and counts them. */
static int take_digits(const char **next, const char *end, uint64_t *number)
{
    const char *start = *next, *place = start;
    uint64_t sum = *number;
    for (; place < end && (unsigned char)(*place - '0') < 10; place++)
        sum = 10 * sum + (unsigned char)(*place - '0');
    *number = sum;
    *next = place;
    return (int)(place - start);
}

/* Whether it is a minus. */
static bool take_sign(const char **next, const char *end)
{
    char first = *next < end ? **next : '\0';
    *next += (first == '-') | (first == '+');
    return first == '-';
}

static int leading_zeros(const char *digits, const char *end)
{
    int zeros = 0;
    for (; digits < end && (*digits == '0' || *digits == '.' || *digits == ','); digits++)
        zeros += *digits == '0';
    return zeros;
}

cell_kind cell_read(cell source, double *value)
{
    if (source.length > LONGEST_NUMBER)
        return CELL_TEXT;
    const char *next = source.text, *end = next + source.length;
    bool negative = take_sign(&next, end);
    const char *first = next;
    uint64_t mantissa = 0, exponent = 0;
    int whole = take_digits(&next, end, &mantissa), fraction = 0;
    cell_kind kind = CELL_WHOLE;
    if (next < end && (*next == '.' || *next == ',')) {
        kind = *next++ == '.' ? CELL_POINT : CELL_COMMA;
        fraction = take_digits(&next, end, &mantissa);
        if (fraction == 3 && next == end && whole >= 1 && whole <= 3 && *first != '0')
            kind += CELL_POINT_OR_THOUSANDS - CELL_POINT;
    }
    int digits = whole + fraction, scale = -fraction;
    if (digits && next < end && (*next == 'e' || *next == 'E')) {
        next++;
        bool downward = take_sign(&next, end);
        int length = take_digits(&next, end, &exponent);
        if (length == 0 || length > 4)
            return CELL_TEXT;
        scale += downward ? -(int)exponent : (int)exponent;
    }
    if (digits == 0 || next != end)
        return kind_of_text(source);

    bool exact = digits <= EXACT_DIGITS || digits - leading_zeros(first, end) <= EXACT_DIGITS;
    if (exact && scale_exactly(mantissa, scale, value))
        *value *= 1 - 2 * negative;
    else
        *value = parse_slowly(source);
    return kind;
}

bool cells_equal(cell a, cell b)
{
    return a.length == b.length && memcmp(a.text, b.text, a.length) == 0;
}

cell_string cell_excerpt(cell source)
{
    cell_string excerpt = {0};
    size_t length = min_size(source.length, sizeof excerpt.characters - 1);
    while (length && length < source.length && (source.text[length] & 0xC0) == 0x80)
        length--;
    memcpy(excerpt.characters, source.text, length);
    return excerpt;
}
