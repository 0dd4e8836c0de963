/* The targets whose least-squares fit spans LDA's subspace (Gu, Li and Han, 2011, equation 6):
 * H[i][k] = sqrt(n / n_k) [row i is of class k] - sqrt(n_k / n). Its columns sum to zero. */
#pragma once

#include "data/class_moments.h"
#include "solvers/span.h"

/* Rows x classes, in scratch. A class without rows gets a column of zeros. */
FSP_MUST_USE fsp_status class_targets(fsp_run *run, const fsp_data *train, matrix *targets);
/* `scale` times H', in scratch, with the rows weighted as those of a SPAN_WEIGHTED span are. */
FSP_MUST_USE fsp_status class_targets_by_class(fsp_run *run, const data_span *span, double scale,
                                               matrix *result);
/* H'X without H: overwrites row k of the means with `scale` sqrt(n_k) times the mean of class k in
 * the span's X. A scale of sqrt(n) gives H'X. */
void class_means_to_products(const data_span *span, const class_moments *moments, double scale);
/* An orthogonal basis of the same span, each column of squared length n: every class but the last
 * against those after it. Rows x (classes with rows - 1), in scratch. */
FSP_MUST_USE fsp_status class_contrasts(fsp_run *run, const fsp_data *train, matrix *targets);
/* The Q, classes x contrasts, with orthonormal columns, for which H = contrasts Q'. In scratch. */
FSP_MUST_USE fsp_status contrasts_to_targets(fsp_run *run, const fsp_data *train, matrix contrasts,
                                             matrix *rotation);
