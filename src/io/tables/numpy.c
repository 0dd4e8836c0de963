/* NumPy's .npy files, and .npz archives of them on libzip. */
#include "base/text.h"
#include "data/npy.h"
#include "io/tables/labels.h"
#include "io/tables/variables.h"

#include <math.h>
#include <string.h>
#include <zip.h>

enum { LONGEST_HEADER = 4096 };

typedef struct numpy_array {
    matvar_t variable; /* first, so that a variable leads back to its array */
    size_t dims[NPY_MOST_DIMENSIONS];
    npy_header header;
    size_t header_size, index;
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
    size_t row_step = header->fortran_order ? 1 : columns;
    for (size_t first = 0; first < rows; first += BAND)
        for (size_t j = 0; j < columns; j++) {
            size_t start = header->fortran_order ? (j % width * height + j / width) * rows : j;
            for (size_t i = first; i < min_size(first + BAND, rows); i++)
                copy_item(header, source + (start + i * row_step) * header->item_size,
                          target + (j * rows + i) * size);
        }
}

static fsp_status read_contents(fsp_run *run, void *file, matvar_t *variable)
{
    const numpy_array *array = (const numpy_array *)variable;
    size_t count = npy_count(&array->header);
    size_t needed = array->header_size + count * array->header.item_size, size = needed;
    const char *bytes;
    FSP_TRY(fetch(run, file, array->index, &size, &bytes));
    if (size < needed)
        return damaged(run);
    char *values;
    variable->nbytes = count * Mat_SizeOf(variable->data_type);
    TRY_SCRATCH(run, values, variable->nbytes);
    reorder(array, bytes + array->header_size, values);
    variable->data = values;
    return FSP_OK;
}

static enum matio_types type_of(const npy_header *header)
{
    static const enum matio_types types[][4] = {
        {MAT_T_UINT8, MAT_T_UINT16, MAT_T_UINT32, MAT_T_UINT64},
        {MAT_T_INT8, MAT_T_INT16, MAT_T_INT32, MAT_T_INT64},
    };
    if (header->kind == 'f')
        return header->item_size == sizeof(double) ? MAT_T_DOUBLE : MAT_T_SINGLE;
    return types[header->kind == 'i'][__builtin_ctzl(header->item_size)];
}

/* Adds an array, described by the header in `bytes`, to the set. */
static fsp_status describe(fsp_run *run, const char *name, size_t index, const char *bytes,
                           size_t size, variable_set *set)
{
    numpy_array *array;
    TRY_SCRATCH_ZEROS(run, array, 1);
    FSP_TRY(npy_parse(run, bytes, size, &array->header));
    FSP_TRY(npy_header_size(run, bytes, &array->header_size));
    for (size_t i = 0; i < NPY_MOST_DIMENSIONS; i++)
        array->dims[i] = i < array->header.dimensions ? array->header.shape[i] : 1;
    array->index = index;
    array->variable = (matvar_t){.rank = (int)max_size(array->header.dimensions, 2),
                                 .dims = array->dims,
                                 .class_type = MAT_C_DOUBLE,
                                 .data_type = type_of(&array->header)};
    TRY_POINTER(array->variable.name,
                text_format(run, &run->scratch, "%.*s", (int)(strrchr(name, '.') - name), name));
    set->variables[set->count++] = &array->variable;
    return FSP_OK;
}

static void close_archive(void *zip)
{
    zip_discard(zip);
}

/* An array that cannot be read may be the labels, unless another is named as such. */
static fsp_status check_skipped(fsp_run *run, const table_request *request, const variable_set *set,
                                const char *skipped)
{
    bool named = request->label || request->labels || request->model;
    for (size_t i = 0; i < set->count; i++)
        named |= names_labels(set->variables[i]->name);
    if (skipped && !named)
        return run_fail(run, FSP_ERROR_DATA,
                        "'%s' is no array of plain numbers within the limits; save labels as "
                        "numbers, or name other labels with --label",
                        skipped);
    return FSP_OK;
}

static fsp_status list_archive(fsp_run *run, numpy_file *file, variable_set *set)
{
    file->zip = zip_open(file->request->path, ZIP_RDONLY, NULL);
    if (!file->zip)
        return damaged(run);
    FSP_TRY(arena_adopt(run, &run->scratch, file->zip, close_archive));
    size_t count = (size_t)zip_get_num_entries(file->zip, 0);
    if (count > MOST_VARIABLES)
        return run_fail(run, FSP_ERROR_DATA, "the file is past the limit of %d arrays",
                        MOST_VARIABLES);
    const char *skipped = NULL;
    for (size_t i = 0; i < count; i++) {
        const char *name = zip_get_name(file->zip, i, 0), *bytes;
        const char *ending = name ? strrchr(name, '.') : NULL;
        if (!ending || strcmp(ending, ".npy") != 0)
            return run_fail(run, FSP_ERROR_DATA,
                            "this zip archive is no .npz file; unpack it or, if it is a "
                            "spreadsheet, save it as CSV");
        size_t size = LONGEST_HEADER;
        FSP_TRY(fetch(run, file, i, &size, &bytes));
        fsp_status status = describe(run, name, i, bytes, size, set);
        if (status == FSP_ERROR_DATA)
            skipped = name;
        else
            FSP_TRY(status);
    }
    return check_skipped(run, file->request, set, skipped);
}

fsp_status numpy_read(fsp_run *run, const table_request *request, fsp_data *data)
{
    numpy_file file = {.request = request};
    variable_set set = {.source = &file, .read_contents = read_contents};
    TRY_SCRATCH(run, set.variables, MOST_VARIABLES);
    FSP_TRY(is_archive(request)
                ? list_archive(run, &file, &set)
                : describe(run, "array.npy", 0, request->content, request->size, &set));
    return variables_read(run, request, &set, data);
}
