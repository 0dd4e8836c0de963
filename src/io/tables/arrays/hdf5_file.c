#include "io/tables/arrays/hdf5_file.h"

#include "base/limits.h"
#include "base/memory.h"
#include "base/text.h"
#include "io/tables/arrays/hdf5_guard.h"
#include "io/tables/cell.h"

#include <math.h>

#define MEMORY_REMEDY "save fewer cells or features"

static fsp_status damaged(fsp_run *run)
{
    return run_fail(run, FSP_ERROR_DATA,
                    "the HDF5 file is truncated, damaged or still being written; copy or save it "
                    "again");
}

static fsp_status refuse(fsp_run *run, const char *name, const char *cause)
{
    return run_fail(run, FSP_ERROR_DATA, "'%s' %s", cell_excerpt(cell_of(name)).characters, cause);
}

static void release(void *handle)
{
    H5Idec_ref(*(const hid_t *)handle);
}

/* Takes the result of a call that opens something. */
static fsp_status keep(fsp_run *run, hid_t opened, hid_t *handle)
{
    *handle = opened;
    if (opened < 0)
        return damaged(run);
    hid_t *kept = arena_copy(run, &run->scratch, &opened, 1, sizeof opened);
    if (!kept)
        release(&opened);
    return arena_adopt(run, &run->scratch, kept, release);
}

fsp_status hdf5_open(fsp_run *run, const char *path, hid_t *file)
{
    hid_t access;
    FSP_TRY(hdf5_enter(run));
    FSP_TRY(keep(run, H5Pcreate(H5P_FILE_ACCESS), &access));
    /* The default driver cannot open the nameless copy of a pipe. */
    H5Pset_fapl_stdio(access);
    return keep(run, H5Fopen(path, H5F_ACC_RDONLY, access), file);
}

bool hdf5_is_group(hid_t object)
{
    return H5Iget_type(object) == H5I_GROUP;
}

/* Before anything else is asked of it, as the size of a virtual dataset comes from its sources. */
static fsp_status check_storage(fsp_run *run, hid_t dataset, const char *name)
{
    hid_t storage, type;
    FSP_TRY(keep(run, H5Dget_create_plist(dataset), &storage));
    FSP_TRY(keep(run, H5Dget_type(dataset), &type));
    if (H5Pget_layout(storage) == H5D_VIRTUAL || H5Pget_external_count(storage) != 0)
        return refuse(run, name,
                      "is stored in another file, which is not read; save it in this one");
    for (int i = 0; i < H5Pget_nfilters(storage); i++)
        if (H5Pget_filter2(storage, (unsigned)i, NULL, NULL, NULL, 0, NULL, NULL) >=
            H5Z_FILTER_RESERVED)
            return refuse(
                run, name,
                "is compressed by a plugin, such as lzf; save it with compression='gzip'");
    hsize_t chunk[H5S_MAX_RANK];
    double chunk_bytes = (double)H5Tget_size(type);
    for (int d = H5Pget_chunk(storage, H5S_MAX_RANK, chunk); d > 0; d--)
        chunk_bytes *= (double)chunk[d - 1];
    return memory_check(run, chunk_bytes, "save it in smaller chunks");
}

fsp_status hdf5_find(fsp_run *run, hid_t parent, const char *name, hid_t *object)
{
    *object = H5I_INVALID_HID;
    H5L_info_t link;
    /* A path of several steps could pass through a link. */
    if (strchr(name, '/') || H5Lget_info(parent, name, &link, H5P_DEFAULT) < 0)
        return FSP_OK;
    if (link.type != H5L_TYPE_HARD)
        return refuse(run, name, "is a link, which is not followed; save the data itself there");
    FSP_TRY(keep(run, H5Oopen(parent, name, H5P_DEFAULT), object));
    return hdf5_is_group(*object) ? FSP_OK : check_storage(run, *object, name);
}

