/* The rows of labelled photos whose faces have been cut out. */
#pragma once

#include "face/loading/crops.h"

/* Drops the photos without a face from the listing, and gives each of the others a row: its most
 * prominent face. That choice ignores the label, so the rows are fair to test on. Training chooses
 * anew, from `all_faces` in the data's photo_facts. */
FSP_MUST_USE fsp_status training_rows_gather(fsp_run *run, cropping *job, file_listing *listing,
                                             fsp_data *data);
