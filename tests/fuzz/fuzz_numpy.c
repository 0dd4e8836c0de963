#include "fuzz/support.h"

fsp_status fuzz_one(fsp_run *run, byte_span input)
{
    size_t variant = input.size % 4;
    fsp_load_options options = {.missing = variant == 1,
                                .label = variant == 2 ? "y" : NULL,
                                .width = variant == 3 ? 2 : 0,
                                .height = variant == 3 ? 2 : 0};
    byte_span file;
    FSP_TRY(fuzz_pack(run, input, &file));
    if (!numpy_recognises(&(table_request){.content = (const char *)file.bytes, .size = file.size}))
        return FSP_OK;
    return fuzz_table(run, file, numpy_read, &options);
}
