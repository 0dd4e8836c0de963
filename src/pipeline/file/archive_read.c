#include "base/document.h"
#include "base/text.h"
#include "data/npy.h"
#include "pipeline/file/archive.h"

#include <errno.h>
#include <math.h>
#include <string.h>
#include <sys/stat.h>
#include <zip.h>

struct archive_reader {
    zip_t *zip;
    size_t unclaimed; /* bytes of the file: the entries together cannot be larger */
};

typedef struct entry {
    zip_file_t *file;
    size_t left;
} entry;

fsp_status array_check_finite(fsp_run *run, array_type type, const void *values, size_t count)
{
    double probe = 0; /* 0 x is NaN unless x is finite */
    if (type == ARRAY_REALS) {
#pragma omp simd reduction(+ : probe)
        for (size_t i = 0; i < count; i++)
            probe += 0 * ((const double *)values)[i];
    } else if (type == ARRAY_FLOATS) {
#pragma omp simd reduction(+ : probe)
        for (size_t i = 0; i < count; i++)
            probe += 0 * ((const float *)values)[i];
    }
    return isnan(probe) ? run_fail(run, FSP_ERROR_DATA, "it holds NaN or infinity") : FSP_OK;
}

fsp_status archive_blame(fsp_run *run, fsp_status status)
{
    return status == FSP_ERROR_DATA
               ? run_locate(run, status, "the model file is damaged or was altered")
               : status;
}

static fsp_status read_failure(fsp_run *run, zip_error_t *error)
{
    if (zip_error_code_zip(error) == ZIP_ER_MEMORY)
        return run_fail(run, FSP_ERROR_MEMORY, "out of memory");
    if (zip_error_code_zip(error) == ZIP_ER_READ)
        return run_fail(run, FSP_ERROR_FILE, "%s", zip_error_strerror(error));
    return run_fail(run, FSP_ERROR_DATA, "%s", zip_error_strerror(error));
}

static void close_entry(void *file)
{
    zip_fclose(file);
}

static fsp_status entry_open(fsp_run *run, archive_reader *reader, const char *name, entry *opened)
{
    zip_stat_t facts;
    if (zip_stat(reader->zip, name, 0, &facts) != 0)
        return run_fail(run, FSP_ERROR_DATA, "it is missing");
    if (facts.comp_method != ZIP_CM_STORE)
        return run_fail(run, FSP_ERROR_DATA, "it is compressed; pack it with 'zip -0'");
    if (facts.size > reader->unclaimed)
        return run_fail(run, FSP_ERROR_DATA, "it claims more bytes than the file has");
    reader->unclaimed -= facts.size;
    *opened = (entry){zip_fopen_index(reader->zip, facts.index, 0), facts.size};
    if (!opened->file)
        return read_failure(run, zip_get_error(reader->zip));
    return arena_adopt(run, &run->scratch, opened->file, close_entry);
}

static fsp_status entry_read(fsp_run *run, entry *from, void *target, size_t size)
{
    zip_int64_t got = size <= from->left ? zip_fread(from->file, target, size) : 0;
    if (got < 0)
        return read_failure(run, zip_file_get_error(from->file));
    if ((size_t)got != size)
        return run_fail(run, FSP_ERROR_DATA, "it ends early");
    from->left -= size;
    return FSP_OK;
}

/* libzip compares the checksum only on a read past the end. */
static fsp_status entry_verify(fsp_run *run, const entry *from)
{
    char extra;
    zip_int64_t got = zip_fread(from->file, &extra, 1);
    if (got < 0)
        return read_failure(run, zip_file_get_error(from->file));
    return got ? run_fail(run, FSP_ERROR_DATA, "it is longer than it says") : FSP_OK;
}

