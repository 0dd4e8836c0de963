/* The matrix that scipy.sparse.save_npz spreads over several arrays. */
#pragma once

#include "io/tables/arrays/variables.h"

/* If the set has those arrays, puts one sparse variable in their place. */
FSP_MUST_USE fsp_status scipy_sparse_assemble(fsp_run *run, variable_set *set);
