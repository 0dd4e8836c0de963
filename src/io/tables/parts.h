/* A table of probes that is too large for one batch. */
#pragma once

#include "data/values.h"
#include "io/batches.h"

typedef struct table_request table_request;

typedef struct table_parts {
    batching *batches;
    /* Set by a reader, in place of reading, if the table has several parts. It fills in the data
     * from its `rows_before`, which is 0 or where the last part ended. */
    fsp_status (*read)(fsp_run *run, void *source, fsp_data *data, bool *last);
    void *source;

    /* What parts_check finds. */
    size_t last_start;
    value_type type; /* bytes, unless a part needs more */
} table_parts;

/* Reads all parts and keeps none. A late row can show that earlier ones were ambiguous, or that the
 * values are no bytes, so nothing is handed over before this. */
FSP_MUST_USE fsp_status parts_check(fsp_run *run, const table_request *request, bool missing);
/* A part, with the type of values that the whole table would have. */
FSP_MUST_USE fsp_status parts_read(fsp_run *run, const table_request *request, fsp_data *data);
