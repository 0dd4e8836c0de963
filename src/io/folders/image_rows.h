/* Turns listed files into the rows of a data set. Messages about a file start with its path. */
#pragma once

#include "data/data.h"
#include "io/folders/listing.h"

/* Passes on the status of reading a file, with its path; a tolerant listing marks it and warns. */
FSP_MUST_USE fsp_status listing_settle(fsp_run *run, const file_listing *listing, size_t index,
                                       fsp_status status);

/* Reads each file's header, and drops from the listing those that are not images. */
FSP_MUST_USE fsp_status listing_keep_images(fsp_run *run, file_listing *listing);

/* The most common size of measured images. */
FSP_MUST_USE fsp_status listing_common_size(fsp_run *run, const file_listing *listing,
                                            image_size *size);
/* That size, shrunk to the area of 256x256 if it is larger. */
image_size usual_row_size(image_size common);

/* Gives `data` a row of this size for each file, named by its path, with pixels yet to be set. */
FSP_MUST_USE fsp_status image_rows_make(fsp_run *run, const file_listing *listing, image_size size,
                                        fsp_data *data, uint8_t **pixels);

/* Does that, and reads each image into its row. */
FSP_MUST_USE fsp_status image_rows_read(fsp_run *run, const file_listing *listing, image_size size,
                                        fsp_data *data);

/* "blank image", or NULL. */
const char *blank_problem(const uint8_t *pixels, size_t count);
