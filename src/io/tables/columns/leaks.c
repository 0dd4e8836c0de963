#include "io/tables/columns/leaks.h"

#include "io/tables/column_names.h"
#include "io/tables/columns/samples.h"
#include "io/tables/columns/types.h"
#include "io/tables/labels.h"
#include "io/tables/sheets/sheet_roles.h"

enum { ENOUGH_ROWS = 20, ENOUGH_STEPS = 10, ROWS_PER_CLASS = 3, ROWS_TRIED = 1000 };

/* In scratch. Class k is at place k + 1, after the rows that have no label. */
static fsp_status count_classes(fsp_run *run, const levels *labels, size_t rows, double **sizes)
{
    TRY_SCRATCH_ZEROS(run, *sizes, labels->count + 1);
    for (size_t i = 0; i < rows; i++)
        (*sizes)[labels->codes[i] + 1]++;
    return FSP_OK;
}

/* Whether neighbouring rows share their label far more often than they would by chance. */
static fsp_status are_in_runs(fsp_run *run, const levels *labels, size_t rows, bool *result)
{
    double *sizes, expected = (double)rows, changes = 0;
    FSP_TRY(count_classes(run, labels, rows, &sizes));
    for (size_t i = 1; i < rows; i++)
        changes += labels->codes[i] != labels->codes[i - 1];
    for (size_t k = 0; k <= labels->count; k++)
        expected -= sizes[k] * sizes[k] / (double)rows;
    *result = changes < expected - 2 * sqrt(expected);
    return FSP_OK;
}

/* Whether it only rises, or only falls, in many steps. */
static bool follows_order(const column_table *table, const table_column *source)
{
    double last = column_number(table, source, 0);
    if (last == column_number(table, source, table->rows - 1))
        return false;
    size_t rises = 0, falls = 0;
    for (size_t i = 1; i < table->rows && !(rises && falls); i++) {
        double value = column_number(table, source, i);
        rises += value > last;
        falls += value < last;
        last = isnan(value) ? last : value;
    }
    return !(rises && falls) && rises + falls >= ENOUGH_STEPS;
}

static bool are_equal(const column_table *table, const table_column *source, size_t row,
                      size_t other)
{
    if (!source->as_words)
        return column_number(table, source, row) == column_number(table, source, other);
    const char *a = source->words[row], *b = source->words[other];
    return a && b && strcmp(a, b) == 0;
}

/* Whether the column is the labels in another form: each class has one value of its own. */
static fsp_status recodes(fsp_run *run, const column_table *table, const table_column *source,
                          const levels *labels, bool *result)
{
    *result = false;
    if (!labels->codes || labels->count < 2 || ROWS_PER_CLASS * labels->count > table->rows ||
        are_equal(table, source, labels->first_rows[0], labels->first_rows[1]))
        return FSP_OK;
    for (size_t i = 0; i < table->rows; i++)
        if (labels->codes[i] >= 0 && are_equal(table, source, i, i) && /* a gap equals nothing */
            !are_equal(table, source, i, labels->first_rows[labels->codes[i]]))
            return FSP_OK;
    levels own;
    FSP_TRY(column_levels(run, table, source, &own));
    *result = own.count == labels->count;
    return FSP_OK;
}

static fsp_status doubt_feature(fsp_run *run, const column_table *table, const table_column *source,
                                const char *fault, doubts *open)
{
    phrase argument = column_argument(table, source);
    return doubt(run, open, "%s %s; give --ignore %s, or --keep %s if it is a fair predictor",
                 column_title(table, source).characters, fault, argument.characters,
                 argument.characters);
}

static fsp_status warn_of_id(fsp_run *run, const column_table *table, const table_column *first)
{
    column_table top = *table;
    top.rows = min_size(table->rows, ROWS_TRIED);
    if (first->role != ROLE_OPEN || first->as_words || !column_is_whole(&top, first))
        return FSP_OK;
    levels found;
    FSP_TRY(column_levels(run, &top, first, &found));
    if (20 * found.count >= 19 * top.rows)
        run_warn(run,
                 "%s holds whole numbers that nearly all differ, and is used as a feature; if it "
                 "is an id, give --ignore 1",
                 column_title(table, first).characters);
    return FSP_OK;
}