static fsp_status read_header(fsp_run *run, entry *from, npy_header *header)
{
    char prefix[NPY_PREFIX_SIZE], *whole;
    size_t size;
    FSP_TRY(entry_read(run, from, prefix, sizeof prefix));
    FSP_TRY(npy_header_size(run, prefix, &size));
    TRY_SCRATCH(run, whole, size);
    memcpy(whole, prefix, sizeof prefix);
    FSP_TRY(entry_read(run, from, whole + sizeof prefix, size - sizeof prefix));
    return npy_parse(run, whole, size, header);
}

static fsp_status describe_array(fsp_run *run, const npy_header *header, state_array *array)
{
    if (header->dimensions > 2 || header->fortran_order || header->swapped)
        return run_fail(run, FSP_ERROR_DATA,
                        "it must be a vector or a matrix in C order and native byte order");
    array->dimensions = header->dimensions;
    array->rows = header->dimensions > 0 ? header->shape[0] : 1;
    array->columns = header->dimensions > 1 ? header->shape[1] : 1;
    for (array->type = ARRAY_REALS; array->type <= ARRAY_BYTES; array->type++)
        if (array_kind(array->type) == header->kind &&
            array_element_size(array->type) == header->item_size)
            return FSP_OK;
    return run_fail(run, FSP_ERROR_DATA, "its type is not float64, float32, int32 or uint8");
}

/* In pieces, so that the checksum and the check for NaN find them in the cache. */
static fsp_status read_values(fsp_run *run, entry *from, const state_array *array)
{
    enum { PIECE = 1 << 18 };
    for (char *next = array->values; from->left;) {
        size_t size = min_size(from->left, PIECE);
        FSP_TRY(entry_read(run, from, next, size));
        FSP_TRY(array_check_finite(run, array->type, next, size / array_element_size(array->type)));
        FSP_TRY(run_poll(run));
        next += size;
    }
    return entry_verify(run, from);
}

static fsp_status read_array(fsp_run *run, archive_reader *reader, const char *entry_name,
                             const char *name, fsp_state *state)
{
    entry from;
    npy_header header;
    state_array array = {.name = name};
    FSP_TRY(entry_open(run, reader, entry_name, &from));
    FSP_TRY(read_header(run, &from, &header));
    FSP_TRY(describe_array(run, &header, &array));
    if (npy_count(&header) * header.item_size != from.left)
        return run_fail(run, FSP_ERROR_DATA, "its size does not match its shape");
    FSP_TRY(state_add(run, state, &array));
    return read_values(run, &from, &array);
}

fsp_status archive_read_array(fsp_run *run, archive_reader *reader, const char *folder,
                              const char *name, fsp_state *state)
{
    const char *entry_name;
    TRY_TEXT(run, entry_name, "%s/%s.npy", folder, name);
    return run_locate(run, read_array(run, reader, entry_name, name, state), entry_name);
}

static fsp_status read_manifest(fsp_run *run, archive_reader *reader, json_t **manifest)
{
    entry from;
    char *text;
    FSP_TRY(entry_open(run, reader, MANIFEST_NAME, &from));
    size_t size = from.left;
    if (size > LIMIT_MANIFEST_BYTES)
        return run_fail(run, FSP_ERROR_DATA, "it is past the limit of %u bytes",
                        LIMIT_MANIFEST_BYTES);
    TRY_SCRATCH(run, text, size);
    FSP_TRY(entry_read(run, &from, text, size));
    FSP_TRY(entry_verify(run, &from));
    json_error_t error;
    *manifest = json_loadb(text, size, JSON_REJECT_DUPLICATES, &error);
    if (!*manifest)
        return run_fail(run, FSP_ERROR_DATA, "line %d: %s", error.line, error.text);
    return document_own(run, *manifest);
}

static fsp_status not_a_model(fsp_run *run)
{
    return run_fail(run, FSP_ERROR_DATA,
                    "this is not a facespace model; 'facespace train' makes one");
}

