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

fsp_status class_targets_by_class(fsp_run *run, const fsp_data *train, double scale, matrix *result)
{
    matrix targets;
    FSP_TRY(class_targets(run, train, &targets));
    FSP_TRY(matrix_new(run, targets.columns, targets.rows, result));
    for (size_t k = 0; k < targets.columns; k++)
        for (size_t i = 0; i < targets.rows; i++)
            matrix_row(*result, k)[i] = scale * matrix_row(targets, i)[k];
    return FSP_OK;
}

fsp_status class_contrasts(fsp_run *run, const fsp_data *train, matrix *targets)
{
    size_t *sizes, present, later = train->rows;
    FSP_TRY(data_class_sizes(run, train, &sizes, &present));
    FSP_TRY(matrix_new(run, train->rows, present - 1, targets));
    for (size_t k = 0, column = 0; column < targets->columns; k++) {
        if (!sizes[k])
            continue;
        later -= sizes[k];
        double ratio = (double)later / (double)sizes[k];
        double inside = sqrt(ratio * (double)train->rows / (double)(later + sizes[k]));
        for (size_t i = 0; i < train->rows; i++) {
            size_t label = (size_t)train->labels[i];
            matrix_row(*targets, i)[column] = label == k ? inside : label > k ? -inside / ratio : 0;
        }
        column++;
    }
    return FSP_OK;
}
