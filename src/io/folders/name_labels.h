/* Labels from the names of listed images. */
#pragma once

#include "io/folders/listing.h"

/* Labels every file by the options' pattern or, without one, by what the names plainly say; fails
 * if they do not. Afterwards the files of one label are consecutive and share its pointer. */
FSP_MUST_USE fsp_status listing_label_by_names(fsp_run *run, file_listing *listing);

/* Sorts labelled files so that those of one label are consecutive and share its pointer. */
void listing_gather_labels(file_listing *listing);
