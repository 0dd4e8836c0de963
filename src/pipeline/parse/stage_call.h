/* A stage as it is written, with lists of candidates, and the steps that it stands for. */
#pragma once

#include "pipeline/parse/spec.h"

/* Grows by doubling, up to the limit on candidates. */
typedef struct spec_list {
    void *items;
    size_t count;
} spec_list;

typedef struct stage_call {
    const fsp_stage *stage;
    stage_list registry;
    spec_list values[MOST_PARAMS]; /* of texts */
    spec_list members;             /* of fsp_spec */
    void *trial_values;            /* somewhere to check each value as it is read */
} stage_call;

static inline size_t stage_params_size(const fsp_stage *stage)
{
    return stage->params ? stage->params->size : 0;
}

FSP_MUST_USE fsp_status too_many_candidates(fsp_run *run);
FSP_MUST_USE fsp_status spec_list_add(fsp_run *run, arena *owner, spec_list *items,
                                      const void *item, size_t size);
/* Adds a step for every combination of the call's values and its members' candidates. */
FSP_MUST_USE fsp_status stage_call_expand(fsp_run *run, arena *owner, const stage_call *call,
                                          spec_list *steps);
