/* Training images that deserve a second look: copies, odd sizes and blanks. */
#pragma once

#include "base/text.h"
#include "data/data.h"
#include "io/folders/listing.h"

/* Appends a line for each kind that occurs. `data` is labelled, and has a row for each file. */
FSP_MUST_USE fsp_status oddities_describe(fsp_run *run, const file_listing *listing,
                                          const fsp_data *data, text_builder *text);
