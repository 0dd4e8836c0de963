/* In each class, a level's probability is its count plus alpha, over the sum of those of its
 * category. The state holds the logarithms as "level_likelihoods", one-hot columns x classes, with
 * zeros for numbers. A level that is not known says nothing. */
#include "data/one_hot.h"
#include "methods/classify/naive_bayes.h"

#include <math.h>
#include <string.h>

static void fit_category(const fsp_data *train, size_t feature, const double *masses, double alpha,
                         double *table)
{
    fsp_levels levels = train->categories[feature];
    size_t classes = train->classes, told = levels_told_apart(levels);
    for (size_t i = 0; i < train->rows; i++) {
        size_t code = level_code(levels, data_value_at(train, i * train->features + feature));
        if (code < told)
            table[code * classes + (size_t)train->labels[i]] += data_weight(train, i);
    }
    double cells = (double)(told + (levels.count > told)); /* the rare levels are one more */
    for (size_t k = 0; k < told * classes; k++)
        table[k] = log((table[k] + alpha) / (masses[k % classes] + alpha * cells));
}

fsp_status bayes_levels_fit(fsp_run *run, const fsp_data *train, double alpha, fsp_state *state)
{
    size_t columns = one_hot_form(state->input).features;
    double *masses, total, *table;
    FSP_TRY(data_class_masses(run, train, &masses, &total));
    FSP_TRY(state_add_matrix(run, state, "level_likelihoods", columns, train->classes, &table));
    memset(table, 0, columns * train->classes * sizeof *table);
    for (size_t j = 0; j < train->features; j++) {
        if (is_category(train->categories, j))
            fit_category(train, j, masses, alpha, table);
        table += one_hot_width(train->categories, j) * train->classes;
    }
    return FSP_OK;
}

fsp_status bayes_levels_validate(fsp_run *run, const fsp_state *state)
{
    return state_expect(run, state, "level_likelihoods", ARRAY_REALS,
                        one_hot_form(state->input).features, state->classes, NULL);
}

void bayes_levels_add(const fsp_state *state, const fsp_data *block, double *sums)
{
    const double *table = state_values(state, "level_likelihoods");
    const fsp_levels *categories = state->input.categories;
    size_t classes = state->classes;
    for (size_t j = 0; j < block->features; j++) {
        size_t width = one_hot_width(categories, j);
        for (size_t i = 0; is_category(categories, j) && i < block->rows; i++) {
            size_t code = level_code(categories[j], data_value_at(block, i * block->features + j));
            for (size_t c = 0; code < width && c < classes; c++)
                sums[i * classes + c] += table[code * classes + c];
        }
        table += width * classes;
    }
}
