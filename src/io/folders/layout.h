/* Subfolders whose names show that they are not people. */
#pragma once

#include "io/folders/listing.h"

/* Refuses labels that are the parts of a split or, in a folder that was entered, albums. The
 * listing, of the folder at `path`, is labelled and not empty. */
FSP_MUST_USE fsp_status layout_check(fsp_run *run, const file_listing *listing, const char *path);
