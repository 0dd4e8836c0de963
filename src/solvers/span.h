/* The space that centred data X spans, reached through the smaller of X X' and X'X. X itself is
 * never held whole: it is centred a block at a time. Results are in scratch. */
#pragma once

#include "data/products.h"
#include "linalg/lanczos.h"

/* Scatter below this share of the total is rounding error. */
#define NEGLIGIBLE_SCATTER 1e-13

/* What is done to X after centring. */
enum {
    SPAN_STANDARDIZED = 1, /* each column is divided by its standard deviation */
    SPAN_WEIGHTED = 2 /* each row is multiplied by the root of its weight, which the mean counts */
};

typedef struct data_span {
    const fsp_data *data;
    centred_data x;
    double *mean, *squares; /* by column: the data's mean, and the squared length in X */
    bool wide;              /* fewer rows than features */
    matrix gram;            /* X X' if wide, else X'X; no values until it is formed */
    double scatter;         /* the sum of X's squares */
    double mass;            /* the rows' weight, which is their number unless SPAN_WEIGHTED */
} data_span;

/* Claims the memory for so many copies of the Gram matrix and vectors among the features. */
FSP_MUST_USE fsp_status span_claim(fsp_run *run, const fsp_data *data, size_t grams,
                                   size_t directions);
/* All but the Gram matrix, the Gram matrix, and both without scaling. */
FSP_MUST_USE fsp_status span_begin(fsp_run *run, const fsp_data *data, unsigned scaling,
                                   data_span *span);
FSP_MUST_USE fsp_status span_form_gram(fsp_run *run, data_span *span);
FSP_MUST_USE fsp_status span_of(fsp_run *run, const fsp_data *data, data_span *span);
/* Whether the data is dense floats whose squares suit the range of floats. */
bool span_fits_floats(const data_span *span);
/* result = gram B, from two products with X. `room` has a row for each of X's longer side. */
FSP_MUST_USE fsp_status span_gram_times(fsp_run *run, const data_span *span, matrix b, matrix room,
                                        matrix result);
/* Writes X X' if `wide`, else X'X. Unless X is `in_doubles`, the squares of dense floats must lie
 * within float32's range. */
FSP_MUST_USE fsp_status centred_gram(fsp_run *run, const centred_data *x, bool wide, matrix gram);

/* Whether so few values are stored that scanning them beats BLAS on dense blocks. */
bool scanning_is_cheaper(const fsp_data *data);
/* The number of stored values below which that holds, for data of this shape. */
size_t most_worth_scanning(const fsp_data *data);
/* How many products of X'X with `vectors` vectors cost as much as one system's share of forming
 * the Gram matrix, and factoring it. */
double span_passes_per_gram(const fsp_data *data, size_t systems, size_t vectors);

/* Centring takes one dimension from the rows. */
size_t span_largest_rank(const fsp_data *data);

/* An upper bound on the rank that needs no Gram matrix: repeated rows and columns count once, and
 * constant columns not at all. */
FSP_MUST_USE fsp_status span_distinct_rank(fsp_run *run, const data_span *span, size_t *rank);

/* Turns rows in the Gram matrix's coordinates into directions among the features: C X if the data
 * is wide, and otherwise C itself. */
FSP_MUST_USE fsp_status span_directions(fsp_run *run, const data_span *span, matrix coefficients,
                                        matrix *directions);

/* Drops the eigenpairs that lie beyond the data's rank. */
void span_drop_null_pairs(const data_span *span, eigenpairs *pairs);
