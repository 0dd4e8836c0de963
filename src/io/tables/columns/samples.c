#include "io/tables/columns/samples.h"

#include "base/text.h"
#include "io/tables/column_names.h"
#include "io/tables/columns/features.h"
#include "io/tables/columns/summary.h"
#include "io/tables/labels.h"

/* Probes have labels only if every row has one. */
static fsp_status take_labels(fsp_run *run, const table_request *request, const column_table *table,
                              fsp_data *data)
{
    const table_column *source = column_with_role(table, ROLE_LABEL);
    if (!source || table->in_parts)
        return FSP_OK;
    const char *const *words;
    FSP_TRY(column_words(run, table, source, &words));
    size_t gap = first_gap(words, table->rows);
    levels found;
    FSP_TRY(column_levels(run, table, source, &found));
    if (gap == table->rows)
        return labels_from_levels(run, words, &found, request->options->exact_labels, data);
    if (request->schema)
        return FSP_OK;
    return run_fail(run, FSP_ERROR_DATA,
                    "%s: the label is missing; fill it in, or leave out such rows with "
                    "--labelled-only",
                    cell_title(table, source, gap).characters);
}

static fsp_status take_groups(fsp_run *run, const table_request *request, const column_table *table,
                              fsp_data *data)
{
    const table_column *source = column_with_role(table, ROLE_GROUP);
    if (!source)
        return FSP_OK;
    const char *const *words;
    FSP_TRY(column_words(run, table, source, &words));
    size_t gap = first_gap(words, table->rows);
    if (gap < table->rows && request->schema) /* a test set can do without */
        return FSP_OK;
    if (gap < table->rows)
        return run_fail(run, FSP_ERROR_DATA,
                        "%s: the group is missing; fill it in or remove the row",
                        cell_title(table, source, gap).characters);
    return groups_assign(run, words, request->options->exact_labels, data);
}

static fsp_status take_weights(fsp_run *run, const column_table *table, fsp_data *data)
{
    const table_column *source = column_with_role(table, ROLE_WEIGHT);
    if (!source)
        return FSP_OK;
    double *weights;
    TRY_ALLOC(run, &data->memory, weights, table->rows);
    for (size_t i = 0; i < table->rows; i++) {
        weights[i] = column_number(table, source, i);
        if (!isfinite(weights[i]) || weights[i] < 0)
            return run_fail(run, FSP_ERROR_DATA, "%s: a weight must be a number, 0 or more",
                            cell_title(table, source, i).characters);
    }
    data->weights = weights;
    return FSP_OK;
}

/* The column that names the rows: the one given with --id, else one with a name like 'id', else any
 * other id, else an id that became the groups. */
static const table_column *naming_id(const column_table *table)
{
    const table_column *best = NULL;
    int highest = 0;
    for (const table_column *next = table->columns; next < columns_end(table); next++) {
        int rank = next->role == ROLE_ID
                       ? 2 + names_ids(next->name) + 2 * (next->reason == BY_OPTION)
                   : next->role == ROLE_GROUP ? next->reason == BY_REPEATING
                                              : 0;
        if (rank > highest)
            highest = rank, best = next;
    }
    return best;
}

fsp_status samples_name(fsp_run *run, const column_table *table, const char *const **result)
{
    const table_column *source = naming_id(table);
    *result = NULL;
    if (!source)
        return FSP_OK;
    const char *const *words, **names;
    FSP_TRY(column_words(run, table, source, &words));
    TRY_SCRATCH(run, names, table->rows);
    for (size_t i = 0; i < table->rows; i++) {
        names[i] = words[i] ? words[i] : "NA";
        FSP_TRY(check_encoding(run, names[i], "the name of row", table->rows_before + i + 1));
    }
    *result = names;
    return FSP_OK;
}

static fsp_status name_rows(fsp_run *run, const column_table *table, fsp_data *data)
{
    const char *const *names;
    FSP_TRY(samples_name(run, table, &names));
    return names ? names_copy(run, &data->memory, names, table->rows, &data->row_names) : FSP_OK;
}

/* Levels that a format or a frame declares are meant as they are written. */
static fsp_status check_levels(fsp_run *run, const column_table *table, const fsp_data *data)
{
    const fsp_levels *category = data->categories;
    for (const table_column *next = table->columns; next < columns_end(table); next++) {
        if (next->role != ROLE_FEATURE || next->type != COLUMN_CATEGORY)
            continue;
        while (!category->count)
            category++;
        if (!next->declared)
            FSP_TRY(levels_check_spelling(run, column_title(table, next).characters, *category));
        category++;
    }
    return FSP_OK;
}

fsp_status samples_take(fsp_run *run, const table_request *request, column_table *table,
                        fsp_data *data)
{
    size_t missing;
    data->rows = table->rows;
    FSP_TRY(take_labels(run, request, table, data));
    FSP_TRY(take_groups(run, request, table, data));
    FSP_TRY(take_weights(run, table, data));
    FSP_TRY(name_rows(run, table, data));
    FSP_TRY(features_take(run, table, data, &missing));
    if (!request->schema && !table->all_features && !request->options->exact_labels)
        FSP_TRY(check_levels(run, table, data));
    const char *start = data->labels || table->turned ? NULL
                        : table->in_parts             ? "read in batches"
                        : request->labels             ? "samples from the rows"
                                                      : "no labels";
    return columns_summarise(run, table, start, missing, data);
}
