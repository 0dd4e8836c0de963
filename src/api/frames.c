/* Streams of frames. */
#include "face/loading/frames.h"

#include "api/model_kind.h"
#include "api/options.h"

fsp_status fsp_frames_new(fsp_context *context, const fsp_model *model,
                          const fsp_load_options *options, fsp_frames **frames)
{
    fsp_run run = run_begin(context, "reading");
    options = OR_DEFAULTS(options);
    *frames = NULL;
    probe_reading reading = {.model = model, .has_gallery = is_face_model(model)};
    fsp_status status = CHECK_RESERVED(&run, options);
    if (status == FSP_OK)
        status = frames_open(&run, reading, options, frames);
    if (status != FSP_OK) {
        frames_free(*frames);
        *frames = NULL;
    }
    return run_end(&run, status);
}

void fsp_frames_free(fsp_frames *frames)
{
    frames_free(frames);
}

fsp_status fsp_frames_feed(fsp_context *context, fsp_frames *frames, const void *bytes, size_t size)
{
    fsp_run run = run_begin(context, "reading");
    frames->splitter.ended = size == 0;
    return run_end(&run, splitter_feed(&run, &frames->splitter, (byte_span){bytes, size}));
}

fsp_status fsp_frames_next(fsp_context *context, fsp_frames *frames, fsp_data **data)
{
    fsp_run run = run_begin(context, "reading");
    *data = NULL;
    fsp_status status = frames_next(&run, frames, data);
    return run_end(&run, *data ? data_finish(&run, status, data) : status);
}
