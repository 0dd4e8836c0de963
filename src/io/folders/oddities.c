#include "io/folders/oddities.h"

#include "data/duplicates.h"
#include "io/folders/image_rows.h"

#include <string.h>

enum { MOST_NAMED = 3 };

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

fsp_status oddities_describe(fsp_run *run, const file_listing *listing, const fsp_data *data,
                             text_builder *text)
{
    size_t *originals;
    image_size common;
    FSP_TRY(find_originals(run, data, &originals));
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
