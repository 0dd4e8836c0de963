#include "solvers/elastic_net/columns.h"

#include "base/memory.h"
#include "base/parallel.h"

#include <math.h>

enum { STRIP = 16 }; /* of dense columns, which are read together */

typedef struct copying {
    const fsp_data *data;
    fsp_data by_columns; /* if it is sparse */
    const double *means;
    double *values;
    data_column *columns;
} copying;

static fsp_status copy_dense(fsp_run *run, void *shared, size_t begin, size_t end)
{
    (void)run;
    const copying *job = shared;
    size_t rows = job->data->rows, features = job->data->features;
    for (size_t first = begin; first < end; first += STRIP)
        for (size_t i = 0; i < rows; i++)
            for (size_t j = first; j < min_size(first + STRIP, end); j++)
                job->values[j * rows + i] =
                    data_value_at(job->data, i * features + j) - job->means[j];
    for (size_t j = begin; j < end; j++)
        job->columns[j] = (data_column){.values = job->values + j * rows, .count = rows};
    return FSP_OK;
}

static fsp_status copy_sparse(fsp_run *run, void *shared, size_t begin, size_t end)
{
    (void)run;
    const copying *job = shared;
    const fsp_data *source = &job->by_columns;
    for (size_t j = begin; j < end; j++) {
        size_t first = data_row_start(source, j), count = data_row_start(source, j + 1) - first;
        bool full = count == job->data->rows;
        double shift = full ? job->means[j] : data_fill(job->data, j);
        for (size_t k = first; k < first + count; k++)
            job->values[k] = data_value_at(source, k) - shift;
        job->columns[j] = (data_column){full ? NULL : source->columns + first, job->values + first,
                                        count, job->means[j] - shift};
    }
    return FSP_OK;
}

fsp_status columns_of(fsp_run *run, const fsp_data *data, const double *means,
                      data_column **columns)
{
    copying job = {.data = data, .means = means};
    FSP_TRY(memory_claim(run, (double)data_stored(data) * sizeof(double), SMALLER_DATA_REMEDY));
    TRY_SCRATCH(run, job.values, data_stored(data));
    TRY_SCRATCH(run, job.columns, data->features);
    *columns = job.columns;
    size_t grain = STRIP * grain_for(STRIP * (1 + data_stored(data) / data->features));
    if (!data_is_sparse(data))
        return parallel_for(run, data->features, grain, copy_dense, &job);
    FSP_TRY(data_by_columns(run, data, &job.by_columns));
    return parallel_for(run, data->features, grain, copy_sparse, &job);
}

void column_add(const data_column *column, double factor, double *restrict sums)
{
    if (!column->rows)
        add_multiple(factor, column->values, column->count, sums);
    else
        for (size_t k = 0; k < column->count; k++)
            sums[column->rows[k]] += factor * column->values[k];
}

void column_add_weighted(const data_column *column, double factor, const double *weights,
                         double *restrict sums)
{
    if (!column->rows)
        for (size_t i = 0; i < column->count; i++)
            sums[i] += factor * column->values[i] * weights[i];
    else
        for (size_t k = 0; k < column->count; k++)
            sums[column->rows[k]] += factor * column->values[k] * weights[column->rows[k]];
}

weighted_moments column_weighted_moments(const data_column *column, const double *weights,
                                         double total)
{
    double sum = 0, squares = 0;
    for (size_t k = 0; k < column->count; k++) {
        double term = column->values[k] * weights[column_row(column, k)];
        sum += term;
        squares += term * column->values[k];
    }
    const double rounding = 1e-14;
    double mean = sum / total;
    return (weighted_moments){mean, fmax(squares - sum * mean, rounding * squares)};
}
