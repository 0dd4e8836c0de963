/* What the targets of the formats that hold delimited text share. */
#pragma once

#include "fuzz/support.h"
#include "io/tables/formats/foreign.h"
#include "io/tables/formats/unwrap.h"

static inline fsp_status read_unwrapped(fsp_run *run, const table_request *request, fsp_data *data)
{
    table_request text = *request;
    text.options = &(fsp_load_options){0};
    FSP_TRY(foreign_check(run, text.path, (cell){text.content, text.size}));
    FSP_TRY(unwrap_text(run, &text));
    return csv_read(run, &text, data);
}

/* The size of the input picks the options. */
static inline fsp_status fuzz_unwrapped(fsp_run *run, byte_span input, const char *worksheet)
{
    size_t variant = input.size % 4;
    fsp_load_options options = {.missing = variant != 0,
                                .label = variant >= 2 ? "kind" : NULL,
                                .worksheet = variant == 3 ? worksheet : NULL};
    byte_span file;
    FSP_TRY(fuzz_pack(run, input, &file));
    return file.size ? fuzz_table(run, file, read_unwrapped, &options) : FSP_OK;
}
