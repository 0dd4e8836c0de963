#include "data/moments.h"

#include "base/parallel.h"
#include "data/class_moments.h"
#include "data/values.h"

#include <float.h>
#include <math.h>

double inverse_deviation(const column_moments *moments, size_t column)
{
    double deviation = sqrt(moments->squares[column] / moments->mass);
    return deviation > 2 * DBL_EPSILON * fabs(moments->means[column]) ? 1 / deviation : 0;
}

fsp_status weighted_column_moments_of(fsp_run *run, const fsp_data *data, column_moments *result)
{
    fsp_data unlabelled = *data;
    unlabelled.labels = NULL;
    class_moments moments;
    FSP_TRY(weighted_class_moments_of(run, &unlabelled, &moments));
    *result = (column_moments){moments.means.values, moments.within, 0, moments.mass};
    for (size_t j = 0; j < data->features; j++) {
        result->squares[j] *= moments.mass;
        result->scatter += result->squares[j];
    }
    return FSP_OK;
}

fsp_status column_moments_of(fsp_run *run, const fsp_data *data, column_moments *result)
{
    fsp_data unweighted = *data;
    unweighted.weights = NULL;
    return weighted_column_moments_of(run, &unweighted, result);
}

fsp_status column_means(fsp_run *run, const fsp_data *data, double **means)
{
    column_moments moments;
    FSP_TRY(column_moments_of(run, data, &moments));
    *means = moments.means;
    return FSP_OK;
}

fsp_status column_nonzeros(fsp_run *run, const fsp_data *data, size_t **counts)
{
    size_t *nonzeros;
    TRY_SCRATCH(run, nonzeros, data->features);
    /* Every row counts as the fill does, until it stores a value. */
    for (size_t j = 0; j < data->features; j++)
        nonzeros[j] = data_fill(data, j) != 0 ? data->rows : 0;
    const fsp_data view = *data; /* which the counts cannot alias */
    size_t end = data_row_start(data, data->rows);
    for (size_t k = data_row_start(data, 0), next = 0; k < end; k++) {
        size_t j = view.columns ? (size_t)view.columns[k] : next;
        nonzeros[j] = nonzeros[j] + (data_value_at(&view, k) != 0) - (data_fill(&view, j) != 0);
        next = j + 1 < view.features ? j + 1 : 0;
    }
    *counts = nonzeros;
    return FSP_OK;
}

void centre_row(const fsp_data *data, size_t row, const double *means, double *centred)
{
    const double *values = data_row(data, row, centred);
    for (size_t j = 0; j < data->features; j++)
        centred[j] = values[j] - means[j];
}

typedef struct centring {
    const fsp_data *data;
    const double *origin;
    matrix result;
} centring;

static fsp_status centre_rows(fsp_run *run, void *shared, size_t begin, size_t end)
{
    (void)run;
    const centring *job = shared;
    for (size_t i = begin; i < end; i++)
        centre_row(job->data, i, job->origin, matrix_row(job->result, i));
    return FSP_OK;
}

fsp_status centred_matrix(fsp_run *run, const fsp_data *data, const double *means, matrix *centred)
{
    FSP_TRY(matrix_new(run, data->rows, data->features, centred));
    centring job = {.data = data, .origin = means, .result = *centred};
    return parallel_for(run, data->rows, grain_for(data->features), centre_rows, &job);
}
