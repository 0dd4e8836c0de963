#include "api/options.h"

#include "pipeline/fit/search.h"

#include <string.h>

/* Compiled callers rely on these sizes. A new field goes before `reserved`, which shrinks by as
 * much, and its zero must mean what the library did without it. */
#ifdef __LP64__
#define ASSERT_SIZE(type, size) _Static_assert(sizeof(type) == (size), #type " changed its size")
ASSERT_SIZE(fsp_callbacks, 96);
ASSERT_SIZE(fsp_table, 256);
ASSERT_SIZE(fsp_load_options, 384);
ASSERT_SIZE(fsp_photo, 128);
ASSERT_SIZE(fsp_search_options, 128);
ASSERT_SIZE(fsp_prediction, 32);
ASSERT_SIZE(fsp_array, 96);
ASSERT_SIZE(fsp_evaluate_options, 320);
ASSERT_SIZE(fsp_sharing, 128);
ASSERT_SIZE(fsp_reproduce_options, 256);
ASSERT_SIZE(fsp_face_options, 256);
ASSERT_SIZE(fsp_face, 128);
#endif

fsp_status check_reserved(fsp_run *run, const uint64_t *reserved, size_t count)
{
    for (size_t i = 0; i < count; i++)
        if (reserved[i])
            return run_fail(run, FSP_ERROR_USAGE,
                            "a struct sets a field that facespace " FSP_VERSION " does not have; "
                            "zero the struct before filling it in, or upgrade the library");
    return FSP_OK;
}

fsp_status apply_class_weight(fsp_run *run, const fsp_search_options *options,
                              const fsp_data **data)
{
    const char *name = options->class_weight;
    if (!name || strcmp(name, "none") == 0)
        return FSP_OK;
    if (!class_weight_is_balanced(options))
        return run_fail(run, FSP_ERROR_USAGE, "the class weight is balanced or none, not '%s'",
                        name);
    if (!(*data)->labels)
        return run_fail(run, FSP_ERROR_DATA, "class weights need labels, and the data has none");
    fsp_data *marked;
    TRY_COPY(run, &run->scratch, marked, *data, 1);
    marked->balances_classes = true;
    *data = marked;
    return FSP_OK;
}

fsp_status check_photos(fsp_run *run, const fsp_photo *photos, size_t count)
{
    for (size_t i = 0; i < count; i++) {
        FSP_TRY(CHECK_RESERVED(run, &photos[i]));
        if (!photos[i].path && !photos[i].bytes)
            return run_fail(run, FSP_ERROR_USAGE, "photo %zu has neither a path nor bytes", i + 1);
    }
    return FSP_OK;
}
