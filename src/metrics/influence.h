/* How much each row moves a metric. */
#pragma once

#include "metrics/metrics.h"

/* In scratch, for each row, what the metric would lose without it, to first order. They sum to 0.
 * For AUC these are DeLong's components. */
FSP_MUST_USE fsp_status metric_influences(fsp_run *run, metric_id id, const predicted_rows *rows,
                                          double **influences);
