/* Stratified splits into training and test rows. The unit is the group, and one that is all of a
 * class and nothing else is never held out. A split depends on the seed, the
 * labels and the groups alone. */
#pragma once

#include "data/split_groups.h"

typedef enum split_kind { SPLIT_PER_CLASS, SPLIT_HOLDOUT, SPLIT_KFOLD } split_kind;

typedef struct split_rule {
    split_kind kind;
    double amount; /* training groups per class, test rows or their share, or folds */
} split_rule;

FSP_MUST_USE fsp_status split_rule_parse(fsp_run *run, const char *text, split_rule *rule);
/* Five folds, or one for each group if fewer can be held out. The text is a constant. */
FSP_MUST_USE fsp_status split_default(fsp_run *run, const fsp_data *data, const char **text);

typedef struct split_plan {
    split_rule rule;
    uint64_t seed;
    size_t trials, folds; /* trial t is fold t % folds of repeat t / folds */
    size_t rows, classes, groups;
    const size_t *group_of_row;
    const size_t *class_start; /* groups are numbered by the class of their first row */
    group_table table;
} split_plan;

static inline size_t split_class_groups(const split_plan *plan, size_t label)
{
    return plan->table.class_groups[label];
}

/* In scratch. Refuses a rule that the data cannot meet. */
FSP_MUST_USE fsp_status split_plan_make(fsp_run *run, const fsp_data *data, split_rule rule,
                                        size_t repeats, split_plan *plan);
/* How many groups could be held out. */
FSP_MUST_USE fsp_status split_spare_groups(fsp_run *run, const fsp_data *data, size_t *spare);

/* Marks the test rows of one trial, in scratch. */
FSP_MUST_USE fsp_status split_mark(fsp_run *run, const split_plan *plan, size_t trial,
                                   bool **is_test);

typedef struct split_data {
    fsp_data train, test;
    const size_t *test_rows;
} split_data;

/* Copies both sides of one trial into scratch, with rows in their original order. */
FSP_MUST_USE fsp_status split_apply(fsp_run *run, const split_plan *plan, size_t trial,
                                    const fsp_data *data, split_data *parts);
