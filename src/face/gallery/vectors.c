#include "face/gallery/gallery.h"

#include "base/memory.h"
#include "face/embed/descriptors.h"

#include <float.h>

static fsp_status table_as_floats(fsp_run *run, const fsp_data *table, vector_rows *rows)
{
    float *values;
    double *buffer;
    FSP_TRY(memory_check(run, (double)table->rows * (double)table->features * sizeof *values,
                         SMALLER_DATA_REMEDY));
    TRY_SCRATCH(run, values, table->rows * table->features);
    TRY_SCRATCH(run, buffer, table->features);
    for (size_t i = 0; i < table->rows; i++) {
        const double *row = data_row(table, i, buffer);
        for (size_t j = 0; j < table->features; j++)
            values[i * table->features + j] = (float)(row[j] > FLT_MAX    ? FLT_MAX
                                                      : row[j] < -FLT_MAX ? -FLT_MAX
                                                                          : row[j]);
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
    if (data->categories)
        return run_fail(run, FSP_ERROR_DATA,
                        "rows with categories cannot be compared as vectors; leave those columns "
                        "out (--ignore), or transform the table first");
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