/* Whether rows of one value always share their label, where chance would hardly have it so. */
static fsp_status nests_in_classes(fsp_run *run, const levels *own, const levels *labels,
                                   size_t rows, bool *result)
{
    double *sizes, chance = 1;
    FSP_TRY(count_classes(run, labels, rows, &sizes));
    for (size_t i = 0; i < rows; i++) {
        size_t first = own->codes[i] < 0 ? i : own->first_rows[own->codes[i]];
        if (first != i)
            chance *= labels->codes[i] == labels->codes[first]
                          ? sizes[labels->codes[i] + 1] / (double)rows
                          : INFINITY;
    }
    *result = chance < 1e-4;
    return FSP_OK;
}

/* Warns of a column that seems to name patients or the like, whatever it is called. Numbers are
 * tried only in the first columns, where ids stand. */
static fsp_status warn_of_subjects(fsp_run *run, const column_table *table,
                                   const table_column *source, const levels *labels)
{
    enum { FIRST_COLUMNS = 2 };
    column_table top = *table;
    top.rows = source->as_words ? table->rows : min_size(table->rows, ROWS_TRIED);
    if (source->type != COLUMN_CATEGORY &&
        (source - table->columns >= FIRST_COLUMNS || !column_is_whole(&top, source)))
        return FSP_OK;
    levels own;
    bool nests = false;
    FSP_TRY(column_levels(run, &top, source, &own));
    if (makes_groups(own.count, top.rows, labels->count))
        FSP_TRY(nests_in_classes(run, &own, labels, top.rows, &nests));
    if (nests)
        run_warn(run,
                 "%s is used as a feature, and rows that share a value share their label; if it "
                 "names patients or the like, give --group %s",
                 column_title(table, source).characters, column_argument(table, source).characters);
    return FSP_OK;
}

/* The labels that the table or its sample sheet gives. `labels` is left alone if there are none. */
static fsp_status find_labels(fsp_run *run, const table_request *request, const column_table *table,
                              levels *labels)
{
    const table_column *label = column_with_role(table, ROLE_LABEL);
    if (!request->labels)
        return label ? column_levels(run, table, label, labels) : FSP_OK;
    const char *const *names, *const *words;
    FSP_TRY(samples_name(run, table, &names));
    FSP_TRY(sheet_peek_labels(run, request, names, table->rows, &words));
    return words ? levels_find(run, words, table->rows, labels) : FSP_OK;
}

fsp_status leaks_find(fsp_run *run, const table_request *request, const column_table *table,
                      doubts *open)
{
    if (table->rows < ENOUGH_ROWS || request->features || request->options->reused)
        return FSP_OK;
    levels labels = {0};
    bool sorted = false;
    FSP_TRY(find_labels(run, request, table, &labels));
    if (labels.codes)
        FSP_TRY(are_in_runs(run, &labels, table->rows, &sorted));
    for (const table_column *next = table->columns; next < columns_end(table); next++) {
        if (next->role != ROLE_OPEN)
            continue;
        bool twin;
        FSP_TRY(recodes(run, table, next, &labels, &twin));
        if (twin)
            FSP_TRY(doubt_feature(run, table, next, "is the labels in another form", open));
        else if (sorted && next->type == COLUMN_NUMBERS && follows_order(table, next))
            FSP_TRY(doubt_feature(run, table, next,
                                  "follows the order of the rows, so it can give the labels away",
                                  open));
        else if (labels.codes)
            FSP_TRY(warn_of_subjects(run, table, next, &labels));
    }
    return open->count ? FSP_OK : warn_of_id(run, table, table->columns);
}
