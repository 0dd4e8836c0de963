/* Which columns of a sample sheet give the labels, the groups and the weights. */
#pragma once

#include "io/tables/sheets/facts.h"
#include "io/tables/sheets/sheet.h"

/* Whether the labels are the sheet's to give, or else the table's. */
FSP_MUST_USE fsp_status sheet_gives_labels(fsp_run *run, const table_request *request,
                                           const sample_sheet *sheet, bool *gives);

/* Fills in what the sheet says about the data's samples, which need only their number and names. */
FSP_MUST_USE fsp_status sheet_find_facts(fsp_run *run, const table_request *request,
                                         sample_sheet *sheet, bool with_labels,
                                         const fsp_data *data, sample_fact facts[FACT_KINDS]);

/* The labels that the request's sheet will give to these samples, if any. `names` may be NULL. */
FSP_MUST_USE fsp_status sheet_peek_labels(fsp_run *run, const table_request *request,
                                          const char *const *names, size_t samples,
                                          const char *const **labels);

/* Where there is no table of columns to look in: refuses an option that names a column neither of
 * this sheet nor of the request's, and suggests those that there are. */
FSP_MUST_USE fsp_status sheet_check_options(fsp_run *run, const table_request *request,
                                            const sample_sheet *sheet);
