/* A caller's data frame as a data set. */
#pragma once

#include "io/tables/formats.h"

FSP_MUST_USE fsp_status frame_read(fsp_run *run, const table_request *request,
                                   const fsp_frame *frame, fsp_data *data);
