/* MATLAB files, on libmatio. Every way of reading a matrix as samples, with a list of the same
 * length as their labels, gets a rank; the best must be the only one of its rank. */
#include "base/text.h"
#include "io/tables/formats.h"
#include "io/tables/labels.h"
#include "io/tables/mat_variable.h"

#include <pthread.h>
#include <stdio.h>
#include <string.h>
#include <strings.h>

enum { HEADER_SIZE = 128, TAG_SIZE = 8, MOST_VARIABLES = 4096, MOST_LISTED = 12 };

typedef struct mat_file {
    mat_t *handle;
    matvar_t **variables;
    size_t count;
} mat_file;

typedef struct reading {
    matvar_t *values, *labels;
    bool samples_in_columns;
} reading;

bool mat_recognises(const table_request *request)
{
    const char *ending = strrchr(request->path, '.');
    return (ending && strcasecmp(ending, ".mat") == 0) ||
           (request->size >= HEADER_SIZE && memcmp(request->content, "MATLAB ", 7) == 0 &&
            memchr(request->content, '\0', HEADER_SIZE));
}

/* libmatio reports damage through one logger for the whole process, and carries on. */
static _Thread_local char complaint[128];

static void note_complaint(int level, char *message)
{
    (void)level;
    if (!*complaint)
        snprintf(complaint, sizeof complaint, "%.*s", (int)strcspn(message, "\n"), message);
}

static void install_logger(void)
{
    Mat_LogInitFunc("facespace", note_complaint);
}

static fsp_status check_complaints(fsp_run *run, bool failed)
{
    if (failed || *complaint)
        return run_fail(run, FSP_ERROR_DATA,
                        "the file is damaged or no MATLAB file (%s); save it again with save -v7",
                        *complaint ? complaint : "it cannot be decoded");
    return FSP_OK;
}

/* libmatio makes up what is missing from a version 5 file, so each variable must end within it. */
static fsp_status check_length(fsp_run *run, const table_request *request)
{
    size_t place = HEADER_SIZE;
    uint16_t byte_order;
    memcpy(&byte_order, request->content + HEADER_SIZE - sizeof byte_order, sizeof byte_order);
    while (place + TAG_SIZE <= request->size) {
        uint32_t length;
        memcpy(&length, request->content + place + sizeof length, sizeof length);
        place += (size_t)TAG_SIZE +
                 (byte_order == ('M' << 8 | 'I') ? length : __builtin_bswap32(length));
    }
    if (place != request->size)
        return run_fail(run, FSP_ERROR_DATA,
                        "the file is truncated: it ends inside a variable; copy or save it again");
    return FSP_OK;
}

static void close_mat(void *handle)
{
    Mat_Close(handle);
}

static void free_variable(void *variable)
{
    Mat_VarFree(variable);
}

static fsp_status open_mat(fsp_run *run, const table_request *request, mat_file *file)
{
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    pthread_once(&once, install_logger);
    *complaint = '\0';
    *file = (mat_file){.handle = Mat_Open(request->path, MAT_ACC_RDONLY)};
    if (!file->handle)
        return check_complaints(run, true);
    FSP_TRY(arena_adopt(run, &run->scratch, file->handle, close_mat));
    if (Mat_GetVersion(file->handle) == MAT_FT_MAT5)
        FSP_TRY(check_length(run, request));

    TRY_SCRATCH(run, file->variables, MOST_VARIABLES);
    for (matvar_t *next; (next = Mat_VarReadNextInfo(file->handle));) {
        FSP_TRY(arena_adopt(run, &run->scratch, next, free_variable));
        if (file->count == MOST_VARIABLES)
            return run_fail(run, FSP_ERROR_DATA, "the file is past the limit of %d variables",
                            MOST_VARIABLES);
        if (next->name && *next->name && next->rank >= 2 && next->dims) {
            FSP_TRY(check_encoding(run, next->name, "the name of variable", file->count + 1));
            file->variables[file->count++] = next;
        }
    }
    return check_complaints(run, false);
}

