#include "io/tables/columns/roles.h"

#include "base/limits.h"
#include "base/parallel.h"
#include "io/tables/column_names.h"
#include "io/tables/columns/label_guess.h"
#include "io/tables/columns/leaks.h"
#include "io/tables/columns/types.h"

/* So many rows must count up from 0 or 1 for a column to be taken for row numbers. Fewer will do in
 * the first column of a table without a header. */
enum { COUNTING_UNNAMED = 4, COUNTING = 10 };

typedef struct settling {
    const table_request *request;
    column_table *table;
    doubts open;
} settling;

static void assign(table_column *source, column_role role, role_reason reason)
{
    source->role = role;
    source->reason = reason;
}

static bool may_be_feature(const table_column *source)
{
    return source->role == ROLE_OPEN || source->role == ROLE_FEATURE;
}

typedef struct typing {
    column_table *table;
    arena *memories; /* of each column's levels */
} typing;

static fsp_status type_columns(fsp_run *run, void *shared, size_t begin, size_t end)
{
    const typing *job = shared;
    column_table *table = job->table;
    for (table_column *next = table->columns + begin; next < table->columns + end; next++)
        if (may_be_feature(next) || (next->role == ROLE_LABEL && next->as_words))
            FSP_TRY(column_find_type(run, table, next));
    arena_move(&job->memories[begin], &run->scratch);
    return run_poll(run);
}

static fsp_status find_types(fsp_run *run, column_table *table)
{
    typing job = {.table = table};
    TRY_SCRATCH_ZEROS(run, job.memories, table->count);
    fsp_status status = parallel_for(run, table->count, grain_for(table->rows), type_columns, &job);
    for (size_t j = 0; j < table->count; j++)
        arena_move(&run->scratch, &job.memories[j]);
    return status;
}

static size_t count_features(const column_table *table)
{
    size_t count = 0;
    for (table_column *next = table->columns; next < columns_end(table); next++)
        count += may_be_feature(next);
    return count;
}

static bool counts_rows(const column_table *table, const table_column *source)
{
    double first = column_number(table, source, 0);
    for (size_t i = 1; i < table->rows; i++)
        if (column_number(table, source, i) != first + (double)i)
            return false;
    return first == 0 || first == 1;
}

/* An id that repeats becomes the groups, so that the rows of one patient stay on one side of a
 * split. With only a few values it may be a feature instead, so the user is asked. */
static fsp_status settle_repeating_id(fsp_run *run, settling *job, table_column *source,
                                      size_t distinct)
{
    const table_request *request = job->request;
    const column_table *table = job->table;
    const table_column *label = column_with_role(table, ROLE_LABEL);
    levels classes = {0};
    if (label)
        FSP_TRY(column_levels(run, table, label, &classes));
    bool many = makes_groups(distinct, table->rows, classes.count);
    bool grouped = request->options->group || request->options->group_pattern;
    assign(source, many && !grouped ? ROLE_GROUP : ROLE_ID,
           many && !grouped ? BY_REPEATING : BY_NAME);
    if (many || grouped)
        return FSP_OK;
    phrase argument = column_argument(table, source);
    return doubt(run, &job->open,
                 "%s is named like an id, but repeats; give --group %s to keep its rows together, "
                 "--ignore %s or --keep %s",
                 column_title(table, source).characters, argument.characters, argument.characters,
                 argument.characters);
}

static fsp_status settle_by_name(fsp_run *run, settling *job, table_column *source)
{
    /* These names are ordinary words too, so they mark an id only if the column's values all
     * differ. */
    static const char *const hints[] = {
        "index",  "idx",    "row",      "rowname", "rownames", "row.names", "no",  "no.",
        "nr",     "number", "#",        "sample",  "name",     "case",      "key", "serial",
        "record", "file",   "filename", "path",    "obs",      NULL};
    static const char *const batches[] = {"batch", "study", "plate", "cohort", NULL};
    const column_table *table = job->table;
    bool corner = is_unnamed_first(table, source);
    bool id = names_ids(source->name) || names_subjects(source->name);
    if (source->type != COLUMN_NUMBERS && names_remarks(source->name))
        assign(source, ROLE_IGNORED, BY_NAME);
    if (name_among(source->name, batches) && !job->request->schema &&
        !job->request->options->reused &&
        (source->type == COLUMN_CATEGORY || column_is_whole(table, source)))
        run_warn(run,
                 "%s is named like a batch, and is used as a feature; give --group %s to test on "
                 "other batches than those trained on, or --ignore or --keep it",
                 column_title(table, source).characters, column_argument(table, source).characters);
    if (!corner && !id && !name_among(source->name, hints))
        return FSP_OK;
    if (source->type == COLUMN_NUMBERS && !column_is_whole(table, source))
        return corner && !job->request->schema
                   ? doubt(run, &job->open,
                           "the first column has no name, and does not look like the names of "
                           "rows; give --keep 1 or --id 1")
                   : FSP_OK;
    levels found;
    FSP_TRY(column_levels(run, table, source, &found));
    size_t filled = 0;
    for (size_t i = 0; i < table->rows; i++)
        filled += found.codes[i] >= 0;
    bool groups = id && found.count < table->rows && filled == table->rows &&
                  !job->request->schema && !column_with_role(table, ROLE_GROUP);
    if (groups)
        return settle_repeating_id(run, job, source, found.count);
    if (corner || id || found.count == table->rows)
        assign(source, ROLE_ID, BY_NAME);
    return FSP_OK;
}

