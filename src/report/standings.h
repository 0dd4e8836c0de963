/* The results of an evaluation or a reproduction, best first by its metric. */
#pragma once

#include "base/sort.h"
#include "report/shown_metric.h"

typedef struct standings {
    const json_t *document;
    shown_metric metric;
    size_t count;
    ranked *order;
    /* By place: the pipeline's short name, else its text if that is short, else "Pipeline 3". */
    const char **names;
} standings;

/* In scratch. */
FSP_MUST_USE fsp_status rank_results(fsp_run *run, const json_t *document, standings *field);

static inline const json_t *result_in(const standings *field, size_t place)
{
    return item_at(field->document, "results", field->order[place].index);
}

/* Says what each name stands for. */
void spell_pipelines(page *out, const standings *field);
