#include "face/enrolment/repeats.h"

#include "data/duplicates.h"

#include <string.h>

/* Small crops may be equal where the photos that the network saw were not. */
static bool same_embedding(const fsp_data *one, size_t row, const fsp_data *other, size_t other_row)
{
    size_t size = one->embeddings.size;
    return !size ||
           (size == other->embeddings.size &&
            memcmp(one->embeddings.values + row * size, other->embeddings.values + other_row * size,
                   size * sizeof(float)) == 0);
}

static bool is_held(const fsp_data *held, const fsp_data *images, size_t row)
{
    size_t size = images->features;
    for (size_t i = 0; i < held->rows; i++)
        if (memcmp(held->bytes + i * size, images->bytes + row * size, size) == 0 &&
            same_embedding(held, i, images, row))
            return true;
    return false;
}

fsp_status repeats_leave_out(fsp_run *run, const fsp_data *held, const fsp_data *images,
                             size_t **rows, size_t *count)
{
    size_t *originals;
    FSP_TRY(find_originals(run, images, &originals));
    TRY_SCRATCH(run, *rows, images->rows);
    *count = 0;
    for (size_t row = 0; row < images->rows; row++) {
        size_t original = originals[row];
        bool repeats = original != row && same_embedding(images, original, images, row) &&
                       (!images->labels || images->labels[original] == images->labels[row]);
        if (repeats || is_held(held, images, row))
            run_warn(run, "%s: the person has this photo already, so it is left out",
                     images->row_names ? images->row_names[row] : "an image");
        else
            (*rows)[(*count)++] = row;
    }
    return FSP_OK;
}
