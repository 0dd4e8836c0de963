/* Labels in a file of their own: one a line, or each beside its sample's name. */
#pragma once

#include "io/tables/formats.h"

struct label_file {
    const char *path;
    const char **names; /* NULL if the labels stand alone */
    const char **labels;
    size_t count; /* of lines, of which the first may be a header */
};

/* `source` is the file, and its `label` the column to take. The result lives in scratch. */
FSP_MUST_USE fsp_status label_file_read(fsp_run *run, const table_request *source,
                                        const label_file **result);
/* Whether it has a label for this many samples. */
bool label_file_fits(const label_file *file, size_t samples);
/* Gives the data its labels, and says so in the summary. */
FSP_MUST_USE fsp_status label_file_apply(fsp_run *run, const label_file *file, fsp_data *data);
