#include "io/tables/columns/given_roles.h"

#include "io/tables/column_names.h"
#include "io/tables/sheets/sheet.h"
#include "io/tables/spellings.h"

#include <stdlib.h>

typedef struct giving {
    const table_request *request;
    column_table *table;
    const char **names;
} giving;

static const char *const option_of[] = {
    [ROLE_FEATURE] = "--keep",  [ROLE_LABEL] = "--label", [ROLE_GROUP] = "--group",
    [ROLE_WEIGHT] = "--weight", [ROLE_ID] = "--id",       [ROLE_IGNORED] = "--ignore"};

static fsp_status find_named(fsp_run *run, const giving *job, const char *name,
                             table_column **found)
{
    arena mark = run->scratch;
    int32_t *index;
    FSP_TRY(spellings_match(run, &name, 1, job->names, job->table->count, &index));
    *found = *name && *index >= 0 ? &job->table->columns[*index] : NULL;
    arena_rewind(&run->scratch, mark);
    return FSP_OK;
}

static fsp_status find_given(fsp_run *run, const giving *job, const char *given,
                             table_column **found)
{
    FSP_TRY(find_named(run, job, given, found));
    char *end;
    size_t number = strtoul(given, &end, 10);
    if (!*found && !*end && number >= 1 && number <= job->table->count)
        *found = &job->table->columns[number - 1];
    return FSP_OK;
}

static fsp_status refuse_absent(fsp_run *run, const column_table *table, const char *given,
                                column_role role)
{
    if (table->turned)
        return run_fail(run, FSP_ERROR_DATA, "no row is called '%s'; give %s a row's name", given,
                        option_of[role]);
    return run_fail(
        run, FSP_ERROR_DATA, "no column is called '%s'; give %s %sa number from 1 to %zu", given,
        option_of[role], table->named ? "a name from the header or " : "", table->count);
}

/* Probes may lack the columns that the training table had, and have no use for weights. */
static fsp_status give(fsp_run *run, const giving *job, const char *given, column_role role)
{
    bool probes = job->request->schema;
    bool grouped = takes_groups(job->request);
    table_column *found;
    if (!given)
        return FSP_OK;
    FSP_TRY(find_given(run, job, given, &found));
    if (!found)
        return probes || (role != ROLE_FEATURE && sheet_find(job->request->sheet, given))
                   ? FSP_OK
                   : refuse_absent(run, job->table, given, role);
    if (found->role == ROLE_ID && role == ROLE_GROUP) {
        found->role = grouped ? ROLE_GROUP : ROLE_ID;
        return FSP_OK;
    }
    if (found->role != ROLE_OPEN && found->role != role)
        return run_fail(run, FSP_ERROR_USAGE, "%s and %s both name %s; it can have only one role",
                        option_of[role], option_of[found->role],
                        column_title(job->table, found).characters);
    bool unused = (role == ROLE_GROUP && !grouped) || (role == ROLE_WEIGHT && probes);
    found->role = unused ? ROLE_IGNORED : role;
    return FSP_OK;
}

static fsp_status give_each(fsp_run *run, const giving *job, const char *const *given, size_t count,
                            column_role role)
{
    for (size_t i = 0; i < count; i++)
        FSP_TRY(give(run, job, given[i], role));
    return FSP_OK;
}

/* Labels from elsewhere replace the table's own, which would give them away as a feature. */
static fsp_status give_label(fsp_run *run, const giving *job)
{
    const table_request *request = job->request;
    if (request->label && !request->labels)
        return give(run, job, request->label, ROLE_LABEL);
    const char *name = request->label ? request->label : request->declared.label;
    table_column *found = NULL;
    if (name)
        FSP_TRY(find_named(run, job, name, &found));
    if (found && found->role == ROLE_OPEN) {
        found->role = request->labels ? ROLE_IGNORED : ROLE_LABEL;
        found->reason = request->label ? BY_OPTION : BY_FORMAT;
    }
    return FSP_OK;
}

