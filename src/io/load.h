/* Makes a checked data set from folders, images or a table, given a way to turn photos into rows.
 */
#pragma once

#include "io/folders/folders.h"

FSP_MUST_USE fsp_status load_labelled(fsp_run *run, const char *path,
                                      const fsp_load_options *options, photo_reader reader,
                                      fsp_data **data);
/* Likewise from photos that each have a label. */
FSP_MUST_USE fsp_status load_labelled_photos(fsp_run *run, const fsp_photo *photos, size_t count,
                                             const fsp_load_options *options, photo_reader reader,
                                             fsp_data **data);
/* Without a schema, it takes images alone. With `batches`, `data` is the last batch, which is left
 * for the caller to deliver. */
FSP_MUST_USE fsp_status load_unlabelled_photos(fsp_run *run, const data_schema *schema,
                                               const fsp_photo *photos, size_t count,
                                               const fsp_load_options *options, photo_reader reader,
                                               batching *batches, fsp_data **data);
/* From a caller's columns: probes with a schema, and else training data. */
FSP_MUST_USE fsp_status load_frame(fsp_run *run, const fsp_frame *frame,
                                   const fsp_load_options *options, const data_schema *schema,
                                   fsp_data **data);
/* Paths as photos, in scratch. */
FSP_MUST_USE fsp_status photos_at(fsp_run *run, const char *const *paths, size_t count,
                                  fsp_photo **photos);
/* A table alone, with any columns. */
FSP_MUST_USE fsp_status load_unlabelled_table(fsp_run *run, const char *path,
                                              const fsp_load_options *options, fsp_data **data);
/* A row for each of the chosen photos. One that is missing or no image gets a warning and a row
 * with a problem. The data is freed with scratch. */
FSP_MUST_USE fsp_status load_each_photo(fsp_run *run, const fsp_photo *photos, const size_t *chosen,
                                        size_t count, const fsp_load_options *options,
                                        photo_reader reader, fsp_data **data);
