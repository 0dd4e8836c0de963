/* Open-set identification: face models fitted without some people, and tried on everyone. */
#pragma once

#include "eval/trials/trials.h"

/* Refuses options about strangers that the planned evaluation cannot meet. */
FSP_MUST_USE fsp_status open_set_check(fsp_run *run, const evaluation *job);
/* Runs the trials, and adds "strangers" and each result's "open_set" to the job's document. */
FSP_MUST_USE fsp_status open_set_evaluate(fsp_run *run, const evaluation *job, json_t *document);
