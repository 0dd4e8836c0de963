#include "io/tables/parts.h"

#include "io/tables/source.h"

fsp_status parts_check(fsp_run *run, const table_request *request, bool missing)
{
    table_parts *parts = request->parts;
    parts->type = VALUES_BYTES;
    bool last = false;
    for (size_t first = 0; !last;) {
        arena mark = run->scratch;
        fsp_data *data;
        FSP_TRY(batch_create(run, &data));
        data->missing = missing;
        data->rows_before = first;
        FSP_TRY(parts->read(run, parts->source, data, &last));
        FSP_TRY(data_check(run, data));
        if (!data->bytes)
            parts->type = data_type(data);
        parts->last_start = first;
        first += data->rows;
        FSP_TRY(data_check_size(run, first, 1));
        arena_rewind(&run->scratch, mark);
        source_release(request);
    }
    return FSP_OK;
}

fsp_status parts_read(fsp_run *run, const table_request *request, fsp_data *data)
{
    const table_parts *parts = request->parts;
    bool last;
    FSP_TRY(parts->read(run, parts->source, data, &last));
    source_release(request);
    if (!data->bytes || parts->type == VALUES_BYTES)
        return FSP_OK;
    const uint8_t *bytes = data->bytes;
    void *values;
    FSP_TRY(data_add_values(run, data, parts->type, &values));
    for (size_t i = 0; i < data->rows * data->features; i++)
        set_value(values, parts->type, i, bytes[i]);
    return FSP_OK;
}
