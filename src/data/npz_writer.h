/* Writes NumPy's .npz: an uncompressed zip of .npy arrays. The run's scratch owns the writer. */
#pragma once

#include "base/output.h"
#include "data/npy.h"

typedef struct npz_writer npz_writer;

FSP_MUST_USE fsp_status npz_create(fsp_run *run, output_file *output, npz_writer **result);
/* Both borrow the content until npz_finish. A name that is added again keeps its place. */
FSP_MUST_USE fsp_status npz_add_file(fsp_run *run, npz_writer *writer, const char *name,
                                     const void *bytes, size_t size);
FSP_MUST_USE fsp_status npz_add_array(fsp_run *run, npz_writer *writer, const char *name,
                                      npy_header header, const void *values);
/* Writes everything to the output. */
FSP_MUST_USE fsp_status npz_finish(fsp_run *run, npz_writer *writer);
