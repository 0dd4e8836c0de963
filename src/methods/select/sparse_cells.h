/* Contingency tables of sparse codes, as sums of m log m over their cells.
 *
 * Only the cells of stored codes are counted; the cell of a column's fill is what they leave over.
 * A column's table with a pick follows from its own cells and the rows that both store. So a pick
 * costs what its rows store, and a step for each column and class. */
#pragma once

#include "data/values.h"

/* The columns' own cells, within classes or with all rows as one class. */
typedef struct column_cells {
    struct cell_column *columns;
    struct cell_class *classes;
    struct cell *cells;
} column_cells;

typedef struct sparse_codes {
    fsp_data by_rows, by_columns; /* rows in order of class, without codes that equal the fill */
    size_t levels, *class_sizes;
    const int64_t *terms; /* m log m */
    column_cells alone, with_class;
    /* The feature in each place, or NULL. Only by_columns goes by feature, and all else by place.
     */
    const int32_t *features;
} sparse_codes;

/* The rows that a pick stores, grouped by its code and perhaps the class. */
typedef struct pick_groups {
    struct row_group *of_row;
    size_t *unstored; /* rows, by class */
    int64_t sum;      /* over the pick's own table */
} pick_groups;

typedef struct sparse_pick {
    fsp_data shared; /* by columns, what the pick's rows store */
    pick_groups alone, with_class;
} sparse_pick;

/* `sorted_rows` lists the rows in order of class, and `sorted_labels` has their classes. In
 * scratch. */
FSP_MUST_USE fsp_status sparse_codes_make(fsp_run *run, const fsp_data *source,
                                          const uint32_t *sorted_rows, const int32_t *sorted_labels,
                                          const int64_t *terms, sparse_codes *codes);

/* Moves feature features[p], once, to place p. The array is borrowed. */
FSP_MUST_USE fsp_status sparse_codes_place(fsp_run *run, const int32_t *features,
                                           sparse_codes *codes);

/* In scratch. A place past the last stands for a constant. */
FSP_MUST_USE fsp_status sparse_pick_make(fsp_run *run, const sparse_codes *codes, size_t place,
                                         sparse_pick *pick);

/* The sums for the tables of `count` columns with the pick, and perhaps the class. `counters` has
 * (classes + 1) x levels zeros, and is left so. */
void sparse_cell_sums(const sparse_codes *codes, const sparse_pick *pick, bool with_class,
                      size_t first, size_t count, uint32_t *counters, int64_t *sums);
