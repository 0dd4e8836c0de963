#include "pipeline/file/archive.h"

#include <stdlib.h>
#include <string.h>

fsp_status archive_create(fsp_run *run, output_file *output, npz_writer **writer)
{
    FSP_TRY(npz_create(run, output, writer));
    /* Holds the first place, by which even a truncated file is known for a model. */
    return npz_add_file(run, *writer, MANIFEST_NAME, NULL, 0);
}

fsp_status archive_add_array(fsp_run *run, npz_writer *writer, const char *folder,
                             const state_array *array)
{
    npy_header header = {.kind = array_kind(array->type),
                         .item_size = array_element_size(array->type),
                         .dimensions = array->dimensions,
                         .shape = {array->rows, array->columns}};
    size_t count = array->rows * array->columns;
    const char *name;
    TRY_TEXT(run, name, "%s/%s.npy", folder, array->name);
    FSP_TRY(run_locate(run, array_check_finite(run, array->type, array->values, count), name));
    return npz_add_array(run, writer, name, header, array->values);
}

fsp_status archive_finish(fsp_run *run, npz_writer *writer, const json_t *manifest)
{
    char *text = json_dumps(manifest, JSON_INDENT(1));
    FSP_TRY(arena_adopt(run, &run->scratch, text, free));
    size_t length = strlen(text);
    if (length > LIMIT_MANIFEST_BYTES)
        return run_fail(run, FSP_ERROR_DATA, "the model's names are past the limit of %u bytes",
                        LIMIT_MANIFEST_BYTES);
    FSP_TRY(npz_add_file(run, writer, MANIFEST_NAME, text, length));
    return npz_finish(run, writer);
}
