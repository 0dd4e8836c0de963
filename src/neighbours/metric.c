#include "neighbours/metric.h"

#include "kernels/kernels.h"

#include <float.h>
#include <math.h>

point metric_point(metric kind, const fsp_data *data, size_t row, double *buffer)
{
    const double *values = data_row(data, row, buffer);
    if (kind == METRIC_EUCLIDEAN)
        return (point){values, 0};
    double length = sqrt(kernels()->vector->dot(values, values, data->features));
    double factor = length > 0 ? 1 / length : 0;
    for (size_t j = 0; j < data->features; j++)
        buffer[j] = values[j] * factor;
    return (point){buffer, factor == 0};
}

double squared_separation(point a, point b, size_t features)
{
    double sum = kernels()->vector->squared_distance(a.values, b.values, features);
    return sum < DBL_MAX ? sum + a.apart + b.apart : DBL_MAX;
}

double metric_distance(metric kind, double squared)
{
    return kind == METRIC_COSINE ? squared / 2 : sqrt(squared);
}
