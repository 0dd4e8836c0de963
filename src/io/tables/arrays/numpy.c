/* NumPy's .npy files, and .npz archives of them on libzip. */
#include "base/limits.h"
#include "base/memory.h"
#include "base/text.h"
#include "data/npy.h"
#include "io/tables/arrays/mat_variable.h"
#include "io/tables/arrays/scipy_sparse.h"
#include "io/tables/arrays/variables.h"
#include "io/tables/column_names.h"

#include <math.h>
#include <string.h>
#include <strings.h>
#include <zip.h>

enum { LONGEST_HEADER = 4096 };

typedef struct numpy_array {
    matvar_t variable; /* first, so that a variable leads back to its array */
    size_t dims[NPY_MOST_DIMENSIONS];
    npy_header header;
    size_t header_size, index;
    size_t first_row; /* of a part, whose rows `dims` counts */
} numpy_array;

typedef struct numpy_file {
    const table_request *request;
    zip_t *zip; /* NULL for a lone array */
} numpy_file;

static bool is_archive(const table_request *request)
{
    return starts_with(request, "PK\3\4");
}

bool numpy_recognises(const table_request *request)
{
    return is_archive(request) || starts_with(request, "\x93NUMPY");
}

static fsp_status damaged(fsp_run *run)
{
    return run_fail(run, FSP_ERROR_DATA, "the file is truncated or damaged; copy or save it again");
}

/* Up to `*size` bytes from the start of an array's file; sets `*size` to how many there are. */
static fsp_status fetch(fsp_run *run, const numpy_file *file, size_t index, size_t *size,
                        const char **bytes)
{
    *bytes = file->request->content;
    if (!file->zip) {
        *size = min_size(*size, file->request->size);
        return FSP_OK;
    }
    zip_stat_t facts;
    if (zip_stat_index(file->zip, index, 0, &facts) != 0)
        return damaged(run);
    char *room, extra;
    *size = min_size(*size, facts.size);
    FSP_TRY(memory_check(run, (double)*size, "save fewer rows or features"));
    TRY_SCRATCH(run, room, *size);
    zip_file_t *entry = zip_fopen_index(file->zip, index, 0);
    if (!entry)
        return damaged(run);
    /* Only a read past the end compares the checksum. */
    bool whole =
        zip_fread(entry, room, *size) == (zip_int64_t)*size && zip_fread(entry, &extra, 1) >= 0;
    zip_fclose(entry);
    *bytes = room;
    return whole ? FSP_OK : damaged(run);
}

static float widen_half(const unsigned char *item)
{
    uint16_t bits;
    memcpy(&bits, item, sizeof bits);
    int exponent = bits >> 10 & 31, fraction = bits & 1023;
    float size =
        exponent ? ldexpf((float)(1024 + fraction), exponent - 25) : ldexpf((float)fraction, -24);
    if (exponent == 31)
        size = fraction ? NAN : INFINITY;
    return bits >> 15 ? -size : size;
}

static bool holds_halves(const npy_header *header)
{
    return header->kind == 'f' && header->item_size == 2;
}

static void copy_item(const npy_header *header, const char *source, char *target)
{
    unsigned char item[sizeof(double)] = {0};
    size_t size = header->item_size;
    for (size_t i = 0; i < size; i++)
        item[i] = (unsigned char)source[header->swapped ? size - 1 - i : i];
    if (holds_halves(header))
        memcpy(target, &(float){widen_half(item)}, sizeof(float));
    else
        memcpy(target, item, size);
}

/* Into a matrix stored by columns, in which a stack has a row per image, line by line. */
static void reorder(const numpy_array *array, const char *source, char *target)
{
    enum { BAND = 16 }; /* rows that go together, so that both sides stay in the cache */
    const npy_header *header = &array->header;
    size_t rows = array->dims[0], height = array->dims[1], width = array->dims[2];
    size_t size = Mat_SizeOf(array->variable.data_type), columns = height * width;
    size_t row_step = header->fortran_order ? 1 : columns,
           all_rows = header->dimensions ? header->shape[0] : 1;
    source += array->first_row * row_step * header->item_size;
    for (size_t first = 0; first < rows; first += BAND)
        for (size_t j = 0; j < columns; j++) {
            size_t start = header->fortran_order ? (j % width * height + j / width) * all_rows : j;
            for (size_t i = first; i < min_size(first + BAND, rows); i++)
                copy_item(header, source + (start + i * row_step) * header->item_size,
                          target + (j * rows + i) * size);
        }
}

static bool holds_text(const npy_header *header)
{
    return header->kind == 'S' || header->kind == 'U';
}

