/* The vector of a face that needs no network: dense SIFT of its grey crop, added to that of its
 * mirror image. The sum is symmetric, so half of it is kept, as bytes whose scale means nothing. */
#pragma once

#include "data/data.h"

enum { DESCRIPTOR_SIZE = 12 * 6 * 8 };

/* Writes a descriptor for each row. The rows are images of any size. */
FSP_MUST_USE fsp_status descriptors_compute(fsp_run *run, const fsp_data *images,
                                            uint8_t *descriptors);

/* Moved right, left, down and up, as a detector's error would; then tilted far more than that. */
enum { SHIFTED_COPIES = 4, TILTED_COPY = SHIFTED_COPIES, DISTORTED_COPIES };

/* Writes those of the distorted copies of each listed row, one row's after another's. */
FSP_MUST_USE fsp_status descriptors_of_copies(fsp_run *run, const fsp_data *images,
                                              const size_t *rows, size_t count,
                                              uint8_t *descriptors);
