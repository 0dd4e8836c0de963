/* The likeliest class is kept out of the sums of exponentials, so that a loss far below rounding
 * error keeps its digits. Separable data in large units has such a minimum. */
#include "solvers/logistic/loss.h"

#include "base/parallel.h"

#include <math.h>

static const double least_curvature = 1e-200;

static line_point binary_row(const logistic_loss *loss, size_t row, double step, double cost)
{
    double sign = loss->labels[row] ? -1 : 1, change = loss->direction.values[row];
    double against = sign * (loss->margins.values[row] + step * change);
    double odds = exp(-fabs(against)), likelier = 1 / (1 + odds);
    double residual = cost * sign * (against > 0 ? likelier : odds * likelier);
    double curvature = cost * odds * likelier * likelier;
    loss->residuals.values[row] = residual;
    loss->curvatures[row] = curvature + least_curvature;
    return (line_point){cost * (log1p(odds) + (against > 0 ? against : 0)), residual * change,
                        curvature * change * change};
}

static line_point multinomial_row(const logistic_loss *loss, size_t row, double step, double cost)
{
    size_t classes = loss->margins.columns, label = (size_t)loss->labels[row], best = label;
    const double *margins = matrix_row(loss->margins, row);
    const double *changes = matrix_row(loss->direction, row);
    double *odds = matrix_row(loss->residuals, row);
    for (size_t c = 0; c < classes; c++)
        odds[c] = margins[c] + step * changes[c];
    double top = odds[label];
    for (size_t c = 0; c < classes; c++)
        if (odds[c] > top)
            top = odds[best = c];
    double behind = top - odds[label];
    for (size_t c = 0; c < classes; c++)
        odds[c] = exp(odds[c] - top);
    odds[best] = 0;

    double rest = 0, squares = 0, first = 0, second = 0;
    for (size_t c = 0; c < classes; c++) {
        double change = changes[c] - changes[best];
        rest += odds[c];
        squares += odds[c] * odds[c];
        first += odds[c] * change;
        second += odds[c] * change * change;
    }
    double share = 1 / (1 + rest), mean = first * share;
    odds[best] = 1;
    odds[label] = label == best ? -rest : odds[label] - 1 - rest;
    for (size_t c = 0; c < classes; c++)
        odds[c] *= cost * share;
    loss->curvatures[row] =
        cost * (rest * (2 + rest) - squares) * share * share / (double)classes + least_curvature;
    return (line_point){cost * (log1p(rest) + behind),
                        cost * (mean + (changes[best] - changes[label])),
                        cost * (second * share - mean * mean)};
}

static void add_point(line_point *sum, line_point part)
{
    sum->value += part.value;
    sum->slope += part.slope;
    sum->curvature += part.curvature;
}

enum { MOST_PARTS = 32 };

typedef struct evaluation {
    const logistic_loss *loss;
    double step;
    size_t grain;
    line_point parts[MOST_PARTS];
} evaluation;

static fsp_status evaluate_rows(fsp_run *run, void *shared, size_t begin, size_t end)
{
    (void)run;
    evaluation *job = shared;
    const logistic_loss *loss = job->loss;
    line_point sum = {0};
    for (size_t i = begin; i < end; i++) {
        double cost = loss->weights ? loss->c * loss->weights[i] : loss->c;
        add_point(&sum, loss->margins.columns == 1 ? binary_row(loss, i, job->step, cost)
                                                   : multinomial_row(loss, i, job->step, cost));
    }
    job->parts[begin / job->grain] = sum;
    return FSP_OK;
}

fsp_status loss_at(fsp_run *run, const logistic_loss *loss, double step, line_point *result)
{
    size_t rows = loss->margins.rows;
    size_t grain = max_size(grain_for(32 * (loss->margins.columns + 1)), rows / MOST_PARTS + 1);
    evaluation job = {.loss = loss, .step = step, .grain = grain};
    FSP_TRY(parallel_for(run, rows, grain, evaluate_rows, &job));
    *result = (line_point){0};
    for (size_t part = 0; part < MOST_PARTS; part++)
        add_point(result, job.parts[part]);
    return FSP_OK;
}
