/* Orange's tables, whose header has three lines: names, types and roles. */
#pragma once

#include "io/tables/formats.h"

/* Leaves any other text as it is. */
FSP_MUST_USE fsp_status orange_unwrap(fsp_run *run, table_request *request);
