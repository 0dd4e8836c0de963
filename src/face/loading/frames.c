#include "face/loading/frames.h"

#include "base/limits.h"
#include "base/text.h"
#include "io/folders/image_rows.h"

fsp_status frames_open(fsp_run *run, probe_reading reading, const fsp_load_options *options,
                       fsp_frames **frames)
{
    if (!reading.model->input.width)
        return run_fail(run, FSP_ERROR_DATA, "the model was trained on a table, not on images");
    arena memory = {0};
    TRY_ALLOC(run, &memory, *frames, 1);
    **frames = (fsp_frames){.splitter.limit = LIMIT_FRAME_BYTES,
                            .reading = reading,
                            .options.detect = options->detect,
                            .memory = memory};
    FSP_TRY(photos_prepare_probes(run, &(*frames)->reading, options));
    arena_move(&(*frames)->memory, &run->scratch);
    return FSP_OK;
}

void frames_free(fsp_frames *frames)
{
    if (!frames)
        return;
    arena_free(&frames->splitter.memory);
    arena_free(&frames->memory);
}

fsp_status frames_next(fsp_run *run, fsp_frames *frames, fsp_data **data)
{
    frame next;
    if (!splitter_next(&frames->splitter, &next))
        return FSP_OK;
    fsp_photo photo = {.bytes = next.bytes.bytes, .size = next.bytes.size};
    listed_file file = {.in_memory = &photo};
    TRY_TEXT(run, file.path, "frame %zu", ++frames->count);
    file_listing listing = {
        .options = &frames->options, .files = &file, .count = 1, .tolerant = true};
    FSP_TRY(next.problem ? listing_settle(run, &listing, 0,
                                          run_fail(run, FSP_ERROR_DATA, "%s", next.problem))
                         : listing_keep_images(run, &listing));
    FSP_TRY(data_create(run, data));
    return photos_read_probes(run, &frames->reading, &listing, *data);
}
