/* The cases in which a sparse regression on class targets would leave nothing. */
#pragma once

#include "solvers/lasso/scaled_ridge.h"

/* `strengths` holds a norm of each feature's correlations with the targets. */
FSP_MUST_USE fsp_status check_class_signal(fsp_run *run, const regression *problem,
                                           const double *strengths);
FSP_MUST_USE fsp_status check_penalty(fsp_run *run, double mu, double largest_mu);
