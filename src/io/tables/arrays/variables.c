/* Every way of reading a matrix as samples, with a list of the same length as their labels, gets a
 * rank; the best must be the only one of its rank. */
#include "io/tables/arrays/variables.h"

#include "base/text.h"
#include "io/tables/arrays/mat_variable.h"
#include "io/tables/column_names.h"
#include "io/tables/sheets/facts.h"
#include "io/tables/sheets/sheet.h"

#include <strings.h>

enum { MOST_LISTED = 12 };

typedef struct reading {
    matvar_t *values, *labels;
    bool samples_in_columns;
} reading;

typedef struct flat_view {
    matvar_t matrix;
    size_t dims[2];
} flat_view;

static bool names_samples(const char *name)
{
    static const char *const usual[] = {"x", "fea", "features", "data", NULL};
    return name_among(name, usual);
}

/* A stack of images as a matrix, which lives in `view`; anything else as it is. */
static matvar_t *flatten(const variable_set *file, matvar_t *variable, flat_view *view)
{
    if (variable->rank != 3)
        return variable;
    *view = (flat_view){*variable, {variable->dims[0], variable->dims[2]}};
    size_t *pixels = &view->dims[!file->stacks_end_in_samples];
    if (__builtin_mul_overflow(*pixels, variable->dims[1], pixels))
        return variable;
    view->matrix.rank = 2;
    view->matrix.dims = view->dims;
    return &view->matrix;
}

/* 0 if the reading is impossible. Each consideration outweighs all that follow it. */
static unsigned rank_of(const table_request *request, const variable_set *file, reading way)
{
    flat_view view;
    const matvar_t *matrix = flatten(file, way.values, &view);
    bool stacked = way.values->rank == 3;
    if (!mat_holds_numbers(matrix) ||
        (stacked && way.samples_in_columns != file->stacks_end_in_samples))
        return 0;
    size_t rows = matrix->dims[way.samples_in_columns];
    size_t features = matrix->dims[!way.samples_in_columns];
    if (request->labels && way.labels)
        return 0;
    if (way.labels && way.labels == file->assembled)
        return 0;
    if (way.labels ? way.labels == way.values || mat_label_count(way.labels) != rows
                   : !request->schema && !request->labels)
        return 0;
    if (request->label && way.labels && strcasecmp(way.labels->name, request->label) != 0)
        return 0;
    bool named = names_samples(way.values->name);
    bool trains = !request->schema && !request->options->training;
    if (trains && (rows == 1 || (features == 1 && !named)))
        return 0;
    const bool merits[] = {
        features == request->features,
        request->sheet && sheet_fits(request->sheet, rows),
        way.labels && names_labels(way.labels->name),
        way.labels && rows > 1,
        features > 1,
        named,
        stacked || !way.samples_in_columns || rows != features,
        !stacked,
    };
    unsigned rank = 1;
    for (size_t i = 0; i < COUNT_OF(merits); i++)
        rank = 2 * rank + merits[i];
    return rank;
}

static fsp_status refuse_variables(fsp_run *run, const variable_set *file, const char *cause,
                                   const char *remedy)
{
    text_builder list = text_in(&run->scratch);
    for (size_t i = 0; i < min_size(file->count, MOST_LISTED); i++) {
        const matvar_t *variable = file->variables[i];
        FSP_TRY(text_append(run, &list, "%s'%s' ", i ? ", " : "", variable->name));
        for (int d = 0; d < variable->rank; d++)
            FSP_TRY(text_append(run, &list, "%c%zu", d ? 'x' : '(', variable->dims[d]));
        FSP_TRY(text_append(run, &list, ")"));
    }
    return run_fail(run, FSP_ERROR_DATA, "%s: the file holds %s%s; %s", cause,
                    file->count ? list.characters : "no arrays",
                    file->count > MOST_LISTED ? " and more" : "", remedy);
}

/* Leaves `best` as it is if no reading is possible. */
static fsp_status choose(fsp_run *run, const table_request *request, const variable_set *file,
                         reading *best)
{
    unsigned best_rank = 0;
    bool rival_labels = false, rival_values = false;
    for (size_t v = 0; v < file->count; v++)
        for (size_t k = 0; k < 2 * (file->count + 1); k++) {
            reading way = {file->variables[v], k < 2 ? NULL : file->variables[k / 2 - 1], k % 2};
            unsigned rank = rank_of(request, file, way);
            if (rank > best_rank) {
                *best = way;
                best_rank = rank;
                rival_labels = rival_values = false;
            } else if (rank && rank == best_rank) {
                rival_labels |= way.labels != best->labels;
                rival_values |= way.values != best->values;
            }
        }
    if (rival_labels)
        return refuse_variables(run, file, "several variables could be the labels",
                                "name one with --label");
    if (rival_values)
        return refuse_variables(run, file, "several matrices could be the samples",
                                "save the one to use under the name X");
    return FSP_OK;
}

