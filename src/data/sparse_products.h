/* The products of products.h for sparse values. No factor is transposed. */
#pragma once

#include "data/products.h"

FSP_MUST_USE fsp_status sparse_times(fsp_run *run, const centred_data *x, matrix b, matrix result);
FSP_MUST_USE fsp_status sparse_transposed_times(fsp_run *run, const centred_data *x, matrix r,
                                                matrix result);
