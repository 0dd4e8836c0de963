/* Weka's ARFF, as Weka and OpenML write it. */
#pragma once

#include "io/tables/formats.h"

bool arff_recognises(const table_request *request);
FSP_MUST_USE fsp_status arff_unwrap(fsp_run *run, table_request *request);
