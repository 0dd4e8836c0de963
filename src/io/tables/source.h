/* A table's bytes, be they in a file, a pipe or a gzip file. */
#pragma once

#include "io/tables/formats.h"

/* Gives the request its content and size, and a path that can be opened again, for as long as
 * scratch lasts. */
FSP_MUST_USE fsp_status source_open(fsp_run *run, table_request *request);

/* Gives back the memory of the pages that have been read. The content stays valid. */
void source_release(const table_request *request);
