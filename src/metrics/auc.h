/* The area under the ROC curve of each class against the rest: the chance that a row of the class
 * gets a higher score for it than another row does, with ties counting half.
 *
 * Rows are ranked within a fold, because the scores of two fitted models are on different scales.
 * A fold without the class, or with nothing else, gives that class no weight. Of two classes, only
 * the second is measured. */
#pragma once

#include "metrics/metrics.h"

FSP_MUST_USE fsp_status tally_auc(fsp_run *run, const predicted_rows *rows, metric_part *parts);
