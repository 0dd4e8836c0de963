/* Nothing marks Orange's tables, so this takes any input, and meets the foreign formats too. */
#include "fuzz/unwrapped.h"

fsp_status fuzz_one(fsp_run *run, byte_span input)
{
    return fuzz_unwrapped(run, input, NULL);
}
