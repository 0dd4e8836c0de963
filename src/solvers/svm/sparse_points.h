/* Centred rows that are not filled in: point i is row i of a sparse matrix E, less E's mean. */
#pragma once

#include "data/values.h"

typedef struct sparse_points {
    fsp_data excess; /* E, as reals */
    double *mean;
    /* The product of points i and j is E[i].E[j] - along[i] - along[j]. */
    double *along;
} sparse_points;

/* In scratch. The points are (row - mean) / unit, where the unit is the largest size of any such
 * difference. `norms` gets their squared norms. */
FSP_MUST_USE fsp_status sparse_points_of(fsp_run *run, const fsp_data *data, const double *mean,
                                         sparse_points *points, double *unit, double *norms);

/* A sum of multiples of points. */
typedef struct point_sum {
    double *excess; /* that of the rows of E, with a value per feature */
    double factors, along;
} point_sum;

/* Empty, in scratch. */
FSP_MUST_USE fsp_status point_sum_new(fsp_run *run, const sparse_points *points, point_sum *sum);
void point_sum_add(const sparse_points *points, size_t row, double factor, point_sum *sum);
double point_sum_dot(const sparse_points *points, const point_sum *sum, size_t row);

/* Rows that are visited at random arrive in time only if they are asked for early. */
static inline void point_prefetch(const sparse_points *points, size_t row)
{
    enum { PER_LINE = 8, LINES = 4 };
    const fsp_data *e = &points->excess;
    int64_t first = e->row_starts[row];
    for (int64_t k = first; k < first + LINES * PER_LINE; k += PER_LINE) {
        int64_t place = k < e->row_starts[row + 1] ? k : first;
        __builtin_prefetch(e->reals + place);
        __builtin_prefetch(e->columns + place);
    }
}

/* Earlier still, since point_prefetch would wait to learn where the row is. */
static inline void point_prefetch_place(const sparse_points *points, size_t row)
{
    __builtin_prefetch(points->excess.row_starts + row);
    __builtin_prefetch(points->along + row);
}
