#include "io/folders/oddities.h"

#include "data/duplicates.h"
#include "io/folders/image_rows.h"

#include <string.h>

enum { MOST_NAMED = 3, GLIMPSE = 256 };

typedef struct finding {
    size_t count, rows[MOST_NAMED];
    const size_t *originals; /* if the rows are copies */
} finding;

static void note(finding *found, size_t row)
{
    if (found->count < MOST_NAMED)
        found->rows[found->count] = row;
    found->count++;
}

static fsp_status describe(fsp_run *run, const fsp_data *data, const char *title,
                           const finding *found, text_builder *text)
{
    if (found->count == 0)
        return FSP_OK;
    FSP_TRY(text_append(run, text, "\n%s (%zu): ", title, found->count));
    for (size_t i = 0; i < min_size(found->count, MOST_NAMED); i++) {
        size_t row = found->rows[i];
        FSP_TRY(text_append(run, text, "%s%s", i ? ", " : "", data->row_names[row]));
        if (found->originals)
            FSP_TRY(text_append(run, text, " = %s", data->row_names[found->originals[row]]));
    }
    return text_append(run, text, "%s", found->count > MOST_NAMED ? " and more." : ".");
}

/* Compares in full the rows that `originals` pairs with another. */
static fsp_status confirm_copies(fsp_run *run, const fsp_data *data, size_t *originals)
{
    bool *paired;
    size_t *rows, count = 0, *confirmed;
    TRY_SCRATCH_ZEROS(run, paired, data->rows);
    TRY_SCRATCH(run, rows, data->rows);
    for (size_t row = 0; row < data->rows; row++)
        if (originals[row] != row)
            paired[row] = paired[originals[row]] = true;
    for (size_t row = 0; row < data->rows; row++)
        if (paired[row])
            rows[count++] = row;
    fsp_data suspects;
    FSP_TRY(data_take_rows(run, data, rows, count, &suspects));
    FSP_TRY(find_originals(run, &suspects, &confirmed));
    for (size_t i = 0; i < count; i++)
        originals[rows[i]] = rows[confirmed[i]];
    return FSP_OK;
}

/* Where the middles of images differ, as they mostly do, the rest need not be read. */
static fsp_status find_copies(fsp_run *run, const fsp_data *data, size_t **originals)
{
    fsp_data middles = {.rows = data->rows, .features = min_size(data->features, GLIMPSE)};
    const uint8_t *source = data->bytes + (data->features - middles.features) / 2;
    uint8_t *bytes;
    TRY_SCRATCH(run, bytes, middles.rows * middles.features);
    for (size_t row = 0; row < data->rows; row++)
        memcpy(bytes + row * middles.features, source + row * data->features, middles.features);
    middles.bytes = bytes;
    FSP_TRY(find_originals(run, &middles, originals));
    for (size_t row = 0; row < data->rows; row++)
        if ((*originals)[row] != row &&
            memcmp(data->bytes + row * data->features,
                   data->bytes + (*originals)[row] * data->features, data->features) != 0)
            return confirm_copies(run, data, *originals);
    return FSP_OK;
}

fsp_status oddities_describe(fsp_run *run, const file_listing *listing, const fsp_data *data,
                             text_builder *text)
{
    size_t *originals;
    image_size common;
    FSP_TRY(find_copies(run, data, &originals));
    FSP_TRY(listing_common_size(run, listing, &common));
    finding across = {.originals = originals}, within = across, sized = {0}, blank = {0};
    for (size_t row = 0; row < data->rows; row++) {
        image_size size = listing->files[row].size;
        if (originals[row] != row)
            note(data->labels[originals[row]] == data->labels[row] ? &within : &across, row);
        if (size.width != common.width || size.height != common.height)
            note(&sized, row);
        if (blank_problem(data->bytes + row * data->features, data->features))
            note(&blank, row);
    }
    FSP_TRY(describe(run, data, "Copies under another label", &across, text));
    FSP_TRY(describe(run, data, "Copies under the same label", &within, text));
    if (!listing->cut_out && 2 * sized.count < data->rows)
        FSP_TRY(describe(run, data, "Of another size than most", &sized, text));
    return describe(run, data, "Blank", &blank, text);
}
