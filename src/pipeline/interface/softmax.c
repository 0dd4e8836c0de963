#include "pipeline/interface/softmax.h"

#include "kernels/kernels.h"

#include <math.h>

static double subtract_best(double *margins, size_t classes)
{
    double best = -INFINITY;
    for (size_t c = 0; c < classes; c++) {
        if (!isfinite(margins[c]))
            margins[c] = -INFINITY;
        best = margins[c] > best ? margins[c] : best;
    }
    for (size_t c = 0; c < classes; c++)
        margins[c] = isfinite(best) ? margins[c] - best : 0;
    return best;
}

static double divide_by_total(double *odds, size_t classes)
{
    double total = 0;
    for (size_t c = 0; c < classes; c++)
        total += odds[c];
    for (size_t c = 0; c < classes; c++)
        odds[c] /= total;
    return total;
}

double softmax(double *margins, size_t classes)
{
    double best = subtract_best(margins, classes);
    kernels()->vector->exponentials(margins, classes);
    return best + log(divide_by_total(margins, classes));
}

void softmax_rows(double *margins, size_t rows, size_t classes)
{
    for (size_t i = 0; i < rows; i++)
        subtract_best(margins + i * classes, classes);
    kernels()->vector->exponentials(margins, rows * classes);
    for (size_t i = 0; i < rows; i++)
        divide_by_total(margins + i * classes, classes);
}
