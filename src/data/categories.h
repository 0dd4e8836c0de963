/* Features whose values are the places of named levels.
 *
 * A fit first learns the levels from its own rows, and all other rows are matched to those by name.
 * From then on the levels stand in falling order of frequency, "missing" is one of them if it
 * occurred, and the place after the last stands for any level that is not known. So nothing
 * more has to be learnt to turn a category into numbers.
 *
 * In new rows, a name of three letters or more that differs from just one level in letter case is
 * taken for it, with a warning. A column of numbers in training cannot be a category later. Face
 * models and clustering compare rows as vectors, and refuse categories. */
#pragma once

#include "data/values.h"

/* Only this many of a category's levels are told apart. The rarer ones count as not known. */
enum { MOST_LEVELS_TOLD_APART = 100 };

#define MISSING_LEVEL ""

static inline bool is_category(const fsp_levels *categories, size_t feature)
{
    return categories && categories[feature].count;
}

static inline size_t levels_told_apart(fsp_levels levels)
{
    return min_size(levels.count, MOST_LEVELS_TOLD_APART);
}

/* The level's place, or one past the last that is told apart. */
static inline size_t level_code(fsp_levels levels, double value)
{
    size_t told = levels_told_apart(levels);
    return value < (double)told ? (size_t)value : told;
}

/* The same rows with the levels that they have, which `owner` holds. A view, or in scratch. */
FSP_MUST_USE fsp_status categories_learn(fsp_run *run, arena *owner, const fsp_data *train,
                                         fsp_data *result);
/* The same rows with the levels of `known`, which may be NULL. Refuses a feature that is a category
 * on one side only. A view, or in scratch. */
FSP_MUST_USE fsp_status categories_match(fsp_run *run, const fsp_data *data,
                                         const fsp_levels *known, bool warn_of_new,
                                         fsp_data *result);

/* Those of the listed features; NULL if none of them is a category. The names are borrowed. */
FSP_MUST_USE fsp_status categories_gather(fsp_run *run, arena *owner, const fsp_levels *categories,
                                          const int32_t *features, size_t count,
                                          const fsp_levels **result);

/* The `levels` of data that holds the categories' codes beside numbers in `bins` bins. */
size_t levels_with_categories(data_form form, size_t bins);
/* Writes the source's categories over those columns of `result`, which has values of its own. */
void categories_restore(const fsp_data *source, fsp_data *result);
