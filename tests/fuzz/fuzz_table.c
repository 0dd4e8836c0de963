#include "fuzz/support.h"

fsp_status fuzz_one(fsp_run *run, byte_span input)
{
    if (!input.size)
        return FSP_OK;
    size_t variant = input.size % 7;
    size_t roles = input.size % 5;
    const char *const second[] = {"2"};
    fsp_load_options options = {.missing = variant == 1,
                                .labelled_only = variant == 1,
                                .ignore = second,
                                .ignore_count = roles == 1,
                                .keep = second,
                                .keep_count = roles == 2,
                                .ids = second,
                                .id_count = roles == 3,
                                .header = input.size % 11 == 0 ? "no" : NULL,
                                .label = variant == 2 ? "kind" : NULL,
                                .group = variant == 3 ? "site" : NULL,
                                .labels = variant == 4 ? fuzz_file(input) : NULL,
                                .samples = variant == 5   ? "rows"
                                           : variant == 6 ? "columns"
                                                          : NULL};
    return fuzz_table(run, input, csv_read, &options);
}
