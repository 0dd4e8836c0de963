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

bool cell_is_missing(cell source)
{
    enum { LONGEST_MISSING = 4 };
    static const char *const missing[] = {"",    "NA",   "N/A",  "n/a", "#N/A",
                                          "NaN", "NULL", "null", "nan", "?"};
    for (size_t i = 0; source.length <= LONGEST_MISSING && i < COUNT_OF(missing); i++)
        if (cells_equal(source, cell_of(missing[i])))
            return true;
    return false;
}

/* Appends the digits at `*next` to a number, and counts them. */
INLINED ptrdiff_t take_digits(const char **next, const char *end, uint64_t *number)
{
    const char *start = *next;
    for (; *next < end && (unsigned char)(**next - '0') < 10; ++*next)
        *number = 10 * *number + (unsigned char)(**next - '0');
    return *next - start;
}

/* The same for a long run. Up to eight digits are found and added up in one 64-bit word: pairs of
 * them, then fours, then all. */
INLINED ptrdiff_t take_many_digits(const char **next, const char *end, uint64_t *number)
{
    static const uint64_t scales[] = {1,      10,      100,      1000,     10000,
                                      100000, 1000000, 10000000, 100000000};
    const uint64_t ones = 0x0101010101010101;
    const char *start = *next;
    for (uint64_t word; end - *next >= (ptrdiff_t)sizeof word;) {
        memcpy(&word, *next, sizeof word);
        word = le64toh(word) ^ '0' * ones;
        uint64_t others = (word | (word + (0x80 - 10) * ones)) & 0x80 * ones;
        int count = others ? __builtin_ctzll(others) / 8 : 8;
        word = count ? word << (64 - 8 * count) : 0;
        word = (word * 10 + (word >> 8)) & 0x00FF00FF00FF00FF;
        word = (word * 100 + (word >> 16)) & 0x0000FFFF0000FFFF;
        *number = *number * scales[count] + (uint32_t)(word * 10000 + (word >> 32));
        *next += count;
        if (others)
            return *next - start;
    }
    take_digits(next, end, number);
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

/* Moves past the number at `*text`. CELL_TEXT if there is none. */
INLINED cell_kind take_number(const char **text, const char *end, bool commas, double *value)
{
    static const double signs[] = {1, -1}; /* a branch would guess wrong half the time */
    const char *next = *text;
    double sign = signs[take_sign(&next, end)];
    const char *first = next;
    uint64_t mantissa = 0;
    ptrdiff_t whole = take_digits(&next, end, &mantissa), fraction = 0;
    cell_kind kind = CELL_WHOLE;
    if (next < end && (*next == '.' || (commas && *next == ','))) {
        kind = *next++ == '.' ? CELL_POINT : CELL_COMMA;
        fraction = take_many_digits(&next, end, &mantissa);
    }
    ptrdiff_t digits = whole + fraction, scale = -fraction;
    bool malformed = digits == 0;
    if (next < end && (*next == 'e' || *next == 'E')) {
        next++;
        uint64_t exponent = 0;
        bool downward = take_sign(&next, end);
        ptrdiff_t length = take_digits(&next, end, &exponent);
        malformed |= length == 0 || length > 4;
        scale += downward ? -(uint16_t)exponent : (uint16_t)exponent;
    } else if (fraction == 3 && whole >= 1 && whole <= 3) {
        kind += (*first != '0') * (CELL_POINT_OR_THOUSANDS - CELL_POINT);
    }
    cell source = {*text, (size_t)(next - *text)};
    *text = next;
    *value = 0;
    if (malformed || source.length > LONGEST_NUMBER)
        return CELL_TEXT;
    double size;
    bool exact = digits <= EXACT_DIGITS || digits - leading_zeros(source) <= EXACT_DIGITS;
    *value = exact && scale_exactly(mantissa, digits, (int)scale, &size) ? size * sign
                                                                         : parse_slowly(source);
    return kind;
}

cell_kind cell_read(cell source, double *value)
{
    const char *next = source.text, *end = source.text + source.length;
    cell_kind kind = take_number(&next, end, true, value);
    if (is_number(kind) && next == end)
        return kind;
    return cell_is_missing(source) ? CELL_MISSING : CELL_TEXT;
}

/* The usual number: no exponent, few digits, and a separator after it. Returns where that stands,
 * or NULL for any other. It calls nothing, so a loop over it keeps its state in registers. */
INLINED const char *take_plain_number(const char *next, const char *end, char separator,
                                      unsigned kinds, double *value)
{
    uint64_t negative = *next == '-', mantissa = 0;
    next += negative;
    ptrdiff_t whole = take_digits(&next, end, &mantissa), fraction = 0;
    unsigned needed = 1U << CELL_WHOLE;
    if (next < end && *next == '.') {
        next++;
        fraction = take_digits(&next, end, &mantissa);
        needed = 1U << CELL_POINT | (fraction == 3) << CELL_POINT_OR_THOUSANDS;
    }
    if (next == end || *next != separator || !whole || whole + fraction > DBL_DIG ||
        needed & ~kinds)
        return NULL;
    union {
        double real;
        uint64_t bits;
    } number = {(double)(int64_t)mantissa / powers[fraction]};
    number.bits |= negative << 63;
    *value = number.real;
    return next;
}

size_t cells_read_numbers(const char **next, const char *end, char separator, unsigned kinds,
                          double *values, size_t most)
{
    const char *start = *next;
    size_t count = 0;
    for (; start && start < end && count < most; count++) {
        const char *stop = take_plain_number(start, end, separator, kinds, &values[count]);
        if (!stop)
            break;
        start = stop + 1;
    }
    /* After a number of another form, more such are likely. */
    for (; start && count < most; count++) {
        const char *stop = start;
        double value;
        cell_kind kind = take_number(&stop, end, separator != ',', &value);
        if (!is_number(kind) || !(kinds >> kind & 1) || isinf(value) ||
            (stop < end && *stop != separator))
            break;
        values[count] = value;
        start = stop < end ? stop + 1 : NULL;
    }
    *next = start;
    return count;
}

bool cells_equal(cell a, cell b)
{
    return a.length == b.length && memcmp(a.text, b.text, a.length) == 0;
}

fsp_status cell_keep(fsp_run *run, cell_store *store, cell source, const char **string)
{
    enum { BLOCK_BYTES = 4096 };
    if (store->room <= source.length) {
        store->room = source.length + BLOCK_BYTES;
        TRY_ZEROS(run, store->owner, store->next, store->room);
    }
    *string = memcpy(store->next, source.text, source.length);
    store->next += source.length + 1;
    store->room -= source.length + 1;
    return FSP_OK;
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
