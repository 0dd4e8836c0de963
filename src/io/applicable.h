/* Which options of loading apply to which kinds of input. */
#pragma once

#include "base/run.h"

typedef enum input_kind {
    INPUT_FOLDER,
    INPUT_PATH_LIST,
    INPUT_PHOTOS, /* given one by one, or as a model's input */
    INPUT_TEXT,
    INPUT_WORKBOOK,
    INPUT_ARRAYS,
    INPUT_H5AD,
    INPUT_LIBSVM,
    INPUT_MARKET,
    INPUT_FRAME,
    INPUT_KINDS
} input_kind;

/* Refuses an option that has no meaning for this input, unless the options are `reused`. */
FSP_MUST_USE fsp_status check_applicable(fsp_run *run, const fsp_load_options *options,
                                         input_kind kind);
