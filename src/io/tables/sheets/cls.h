/* GenePattern's .cls files, which give the classes of a GCT file's samples. */
#pragma once

#include "io/tables/sheets/sheet.h"

bool cls_recognises(const table_request *source);
FSP_MUST_USE fsp_status cls_read(fsp_run *run, const table_request *source, sample_sheet **sheet);
