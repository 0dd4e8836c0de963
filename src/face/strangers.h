/* Tells whether a face is really the person whom it most resembles. */
#pragma once

#include "pipeline/fit/model.h"

/* For a model whose gallery already holds "crops" and "labels", the same as in `crops`. Fits
 * model->descriptor and adds the diagnostics "threshold" and "false_accept" to the gallery. A rate
 * of 1 accepts everything. */
FSP_MUST_USE fsp_status strangers_calibrate(fsp_run *run, const fsp_data *crops,
                                            double false_accept, fsp_model *model);
/* After a load, and after "crops" and "labels" have been checked. */
FSP_MUST_USE fsp_status strangers_validate(fsp_run *run, const fsp_model *model);

/* Per probe, which has the form of the crops: how far its match with the claimed person lies above
 * the threshold. A positive margin accepts. Margins are finite; a claim of -1 gets the lowest. */
FSP_MUST_USE fsp_status strangers_judge(fsp_run *run, const fsp_model *model,
                                        const fsp_data *probes, const int32_t *claimed,
                                        double *margins);
/* Rises with the margin from 0 to 1, and is 0.5 at the threshold. */
double strangers_confidence(double margin);
