/* Open-set identification: face models fitted without some people, and tried on everyone. */
#pragma once

#include "eval/trials/evaluation.h"

/* Refuses options about strangers that the planned evaluation cannot meet. */
FSP_MUST_USE fsp_status open_set_check(fsp_run *run, const evaluation *job);
/* Fills in the margins of one pipeline's outcome in one trial. */
FSP_MUST_USE fsp_status open_set_run(fsp_run *run, const evaluation *job, size_t index,
                                     size_t pipeline);
