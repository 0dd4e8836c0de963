#include "stage/softmax.h"

#include <math.h>

double softmax(double *margins, size_t classes)
{
    double best = -INFINITY, total = 0;
    for (size_t c = 0; c < classes; c++) {
        margins[c] = isfinite(margins[c]) ? margins[c] : -INFINITY;
        best = margins[c] > best ? margins[c] : best;
    }
    for (size_t c = 0; c < classes; c++) {
        margins[c] = isfinite(best) ? exp(margins[c] - best) : 1;
        total += margins[c];
    }
    for (size_t c = 0; c < classes; c++)
        margins[c] /= total;
    return best + log(total);
}