static void free_text(void *text)
{
    H5free_memory(text);
}

static fsp_status name_in_group(fsp_run *run, hid_t group, size_t index, const char **name)
{
    ssize_t length =
        H5Lget_name_by_idx(group, ".", H5_INDEX_NAME, H5_ITER_INC, index, NULL, 0, H5P_DEFAULT);
    if (length < 0)
        return damaged(run);
    char *room;
    TRY_SCRATCH_ZEROS(run, room, (size_t)length + 1);
    H5Lget_name_by_idx(group, ".", H5_INDEX_NAME, H5_ITER_INC, index, room, (size_t)length + 1,
                       H5P_DEFAULT);
    *name = room;
    return FSP_OK;
}

static fsp_status name_in_record(fsp_run *run, hid_t record, size_t index, const char **name)
{
    char *field = H5Tget_member_name(record, (unsigned)index);
    *name = field;
    return arena_adopt(run, &run->scratch, field, free_text);
}

fsp_status hdf5_members(fsp_run *run, hid_t object, const char ***names, size_t *count)
{
    bool is_group = hdf5_is_group(object);
    H5G_info_t group = {0};
    hid_t record = H5I_INVALID_HID;
    if (!is_group)
        FSP_TRY(keep(run, H5Dget_type(object), &record));
    else if (H5Gget_info(object, &group) < 0)
        return damaged(run);
    *count = H5Tget_class(record) == H5T_COMPOUND ? (size_t)H5Tget_nmembers(record) : group.nlinks;
    if (*count > LIMIT_HDF5_MEMBERS)
        return run_fail(run, FSP_ERROR_DATA, "a table is past the limit of %d columns",
                        LIMIT_HDF5_MEMBERS);
    TRY_SCRATCH(run, *names, *count);
    for (size_t i = 0; i < *count; i++)
        FSP_TRY(is_group ? name_in_group(run, object, i, *names + i)
                         : name_in_record(run, record, i, *names + i));
    return FSP_OK;
}

static fsp_status measure(fsp_run *run, hdf5_array *array)
{
    hid_t space;
    hsize_t dims[2] = {1, 1};
    FSP_TRY(keep(run, H5Dget_space(array->dataset), &space));
    array->rank = H5Sget_simple_extent_ndims(space);
    if (array->rank < 1 || array->rank > 2 || H5Sget_simple_extent_dims(space, dims, NULL) < 0)
        return refuse(run, array->name, "is neither a list nor a matrix");
    array->dims[0] = dims[0];
    array->dims[1] = dims[1];
    if (__builtin_mul_overflow(dims[0], dims[1], &array->count) || array->count > LIMIT_VALUES)
        return run_fail(run, FSP_ERROR_DATA, "'%s' is past the limit of %zu values",
                        cell_excerpt(cell_of(array->name)).characters, (size_t)LIMIT_VALUES);
    return FSP_OK;
}

fsp_status hdf5_array_in(fsp_run *run, hid_t parent, const char *name, hdf5_array *array)
{
    *array = (hdf5_array){parent, .name = name, .is_field = H5Iget_type(parent) == H5I_DATASET};
    if (!array->is_field)
        FSP_TRY(hdf5_find(run, parent, name, &array->dataset));
    if (H5Iget_type(array->dataset) != H5I_DATASET)
        return refuse(run, name, "is missing or no array; save the file again");
    FSP_TRY(keep(run, H5Dget_type(array->dataset), &array->type));
    if (array->is_field) {
        int field =
            H5Tget_class(array->type) == H5T_COMPOUND ? H5Tget_member_index(array->type, name) : -1;
        if (field < 0)
            return refuse(run, name, "is missing; save the file again");
        FSP_TRY(keep(run, H5Tget_member_type(array->type, (unsigned)field), &array->type));
    }
    return measure(run, array);
}

/* ---- Attributes ---- */

