/* Data sets of image files. Each fills a data set from data_create; messages start with a path. */
#pragma once

#include "data/data.h"
#include "io/folders/path_list.h"

/* Gives `data` its rows from measured images, and perhaps a line for its summary. For training
 * data the model is NULL, and each file that stays in the listing must have one row. */
typedef fsp_status (*photo_reader)(fsp_run *run, const fsp_model *model, file_listing *listing,
                                   fsp_data *data);

/* A folder with a subfolder of images per class, or with labels in the images' names. */
FSP_MUST_USE fsp_status folder_load(fsp_run *run, const char *path, const fsp_load_options *options,
                                    photo_reader read, fsp_data *data);

FSP_MUST_USE fsp_status path_list_load(fsp_run *run, const path_list *list,
                                       const fsp_load_options *options, photo_reader read,
                                       fsp_data *data);

/* Unlabelled rows from listed files. `source` names them in a message if none is an image. */
FSP_MUST_USE fsp_status listing_load(fsp_run *run, file_listing *listing, const char *source,
                                     const fsp_model *model, photo_reader read, fsp_data *data);
