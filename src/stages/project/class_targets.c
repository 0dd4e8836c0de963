#include "stages/project/class_targets.h"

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
