/* A table as columns of numbers or of words. Delimited text and data frames are both made into
 * this, and go the same way from here: types, then roles, then values. */
#pragma once

#include "io/tables/cell.h"
#include "io/tables/formats.h"
#include "io/tables/levels.h"

typedef enum column_type {
    COLUMN_UNKNOWN,
    COLUMN_EMPTY,
    COLUMN_NUMBERS,
    COLUMN_CATEGORY, /* words that repeat */
    COLUMN_TEXT,     /* words that nearly all differ */
    COLUMN_DATES,
    COLUMN_PIXELS, /* many numbers in each cell */
    COLUMN_MIXED   /* numbers, but some have units or are words */
} column_type;

typedef enum column_role {
    ROLE_OPEN, /* not yet decided */
    ROLE_FEATURE,
    ROLE_LABEL,
    ROLE_GROUP,
    ROLE_WEIGHT,
    ROLE_ID,
    ROLE_IGNORED,
    ROLE_GAP /* no name and no values: not worth a mention */
} column_role;

/* Why a column has its role. */
typedef enum role_reason {
    BY_OPTION,
    BY_NAME,
    BY_FORMAT,
    BY_MODEL,
    BY_WORDS,
    BY_COUNTING,
    BY_REPEATING,
    BY_DIFFERING,
    BY_DATES,
    BY_EMPTINESS,
    BY_PIXELS,
    ROLE_REASONS
} role_reason;

typedef struct table_column {
    const char *name;   /* "" if it has none */
    const char **words; /* with `as_words`, each row's cell; NULL if it is missing */
    size_t place;       /* otherwise, its column in the table's numbers */
    size_t line;        /* in a turned table, the line that it was */
    levels levels;      /* of its words, once its type has been looked for */
    size_t stray_row;   /* of COLUMN_MIXED: the first that is no number */
    column_type type;
    column_role role;
    role_reason reason;
    bool as_words; /* its cells are kept as they are written */
    bool declared; /* its type is not to be found from its cells */
} table_column;

typedef struct column_table {
    size_t rows, count;
    table_column *columns;
    /* All columns of numbers side by side, row by row, as one of the two. Most often they are the
     * features, and the data takes over `memory` without a copy. */
    double *reals;
    uint8_t *bytes;
    size_t width;
    arena *memory;

    uint32_t *lines;        /* of each row, or NULL */
    size_t rows_before;     /* if this is one part of a file */
    size_t rows_unlabelled; /* that were left out */
    cell_kind doubtful;     /* a kind of number whose mark may set off thousands */
    bool gaps;              /* some of the numbers may be NaN */
    bool named;             /* it has a header */
    bool turned;            /* its columns were the lines of a file, and the first its header */
    bool all_features;      /* as in fsp_frame */
    bool matched;           /* a model's features were found by name */
    bool in_parts;
} column_table;

/* Columns without rows, in scratch. `names` may be NULL. */
FSP_MUST_USE fsp_status columns_create(fsp_run *run, const char *const *names, size_t count,
                                       column_table *table);
/* Makes room for `rows` in each column that is not ignored, in place of any earlier numbers. */
FSP_MUST_USE fsp_status columns_add_rows(fsp_run *run, size_t rows, value_type type,
                                         column_table *table);
/* Closes up the rows in which a column of words has none. */
void columns_drop_rows_without(column_table *table, const table_column *needed);

static inline table_column *columns_end(const column_table *table)
{
    return table->columns + table->count;
}

/* A first column without a name, which is how R and pandas write the names of rows. */
static inline bool is_unnamed_first(const column_table *table, const table_column *source)
{
    return table->named && source == table->columns && !*source->name;
}

static inline bool is_category_of(const data_schema *schema, size_t feature)
{
    return schema->input.categories && feature < schema->input.features &&
           schema->input.categories[feature].count;
}

static inline bool is_read(const table_column *source)
{
    return source->role != ROLE_IGNORED && source->role != ROLE_GAP;
}

/* False, with nothing stored, unless all are whole numbers from 0 to 255. */
static inline bool narrow_to_bytes(const double *values, size_t count, uint8_t *bytes)
{
    if (!fit_in_bytes(values, count))
        return false;
    for (size_t j = 0; j < count; j++)
        bytes[j] = (uint8_t)values[j];
    return true;
}

/* The first with this role, or NULL. */
table_column *column_with_role(const column_table *table, column_role role);

/* NaN where a cell is missing or no number. */
static inline double column_number(const column_table *table, const table_column *source,
                                   size_t row)
{
    size_t place = row * table->width + source->place;
    if (!source->as_words)
        return table->bytes ? table->bytes[place] : table->reals[place];
    double value;
    const char *word = source->words[row];
    return word && is_number(cell_read(cell_of(word), &value)) ? value : NAN;
}

/* Any column as words, in scratch. */
FSP_MUST_USE fsp_status column_words(fsp_run *run, const column_table *table,
                                     const table_column *source, const char *const **words);
FSP_MUST_USE fsp_status column_levels(fsp_run *run, const column_table *table,
                                      const table_column *source, levels *found);

typedef struct phrase {
    char characters[192];
} phrase;
/* "column 3 ('width')" */
phrase column_title(const column_table *table, const table_column *source);
/* "row 2 (line 4), column 3 ('width')" */
phrase cell_title(const column_table *table, const table_column *source, size_t row);
/* What to type after an option: its name, or its number if a shell would not pass that on. */
phrase column_argument(const column_table *table, const table_column *source);