/* A list of strings becomes a cell array. */
static fsp_status read_strings(fsp_run *run, numpy_array *array, const char *source)
{
    size_t count = npy_count(&array->header), size = array->header.item_size, *dims;
    npy_header letter = array->header;
    letter.item_size = letter.kind == 'U' ? sizeof(uint32_t) : 1;
    matvar_t *strings, **cells;
    char *text;
    TRY_COPY(run, &run->scratch, dims, ((size_t[]){1, size / letter.item_size}), 2);
    TRY_SCRATCH(run, strings, count);
    TRY_SCRATCH(run, cells, count);
    TRY_SCRATCH(run, text, count * size);
    for (size_t place = 0; place < count * size; place += letter.item_size)
        copy_item(&letter, source + place, text + place);
    for (size_t i = 0; i < count; i++) {
        strings[i] = (matvar_t){.rank = 2,
                                .dims = dims,
                                .class_type = MAT_C_CHAR,
                                .data_size = (int)letter.item_size,
                                .nbytes = size,
                                .data = text + i * size};
        cells[i] = &strings[i];
    }
    array->variable.data = (void *)cells;
    return FSP_OK;
}

static fsp_status read_contents(fsp_run *run, void *file, matvar_t *variable)
{
    numpy_array *array = (numpy_array *)variable;
    size_t count = npy_count(&array->header);
    size_t needed = array->header_size + count * array->header.item_size, size = needed;
    const char *bytes;
    arena mark = run->scratch, kept = {0};
    FSP_TRY(fetch(run, file, array->index, &size, &bytes));
    if (size < needed)
        return damaged(run);
    if (holds_text(&array->header))
        return read_strings(run, array, bytes + array->header_size);
    char *values;
    variable->nbytes = array->dims[0] * array->dims[1] * array->dims[2] * array->dims[3] *
                       Mat_SizeOf(variable->data_type);
    TRY_ALLOC(run, &kept, values, variable->nbytes);
    reorder(array, bytes + array->header_size, values);
    variable->data = values;
    /* The file's copy goes before the data set makes a third. */
    source_release(((const numpy_file *)file)->request);
    arena_rewind(&run->scratch, mark);
    arena_move(&run->scratch, &kept);
    return FSP_OK;
}

static enum matio_types type_of(const npy_header *header)
{
    static const enum matio_types types[][4] = {
        {MAT_T_UINT8, MAT_T_UINT16, MAT_T_UINT32, MAT_T_UINT64},
        {MAT_T_INT8, MAT_T_INT16, MAT_T_INT32, MAT_T_INT64},
    };
    if (holds_text(header))
        return MAT_T_CELL;
    if (header->kind == 'f')
        return header->item_size == sizeof(double) ? MAT_T_DOUBLE : MAT_T_SINGLE;
    return types[header->kind == 'i'][__builtin_ctzl(header->item_size)];
}

/* Adds an array, described by the header in `bytes`, to the set. */
static fsp_status describe(fsp_run *run, char *name, size_t index, const char *bytes, size_t size,
                           variable_set *set)
{
    numpy_array *array;
    TRY_SCRATCH_ZEROS(run, array, 1);
    FSP_TRY(npy_parse(run, bytes, size, &array->header));
    FSP_TRY(npy_header_size(run, bytes, &array->header_size));
    for (size_t i = 0; i < NPY_MOST_DIMENSIONS; i++)
        array->dims[i] = i < array->header.dimensions ? array->header.shape[i] : 1;
    array->index = index;
    bool one_channel = array->header.dimensions == 4 && array->dims[3] == 1;
    array->variable =
        (matvar_t){.name = name,
                   .rank = (int)max_size(array->header.dimensions - one_channel, 2),
                   .dims = array->dims,
                   .class_type = holds_text(&array->header) ? MAT_C_CELL : MAT_C_DOUBLE,
                   .data_type = type_of(&array->header)};
    set->variables[set->count++] = &array->variable;
    return FSP_OK;
}

static void close_archive(void *zip)
{
    zip_discard(zip);
}

/* Text beside a model's input is more often names than labels. SciPy's format is neither. */
static bool is_wanted(const table_request *request, const matvar_t *variable)
{
    return variable->class_type != MAT_C_CELL || !request->schema || names_labels(variable->name) ||
           strcmp(variable->name, "format") == 0 ||
           (request->label && strcasecmp(variable->name, request->label) == 0);
}

