/* Categories as numbers. Each gives way to a column per level that is told apart, which is 1 in
 * the rows of that level and else 0. A level that is not known has 0 in all of them.
 *
 * Only the 100 most frequent levels are told apart. The columns are named like `Sex=male`, or
 * `Sex=` for a missing value. Every stage gets these columns unless it takes categories itself.
 * Selectors keep or drop a category whole, and its importance is the sum of its columns'. So
 * `lddr(features=k)` may list fewer than k. */
#pragma once

#include "data/categories.h"

/* How many columns a feature becomes. */
static inline size_t one_hot_width(const fsp_levels *categories, size_t feature)
{
    return is_category(categories, feature) ? levels_told_apart(categories[feature]) : 1;
}

data_form one_hot_form(data_form form);

/* As data_in_form, and without categories unless they are taken. Where sparse values are taken,
 * a result that is mostly zeros is sparse. */
FSP_MUST_USE fsp_status one_hot_in_form(fsp_run *run, const fsp_data *data, unsigned takes,
                                        fsp_data *result);

/* The feature that a column stands for, and the name of its level or NULL. */
size_t one_hot_source(data_form form, size_t column, const char **level);

/* Turns a value per column into one per feature, in place. */
void one_hot_fold(data_form form, double (*combine)(double, double), double *values);
static inline double sum_of_two(double a, double b)
{
    return a + b;
}
