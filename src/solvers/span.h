/* The space that centred data X spans, reached through the smaller of X X' and X'X. X itself is
 * never held whole: it is centred a block at a time. Results are in scratch. */
#pragma once

#include "data/data.h"
#include "linalg/lanczos.h"

/* Scatter below this share of the total is rounding error. */
#define NEGLIGIBLE_SCATTER 1e-13

typedef struct data_span {
    const fsp_data *data;
    double *mean;
    bool wide;      /* fewer rows than features */
    matrix gram;    /* X X' if wide, else X'X */
    double scatter; /* the sum of X's squares */
} data_span;

/* Claims the memory for so many copies of the Gram matrix and vectors among the features. */
FSP_MUST_USE fsp_status span_claim(fsp_run *run, const fsp_data *data, size_t grams,
                                   size_t directions);
FSP_MUST_USE fsp_status span_of(fsp_run *run, const fsp_data *data, data_span *span);
/* Centring takes one dimension from the rows. */
size_t span_largest_rank(const fsp_data *data);

/* result = C X. The coefficients C may be transposed. */
FSP_MUST_USE fsp_status combine_centred_rows(fsp_run *run, const fsp_data *data, const double *mean,
                                             matrix coefficients, matrix result);
/* Turns rows in the Gram matrix's coordinates into directions among the features: C X if the data
 * is wide, and otherwise C itself. */
FSP_MUST_USE fsp_status span_directions(fsp_run *run, const data_span *span, matrix coefficients,
                                        matrix *directions);

/* Drops the eigenpairs that lie beyond the data's rank. */
void span_drop_null_pairs(const data_span *span, eigenpairs *pairs);
