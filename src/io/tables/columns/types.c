#include "io/tables/columns/types.h"

#include <ctype.h>

enum {
    FEWEST_PIXELS = 9,
    FEW_WORDS = 5,   /* so many ways to write "not measured" may stand among numbers */
    FEW_LEVELS = 10, /* so many words are a category in even the shortest table */
    LONGEST_UNIT = 8
};

static const char digits[] = "0123456789";

size_t read_pixels(const char *text, double *values, size_t room)
{
    size_t count = 0;
    for (; *text; text += strspn(text, " "), count++) {
        cell number = {text, strcspn(text, " ")};
        double value;
        if (!is_number(cell_read(number, &value)))
            return 0;
        if (count < room)
            values[count] = value;
        text += number.length;
    }
    return count;
}

/* Three numbers joined by one mark, as in 2024-01-31 or 31.1.24, or a time such as 9:30. */
static bool is_date(const char *word)
{
    size_t first = strspn(word, digits);
    char mark = word[first];
    if (first == 0 || first > 4 || !mark || !strchr("-/.:", mark))
        return false;
    const char *rest = word + first + 1;
    size_t second = strspn(rest, digits);
    if (mark == ':')
        return first <= 2 && second == 2;
    return second >= 1 && second <= 2 && rest[second] == mark &&
           isdigit((unsigned char)rest[second + 1]);
}

/* One number with signs or a unit around it: 12%, <0.5, $1,200, 5 kg. Not 1st, 10-19 or A7. */
static bool is_quantity(const char *word)
{
    for (; *word && !isdigit((unsigned char)*word); word++)
        if (isalpha((unsigned char)*word))
            return false;
    if (!*word)
        return false;
    const char *unit = word + strspn(word, "0123456789.,' ");
    bool ordinal = strlen(unit) == 2 && strstr("st nd rd th", unit);
    return !ordinal && strlen(unit) <= LONGEST_UNIT && !strpbrk(unit, "0123456789_");
}

/* Cells of one kind, and how many of them differ. */
typedef struct share {
    size_t cells, distinct;
} share;

typedef struct census {
    share numbers, quantities, dates, words;
    size_t filled, first_stray;
} census;

static fsp_status take_census(fsp_run *run, const column_table *table, const table_column *source,
                              census *seen)
{
    levels found = source->levels;
    size_t *sizes;
    TRY_SCRATCH_ZEROS(run, sizes, found.count);
    for (size_t i = 0; i < table->rows; i++)
        if (found.codes[i] >= 0)
            sizes[found.codes[i]]++;
    *seen = (census){.first_stray = SIZE_MAX};
    for (size_t k = 0; k < found.count; k++) {
        const char *word = source->words[found.first_rows[k]];
        double value;
        share *kind = is_number(cell_read(cell_of(word), &value)) ? &seen->numbers
                      : is_date(word)                             ? &seen->dates
                      : is_quantity(word)                         ? &seen->quantities
                                                                  : &seen->words;
        kind->cells += sizes[k];
        kind->distinct++;
        seen->filled += sizes[k];
        if (kind != &seen->numbers)
            seen->first_stray = min_size(seen->first_stray, found.first_rows[k]);
    }
    return FSP_OK;
}

static column_type type_of_words(const table_column *source, census seen)
{
    if (seen.numbers.cells == seen.filled)
        return seen.filled ? COLUMN_NUMBERS : COLUMN_EMPTY;
    if (read_pixels(source->words[seen.first_stray], NULL, 0) >= FEWEST_PIXELS)
        return COLUMN_PIXELS;
    if (2 * seen.dates.cells > seen.filled)
        return COLUMN_DATES;
    /* A column with many different words is not numeric, even if most of its cells are numbers, as
     * with ticket codes. */
    bool many_words = seen.words.distinct > FEW_WORDS && 10 * seen.words.cells > seen.filled;
    bool measured = 2 * (seen.numbers.cells + seen.quantities.cells) >= seen.filled ||
                    seen.numbers.distinct + seen.quantities.distinct > seen.words.distinct;
    /* A few that recur, with no plain number among them, are bands: <=50K, 36 months. */
    bool bands = !seen.numbers.cells && source->levels.count <= FEW_LEVELS &&
                 2 * source->levels.count <= seen.filled;
    if (measured && !many_words && !bands)
        return COLUMN_MIXED;
    bool differ = source->levels.count == seen.filled ||
                  (source->levels.count > FEW_LEVELS && 2 * source->levels.count > seen.filled);
    return differ ? COLUMN_TEXT : COLUMN_CATEGORY;
}

fsp_status column_find_type(fsp_run *run, const column_table *table, table_column *source)
{
    if (!source->as_words) {
        size_t row = 0;
        while (row < table->rows && isnan(column_number(table, source, row)))
            row++;
        if (!source->declared)
            source->type = row < table->rows ? COLUMN_NUMBERS : COLUMN_EMPTY;
        return FSP_OK;
    }
    FSP_TRY(levels_find(run, source->words, table->rows, &source->levels));
    arena mark = run->scratch;
    census seen;
    FSP_TRY(take_census(run, table, source, &seen));
    arena_rewind(&run->scratch, mark);
    source->stray_row = seen.first_stray;
    if (!source->declared)
        source->type = type_of_words(source, seen);
    return FSP_OK;
}

bool column_is_whole(const column_table *table, const table_column *source)
{
    for (size_t i = 0; source->type == COLUMN_NUMBERS && i < table->rows; i++) {
        double value = column_number(table, source, i);
        if (value > floor(value))
            return false;
    }
    return source->type == COLUMN_NUMBERS;
}
