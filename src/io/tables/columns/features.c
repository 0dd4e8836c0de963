#include "io/tables/columns/features.h"

#include "base/parallel.h"
#include "base/text.h"
#include "io/tables/columns/types.h"
#include "io/tables/labels.h"
#include "io/tables/spellings.h"

#include <stdatomic.h>
#include <stdlib.h>

typedef struct feature {
    const table_column *source;
    size_t first, count;  /* among the data's features; only pixels are more than one */
    const int32_t *codes; /* of a category: each row's level as it appeared, or -1 */
    double *places;       /* of those levels by name, after a NaN for -1 */
} feature;

typedef struct filling {
    column_table *table;
    feature *features;
    size_t count;
    fsp_data *data;
    fsp_levels *categories;
    double *reals; /* one of the two */
    uint8_t *bytes;
    bool has_words;
    atomic_bool needs_reals, gaps;
} filling;

/* R, pandas and Excel each write truth values in their own letter case. */
static fsp_status name_level(fsp_run *run, const char *word, size_t row, const char **name)
{
    FSP_TRY(check_encoding(run, word, "a word in row", row + 1));
    word = strcasecmp(word, "true") == 0 ? "True" : strcasecmp(word, "false") == 0 ? "False" : word;
    return spelling_in_form(run, word, FORM_SHOWN, name);
}

static fsp_status sort_levels(fsp_run *run, filling *job, feature *next)
{
    const char *const *words, **names, **sorted;
    levels found;
    FSP_TRY(column_words(run, job->table, next->source, &words));
    FSP_TRY(column_levels(run, job->table, next->source, &found));
    TRY_SCRATCH(run, names, found.count + 1);
    TRY_SCRATCH(run, next->places, found.count + 1);
    for (size_t k = 0; k < found.count; k++)
        FSP_TRY(name_level(run, words[found.first_rows[k]], found.first_rows[k], &names[k]));
    names[found.count] = "NA"; /* without any level, the column would pass for numbers */
    TRY_COPY(run, &run->scratch, sorted, names, found.count + 1);
    qsort(sorted, found.count, sizeof *sorted, compare_strings);
    size_t count = 1;
    for (size_t k = 1; k < found.count; k++)
        if (strcmp(sorted[k], sorted[count - 1]) != 0)
            sorted[count++] = sorted[k];
    next->codes = found.codes;
    next->places[0] = NAN;
    for (size_t k = 0; k < found.count; k++) {
        const char **level = bsearch(&names[k], sorted, count, sizeof *sorted, compare_strings);
        next->places[k + 1] = (double)(level - sorted);
    }
    job->categories[next->first].count = count;
    return names_copy(run, &job->data->memory, sorted, count, &job->categories[next->first].names);
}

/* Reads a cell that holds a number, or pixels, but was kept as text. */
static fsp_status parse_cell(fsp_run *run, const column_table *table, const feature *next,
                             size_t row, double *values)
{
    const char *word = next->source->words[row];
    if (next->source->type == COLUMN_PIXELS)
        return word && read_pixels(word, values, next->count) == next->count
                   ? FSP_OK
                   : run_fail(run, FSP_ERROR_DATA,
                              "%s: the cell does not hold %zu numbers, as the first does",
                              cell_title(table, next->source, row).characters, next->count);
    *values = NAN;
    if (!word)
        return FSP_OK;
    cell_kind kind = cell_read(cell_of(word), values);
    if (is_number(kind) && !isinf(*values) && kind != table->doubtful)
        return FSP_OK;
    return run_fail(run, FSP_ERROR_DATA, "%s: '%s' is not a %snumber; write a plain number",
                    cell_title(table, next->source, row).characters,
                    cell_excerpt(cell_of(word)).characters,
                    !is_number(kind) ? ""
                    : isinf(*values) ? "finite "
                                     : "clear ");
}

