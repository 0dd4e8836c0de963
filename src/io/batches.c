#include "io/batches.h"

#include "data/values.h"

enum { BATCH_VALUES = 1 << 22, FEWEST_ROWS = 64, MOST_ROWS = 1 << 14 };

size_t batch_rows_for(const batching *batches, size_t features)
{
    if (batches->rows)
        return batches->rows;
    return min_size(MOST_ROWS, max_size(FEWEST_ROWS, BATCH_VALUES / max_size(features, 1)));
}

static void free_data(void *data)
{
    data_free(data);
}

fsp_status batch_create(fsp_run *run, fsp_data **data)
{
    FSP_TRY(data_create(run, data));
    return arena_adopt(run, &run->scratch, *data, free_data);
}

fsp_status batch_deliver(fsp_run *run, const batching *batches, const fsp_data *data, bool last)
{
    fsp_batch batch = {.data = data, .last = last, .searched = batches->searched};
    fsp_status status = batches->handle(batches->user, &batch);
    return status == FSP_OK ? FSP_OK : run_fail(run, status, "%s", "");
}

fsp_status batch_deliver_rest(fsp_run *run, const batching *batches, const fsp_data *rest)
{
    if (!data_is_sparse(rest))
        return batch_deliver(run, batches, rest, true);
    size_t rows = batch_rows_for(batches, data_stored(rest) / rest->rows);
    for (size_t first = 0; first < rest->rows; first += rows) {
        fsp_data batch = data_slice(rest, first, min_size(rows, rest->rows - first));
        FSP_TRY(batch_deliver(run, batches, &batch, first + batch.rows == rest->rows));
    }
    return FSP_OK;
}
