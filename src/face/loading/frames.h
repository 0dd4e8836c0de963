/* A stream of frames as a model's probes. The detector and the embedder are opened once. */
#pragma once

#include "face/loading/photos.h"
#include "io/images/splitter.h"

struct fsp_frames {
    frame_splitter splitter;
    probe_reading reading;
    fsp_load_options options;
    size_t count; /* of the frames given so far */
    arena memory; /* holds this struct too */
};

/* Sets `frames` even if it fails, for the caller to free. */
FSP_MUST_USE fsp_status frames_open(fsp_run *run, probe_reading reading,
                                    const fsp_load_options *options, fsp_frames **frames);
void frames_free(fsp_frames *frames);

/* As fsp_frames_next, but it leaves the data for data_finish. */
FSP_MUST_USE fsp_status frames_next(fsp_run *run, fsp_frames *frames, fsp_data **data);
