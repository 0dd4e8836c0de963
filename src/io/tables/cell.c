/* A decimal is m * 10^e. Where m and 10^|e| are both exact, one multiplication or division rounds
 * correctly (Clinger, 1990). In extended precision that covers 19 digits, and rounding once more
 * to a double is right unless the first result lies halfway between two. strtod does the rest. */
#include "io/tables/cell.h"

#include "base/text.h"

#include <endian.h>
#include <float.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

enum { EXACT_DIGITS = 19, EXACT_POWER = 22, EXTENDED_POWER = 27, LONGEST_NUMBER = 400 };

static const double powers[] = {1e0,  1e1,  1e2,  1e3,  1e4,  1e5,  1e6,  1e7,
                                1e8,  1e9,  1e10, 1e11, 1e12, 1e13, 1e14, 1e15,
                                1e16, 1e17, 1e18, 1e19, 1e20, 1e21, 1e22};

#define INLINED static inline __attribute__((always_inline))

INLINED bool scale_exactly(uint64_t mantissa, ptrdiff_t digits, int exponent, double *value)
{
    int size = abs(exponent);
    if (digits <= DBL_DIG && size <= EXACT_POWER) {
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

/* The digits that start eight characters, without a branch on how many there are. */
INLINED int take_eight(const char *text, uint64_t *number)
{
    static const uint32_t scales[] = {1,      10,      100,      1000,     10000,
                                      100000, 1000000, 10000000, 100000000};
    const uint64_t each_byte = 0x0101010101010101;
    uint64_t word;
    memcpy(&word, text, sizeof word);
    word = le64toh(word) ^ '0' * each_byte;
    uint64_t above_nine = (word | (word + (0x80 - 10) * each_byte)) & 0x80 * each_byte;
    int count = above_nine ? __builtin_ctzll(above_nine) / 8 : 8;
    word = word << (32 - 4 * count) << (32 - 4 * count);
    /* Neighbours merge into numbers of two, four and eight digits. */
    word = (word * 10 + (word >> 8)) & 0x00FF00FF00FF00FF;
    word = (word * 100 + (word >> 16)) & 0x0000FFFF0000FFFF;
    *number = *number * scales[count] + (uint32_t)(word * 10000 + (word >> 32));
    return count;
}

/* Appends the digits at `*next` to a number, and counts them. */
INLINED ptrdiff_t take_digits(const char **next, const char *end, uint64_t *number)
{
    const char *start = *next;
    if (end - start >= 2 && start[1] == '.' && (unsigned char)(*start - '0') < 10) {
        *number = 10 * *number + (unsigned char)(*start - '0'); /* the commonest start */
        ++*next;
        return 1;
    }
    for (; end - *next >= 8; *next += 8) {
        int count = take_eight(*next, number);
        if (count < 8)
            return (*next += count) - start;
    }
    for (; *next < end && (unsigned char)(**next - '0') < 10; ++*next)
        *number = 10 * *number + (unsigned char)(**next - '0');
    return *next - start;
}

/* Whether it is a minus. */
INLINED bool take_sign(const char **next, const char *end)
{
    char first = *next < end ? **next : '\0';
    *next += (first == '-') | (first == '+');
    return first == '-';
}

static int leading_zeros(cell number)
{
    const char *digits = number.text, *end = digits + number.length;
    take_sign(&digits, end);
    int zeros = 0;
    for (; digits < end && (*digits == '0' || *digits == '.' || *digits == ','); digits++)
        zeros += *digits == '0';
    return zeros;
}

/* A number as far as its exponent. */
typedef struct decimal {
    const char *start, *next;
    uint64_t mantissa;
    ptrdiff_t digits, fraction;
    double sign;
    cell_kind kind;
} decimal;

INLINED decimal take_decimal(const char *start, const char *end, bool commas)
{
    const char *next = start;
    static const double signs[] = {1, -1};
    double sign = signs[take_sign(&next, end)];
    const char *first = next;
    uint64_t mantissa = 0;
    ptrdiff_t whole = take_digits(&next, end, &mantissa), fraction = 0;
    cell_kind kind = CELL_WHOLE;
    if (next < end && (*next == '.' || (commas && *next == ','))) {
        kind = *next++ == '.' ? CELL_POINT : CELL_COMMA;
        fraction = take_digits(&next, end, &mantissa);
        if (fraction == 3 && whole >= 1 && whole <= 3)
            kind += (*first != '0') * (CELL_POINT_OR_THOUSANDS - CELL_POINT);
    }
    return (decimal){start, next, mantissa, whole + fraction, fraction, sign, kind};
}

/* Moves past the exponent and gives the value. The kind becomes CELL_TEXT if it is no number. */
INLINED double finish_number(decimal *number, const char *end)
{
    ptrdiff_t digits = number->digits, scale = -number->fraction;
    bool malformed = digits == 0;
    if (number->next < end && (*number->next == 'e' || *number->next == 'E')) {
        number->next++;
        uint64_t exponent = 0;
        bool downward = take_sign(&number->next, end);
        ptrdiff_t length = take_digits(&number->next, end, &exponent);
        malformed |= length == 0 || length > 4;
        scale += downward ? -(uint16_t)exponent : (uint16_t)exponent;
        if (number->kind >= CELL_POINT_OR_THOUSANDS)
            number->kind -= CELL_POINT_OR_THOUSANDS - CELL_POINT;
    }
    cell source = {number->start, (size_t)(number->next - number->start)};
    if (malformed || source.length > LONGEST_NUMBER) {
        number->kind = CELL_TEXT;
        return 0;
    }
    double size;
    bool exact = digits <= EXACT_DIGITS || digits - leading_zeros(source) <= EXACT_DIGITS;
    return exact && scale_exactly(number->mantissa, digits, (int)scale, &size)
               ? size * number->sign
               : parse_slowly(source);
}

cell_kind cell_read(cell source, double *value)
{
    const char *end = source.text + source.length;
    decimal number = take_decimal(source.text, end, true);
    *value = finish_number(&number, end);
    return is_number(number.kind) && number.next == end ? number.kind : kind_of_text(source);
}

/* Numbers of up to 15 digits that end at a separator. The loop calls nothing, and so stays in
 * registers. */
__attribute__((noinline)) static size_t read_short_numbers(const char **next, const char *end,
                                                           char separator, unsigned kinds,
                                                           double *values, size_t most)
{
    const char *start = *next;
    double *value = values;
    for (; value < values + most; value++) {
        decimal number = take_decimal(start, end, separator != ',');
        if (number.next == end || *number.next != separator || number.digits == 0 ||
            number.digits > DBL_DIG || !(kinds >> number.kind & 1))
            break;
        *value = (double)(int64_t)number.mantissa * number.sign / powers[number.fraction];
        start = number.next + 1;
    }
    *next = start;
    return (size_t)(value - values);
}

size_t cells_read_numbers(const char **next, const char *end, char separator, unsigned kinds,
                          double *values, size_t most)
{
    if (!*next || most == 0)
        return 0;
    size_t count = read_short_numbers(next, end, separator, kinds, values, most);
    const char *start = *next;
    for (; start && count < most; count++) {
        decimal number = take_decimal(start, end, separator != ',');
        double value = finish_number(&number, end);
        if (!is_number(number.kind) || !(kinds >> number.kind & 1) || isinf(value) ||
            (number.next < end && *number.next != separator))
            break;
        values[count] = value;
        start = number.next < end ? number.next + 1 : NULL;
    }
    *next = start;
    return count;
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
