/* Writes the delimited text that a format hands over. */
#pragma once

#include "io/tables/cell.h"
#include "io/tables/formats.h"

/* The first failure stays in `status`, and later writes do nothing. So check it once a row. */
typedef struct writer {
    fsp_run *run;
    char *text;
    size_t size, room, limit;
    fsp_status status;
} writer;

/* In scratch. Text past `limit` bytes is refused. */
FSP_MUST_USE fsp_status writer_create(fsp_run *run, size_t limit, writer **result);
/* Whether there is room for `more` bytes now. */
bool writer_grow(writer *out, size_t more);

static inline void write_bytes(writer *out, const char *bytes, size_t count)
{
    if (count && (count <= out->room - out->size || writer_grow(out, count))) {
        memcpy(out->text + out->size, bytes, count);
        out->size += count;
    }
}

static inline void write_repeated(writer *out, char letter, size_t count)
{
    if (count <= out->room - out->size || writer_grow(out, count))
        for (; count; count--)
            out->text[out->size++] = letter;
}

static inline void write_letter(writer *out, char letter)
{
    write_repeated(out, letter, 1);
}

/* Between quotes, if it needs them. */
void write_cell(writer *out, cell text);

/* Makes the text the request's content. */
FSP_MUST_USE fsp_status writer_hand_over(const writer *out, table_request *request);
/* Makes it the request's own sample sheet. */
FSP_MUST_USE fsp_status writer_hand_over_sheet(writer *out, table_request *request);