static fsp_status add_entry(fsp_run *run, const numpy_file *file, size_t index, variable_set *set)
{
    const char *entry = zip_get_name(file->zip, index, 0), *bytes;
    const char *ending = entry ? strrchr(entry, '.') : NULL;
    if (!ending || strcmp(ending, ".npy") != 0)
        return run_fail(run, FSP_ERROR_DATA,
                        "this zip archive is no .npz file; unpack it or, if it is a "
                        "spreadsheet, save it as CSV");
    char *name;
    size_t size = LONGEST_HEADER;
    TRY_TEXT(run, name, "%.*s", (int)(ending - entry), entry);
    FSP_TRY(fetch(run, file, index, &size, &bytes));
    fsp_status status = describe(run, name, index, bytes, size, set);
    if (status == FSP_OK && !is_wanted(file->request, set->variables[set->count - 1]))
        set->count--;
    if (status != FSP_ERROR_DATA)
        return status;
    unread_variable *unread = &set->unread[set->unread_count++];
    *unread = (unread_variable){.name = name, .may_be_labels = true};
    TRY_TEXT(run, unread->cause, "%s", run->message);
    return FSP_OK;
}

static fsp_status list_archive(fsp_run *run, numpy_file *file, variable_set *set)
{
    file->zip = zip_open(file->request->path, ZIP_RDONLY, NULL);
    if (!file->zip)
        return damaged(run);
    FSP_TRY(arena_adopt(run, &run->scratch, file->zip, close_archive));
    size_t count = (size_t)zip_get_num_entries(file->zip, 0);
    if (count > LIMIT_VARIABLES)
        return run_fail(run, FSP_ERROR_DATA, "the file is past the limit of %d arrays",
                        LIMIT_VARIABLES);
    TRY_SCRATCH(run, set->unread, count);
    for (size_t i = 0; i < count; i++)
        FSP_TRY(add_entry(run, file, i, set));
    return scipy_sparse_assemble(run, set);
}

typedef struct numpy_parts {
    numpy_file file;
    const numpy_array *array;
    size_t rows; /* of a part */
} numpy_parts;

static fsp_status read_part(fsp_run *run, void *source, fsp_data *data, bool *last)
{
    numpy_parts *job = source;
    size_t first = data->rows_before;
    numpy_array part = *job->array;
    matvar_t *variable = &part.variable;
    *last = part.dims[0] - first <= job->rows;
    part.first_row = first;
    part.dims[0] = min_size(job->rows, part.dims[0] - first);
    variable->dims = part.dims;
    variable_set set = {&variable, 1, .source = &job->file, .read_contents = read_contents};
    return variables_read(run, job->file.request, &set, data);
}

/* Only where the samples are the rows however few a part has. */
static fsp_status offer_parts(fsp_run *run, const table_request *request, const numpy_array *array)
{
    size_t features = array->dims[1] * array->dims[2];
    numpy_parts job = {{request, NULL}, array, batch_rows_for(request->parts->batches, features)};
    bool in_rows =
        array->variable.rank == 3 || (array->variable.rank == 2 && features == request->features);
    if (!in_rows || holds_text(&array->header) || array->dims[0] <= job.rows)
        return FSP_OK;
    TRY_POINTER(request->parts->source, arena_copy(run, &run->scratch, &job, 1, sizeof job));
    request->parts->read = read_part;
    return FSP_OK;
}

fsp_status numpy_read(fsp_run *run, const table_request *request, fsp_data *data)
{
    numpy_file file = {.request = request};
    variable_set set = {.source = &file, .read_contents = read_contents};
    static char name[] = "array";
    TRY_SCRATCH(run, set.variables, LIMIT_VARIABLES);
    FSP_TRY(is_archive(request) ? list_archive(run, &file, &set)
                                : describe(run, name, 0, request->content, request->size, &set));
    if (request->parts && !file.zip)
        FSP_TRY(offer_parts(run, request, (const numpy_array *)set.variables[0]));
    return request->parts && request->parts->read ? FSP_OK
                                                  : variables_read(run, request, &set, data);
}

fsp_status numpy_read_labels(fsp_run *run, const table_request *source, const char ***labels,
                             size_t *count)
{
    matvar_t *list;
    char name[] = "array";
    FSP_TRY(
        describe(run, name, 0, source->content, source->size, &(variable_set){.variables = &list}));
    *count = mat_label_count(list);
    if (!*count)
        return run_fail(run, FSP_ERROR_DATA, "the array is no vector with a label per sample");
    FSP_TRY(data_check_size(run, *count, 1));
    FSP_TRY(read_contents(run, &(numpy_file){.request = source}, list));
    TRY_SCRATCH(run, *labels, *count);
    return mat_take_texts(run, list, *labels);
}