static fsp_status check_version(fsp_run *run, const json_t *manifest)
{
    const char *format = json_string_value(json_object_get(manifest, "format"));
    json_int_t version = json_integer_value(json_object_get(manifest, "version"));
    if (!format || strcmp(format, MODEL_FORMAT) != 0 || version < 1)
        return not_a_model(run);
    if (version > MODEL_VERSION)
        return run_fail(run, FSP_ERROR_DATA,
                        "the model has format version %lld, and this facespace reads version %d; "
                        "it needs a newer facespace",
                        (long long)version, MODEL_VERSION);
    return FSP_OK;
}

enum { NAME_AT = 30, HEAD_SIZE = NAME_AT + sizeof MANIFEST_NAME - 1 };

/* Whether the file, as far as it goes, starts like a zip whose first entry is the manifest. */
static bool starts_like_model(const char *head, size_t size)
{
    size = min_size(size, HEAD_SIZE);
    return memcmp(head, "PK\3\4", min_size(size, 4)) == 0 &&
           (size <= NAME_AT || memcmp(head + NAME_AT, MANIFEST_NAME, size - NAME_AT) == 0);
}

static fsp_status inspect_file(fsp_run *run, const char *path, size_t *size, bool *familiar)
{
    struct stat facts;
    if (stat(path, &facts) != 0)
        return run_fail(run, FSP_ERROR_FILE, "cannot read the model: %s", strerror(errno));
    if (!S_ISREG(facts.st_mode))
        return run_fail(run, FSP_ERROR_FILE, "a model is a file, and this is a %s",
                        S_ISDIR(facts.st_mode) ? "folder" : "pipe or a device");
    if (facts.st_size == 0)
        return run_fail(run, FSP_ERROR_DATA, "the model file is empty");
    FILE *file = fopen(path, "rbe");
    if (!file)
        return run_fail(run, FSP_ERROR_FILE, "cannot read the model: %s", strerror(errno));
    *size = (size_t)facts.st_size;
    char head[HEAD_SIZE];
    *familiar = starts_like_model(head, fread(head, 1, sizeof head, file));
    fclose(file);
    return FSP_OK;
}

static fsp_status open_failure(fsp_run *run, int code, bool familiar)
{
    if (code == ZIP_ER_MEMORY)
        return run_fail(run, FSP_ERROR_MEMORY, "out of memory");
    if (!familiar)
        return not_a_model(run);
    /* Which code means a missing end differs between releases of libzip. */
    return run_fail(run, FSP_ERROR_DATA,
                    "the model file is truncated or damaged: the list of entries at its end is "
                    "unreadable; copy it again");
}

static void close_zip(void *zip)
{
    zip_discard(zip);
}

static zip_t *open_bytes(const char *bytes, size_t size, int *code)
{
    zip_error_t error;
    zip_error_init(&error);
    zip_source_t *source = zip_source_buffer_create(bytes, size, 0, &error);
    zip_t *zip = source ? zip_open_from_source(source, ZIP_RDONLY, &error) : NULL;
    if (!zip)
        zip_source_free(source);
    *code = zip_error_code_zip(&error);
    zip_error_fini(&error);
    return zip;
}

fsp_status archive_open(fsp_run *run, model_source source, archive_reader **result,
                        json_t **manifest)
{
    archive_reader *reader;
    bool familiar;
    int code;
    TRY_SCRATCH(run, reader, 1);
    if (source.path) {
        FSP_TRY(inspect_file(run, source.path, &reader->unclaimed, &familiar));
        reader->zip = zip_open(source.path, ZIP_RDONLY, &code);
    } else {
        reader->unclaimed = source.size;
        familiar = source.size > 0 && starts_like_model(source.bytes, source.size);
        reader->zip = open_bytes(source.bytes, source.size, &code);
    }
    if (!reader->zip)
        return open_failure(run, code, familiar);
    FSP_TRY(arena_adopt(run, &run->scratch, reader->zip, close_zip));
    if (!familiar && zip_name_locate(reader->zip, MANIFEST_NAME, 0) < 0)
        return not_a_model(run);
    FSP_TRY(
        archive_blame(run, run_locate(run, read_manifest(run, reader, manifest), MANIFEST_NAME)));
    *result = reader;
    return check_version(run, *manifest);
}
