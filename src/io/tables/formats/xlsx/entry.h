/* The bytes of one entry of a zip archive, a piece at a time. */
#pragma once

#include "io/tables/cell.h"

#include <zip.h>

typedef struct zip_entry zip_entry;

/* Both fail with FSP_ERROR_DATA and only the cause as the message. */
FSP_MUST_USE fsp_status entry_open(fsp_run *run, arena *owner, zip_t *zip, const zip_stat_t *facts,
                                   zip_entry **result);
/* The piece lasts until the next call, and is empty at the end. */
FSP_MUST_USE fsp_status entry_read(fsp_run *run, zip_entry *entry, cell *piece);
