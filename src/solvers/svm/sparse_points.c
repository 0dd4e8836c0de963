#include "solvers/svm/sparse_points.h"

#include <math.h>

/* What to take from each column's stored values: its fill, so that it stays sparse, or its mean if
 * every row stores it, so that it keeps its digits. */
static fsp_status find_bases(fsp_run *run, const fsp_data *data, const double *mean, double **bases,
                             double *unit)
{
    size_t *counts;
    double largest = 0;
    TRY_SCRATCH_ZEROS(run, counts, data->features);
    TRY_SCRATCH(run, *bases, data->features);
    for (size_t k = data_row_start(data, 0); k < data_row_start(data, data->rows); k++) {
        double size = fabs(data_value_at(data, k) - mean[data->columns[k]]);
        largest = size > largest ? size : largest;
        counts[data->columns[k]]++;
    }
    for (size_t j = 0; j < data->features; j++) {
        (*bases)[j] = counts[j] == data->rows ? mean[j] : data_fill(data, j);
        largest = fmax(largest, fabs((*bases)[j] - mean[j]));
    }
    *unit = isnormal(largest) ? largest : 1;
    return FSP_OK;
}

fsp_status sparse_points_of(fsp_run *run, const fsp_data *data, const double *mean,
                            sparse_points *points, double *unit, double *norms)
{
    size_t first = data_row_start(data, 0);
    double *bases, *values, mean_square = 0;
    int64_t *starts;
    FSP_TRY(find_bases(run, data, mean, &bases, unit));
    TRY_SCRATCH(run, values, data_stored(data));
    TRY_SCRATCH(run, starts, data->rows + 1);
    TRY_SCRATCH(run, points->mean, data->features);
    TRY_SCRATCH(run, points->along, data->rows);
    points->excess = (fsp_data){.rows = data->rows,
                                .features = data->features,
                                .reals = values,
                                .row_starts = starts,
                                .columns = data->columns + first};
    double factor = 1 / *unit;
    for (size_t j = 0; j < data->features; j++) {
        points->mean[j] = (mean[j] - bases[j]) * factor;
        mean_square += points->mean[j] * points->mean[j];
    }
    starts[0] = 0;
    for (size_t i = 0; i < data->rows; i++) {
        double square = 0, along = -mean_square / 2;
        starts[i + 1] = data->row_starts[i + 1] - data->row_starts[0];
        for (int64_t k = starts[i]; k < starts[i + 1]; k++) {
            int32_t j = points->excess.columns[k];
            values[k] = (data_value_at(data, first + (size_t)k) - bases[j]) * factor;
            square += values[k] * values[k];
            along += values[k] * points->mean[j];
        }
        points->along[i] = along;
        norms[i] = fmax(square - 2 * along, 0);
    }
    return FSP_OK;
}

fsp_status point_sum_new(fsp_run *run, const sparse_points *points, point_sum *sum)
{
    *sum = (point_sum){0};
    TRY_SCRATCH_ZEROS(run, sum->excess, points->excess.features);
    return FSP_OK;
}

void point_sum_add(const sparse_points *points, size_t row, double factor, point_sum *sum)
{
    const fsp_data *e = &points->excess;
    for (int64_t k = e->row_starts[row]; k < e->row_starts[row + 1]; k++)
        sum->excess[e->columns[k]] += factor * e->reals[k];
    sum->factors += factor;
    sum->along += factor * points->along[row];
}

double point_sum_dot(const sparse_points *points, const point_sum *sum, size_t row)
{
    const fsp_data *e = &points->excess;
    double product = 0;
#pragma omp simd reduction(+ : product)
    for (int64_t k = e->row_starts[row]; k < e->row_starts[row + 1]; k++)
        product += e->reals[k] * sum->excess[e->columns[k]];
    return product - sum->factors * points->along[row] - sum->along;
}
