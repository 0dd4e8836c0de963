/* Splits of groups that differ in size or hold several classes, which dealing them out class by
 * class would not stratify. Each function marks the groups that one trial holds out. */
#pragma once

#include "base/random.h"
#include "data/data.h"

/* So many of a group's rows have this label. */
typedef struct class_share {
    size_t label, rows;
} class_share;

typedef struct group_table {
    size_t rows, classes, groups;
    size_t present; /* classes with rows */
    const size_t *sizes;
    const size_t *share_start; /* groups + 1 places in `shares` */
    const class_share *shares;
    const size_t *class_rows, *class_groups; /* a group counts under each of its classes */
} group_table;

/* In scratch. Every group has a row. */
FSP_MUST_USE fsp_status group_table_make(fsp_run *run, const fsp_data *data,
                                         const size_t *group_of_row, size_t groups,
                                         group_table *table);

static inline bool groups_are_mixed(const group_table *table)
{
    return table->share_start[table->groups] > table->groups;
}

/* Not if it is all of one class and nothing else, as no model could then get any of it right; nor
 * if the rest is all of one class, as no model could be trained. */
bool group_is_spare(const group_table *table, size_t group);

/* Every spare group is in one fold, and no fold is empty if there are enough of them. */
FSP_MUST_USE fsp_status groups_hold_out_fold(fsp_run *run, const group_table *table, size_t folds,
                                             size_t fold, random_stream *random, bool *held_out);
/* In random order, those that leave `kept` groups with each of their classes, until `most_rows` are
 * reached. There may be none. */
FSP_MUST_USE fsp_status groups_hold_out_in_turn(fsp_run *run, const group_table *table, size_t kept,
                                                size_t most_rows, random_stream *random,
                                                bool *held_out);
