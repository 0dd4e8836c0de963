#include "io/tables/parts.h"

#include "io/tables/source.h"

#include <stdlib.h>
#include <string.h>

/* The checks of an array's values say "row N, column M", and know of no rows before the part. */
static fsp_status count_rows_from(fsp_run *run, size_t first, fsp_status status)
{
    static const char lead[] = "row ";
    if (status != FSP_ERROR_DATA || strncmp(run->message, lead, strlen(lead)) != 0)
        return status;
    char *rest;
    size_t row = strtoul(run->message + strlen(lead), &rest, 10);
    return *rest == ',' ? run_fail(run, status, "%s%zu%s", lead, first + row, rest) : status;
}

fsp_status parts_check(fsp_run *run, const table_request *request, bool missing)
{
    table_parts *parts = request->parts;
    bool last = false;
    for (size_t first = 0; !last;) {
        arena mark = run->scratch;
        fsp_data *data;
        FSP_TRY(batch_create(run, &data));
        data->missing = missing;
        FSP_TRY(count_rows_from(run, first, parts->read(run, parts->source, first, data, &last)));
        FSP_TRY(count_rows_from(run, first, batch_check(run, data)));
        parts->has_reals |= data->reals != NULL;
        parts->last_start = first;
        first += data->rows;
        FSP_TRY(data_check_size(run, first, 1));
        arena_rewind(&run->scratch, mark);
        source_release(request);
    }
    return FSP_OK;
}

fsp_status parts_read(fsp_run *run, const table_request *request, size_t first, fsp_data *data)
{
    const table_parts *parts = request->parts;
    bool last;
    FSP_TRY(parts->read(run, parts->source, first, data, &last));
    source_release(request);
    if (data->reals || !parts->has_reals)
        return FSP_OK;
    const uint8_t *bytes = data->bytes;
    double *reals;
    FSP_TRY(data_add_reals(run, data, &reals));
    for (size_t i = 0; i < data->rows * data->features; i++)
        reals[i] = bytes[i];
    return FSP_OK;
}
