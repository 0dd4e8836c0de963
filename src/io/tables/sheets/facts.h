/* Labels, groups and weights that stand beside a table's values, as words. */
#pragma once

#include "io/tables/formats.h"

typedef enum fact_kind { FACT_LABEL, FACT_GROUP, FACT_WEIGHT, FACT_KINDS } fact_kind;

typedef struct sample_fact {
    const char *const *words; /* one per sample, NULL where it is missing; or NULL for no fact */
    const char *column;       /* NULL if it has no name */
    const char *source;       /* for the summary, such as "'stim' in sheet.csv" */
    const char *reason;       /* as in data_note */
} sample_fact;

/* Gives them to the data, in place of its own, and says so in the summary. With labelled_only, the
 * data loses its samples without a label. Probes have no groups or weights, and labels only if each
 * has one. */
FSP_MUST_USE fsp_status facts_apply(fsp_run *run, const table_request *request,
                                    sample_fact facts[FACT_KINDS], fsp_data *data);
