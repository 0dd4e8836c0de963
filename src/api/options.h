/* The reserved tails of the public structs, from which later versions take new fields. */
#pragma once

#include "base/run.h"

/* Refuses a tail that is not zero. It holds a field of a later version, and to ignore that could
 * give a result that the caller did not ask for. */
#define CHECK_RESERVED(run, options)                                                               \
    check_reserved(run, (options)->reserved, COUNT_OF((options)->reserved))
FSP_MUST_USE fsp_status check_reserved(fsp_run *run, const uint64_t *reserved, size_t count);
/* Does that for each photo, and refuses one that is nowhere. */
FSP_MUST_USE fsp_status check_photos(fsp_run *run, const fsp_photo *photos, size_t count);

/* The caller's options, or zeroed ones for NULL. They last until the end of the block. */
#define OR_DEFAULTS(options) ((options) ? (options) : &(__typeof__(*(options))){0})

/* Replaces the data with a view in scratch whose fits balance the classes, if that is asked for. */
FSP_MUST_USE fsp_status apply_class_weight(fsp_run *run, const fsp_search_options *options,
                                           const fsp_data **data);
