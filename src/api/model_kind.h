/* A face model is a pipeline's model with a gallery. Only src/api asks which one it was given. */
#pragma once

#include "pipeline/fit/model.h"

static inline bool is_face_model(const fsp_model *model)
{
    return model->recipe != NULL;
}
