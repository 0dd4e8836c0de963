/* Images that are another one encoded anew, such as a JPEG copy of a PNG photo. */
#pragma once

#include "data/data.h"

#define NO_ORIGINAL SIZE_MAX

/* Where `copied` has NO_ORIGINAL for an image of `other`, puts the row of `source` that it is a
 * near copy of, if any. If the two are the same, that is an earlier row. Tables are left alone. */
FSP_MUST_USE fsp_status find_near_copies(fsp_run *run, const fsp_data *source,
                                         const fsp_data *other, size_t *copied);
