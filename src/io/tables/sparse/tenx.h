/* The three files of 10x Genomics: matrix.mtx, features.tsv or genes.tsv, and barcodes.tsv. Each
 * may end in .gz, and all may start with one prefix. */
#pragma once

#include "io/tables/formats.h"

struct tenx_files {
    const char *matrix, *features, *barcodes;
};

bool tenx_is_folder(const char *path);
/* From a folder, which must have them, or from the path of a matrix. NULL if it has none beside it.
 * The result lives in scratch. */
FSP_MUST_USE fsp_status tenx_find(fsp_run *run, const char *path, const tenx_files **files);
/* The request holds the matrix. */
FSP_MUST_USE fsp_status tenx_read(fsp_run *run, const table_request *request, fsp_data *data);
