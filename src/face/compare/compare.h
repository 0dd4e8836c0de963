/* From pairs of photos to the answers. */
#pragma once

#include "base/document.h"

/* As fsp_photos_compare. The document is in scratch. */
FSP_MUST_USE fsp_status photos_compare(fsp_run *run, const fsp_photo *photos, size_t count,
                                       const fsp_load_options *options, double false_accept,
                                       json_t **document);
