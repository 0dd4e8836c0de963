#include "fuzz/support.h"

fsp_status fuzz_one(fsp_run *run, byte_span input)
{
    static const fsp_load_options options[] = {{0}, {.samples = "rows"}, {.samples = "columns"}};
    table_request request = {.content = (const char *)input.bytes, .size = input.size};
    if (!input.size || !market_recognises(&request))
        return FSP_OK;
    return fuzz_table(run, input, market_read, &options[input.size % COUNT_OF(options)]);
}