/* Refuses if a variable that cannot be read has a better claim than those that were chosen. */
static fsp_status check_unread(fsp_run *run, const table_request *request, const variable_set *file,
                               reading way)
{
    bool samples_sure = way.values && names_samples(way.values->name);
    bool labels_sure = request->label || request->labels || request->schema ||
                       (way.labels && names_labels(way.labels->name));
    const unread_variable *blamed = !way.values && file->unread_count ? file->unread : NULL;
    for (size_t i = 0; i < file->unread_count; i++) {
        const unread_variable *next = &file->unread[i];
        if ((!samples_sure && names_samples(next->name)) ||
            (!labels_sure && (names_labels(next->name) || (way.values && next->may_be_labels))))
            blamed = next;
    }
    return blamed
               ? run_fail(run, FSP_ERROR_DATA, "cannot read '%s': %s", blamed->name, blamed->cause)
               : FSP_OK;
}

static fsp_status refuse_unmatched(fsp_run *run, const table_request *request,
                                   const variable_set *file)
{
    const char *remedy = "it needs a numeric matrix and a vector with a label per sample, or "
                         "--labels FILE";
    for (size_t i = 0; i < file->count; i++)
        if (file->variables[i]->rank > 2)
            remedy = file->stacks_end_in_samples
                         ? "n grey images must be h x w x n, with a vector of n labels"
                         : "n grey images must be n x h x w, with a vector of n labels";
    return refuse_variables(run, file,
                            request->label ? "--label names no list of labels for a matrix"
                                           : "found no matrix with a list of its labels",
                            remedy);
}

/* Takes groups or weights out of the file's list, so that they can be neither samples nor labels.
 */
static fsp_status set_aside(fsp_run *run, const table_request *request, variable_set *file,
                            const char *name, const char *cause, matvar_t **list)
{
    for (size_t i = 0; name && i < file->count; i++)
        if (file->variables[i] != file->assembled &&
            strcasecmp(file->variables[i]->name, name) == 0) {
            *list = request->schema ? NULL : file->variables[i];
            file->variables[i] = file->variables[--file->count];
            return FSP_OK;
        }
    if (!name || request->schema || sheet_find(request->sheet, name))
        return FSP_OK;
    return refuse_variables(run, file, cause, "name one that has a value per sample");
}

static fsp_status read_fact(fsp_run *run, const variable_set *file, matvar_t *list, size_t samples,
                            sample_fact *fact)
{
    if (mat_label_count(list) != samples)
        return run_fail(run, FSP_ERROR_DATA,
                        "'%s' is no list with a value for each of the %zu samples", list->name,
                        samples);
    const char **words;
    TRY_SCRATCH(run, words, samples);
    *fact = (sample_fact){.words = words, .column = list->name};
    TRY_TEXT(run, fact->source, "'%s'", list->name);
    FSP_TRY(file->read_contents(run, file->source, list));
    return mat_take_texts(run, list, words);
}

static fsp_status read_samples(fsp_run *run, const variable_set *file, reading way, fsp_data *data)
{
    flat_view view;
    matvar_t *matrix = flatten(file, way.values, &view);
    data->rows = matrix->dims[way.samples_in_columns];
    data->features = matrix->dims[!way.samples_in_columns];
    FSP_TRY(matrix->class_type == MAT_C_SPARSE
                ? data_check_sparse_size(run, data->rows, data->features, 0)
                : data_check_size(run, data->rows, data->features));
    if (way.values == file->assembled)
        return file->take_assembled(run, file, way.samples_in_columns, data);
    FSP_TRY(file->read_contents(run, file->source, way.values));
    if (way.values->rank == 3) {
        data->height = way.values->dims[!way.samples_in_columns];
        data->width = data->features / data->height;
    }
    return mat_take_values(run, flatten(file, way.values, &view), way.samples_in_columns, data);
}

fsp_status variables_read(fsp_run *run, const table_request *request, variable_set *file,
                          fsp_data *data)
{
    reading way = {0};
    matvar_t *lists[FACT_KINDS] = {0};
    FSP_TRY(set_aside(run, request, file, request->group, "--group names no variable",
                      &lists[FACT_GROUP]));
    FSP_TRY(set_aside(run, request, file, request->options->weight, "--weight names no variable",
                      &lists[FACT_WEIGHT]));
    FSP_TRY(choose(run, request, file, &way));
    FSP_TRY(check_unread(run, request, file, way));
    if (!way.values)
        return refuse_unmatched(run, request, file);
    FSP_TRY(read_samples(run, file, way, data));

    const char *lines = way.samples_in_columns ? "columns" : "rows";
    TRY_POINTER(data->summary, text_format(run, &data->memory, "samples from the %s of '%s'",
                                           data->width ? "images" : lines, way.values->name));
    sample_fact facts[FACT_KINDS] = {0};
    lists[FACT_LABEL] = way.labels;
    for (fact_kind kind = 0; kind < FACT_KINDS; kind++)
        if (lists[kind])
            FSP_TRY(read_fact(run, file, lists[kind], data->rows, &facts[kind]));
    return facts_apply(run, request, facts, data);
}