static bool has_values(hid_t attribute, hssize_t count)
{
    hid_t space = H5Aget_space(attribute);
    bool has = H5Sget_simple_extent_npoints(space) == count;
    H5Sclose(space);
    return has;
}

fsp_status hdf5_text_attribute(fsp_run *run, hid_t object, const char *name, const char **text)
{
    *text = NULL;
    if (H5Aexists(object, name) <= 0)
        return FSP_OK;
    hid_t attribute, type;
    FSP_TRY(keep(run, H5Aopen(object, name, H5P_DEFAULT), &attribute));
    FSP_TRY(keep(run, H5Aget_type(attribute), &type));
    if (H5Tget_class(type) != H5T_STRING || !has_values(attribute, 1))
        return FSP_OK;
    char *read = NULL;
    bool varies = H5Tis_variable_str(type) > 0;
    if (!varies)
        TRY_SCRATCH_ZEROS(run, read, H5Tget_size(type) + 1);
    if (H5Aread(attribute, type, varies ? (void *)&read : read) < 0)
        return damaged(run);
    *text = read;
    return varies && read ? arena_adopt(run, &run->scratch, read, free_text) : FSP_OK;
}

bool hdf5_pair_attribute(hid_t object, const char *name, uint64_t pair[2])
{
    hid_t attribute = H5Aopen(object, name, H5P_DEFAULT);
    bool read = has_values(attribute, 2) && H5Aread(attribute, H5T_NATIVE_UINT64, pair) >= 0;
    H5Aclose(attribute);
    return read;
}

/* ---- Values ---- */

static fsp_status transfer(fsp_run *run, const hdf5_array *array, hid_t type, hid_t options,
                           void *values)
{
    hid_t wanted = type;
    if (array->is_field) {
        FSP_TRY(keep(run, H5Tcreate(H5T_COMPOUND, H5Tget_size(type)), &wanted));
        if (H5Tinsert(wanted, array->name, 0, type) < 0)
            return damaged(run);
    }
    if (H5Dread(array->dataset, wanted, H5S_ALL, H5S_ALL, options, values) < 0)
        return damaged(run);
    return run_poll(run);
}

bool hdf5_holds_floats(const hdf5_array *array)
{
    return H5Tget_class(array->type) == H5T_FLOAT && H5Tget_size(array->type) <= sizeof(float);
}

fsp_status hdf5_read(fsp_run *run, const hdf5_array *array, hid_t type, void *values)
{
    H5T_class_t kind = H5Tget_class(array->type);
    if (kind != H5T_INTEGER && kind != H5T_FLOAT && kind != H5T_ENUM)
        return refuse(run, array->name, "holds no real numbers");
    return transfer(run, array, type, H5P_DEFAULT, values);
}

/* Zeroed, as HDF5 leaves untouched what a file never wrote. */
static fsp_status make_room(fsp_run *run, size_t count, size_t size, void **room)
{
    FSP_TRY(memory_check(run, (double)count * (double)size, MEMORY_REMEDY));
    TRY_POINTER(*room, arena_zeros(run, &run->scratch, count, size));
    return FSP_OK;
}

fsp_status hdf5_read_numbers(fsp_run *run, const hdf5_array *array, numbers *list)
{
    hid_t type = H5T_NATIVE_DOUBLE;
    *list = (numbers){MAT_T_DOUBLE, .count = array->count};
    if (hdf5_holds_floats(array)) {
        type = H5T_NATIVE_FLOAT;
        list->type = MAT_T_SINGLE;
    } else if (H5Tget_class(array->type) == H5T_INTEGER && H5Tget_sign(array->type) == H5T_SGN_2) {
        bool small = H5Tget_size(array->type) <= sizeof(int32_t);
        type = small ? H5T_NATIVE_INT32 : H5T_NATIVE_INT64;
        list->type = small ? MAT_T_INT32 : MAT_T_INT64;
    }
    void *values;
    FSP_TRY(make_room(run, array->count, H5Tget_size(type), &values));
    list->values = values;
    return hdf5_read(run, array, type, values);
}

