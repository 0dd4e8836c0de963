#include "pipeline/interface/softmax.h"

#include "kernels/kernels.h"

#include <math.h>

double softmax(double *margins, size_t classes)
{
    double best = -INFINITY, total = 0;
    for (size_t c = 0; c < classes; c++) {
        if (!isfinite(margins[c]))
            margins[c] = -INFINITY;
        best = margins[c] > best ? margins[c] : best;
    }
    for (size_t c = 0; c < classes; c++)
        margins[c] = isfinite(best) ? margins[c] - best : 0;
    kernels()->vector->exponentials(margins, classes);
    for (size_t c = 0; c < classes; c++)
        total += margins[c];
    for (size_t c = 0; c < classes; c++)
        margins[c] /= total;
    return best + log(total);
}
