/* MATLAB files, on libmatio. */
#include "io/tables/labels.h"
#include "io/tables/variables.h"

#include <pthread.h>
#include <stdio.h>
#include <string.h>
#include <strings.h>

enum { HEADER_SIZE = 128, TAG_SIZE = 8 };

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

static fsp_status open_mat(fsp_run *run, const table_request *request, variable_set *file)
{
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    pthread_once(&once, install_logger);
    *complaint = '\0';
    file->source = Mat_Open(request->path, MAT_ACC_RDONLY);
    if (!file->source)
        return check_complaints(run, true);
    FSP_TRY(arena_adopt(run, &run->scratch, file->source, close_mat));
    if (Mat_GetVersion(file->source) == MAT_FT_MAT5)
        FSP_TRY(check_length(run, request));

    TRY_SCRATCH(run, file->variables, MOST_VARIABLES);
    for (matvar_t *next; (next = Mat_VarReadNextInfo(file->source));) {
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

static fsp_status read_contents(fsp_run *run, void *handle, matvar_t *variable)
{
    return check_complaints(run, Mat_VarReadDataAll(handle, variable) != 0);
}

fsp_status mat_read(fsp_run *run, const table_request *request, fsp_data *data)
{
    variable_set file = {.stacks_end_in_samples = true, .read_contents = read_contents};
    FSP_TRY(open_mat(run, request, &file));
    return variables_read(run, request, &file, data);
}
