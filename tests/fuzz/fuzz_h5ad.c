/* Decoding HDF5 is its library's job. Ours is what the arrays mean, so the input describes those.
 */
#include "base/text.h"
#include "fuzz/support.h"
#include "io/hdf5_text.h"

fsp_status fuzz_one(fsp_run *run, byte_span input)
{
    static const fsp_load_options options[] = {
        {0}, {.label = "kind"}, {.label = "kind", .group = "donor", .missing = true}};
    char *text;
    TRY_TEXT(run, text, "%.*s", (int)input.size, input.size ? (const char *)input.bytes : "");
    H5Eset_auto2(H5E_DEFAULT, NULL, NULL);
    hid_t access = H5Pcreate(H5P_FILE_ACCESS);
    H5Pset_fapl_core(access, 1 << 16, false);
    hid_t file = H5Fcreate("in memory", H5F_ACC_TRUNC, H5P_DEFAULT, access);
    write_arrays(file, text);
    H5Fflush(file, H5F_SCOPE_LOCAL);
    size_t size = (size_t)H5Fget_file_image(file, NULL, 0);
    uint8_t *image = arena_alloc(run, &run->scratch, size, 1);
    if (image)
        H5Fget_file_image(file, image, size);
    H5Fclose(file);
    H5Pclose(access);
    if (!image)
        return FSP_ERROR_MEMORY;
    arena mark = run->scratch;
    fsp_status status = fuzz_table(run, (byte_span){image, size}, h5ad_read,
                                   &options[input.size % COUNT_OF(options)]);
    arena_rewind(&run->scratch, mark);
    REQUIRE(H5Fget_obj_count(H5F_OBJ_ALL, H5F_OBJ_FILE | H5F_OBJ_GROUP | H5F_OBJ_DATASET) == 0);
    return status;
}
