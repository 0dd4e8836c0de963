/* Probes that reach the caller a batch at a time. A reader hands over all batches but the last,
 * which it leaves in its data set as it would the whole input. */
#pragma once

#include "data/data.h"

typedef struct batching {
    size_t rows; /* the most in a batch; 0 to go by the size of a row */
    fsp_batch_handler handle;
    void *user;
    bool searched; /* as in fsp_batch */
} batching;

size_t batch_rows_for(const batching *batches, size_t features);

/* An empty data set that is freed with scratch. */
FSP_MUST_USE fsp_status batch_create(fsp_run *run, fsp_data **data);
FSP_MUST_USE fsp_status batch_deliver(fsp_run *run, const batching *batches, const fsp_data *data,
                                      bool last);
/* Hands over what the reader left. Sparse data is read whole, but goes in batches all the same,
 * because the results of a row can take far more memory than the row. */
FSP_MUST_USE fsp_status batch_deliver_rest(fsp_run *run, const batching *batches,
                                           const fsp_data *rest);
