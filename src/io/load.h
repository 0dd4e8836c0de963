/* What the public loaders do, given a way to turn photos into rows. `options` may be NULL. */
#pragma once

#include "io/folders/folders.h"

FSP_MUST_USE fsp_status load_labelled(fsp_context *context, const char *path,
                                      const fsp_load_options *options, photo_reader read,
                                      fsp_data **data);
FSP_MUST_USE fsp_status load_in_batches(fsp_context *context, const fsp_model *model,
                                        const char *const *paths, size_t count,
                                        const fsp_load_options *options, photo_reader read,
                                        batching *batches);
/* Without a model, it takes images alone. */
FSP_MUST_USE fsp_status load_unlabelled(fsp_context *context, const fsp_model *model,
                                        const char *const *paths, size_t count,
                                        const fsp_load_options *options, photo_reader read,
                                        fsp_data **data);
