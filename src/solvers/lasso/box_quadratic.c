/* Projected gradient, scaled by the diagonal, with the two step lengths of Barzilai and Borwein in
 * turn. A step may raise the objective, though not above its recent values (Dai and Fletcher). */
#include "solvers/lasso/box_quadratic.h"

#include "kernels/kernels.h"

#include <math.h>

enum { MOST_STEPS = 500, REMEMBERED = 10 };

/* Writes the step and returns its squared length in the diagonal's metric. */
static double projected_step(const quadratic *q, const double *point, const double *downhill,
                             double length, double *step)
{
    double square = 0;
    for (size_t j = 0; j < q->size; j++) {
        double free_step = length * downhill[j] / q->diagonal[j];
        step[j] = free_step > -point[j] ? free_step : -point[j];
        square += step[j] * step[j] * q->diagonal[j];
    }
    return square;
}

static double highest(const double *values)
{
    double result = values[0];
    for (size_t i = 1; i < REMEMBERED; i++)
        result = fmax(result, values[i]);
    return result;
}

fsp_status box_quadratic_descend(fsp_run *run, const quadratic *q, double *b, double accuracy,
                                 double *point)
{
    double *step, *product, recent[REMEMBERED] = {0}, value = 0, length = 1;
    TRY_SCRATCH(run, step, q->size);
    TRY_SCRATCH(run, product, q->size);
    double goal = accuracy * accuracy * projected_step(q, point, b, 1, step);
    for (size_t count = 0; count < MOST_STEPS; count++) {
        if (!(projected_step(q, point, b, 1, step) > goal))
            break;
        double square = projected_step(q, point, b, length, step);
        FSP_TRY(q->times(run, q->self, step, product));
        double slope = kernels()->vector->dot(step, b, q->size);
        double bend = fmax(kernels()->vector->dot(step, product, q->size), 1e-10 * square);
        bool acceptable = value - slope + bend / 2 < highest(recent) - 1e-4 * slope;
        double taken = acceptable ? 1 : fmin(1, slope / bend), product_square = 0;
        for (size_t j = 0; j < q->size; j++) {
            point[j] += taken * step[j];
            b[j] -= taken * product[j];
            product_square += product[j] * product[j] / q->diagonal[j];
        }
        value += taken * (taken * bend / 2 - slope);
        recent[count % REMEMBERED] = value;
        length = count % 2 ? square / bend : fmin(square / bend, bend / product_square);
        FSP_TRY(run_poll(run));
    }
    return FSP_OK;
}
