/* MATLAB files, on libmatio. */
#include "base/limits.h"
#include "base/memory.h"
#include "io/tables/arrays/hdf5_guard.h"
#include "io/tables/arrays/variables.h"
#include "io/tables/labels.h"

#include <stdio.h>
#include <string.h>
#include <strings.h>

enum { HEADER_SIZE = 128, TAG_SIZE = 8 };

/* Version 4 has no signature, but a variable starts with its type as decimal digits, its sizes,
 * whether it is complex, and the length of the name that follows. */
static bool starts_as_version_4(const table_request *request)
{
    enum {
        TYPE,
        ROWS,
        COLUMNS,
        IS_COMPLEX,
        NAME_SIZE,
        FIELDS,
        LAST_TYPE = 1052,
        LONGEST_NAME = 64
    };
    uint32_t header[FIELDS];
    if (request->size < sizeof header)
        return false;
    memcpy(header, request->content, sizeof header);
    if (header[NAME_SIZE] > LONGEST_NAME)
        for (size_t i = 0; i < FIELDS; i++)
            header[i] = __builtin_bswap32(header[i]);
    size_t name_size = header[NAME_SIZE];
    return header[TYPE] <= LAST_TYPE && header[IS_COMPLEX] <= 1 && name_size > 1 &&
           name_size <= min_size(LONGEST_NAME, request->size - sizeof header) &&
           strnlen(request->content + sizeof header, name_size) == name_size - 1;
}

bool mat_recognises(const table_request *request)
{
    const char *ending = strrchr(request->path, '.');
    return (ending && strcasecmp(ending, ".mat") == 0) || starts_as_version_4(request) ||
           (request->size >= HEADER_SIZE && memcmp(request->content, "MATLAB ", 7) == 0 &&
            memchr(request->content, '\0', HEADER_SIZE));
}

/* libmatio reports damage through one logger for the whole process, and carries on. */
static _Thread_local char complaint[128];

#if MATIO_VERSION >= 1527
static void note_complaint(int level, const char *message)
#else
static void note_complaint(int level, char *message)
#endif
{
    (void)level;
    if (!*complaint)
        snprintf(complaint, sizeof complaint, "%.*s", (int)strcspn(message, "\n"), message);
}

static fsp_status check_complaints(fsp_run *run, bool failed)
{
    if (failed || *complaint)
        return run_fail(run, FSP_ERROR_DATA,
                        "the file is damaged or no MATLAB file (%s); save it again with save -v7 "
                        "or scipy.io.savemat",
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

/* NULL if it can be read. */
static const char *why_unread(const matvar_t *variable, enum mat_ft version)
{
    if (variable->class_type == MAT_C_STRUCT)
        return "it is a struct; save its fields as variables, with save -struct";
    if (variable->class_type == MAT_C_EMPTY || variable->class_type == MAT_C_OBJECT ||
        variable->class_type == MAT_C_OPAQUE)
        return "its class is unknown; convert a table with table2array and text with cellstr, and "
               "save with save -v7 or scipy.io.savemat";
    if (variable->isComplex)
        return "its numbers are complex; save their real part or their size";
    /* libmatio learns the size of these only by reading them. */
    if (variable->class_type == MAT_C_SPARSE && version == MAT_FT_MAT4)
        return "it is a sparse matrix of version 4; save it again with save -v7";
    return NULL;
}

static fsp_status set_unread_aside(fsp_run *run, enum mat_ft version, variable_set *file)
{
    size_t count = file->count;
    TRY_SCRATCH(run, file->unread, count);
    file->count = 0;
    for (size_t i = 0; i < count; i++) {
        matvar_t *variable = file->variables[i];
        const char *cause = why_unread(variable, version);
        if (cause)
            file->unread[file->unread_count++] = (unread_variable){variable->name, cause, false};
        else
            file->variables[file->count++] = variable;
    }
    return FSP_OK;
}

/* libmatio does not know the classes in a version 7.3 file that h5py wrote, and takes its text for
 * uint16. HDF5 converts any numbers to doubles. MATLAB's objects lack a class too, but are vectors.
 */
static void supply_classes(const variable_set *file)
{
    bool unknown = false;
    for (size_t i = 0; i < file->count; i++) {
        const matvar_t *variable = file->variables[i];
        unknown |=
            variable->class_type == MAT_C_EMPTY && variable->dims[0] > 1 && variable->dims[1] > 1;
    }
    for (size_t i = 0; unknown && i < file->count; i++) {
        matvar_t *variable = file->variables[i];
        if (variable->class_type == MAT_C_UINT16)
            variable->class_type = MAT_C_CHAR;
        if (variable->class_type == MAT_C_EMPTY) {
            variable->class_type = MAT_C_DOUBLE;
            variable->data_type = MAT_T_DOUBLE;
        }
    }
}

static fsp_status open_mat(fsp_run *run, const table_request *request, variable_set *file)
{
    FSP_TRY(hdf5_enter(run)); /* version 7.3 is HDF5, whose errors the logger takes too */
    Mat_LogInitFunc("facespace", note_complaint);
    *complaint = '\0';
    file->source = Mat_Open(request->path, MAT_ACC_RDONLY);
    if (!file->source)
        return check_complaints(run, true);
    FSP_TRY(arena_adopt(run, &run->scratch, file->source, close_mat));
    enum mat_ft version = Mat_GetVersion(file->source);
    if (version == MAT_FT_MAT5)
        FSP_TRY(check_length(run, request));

    TRY_SCRATCH(run, file->variables, LIMIT_VARIABLES);
    for (matvar_t *next; (next = Mat_VarReadNextInfo(file->source));) {
        FSP_TRY(arena_adopt(run, &run->scratch, next, free_variable));
        if (file->count == LIMIT_VARIABLES)
            return run_fail(run, FSP_ERROR_DATA, "the file is past the limit of %d variables",
                            LIMIT_VARIABLES);
        if (next->name && *next->name && next->rank >= 2 && next->dims) {
            FSP_TRY(check_encoding(run, next->name, "the name of variable", file->count + 1));
            file->variables[file->count++] = next;
        }
    }
    if (version == MAT_FT_MAT73)
        supply_classes(file);
    FSP_TRY(set_unread_aside(run, version, file));
    return check_complaints(run, false);
}

static fsp_status read_contents(fsp_run *run, void *handle, matvar_t *variable)
{
    /* libmatio takes the memory unasked, and a small file may unpack to a huge matrix. */
    double bytes = (double)Mat_SizeOfClass((int)variable->class_type);
    for (int d = 0; d < variable->rank; d++)
        bytes *= (double)variable->dims[d];
    FSP_TRY(memory_check(run, bytes, "save fewer rows or features"));
    return check_complaints(run, Mat_VarReadDataAll(handle, variable) != 0);
}

fsp_status mat_read(fsp_run *run, const table_request *request, fsp_data *data)
{
    variable_set file = {.stacks_end_in_samples = true, .read_contents = read_contents};
    FSP_TRY(open_mat(run, request, &file));
    return variables_read(run, request, &file, data);
}
