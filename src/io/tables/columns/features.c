#include "io/tables/columns/features.h"

#include "base/text.h"
#include "io/tables/columns/types.h"
#include "io/tables/labels.h"
#include "io/tables/spellings.h"

#include <stdlib.h>

typedef struct feature {
    const table_column *source;
    size_t first, count; /* among the data's features; only pixels are more than one */
} feature;

typedef struct filling {
    column_table *table;
    feature *features;
    size_t count;
    fsp_data *data;
    fsp_levels *categories;
    void *values;
    value_type type;
    bool has_words, needs_reals;
} filling;

static void put(filling *job, size_t row, size_t place, double value)
{
    if (job->type == VALUES_BYTES && !fits_in_byte(value))
        job->needs_reals = true;
    else
        set_value(job->values, job->type, row * job->data->features + place, value);
}

/* R, pandas and Excel each write truth values in their own letter case. */
static fsp_status name_level(fsp_run *run, const char *word, size_t row, const char **name)
{
    FSP_TRY(check_encoding(run, word, "a word in row", row + 1));
    word = strcasecmp(word, "true") == 0 ? "True" : strcasecmp(word, "false") == 0 ? "False" : word;
    return spelling_in_form(run, word, FORM_SHOWN, name);
}

static fsp_status fill_category(fsp_run *run, filling *job, feature next)
{
    const column_table *table = job->table;
    const char *const *words, **names, **sorted;
    levels found;
    double *places;
    FSP_TRY(column_words(run, table, next.source, &words));
    FSP_TRY(levels_find(run, words, table->rows, &found));
    TRY_SCRATCH(run, names, found.count + 1);
    TRY_SCRATCH(run, places, found.count);
    for (size_t k = 0; k < found.count; k++)
        FSP_TRY(name_level(run, words[found.first_rows[k]], found.first_rows[k], &names[k]));
    names[found.count] = "NA"; /* without any level, the column would pass for numbers */
    TRY_COPY(run, &run->scratch, sorted, names, found.count + 1);
    qsort(sorted, found.count, sizeof *sorted, compare_strings);
    size_t count = 1;
    for (size_t k = 1; k < found.count; k++)
        if (strcmp(sorted[k], sorted[count - 1]) != 0)
            sorted[count++] = sorted[k];
    for (size_t k = 0; k < found.count; k++) {
        const char **level = bsearch(&names[k], sorted, count, sizeof *sorted, compare_strings);
        places[k] = (double)(level - sorted);
    }
    for (size_t i = 0; i < table->rows; i++)
        put(job, i, next.first, found.codes[i] < 0 ? NAN : places[found.codes[i]]);
    job->categories[next.first].count = count;
    return names_copy(run, &job->data->memory, sorted, count, &job->categories[next.first].names);
}

static fsp_status fill_pixels(fsp_run *run, filling *job, feature next)
{
    double *pixels;
    TRY_SCRATCH(run, pixels, next.count);
    for (size_t i = 0; i < job->table->rows && !job->needs_reals; i++) {
        const char *text = next.source->words[i];
        if (!text || read_pixels(text, pixels, next.count) != next.count)
            return run_fail(run, FSP_ERROR_DATA,
                            "%s: the cell does not hold %zu numbers, as the first does",
                            cell_title(job->table, next.source, i).characters, next.count);
        for (size_t k = 0; k < next.count; k++)
            put(job, i, next.first + k, pixels[k]);
    }
    return run_poll(run);
}

static fsp_status fill_written_numbers(fsp_run *run, filling *job, feature next)
{
    for (size_t i = 0; i < job->table->rows; i++) {
        const char *word = next.source->words[i];
        double value = NAN;
        cell_kind kind = word ? cell_read(cell_of(word), &value) : CELL_WHOLE;
        if (!is_number(kind) || isinf(value) || kind == job->table->doubtful)
            return run_fail(run, FSP_ERROR_DATA, "%s: '%s' is not a %snumber; write a plain number",
                            cell_title(job->table, next.source, i).characters,
                            cell_excerpt(cell_of(word)).characters,
                            !is_number(kind) ? ""
                            : isinf(value)   ? "finite "
                                             : "clear ");
        put(job, i, next.first, value);
    }
    return FSP_OK;
}

static bool is_plain(const table_column *source)
{
    return !source->as_words && source->type == COLUMN_NUMBERS;
}

/* The values may be the table's own numbers: each moves towards the front, if at all. */
static void fill_plain_numbers(filling *job)
{
    const column_table *table = job->table;
    for (size_t i = 0; i < table->rows; i++)
        for (const feature *next = job->features; next < job->features + job->count; next++)
            if (is_plain(next->source))
                put(job, i, next->first, column_number(table, next->source, i));
}

static fsp_status fill(fsp_run *run, filling *job, value_type type)
{
    job->type = type;
    job->needs_reals = false;
    FSP_TRY(data_add_values(run, job->data, type, &job->values));
    fill_plain_numbers(job);
    for (const feature *next = job->features; next < job->features + job->count; next++) {
        arena mark = run->scratch;
        if (next->source->type == COLUMN_CATEGORY)
            FSP_TRY(fill_category(run, job, *next));
        else if (next->source->type == COLUMN_PIXELS)
            FSP_TRY(fill_pixels(run, job, *next));
        else if (next->source->as_words)
            FSP_TRY(fill_written_numbers(run, job, *next));
        arena_rewind(&run->scratch, mark);
    }
    return FSP_OK;
}

static fsp_status fill_anew(fsp_run *run, filling *job)
{
    if (job->table->bytes && !job->categories) {
        arena mark = job->data->memory;
        FSP_TRY(fill(run, job, VALUES_BYTES));
        if (!job->needs_reals)
            return FSP_OK;
        arena_rewind(&job->data->memory, mark);
    }
    return fill(run, job, VALUES_REALS);
}

static void take_over_numbers(filling *job)
{
    column_table *table = job->table;
    job->type = table->bytes ? VALUES_BYTES : VALUES_REALS;
    job->values = table->bytes ? (void *)table->bytes : table->reals;
    if (job->count < table->width)
        fill_plain_numbers(job);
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
        job->features[job->count++] = (feature){next, data->features, count};
        data->features += count;
        job->has_words |= !is_plain(next);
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
    return data->reals && (table->gaps || job.has_words) ? count_missing(run, &job, missing)
                                                         : FSP_OK;
}
