/* Turns listed files into the rows of a data set. Messages about a file start with its path. */
#pragma once

#include "data/data.h"
#include "io/folders/listing.h"

/* Reads each file's header, and drops from the listing those that are not images. */
FSP_MUST_USE fsp_status listing_keep_images(fsp_run *run, file_listing *listing);

/* The most common size of measured images, shrunk to the area of 256x256 if it is larger. */
FSP_MUST_USE fsp_status listing_usual_size(fsp_run *run, const file_listing *listing,
                                           image_size *size);

/* Gives `data` a row of this size for each measured image, named by its path. */
FSP_MUST_USE fsp_status image_rows_read(fsp_run *run, const file_listing *listing, image_size size,
                                        fsp_data *data);
