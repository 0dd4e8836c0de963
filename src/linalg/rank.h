#pragma once

#include "linalg/linalg.h"

/* The numerical rank of a positive semi-definite matrix: the steps that a pivoted Cholesky
 * factorisation takes before every pivot is at most `negligible`. */
FSP_MUST_USE fsp_status semidefinite_rank(fsp_run *run, matrix a, double negligible, size_t *rank);
