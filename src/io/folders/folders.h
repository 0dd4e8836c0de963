/* Data sets of image files. Each fills a data set from data_create; messages start with a path. */
#pragma once

#include "data/schema.h"
#include "io/folders/path_list.h"

/* Gives `data` its rows from measured images, and perhaps a line for its summary. For training
 * data, each file that stays in the listing must have one row. */
typedef struct photo_reader {
    fsp_status (*read)(fsp_run *run, void *self, file_listing *listing, fsp_data *data);
    void *self;
    bool tolerant; /* of several images, one that cannot be read gets a row with a problem */
} photo_reader;

/* A folder with a subfolder of images per class, or with labels in the images' names. */
FSP_MUST_USE fsp_status folder_load(fsp_run *run, const char *path, const fsp_load_options *options,
                                    photo_reader reader, fsp_data *data);

FSP_MUST_USE fsp_status path_list_load(fsp_run *run, const path_list *list,
                                       const fsp_load_options *options, photo_reader reader,
                                       fsp_data *data);

/* Photos that each have a label. */
FSP_MUST_USE fsp_status photo_list_load(fsp_run *run, const fsp_photo *photos, size_t count,
                                        const fsp_load_options *options, photo_reader reader,
                                        fsp_data *data);

/* Unlabelled rows from listed files. `source` names them in a message if none is an image. */
FSP_MUST_USE fsp_status listing_load(fsp_run *run, file_listing *listing, const char *source,
                                     const data_schema *schema, photo_reader reader,
                                     fsp_data *data);
