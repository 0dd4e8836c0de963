/* GenePattern's GCT, versions 1.2 and 1.3. */
#pragma once

#include "io/tables/formats.h"

bool gct_recognises(const table_request *request);
FSP_MUST_USE fsp_status gct_unwrap(fsp_run *run, table_request *request);
