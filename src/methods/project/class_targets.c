#include "methods/project/class_targets.h"

#include <math.h>
#include <string.h>

fsp_status class_targets(fsp_run *run, const fsp_data *train, matrix *targets)
{
    size_t *sizes, present;
    double *outside;
    FSP_TRY(data_class_sizes(run, train, &sizes, &present));
    TRY_SCRATCH(run, outside, train->classes);
    for (size_t k = 0; k < train->classes; k++)
        outside[k] = -sqrt((double)sizes[k] / (double)train->rows);

    FSP_TRY(matrix_new(run, train->rows, train->classes, targets));
    for (size_t i = 0; i < train->rows; i++) {
        double *row = memcpy(matrix_row(*targets, i), outside, train->classes * sizeof *outside);
        row[train->labels[i]] -= 1 / outside[train->labels[i]];
    }
    return FSP_OK;
}

fsp_status class_targets_by_class(fsp_run *run, const data_span *span, double scale, matrix *result)
{
    const fsp_data *train = span->data;
    double *masses, total;
    FSP_TRY(data_class_masses(run, train, &masses, &total));
    FSP_TRY(matrix_new(run, train->classes, train->rows, result));
    for (size_t k = 0; k < train->classes; k++) {
        double outside = -sqrt(masses[k] / total), inside = outside ? outside - 1 / outside : 0;
        for (size_t i = 0; i < train->rows; i++)
            matrix_row(*result, k)[i] = scale * ((size_t)train->labels[i] == k ? inside : outside);
    }
    multiply_columns_by(span->x.row_scales, *result);
    return FSP_OK;
}

void class_means_to_products(const data_span *span, const class_moments *moments, double scale)
{
    for (size_t k = 0; k < moments->means.rows; k++) {
        double *row = matrix_row(moments->means, k), root = scale * sqrt(moments->masses[k]);
        for (size_t j = 0; j < moments->means.columns; j++)
            row[j] = root * (row[j] - span->mean[j]);
    }
    multiply_columns_by(span->x.column_scales, moments->means);
}

fsp_status class_contrasts(fsp_run *run, const fsp_data *train, matrix *targets)
{
    size_t *sizes, present, later = train->rows;
    FSP_TRY(data_class_sizes(run, train, &sizes, &present));
    FSP_TRY(matrix_new(run, train->rows, present - 1, targets));
    double *inside, *after; /* each contrast's value in its own class, and in the later ones */
    TRY_SCRATCH(run, inside, present);
    TRY_SCRATCH(run, after, present);
    size_t *columns; /* of each class */
    TRY_SCRATCH(run, columns, train->classes);
    for (size_t k = 0, column = 0; k < train->classes; k++) {
        columns[k] = column;
        if (!sizes[k] || column == targets->columns)
            continue;
        later -= sizes[k];
        double ratio = (double)later / (double)sizes[k];
        inside[column] = sqrt(ratio * (double)train->rows / (double)(later + sizes[k]));
        after[column] = -inside[column] / ratio;
        column++;
    }
    for (size_t i = 0; i < train->rows; i++) {
        size_t own = columns[train->labels[i]];
        double *row = memcpy(matrix_row(*targets, i), after, own * sizeof *row);
        memset(row + own, 0, (targets->columns - own) * sizeof *row);
        if (own < targets->columns)
            row[own] = inside[own];
    }
    return FSP_OK;
}

fsp_status contrasts_to_targets(fsp_run *run, const fsp_data *train, matrix contrasts,
                                matrix *rotation)
{
    size_t *sizes, present;
    FSP_TRY(data_class_sizes(run, train, &sizes, &present));
    *rotation = matrix_of(NULL, train->classes, contrasts.columns);
    TRY_SCRATCH_ZEROS(run, rotation->values, rotation->rows * rotation->columns);
    for (size_t i = 0; i < train->rows; i++) {
        size_t label = (size_t)train->labels[i];
        double root = sqrt((double)sizes[label] / (double)train->rows);
        for (size_t k = 0; k < contrasts.columns; k++)
            matrix_row(*rotation, label)[k] = root * matrix_row(contrasts, i)[k];
    }
    return FSP_OK;
}
