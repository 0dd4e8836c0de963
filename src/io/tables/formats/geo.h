/* The series matrix of the Gene Expression Omnibus. */
#pragma once

#include "io/tables/formats.h"

bool geo_recognises(const table_request *request);
/* With `for_labels`, its table may be empty. */
FSP_MUST_USE fsp_status geo_unwrap(fsp_run *run, table_request *request, bool for_labels);