static void settle_by_type(const column_table *table, table_column *source)
{
    bool all_differ = source->as_words && source->levels.count == table->rows;
    size_t enough = !table->named && source == table->columns ? COUNTING_UNNAMED : COUNTING;
    if (source->type == COLUMN_EMPTY)
        assign(source, ROLE_IGNORED, BY_EMPTINESS);
    else if (source->type == COLUMN_DATES)
        assign(source, ROLE_IGNORED, BY_DATES);
    else if (source->type == COLUMN_TEXT && source->declared)
        assign(source, ROLE_IGNORED, BY_FORMAT);
    else if (source->type == COLUMN_TEXT)
        assign(source, all_differ ? ROLE_ID : ROLE_IGNORED, BY_DIFFERING);
    else if (source->type == COLUMN_NUMBERS && table->rows >= enough && counts_rows(table, source))
        assign(source, ROLE_ID, BY_COUNTING);
}

/* If a column holds whole images, the other columns are not features. */
static void settle_beside_pixels(column_table *table)
{
    bool pixels = false;
    for (table_column *next = table->columns; next < columns_end(table); next++)
        pixels |= may_be_feature(next) && next->type == COLUMN_PIXELS;
    for (table_column *next = table->columns; next < columns_end(table); next++)
        if (pixels && next->role == ROLE_OPEN && next->type != COLUMN_PIXELS)
            assign(next, ROLE_IGNORED, BY_PIXELS);
}

/* Where the number of features is known but not their names, sets columns aside until that many are
 * left. The types that are least likely to be features go first. */
static void settle_by_count(column_table *table, size_t wanted)
{
    static const column_type spare[] = {COLUMN_TEXT, COLUMN_DATES, COLUMN_EMPTY, COLUMN_NUMBERS,
                                        COLUMN_CATEGORY};
    size_t count = count_features(table);
    for (size_t k = 0; k < COUNT_OF(spare); k++)
        for (table_column *next = table->columns; next < columns_end(table); next++) {
            if (count <= wanted || next->role != ROLE_OPEN || next->type != spare[k])
                continue;
            if (next->type == COLUMN_CATEGORY)
                assign(next, ROLE_IGNORED, BY_MODEL);
            else if (next->type != COLUMN_NUMBERS)
                settle_by_type(table, next);
            else if ((wanted || table->rows >= COUNTING) && counts_rows(table, next))
                assign(next, ROLE_ID, BY_COUNTING);
            count -= next->role != ROLE_OPEN;
        }
}

static fsp_status guess_roles(fsp_run *run, settling *job)
{
    const table_request *request = job->request;
    column_table *table = job->table;
    bool counted = !table->matched && (request->features || request->schema);
    for (table_column *next = table->columns; next < columns_end(table); next++) {
        if (next->role == ROLE_OPEN && next->type != COLUMN_EMPTY)
            FSP_TRY(settle_by_name(run, job, next));
        if (next->role == ROLE_OPEN && !counted)
            settle_by_type(table, next);
    }
    if (counted)
        settle_by_count(table, request->features);
    settle_beside_pixels(table);
    return request->schema ? FSP_OK : leaks_find(run, request, table, &job->open);
}

static bool is_nearly_empty(const column_table *table, size_t row)
{
    size_t read = 0, filled = 0;
    for (const table_column *next = table->columns; next < columns_end(table); next++)
        if (is_read(next) || next->words) { /* also text that was then set aside */
            read++;
            filled +=
                next->as_words ? next->words[row] != NULL : !isnan(column_number(table, next, row));
        }
    return 2 * filled <= read;
}