/* 0 if the reading is impossible. Each consideration outweighs all that follow it. */
static unsigned rank_of(const table_request *request, reading way)
{
    static const char *const usual[] = {"x", "fea", "features", "data", NULL};
    size_t rows = way.values->dims[way.samples_in_columns];
    size_t features = way.values->dims[!way.samples_in_columns];
    if (way.labels ? way.labels == way.values || mat_label_count(way.labels) != rows
                   : !request->model)
        return 0;
    if (request->label && way.labels && strcasecmp(way.labels->name, request->label) != 0)
        return 0;
    bool named = name_among(way.values->name, usual);
    if (!request->model && (rows == 1 || (features == 1 && !named)))
        return 0;
    const bool merits[] = {
        features == request->features,
        way.labels && names_labels(way.labels->name),
        way.labels && rows > 1,
        features > 1,
        named,
        !way.samples_in_columns || rows != features,
    };
    unsigned rank = 1;
    for (size_t i = 0; i < COUNT_OF(merits); i++)
        rank = 2 * rank + merits[i];
    return rank;
}

static fsp_status refuse_variables(fsp_run *run, const mat_file *file, const char *cause,
                                   const char *remedy)
{
    text_builder list = text_in(&run->scratch);
    for (size_t i = 0; i < min_size(file->count, MOST_LISTED); i++) {
        const matvar_t *variable = file->variables[i];
        FSP_TRY(text_append(run, &list, "%s'%s' (%zux%zu%s)", i ? ", " : "", variable->name,
                            variable->dims[0], variable->dims[1],
                            variable->rank > 2 ? "x..." : ""));
    }
    return run_fail(run, FSP_ERROR_DATA, "%s: the file holds %s%s; %s", cause,
                    file->count ? list.characters : "no arrays",
                    file->count > MOST_LISTED ? " and more" : "", remedy);
}

/* Leaves `best` as it is if no reading is possible. */
static fsp_status choose(fsp_run *run, const table_request *request, const mat_file *file,
                         reading *best)
{
    unsigned best_rank = 0;
    bool rival_labels = false, rival_values = false;
    for (size_t v = 0; v < file->count; v++)
        for (size_t k = 0; k < 2 * (file->count + 1) && mat_holds_numbers(file->variables[v]);
             k++) {
            reading way = {file->variables[v], k < 2 ? NULL : file->variables[k / 2 - 1], k % 2};
            unsigned rank = rank_of(request, way);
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

/* Takes the groups out of the file's list, so that they can be neither samples nor labels. */
static fsp_status set_groups_aside(fsp_run *run, const table_request *request, mat_file *file,
                                   matvar_t **groups)
{
    for (size_t i = 0; i < file->count; i++)
        if (strcasecmp(file->variables[i]->name, request->group) == 0) {
            *groups = file->variables[i];
            file->variables[i] = file->variables[--file->count];
            return FSP_OK;
        }
    return request->model ? FSP_OK
                          : refuse_variables(run, file, "--group names no variable",
                                             "name the one that has a group per sample");
}

static fsp_status read_contents(fsp_run *run, const mat_file *file, matvar_t *variable)
{
    return check_complaints(run, Mat_VarReadDataAll(file->handle, variable) != 0);
}

fsp_status mat_read(fsp_run *run, const table_request *request, fsp_data *data)
{
    mat_file file;
    reading way = {0};
    FSP_TRY(open_mat(run, request, &file));
    matvar_t *groups = NULL;
    if (request->group)
        FSP_TRY(set_groups_aside(run, request, &file, &groups));
    FSP_TRY(choose(run, request, &file, &way));
    if (!way.values)
        return refuse_variables(run, &file,
                                request->label ? "--label names no list of labels for a matrix"
                                               : "found no matrix with a list of its labels",
                                "it needs a numeric matrix and a vector with a label per sample");
    data->rows = way.values->dims[way.samples_in_columns];
    data->features = way.values->dims[!way.samples_in_columns];
    FSP_TRY(data_check_size(run, data->rows, data->features));
    FSP_TRY(read_contents(run, &file, way.values));
    FSP_TRY(mat_take_values(run, way.values, way.samples_in_columns, data));

    text_builder summary = text_in(&data->memory);
    FSP_TRY(text_append(run, &summary, "samples from the %s of '%s'",
                        way.samples_in_columns ? "columns" : "rows", way.values->name));
    if (way.labels) {
        FSP_TRY(read_contents(run, &file, way.labels));
        FSP_TRY(mat_take_labels(run, way.labels, data));
        FSP_TRY(text_append(run, &summary, ", labels from '%s'", way.labels->name));
    }
    if (groups && !request->model) {
        FSP_TRY(read_contents(run, &file, groups));
        FSP_TRY(mat_take_groups(run, groups, data));
        FSP_TRY(text_append(run, &summary, ", groups from '%s'", groups->name));
    }
    data->summary = summary.characters;
    return FSP_OK;
}