static fsp_status give_declared_weight(fsp_run *run, const giving *job)
{
    const table_request *request = job->request;
    table_column *found = NULL;
    if (request->declared.weight)
        FSP_TRY(find_named(run, job, request->declared.weight, &found));
    if (found && found->role == ROLE_OPEN) {
        found->role = request->schema || request->options->weight ? ROLE_IGNORED : ROLE_WEIGHT;
        found->reason = BY_FORMAT;
    }
    return FSP_OK;
}

static fsp_status declare(fsp_run *run, const giving *job, const char *const *names,
                          column_type type)
{
    size_t count = 0;
    while (names && names[count])
        count++;
    int32_t *found;
    if (count)
        FSP_TRY(spellings_match(run, names, count, job->names, job->table->count, &found));
    for (size_t i = 0; i < count; i++)
        if (found[i] >= 0) {
            job->table->columns[found[i]].type = type;
            job->table->columns[found[i]].declared = true;
        }
    return FSP_OK;
}

static fsp_status match_model(fsp_run *run, const giving *job)
{
    const data_schema *schema = job->request->schema;
    column_table *table = job->table;
    int32_t *found;
    FSP_TRY(spellings_match(run, schema->feature_names, schema->input.features, job->names,
                            table->count, &found));
    for (size_t j = 0; j < table->count; j++)
        if (table->columns[j].role == ROLE_FEATURE)
            table->columns[j].role = ROLE_OPEN;
    for (size_t k = 0; k < schema->input.features; k++) {
        if (found[k] < 0)
            return run_fail(run, FSP_ERROR_DATA, "%s '%s', which the training data had",
                            table->turned ? "no row is called" : "the header has no column",
                            schema->feature_names[k]);
        table_column *feature = &table->columns[found[k]];
        if (feature->role != ROLE_OPEN && feature->reason == BY_OPTION)
            return run_fail(run, FSP_ERROR_USAGE, "%s names %s, which the model needs",
                            option_of[feature->role], column_title(table, feature).characters);
        feature->role = ROLE_FEATURE;
        feature->type = is_category_of(schema, k) ? COLUMN_CATEGORY : COLUMN_NUMBERS;
        feature->declared = true;
    }
    table->matched = true;
    return FSP_OK;
}

static bool needs_words(const column_table *table, const table_column *source)
{
    if (source->role == ROLE_LABEL || source->role == ROLE_GROUP || source->role == ROLE_ID)
        return true;
    if (source->declared)
        return source->type != COLUMN_NUMBERS;
    if (source->role != ROLE_OPEN || table->all_features)
        return false;
    bool corner = is_unnamed_first(table, source);
    return names_labels(source->name) || (!table->turned && (corner || names_ids(source->name)));
}

fsp_status roles_give(fsp_run *run, const table_request *request, column_table *table)
{
    const fsp_load_options *options = request->options;
    giving job = {request, table, NULL};
    TRY_SCRATCH(run, job.names, table->count);
    for (size_t j = 0; j < table->count; j++)
        job.names[j] = table->columns[j].name;
    FSP_TRY(declare(run, &job, request->declared.categories, COLUMN_CATEGORY));
    FSP_TRY(declare(run, &job, request->declared.texts, COLUMN_TEXT));
    FSP_TRY(give_each(run, &job, options->ignore, options->ignore_count, ROLE_IGNORED));
    FSP_TRY(give_each(run, &job, options->keep, options->keep_count, ROLE_FEATURE));
    FSP_TRY(give_each(run, &job, options->ids, options->id_count, ROLE_ID));
    FSP_TRY(give(run, &job, request->group, ROLE_GROUP));
    FSP_TRY(give(run, &job, options->weight, ROLE_WEIGHT));
    FSP_TRY(give_label(run, &job));
    FSP_TRY(give_declared_weight(run, &job));
    if (request->schema && request->schema->feature_names && table->named)
        FSP_TRY(match_model(run, &job));
    for (size_t j = 0; j < table->count; j++)
        table->columns[j].as_words |= needs_words(table, &table->columns[j]);
    return FSP_OK;
}