/* A feature is numbers, pixels or a category. */
static fsp_status check_feature(fsp_run *run, settling *job, table_column *source)
{
    const column_table *table = job->table;
    if (source->type == COLUMN_EMPTY)
        source->type = COLUMN_NUMBERS;
    if (source->type == COLUMN_NUMBERS || source->type == COLUMN_PIXELS)
        return FSP_OK;
    bool stray = source->type == COLUMN_MIXED, few = source->levels.count <= LIMIT_LEVELS;
    source->type = COLUMN_CATEGORY;
    if (few && (!stray || source->role == ROLE_FEATURE))
        return FSP_OK;
    phrase argument = column_argument(table, source);
    if (!stray)
        return doubt(run, &job->open,
                     "%s has %zu different words, past the limit of %u for a category; give "
                     "--ignore %s or --group %s",
                     column_title(table, source).characters, source->levels.count, LIMIT_LEVELS,
                     argument.characters, argument.characters);
    if (table->all_features)
        return doubt(
            run, &job->open,
            "%s: '%s' is not a number; write a plain number, or make the column categorical",
            cell_title(table, source, source->stray_row).characters,
            cell_excerpt(cell_of(source->words[source->stray_row])).characters);
    return doubt(
        run, &job->open,
        "%s: '%s' is not a number; %swrite a plain number or NA, or give --ignore %s%s%s%s",
        cell_title(table, source, source->stray_row).characters,
        cell_excerpt(cell_of(source->words[source->stray_row])).characters,
        is_nearly_empty(table, source->stray_row) ? "remove any notes below the table, or " : "",
        argument.characters, few ? ", or --keep " : "", few ? argument.characters : "",
        few ? " for a category" : "");
}

/* What is still open is a feature, unless a model has named its own. */
static fsp_status close_roles(fsp_run *run, settling *job)
{
    const data_schema *schema = job->request->schema;
    size_t features = 0;
    for (table_column *next = job->table->columns; next < columns_end(job->table); next++) {
        if (next->role == ROLE_OPEN && job->table->matched)
            assign(next, ROLE_IGNORED, BY_MODEL);
        if (!may_be_feature(next))
            continue;
        if (!schema)
            FSP_TRY(check_feature(run, job, next));
        else if (!job->table->matched && next->type != COLUMN_PIXELS)
            next->type = is_category_of(schema, features) ? COLUMN_CATEGORY : COLUMN_NUMBERS;
        if (next->role == ROLE_OPEN)
            assign(next, ROLE_FEATURE, BY_WORDS);
        features++;
    }
    FSP_TRY(doubts_refuse(run, &job->open));
    return features ? FSP_OK
                    : run_fail(run, FSP_ERROR_DATA,
                               "no column is left besides labels, ids and text; give --keep for "
                               "one that is a feature, or turn free text into word counts, as "
                               "scikit-learn's CountVectorizer does");
}

static fsp_status keep_labelled_rows(fsp_run *run, column_table *table)
{
    const table_column *label = column_with_role(table, ROLE_LABEL);
    if (!label || !label->as_words)
        return FSP_OK;
    columns_drop_rows_without(table, label);
    if (!table->rows)
        return run_fail(run, FSP_ERROR_DATA, "no row has a label");
    return find_types(run, table);
}

fsp_status roles_settle(fsp_run *run, const table_request *request, column_table *table)
{
    settling job = {request, table, {.text = text_in(&run->scratch)}};
    FSP_TRY(find_types(run, table));
    /* Probes without a header that have just the model's width are all features. */
    bool exact_fit = request->schema && !table->named && count_features(table) == request->features;
    for (table_column *next = table->columns; next < columns_end(table); next++)
        if (next->role == ROLE_OPEN && next->type == COLUMN_EMPTY && !*next->name &&
            !table->all_features && !table->turned && !exact_fit)
            next->role = ROLE_GAP;
    bool label_given = !request->labels && (request->label || column_with_role(table, ROLE_LABEL));
    if (!table->all_features && !label_given && !exact_fit)
        FSP_TRY(label_guess(run, request, table, &job.open));
    if (request->options->labelled_only && !request->schema)
        FSP_TRY(keep_labelled_rows(run, table));
    if (!table->all_features && !table->turned)
        FSP_TRY(guess_roles(run, &job));
    return close_roles(run, &job);
}