static fsp_status fill_rows(fsp_run *run, void *shared, size_t begin, size_t end)
{
    filling *job = shared;
    size_t width = job->data->features;
    double *buffer;
    bool gaps = false;
    TRY_SCRATCH(run, buffer, job->bytes ? width : 0);
    for (size_t i = begin; i < end && !(job->bytes && job->needs_reals); i++) {
        double *values = job->bytes ? buffer : job->reals + i * width;
        for (const feature *next = job->features; next < job->features + job->count; next++) {
            if (next->codes)
                values[next->first] = next->places[next->codes[i] + 1];
            else if (next->source->as_words)
                FSP_TRY(parse_cell(run, job->table, next, i, values + next->first));
            else
                values[next->first] = column_number(job->table, next->source, i);
            gaps |= isnan(values[next->first]);
        }
        if (job->bytes && !narrow_to_bytes(values, width, job->bytes + i * width))
            job->needs_reals = true;
    }
    if (gaps)
        job->gaps = true;
    return run_poll(run);
}

static fsp_status fill_anew(fsp_run *run, filling *job)
{
    fsp_data *data = job->data;
    for (feature *next = job->features; next < job->features + job->count; next++)
        if (next->source->type == COLUMN_CATEGORY)
            FSP_TRY(sort_levels(run, job, next));
    if (job->table->bytes && !job->categories) {
        arena mark = data->memory;
        FSP_TRY(data_add_bytes(run, data, &job->bytes));
        FSP_TRY(parallel_for(run, data->rows, grain_for(data->features), fill_rows, job));
        if (!job->needs_reals)
            return FSP_OK;
        arena_rewind(&data->memory, mark);
        job->bytes = NULL;
    }
    FSP_TRY(data_add_reals(run, data, &job->reals));
    return parallel_for(run, data->rows, grain_for(data->features), fill_rows, job);
}

/* Closes up the columns that are no features. Each value moves towards the front, if at all. */
static void take_over_numbers(filling *job)
{
    column_table *table = job->table;
    for (size_t i = 0, to = 0; job->count < table->width && i < table->rows; i++)
        for (size_t j = 0; j < job->count; j++, to++) {
            size_t from = i * table->width + job->features[j].source->place;
            if (table->bytes)
                table->bytes[to] = table->bytes[from];
            else
                table->reals[to] = table->reals[from];
        }
    job->gaps = table->gaps;
    job->data->bytes = table->bytes;
    job->data->reals = table->reals;
    arena_move(&job->data->memory, table->memory);
}

static fsp_status list_features(fsp_run *run, filling *job)
{
    const column_table *table = job->table;
    fsp_data *data = job->data;
    const char **names;
    bool has_categories = false;
    TRY_SCRATCH(run, job->features, table->count);
    TRY_SCRATCH(run, names, table->count);
    data->rows = table->rows;
    data->features = 0;
    for (const table_column *next = table->columns; next < columns_end(table); next++) {
        if (next->role != ROLE_FEATURE)
            continue;
        bool pixels = next->type == COLUMN_PIXELS && next->words[0];
        size_t count = pixels ? max_size(1, read_pixels(next->words[0], NULL, 0)) : 1;
        names[job->count] = next->name;
        job->features[job->count++] = (feature){next, data->features, .count = count};
        data->features += count;
        job->has_words |= next->as_words || next->type == COLUMN_CATEGORY;
        has_categories |= next->type == COLUMN_CATEGORY;
    }
    FSP_TRY(data_check_size(run, data->rows, data->features));
    if (has_categories)
        TRY_ZEROS(run, &data->memory, job->categories, data->features);
    data->categories = job->categories;
    bool named = table->named && job->count == data->features;
    return names_copy(run, &data->memory, named ? names : NULL, job->count, &data->feature_names);
}

static fsp_status count_missing(fsp_run *run, const filling *job, size_t *missing)
{
    const fsp_data *data = job->data;
    for (size_t i = 0; i < data->rows; i++)
        for (const feature *next = job->features; next < job->features + job->count; next++) {
            bool gap = isnan(data->reals[i * data->features + next->first]);
            *missing += gap;
            if (gap && !data->missing && next->source->type != COLUMN_CATEGORY)
                return run_fail(run, FSP_ERROR_DATA, "%s: the value is missing; " MISSING_REMEDY,
                                cell_title(job->table, next->source, i).characters);
        }
    return FSP_OK;
}

fsp_status features_take(fsp_run *run, column_table *table, fsp_data *data, size_t *missing)
{
    filling job = {table, .data = data};
    *missing = 0;
    FSP_TRY(list_features(run, &job));
    if (job.has_words)
        FSP_TRY(fill_anew(run, &job));
    else
        take_over_numbers(&job);
    return data->reals && job.gaps ? count_missing(run, &job, missing) : FSP_OK;
}
