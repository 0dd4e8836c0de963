#include "fuzz/unwrapped.h"

fsp_status fuzz_one(fsp_run *run, byte_span input)
{
    return HAS_BYTES(input, 0, "\n@@@ ") ? fuzz_unwrapped(run, input, "2") : FSP_OK;
}
