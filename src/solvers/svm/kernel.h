/* Kernel values between training rows, a block at a time. */
#pragma once

#include "linalg/linalg.h"
#include "solvers/svm/sparse_points.h"

/* The rows less their mean, which changes neither kind of machine, in units that cannot overflow.
 */
typedef struct svm_points {
    const fsp_data *data;
    double *mean, unit;
    matrix rows;          /* without values once they are dropped, or if the data is sparse */
    sparse_points sparse; /* which serve the linear kernel alone */
    arena before_rows;
    double *norms;   /* squared */
    matrix products; /* of all rows; without values if that would far outgrow the data */
} svm_points;

static inline bool svm_points_are_sparse(const svm_points *points)
{
    return data_is_sparse(points->data);
}

typedef struct svm_kernel {
    const svm_points *points;
    double gamma; /* in the points' units; 0 for the linear kernel */
} svm_kernel;

typedef struct row_list {
    const size_t *rows;
    size_t count;
} row_list;

/* In scratch. */
FSP_MUST_USE fsp_status svm_points_of(fsp_run *run, const fsp_data *data, svm_points *points);
/* Frees the rows, and any scratch taken since, if the products can stand in for them. A model's
 * vectors then reuse that memory. */
void svm_points_drop_rows(fsp_run *run, svm_points *points);
/* Writes (a row of `data` - mean) / unit. */
void svm_point(const fsp_data *data, size_t row, const double *mean, double unit, double *point);
/* 1 / (features x the variance of all the data's values), in the points' units. */
double svm_usual_gamma(const svm_points *points);
FSP_MUST_USE fsp_status svm_copy_points(fsp_run *run, const svm_points *points, row_list list,
                                        matrix copies);
/* sums = factors' x the listed points */
FSP_MUST_USE fsp_status svm_combine_points(fsp_run *run, const svm_points *points, row_list list,
                                           matrix factors, matrix sums);

/* block[i][j] = K(down[i], across[j]) */
FSP_MUST_USE fsp_status svm_kernel_block(fsp_run *run, svm_kernel kernel, row_list down,
                                         row_list across, matrix block);
/* values[i] -= the sum over j of factors[j] K(sources[j], targets[i]) */
FSP_MUST_USE fsp_status svm_kernel_subtract(fsp_run *run, svm_kernel kernel, row_list sources,
                                            const double *factors, row_list targets,
                                            double *values);
