/* What a face model's own samples say about how well it will do. */
#pragma once

#include "pipeline/fit/model.h"
#include "report/page.h"

FSP_MUST_USE fsp_status gallery_section(fsp_run *run, page *out, const fsp_model *model);
