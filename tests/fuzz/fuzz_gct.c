#include "fuzz/unwrapped.h"
#include "io/tables/formats/gct.h"

fsp_status fuzz_one(fsp_run *run, byte_span input)
{
    table_request request = {.content = (const char *)input.bytes, .size = input.size};
    return input.size && gct_recognises(&request) ? fuzz_unwrapped(run, input, NULL) : FSP_OK;
}
