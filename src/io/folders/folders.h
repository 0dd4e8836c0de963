/* Data sets of image files. Both fill a data set from data_create; messages start with a path. */
#pragma once

#include "data/data.h"
#include "io/folders/listing.h"

/* A folder with a subfolder of images per class, or with labels in the images' names. */
FSP_MUST_USE fsp_status folder_load(fsp_run *run, const char *path, const fsp_load_options *options,
                                    fsp_data *data);

/* Unlabelled rows from listed files. `source` names them in a message if none is an image. */
FSP_MUST_USE fsp_status listing_load(fsp_run *run, file_listing *listing, const char *source,
                                     image_size size, fsp_data *data);