static fsp_status too_much_text(fsp_run *run, const hdf5_array *array)
{
    return run_fail(run, FSP_ERROR_DATA, "'%s' is past the limit of %u bytes of text",
                    cell_excerpt(cell_of(array->name)).characters, LIMIT_HDF5_TEXT_BYTES);
}

typedef struct text_store {
    fsp_run *run;
    size_t bytes;
    fsp_status status;
} text_store;

static void *allocate_text(size_t size, void *shared)
{
    text_store *store = shared;
    store->bytes += size;
    if (store->bytes > LIMIT_HDF5_TEXT_BYTES)
        return NULL;
    void *room = arena_alloc(store->run, &store->run->scratch, size, 1);
    if (!room)
        store->status = FSP_ERROR_MEMORY;
    return room;
}

static void leave_to_scratch(void *text, void *shared)
{
    (void)text;
    (void)shared;
}

static fsp_status read_varying_strings(fsp_run *run, const hdf5_array *array, const char **texts)
{
    hid_t options;
    text_store store = {.run = run};
    FSP_TRY(keep(run, H5Pcreate(H5P_DATASET_XFER), &options));
    H5Pset_vlen_mem_manager(options, allocate_text, &store, leave_to_scratch, NULL);
    fsp_status status = transfer(run, array, array->type, options, (void *)texts);
    if (store.bytes > LIMIT_HDF5_TEXT_BYTES)
        return too_much_text(run, array);
    if (store.status != FSP_OK)
        return run_fail(run, store.status, "there is no memory for its names; " MEMORY_REMEDY);
    for (size_t i = 0; i < array->count; i++)
        texts[i] = texts[i] ? texts[i] : "";
    return status;
}

static fsp_status read_fixed_strings(fsp_run *run, const hdf5_array *array, const char **texts)
{
    size_t size = H5Tget_size(array->type) + 1;
    if (array->count > LIMIT_HDF5_TEXT_BYTES / size)
        return too_much_text(run, array);
    hid_t ended;
    void *room;
    FSP_TRY(keep(run, H5Tcopy(array->type), &ended));
    if (H5Tset_size(ended, size) < 0 || H5Tset_strpad(ended, H5T_STR_NULLTERM) < 0)
        return damaged(run);
    FSP_TRY(make_room(run, array->count, size, &room));
    for (size_t i = 0; i < array->count; i++)
        texts[i] = (const char *)room + i * size;
    return transfer(run, array, ended, H5P_DEFAULT, room);
}

static fsp_status read_numbers_as_texts(fsp_run *run, const hdf5_array *array, const char **texts)
{
    numbers list;
    void *room;
    FSP_TRY(hdf5_read_numbers(run, array, &list));
    FSP_TRY(make_room(run, list.count, sizeof(real_text), &room));
    real_text *written = room;
    bool booleans = H5Tget_class(array->type) == H5T_ENUM && H5Tget_nmembers(array->type) == 2;
    for (size_t i = 0; i < list.count; i++) {
        double value;
        numbers_widen(list, i, 1, &value);
        written[i] = numbers_text(list, i);
        texts[i] = isnan(value) ? NULL
                   : booleans   ? (value != 0 ? "True" : "False")
                                : written[i].characters;
    }
    return FSP_OK;
}

fsp_status hdf5_read_texts(fsp_run *run, const hdf5_array *array, const char ***texts)
{
    void *room;
    FSP_TRY(make_room(run, array->count, sizeof **texts, &room));
    *texts = (const char **)room;
    if (H5Tget_class(array->type) != H5T_STRING)
        return read_numbers_as_texts(run, array, *texts);
    return H5Tis_variable_str(array->type) > 0 ? read_varying_strings(run, array, *texts)
                                               : read_fixed_strings(run, array, *texts);
}
