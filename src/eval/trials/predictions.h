/* The tested rows' scores: how many of them an evaluation keeps, and how the caller gets them. Rows
 * times classes times repeats can be far more than the data, so metrics are tallied in the trials
 * and need none of them. */
#pragma once

#include "eval/trials/evaluation.h"

/* Sets scored_trials. Refuses a request for more predictions than fit in memory. */
FSP_MUST_USE fsp_status predictions_plan(fsp_run *run, evaluation *job);
/* The first trials, whose rows the curves pool. They are whole repeats, and perhaps none. */
size_t trials_in_curves(const evaluation *job);
size_t trials_scored_in_control(const evaluation *job);

/* Serves the options `tested` and `predictions`. */
FSP_MUST_USE fsp_status predictions_deliver(fsp_run *run, const evaluation *job);
