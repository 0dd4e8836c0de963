/* The rows of delimited text, in pieces that threads can read side by side. */
#pragma once

#include "io/tables/records.h"

enum { CHUNK_BYTES = 1 << 18 };

typedef struct csv_chunk {
    record_cursor records;
    size_t first_row, rows;
    record short_record; /* if it has text, the chunk's rows end before this one */
} csv_chunk;

/* The chunks are in scratch. They end at the first record of fewer than `shortest` bytes. */
FSP_MUST_USE fsp_status csv_find_chunks(fsp_run *run, record_cursor body, size_t shortest,
                                        csv_chunk **chunks, size_t *count);
