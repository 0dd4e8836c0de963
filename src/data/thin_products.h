/* The products of products.h for dense values and a few vectors, each in one pass over the values
 * and without a copy of them. They leave scratch for the caller to rewind. */
#pragma once

#include "data/products.h"

bool thin_products_suit(const centred_data *x, size_t vectors);

/* Each works in floats if `in_floats`, and again in doubles if those overflow. */
typedef fsp_status thin_product(fsp_run *run, const centred_data *x, bool in_floats, matrix factor,
                                matrix result);

/* result = Z B, where Z = X - origin. B may be transposed. */
FSP_MUST_USE thin_product thin_times;
/* result = Z' R. Either may be transposed. */
FSP_MUST_USE thin_product thin_transposed_times;
/* result = Z' Z B */
FSP_MUST_USE thin_product thin_scatter_times;
