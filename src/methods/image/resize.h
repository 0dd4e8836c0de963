/* The stage `resize`, for those who must know what size a pipeline asks for. */
#pragma once

#include "pipeline/interface/stage.h"

typedef struct resize_params {
    size_t width, height;
} resize_params;

extern const fsp_stage resize_stage;
