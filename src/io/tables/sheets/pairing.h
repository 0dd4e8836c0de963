/* Which row of a sample sheet describes each sample of a table. */
#pragma once

#include "io/tables/sheets/sheet.h"

typedef struct pairing {
    const sheet_column *names; /* or row numbers; NULL if it has neither */
    const int32_t *rows;       /* of each sample; negative if the sheet does not list it */
    bool in_order;
} pairing;

/* The most of these names that one column of the sheet lists, in any of their spellings. */
FSP_MUST_USE fsp_status pairing_count(fsp_run *run, const sample_sheet *sheet,
                                      const char *const *names, size_t count, size_t *listed);

/* Also settles whether the sheet has a header. The result lives in scratch. */
FSP_MUST_USE fsp_status pairing_find(fsp_run *run, const table_request *request,
                                     sample_sheet *sheet, const fsp_data *data, pairing *pairs);
