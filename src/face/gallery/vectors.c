#include "face/gallery/gallery.h"

#include "face/embed/descriptors.h"

#include <float.h>

static fsp_status table_as_floats(fsp_run *run, const fsp_data *table, vector_rows *rows)
{
    float *values;
    TRY_SCRATCH(run, values, table->rows * table->features);
    for (size_t j = 0; j < table->rows * table->features; j++) {
        double value = table->reals ? table->reals[j] : table->bytes[j];
        values[j] = (float)(value > FLT_MAX ? FLT_MAX : value < -FLT_MAX ? -FLT_MAX : value);
    }
    *rows = (vector_rows){.size = table->features, .floats = values};
    return FSP_OK;
}

fsp_status gallery_vectors_of(fsp_run *run, const fsp_data *data, bool descriptors,
                              gallery_vectors *vectors)
{
    *vectors = (gallery_vectors){0};
    if (data->missing)
        return run_fail(run, FSP_ERROR_DATA, "a gallery cannot compare rows with missing values");
    if (!data->width)
        return table_as_floats(run, data, &vectors->given);
    vectors->given =
        (vector_rows){.size = data->embeddings.size, .floats = data->embeddings.values};
    if (!descriptors)
        return FSP_OK;
    uint8_t *bytes;
    TRY_SCRATCH(run, bytes, data->rows * DESCRIPTOR_SIZE);
    vectors->descriptors = (vector_rows){.size = DESCRIPTOR_SIZE, .bytes = bytes};
    return descriptors_compute(run, data, bytes);
}
