/* The likeliest class is kept out of the sums of exponentials, so that a loss far below rounding
 * error keeps its digits. Separable data in large units has such a minimum. */
#include "solvers/logistic/loss.h"

#include "base/parallel.h"
#include "kernels/kernels.h"
#include "linalg/sums.h"

#include <math.h>
#include <string.h>

static const double least_curvature = 1e-200;

/* log1p(x) for x >= 0, given 1 / (1 + x), in half the time: it adds back what 1 + x rounds off. */
static double log_one_plus(double x, double inverse)
{
    double sum = 1 + x;
    return log(sum) + (x - (sum - 1)) * inverse;
}

/* Rows of one cost share a logarithm, that of the product of their 1 + odds. */
typedef struct log_sum {
    double sum, cost, excess; /* it stands for sum + cost log(1 + excess) */
} log_sum;

static double log_sum_value(log_sum logs)
{
    return logs.sum + logs.cost * log_one_plus(logs.excess, 1 / (1 + logs.excess));
}

static void log_sum_add(log_sum *logs, double cost, double odds)
{
    if (cost != logs->cost || logs->excess > 1e100)
        *logs = (log_sum){log_sum_value(*logs), cost, odds};
    else
        logs->excess += odds + odds * logs->excess;
}

/* The logarithm in its value goes to `logs`. */
static line_point binary_row(const logistic_loss *loss, size_t row, double step, double cost,
                             log_sum *logs)
{
    double sign = loss->labels[row] ? -1 : 1, change = loss->direction.values[row];
    double against = sign * (loss->margins.values[row] + step * change);
    double odds = exp(-fabs(against)), likelier = 1 / (1 + odds);
    double residual = cost * sign * (against > 0 ? likelier : odds * likelier);
    double curvature = cost * odds * likelier * likelier;
    loss->residuals.values[row] = residual;
    loss->curvatures[row] = curvature + least_curvature;
    log_sum_add(logs, cost, odds);
    return (line_point){cost * (against > 0 ? against : 0), residual * change,
                        curvature * change * change};
}

/* A row's likeliest class, and how far its label's margin is behind that one's. */
typedef struct leader {
    size_t best;
    double behind;
} leader;

/* Leaves in the row's residuals its margins less the largest. */
static leader find_leader(const logistic_loss *loss, size_t row, double step)
{
    size_t classes = loss->margins.columns, label = (size_t)loss->labels[row], best = label;
    const double *margins = matrix_row(loss->margins, row);
    const double *changes = matrix_row(loss->direction, row);
    double *moved = matrix_row(loss->residuals, row);
    for (size_t c = 0; c < classes; c++)
        moved[c] = margins[c] + step * changes[c];
    double top = moved[label];
    for (size_t c = 0; c < classes; c++)
        if (moved[c] > top)
            top = moved[best = c];
    for (size_t c = 0; c < classes; c++)
        moved[c] -= top;
    return (leader){best, -moved[label]};
}

/* The row's residuals hold the odds of each class against the leader. */
static line_point multinomial_row(const logistic_loss *loss, size_t row, leader first_class,
                                  double cost)
{
    size_t classes = loss->margins.columns, label = (size_t)loss->labels[row],
           best = first_class.best;
    const double *changes = matrix_row(loss->direction, row);
    double *odds = matrix_row(loss->residuals, row);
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
    return (line_point){cost * (log_one_plus(rest, share) + first_class.behind),
                        cost * (mean + (changes[best] - changes[label])),
                        cost * (second * share - mean * mean)};
}

typedef struct evaluation {
    const logistic_loss *loss;
    double step;
} evaluation;

static fsp_status add_rows(fsp_run *run, const void *shared, size_t begin, size_t end, matrix sum)
{
    const evaluation *job = shared;
    const logistic_loss *loss = job->loss;
    size_t margins = loss->margins.columns;
    leader *leaders = NULL;
    if (margins > 1) {
        TRY_SCRATCH(run, leaders, end - begin);
        for (size_t i = begin; i < end; i++)
            leaders[i - begin] = find_leader(loss, i, job->step);
        kernels()->vector->exponentials(matrix_row(loss->residuals, begin),
                                        (end - begin) * margins);
    }
    log_sum logs = {0};
    for (size_t i = begin; i < end; i++) {
        double cost = loss->weights ? loss->c * loss->weights[i] : loss->c;
        line_point row = leaders ? multinomial_row(loss, i, leaders[i - begin], cost)
                                 : binary_row(loss, i, job->step, cost, &logs);
        sum.values[0] += row.value;
        sum.values[1] += row.slope;
        sum.values[2] += row.curvature;
    }
    sum.values[0] += log_sum_value(logs);
    return FSP_OK;
}

fsp_status loss_at(fsp_run *run, const logistic_loss *loss, double step, line_point *result)
{
    double sums[3];
    FSP_TRY(matrix_sum(run, loss->margins.rows, grain_for(32 * (loss->margins.columns + 1)),
                       add_rows, &(evaluation){loss, step}, matrix_of(sums, 1, 3)));
    *result = (line_point){sums[0], sums[1], sums[2]};
    return FSP_OK;
}

fsp_status loss_allocate(fsp_run *run, size_t rows, size_t margins, logistic_loss *loss)
{
    FSP_TRY(matrix_new(run, rows, margins, &loss->margins));
    FSP_TRY(matrix_new(run, rows, margins, &loss->direction));
    FSP_TRY(matrix_new(run, rows, margins, &loss->residuals));
    TRY_SCRATCH(run, loss->curvatures, rows);
    return FSP_OK;
}

fsp_status loss_start(fsp_run *run, const logistic_loss *loss, const double *intercepts,
                      double *value)
{
    matrix margins = loss->margins;
    for (size_t i = 0; i < margins.rows; i++)
        memcpy(matrix_row(margins, i), intercepts, margins.columns * sizeof *intercepts);
    memset(loss->direction.values, 0, margins.rows * margins.columns * sizeof(double));
    line_point here;
    FSP_TRY(loss_at(run, loss, 0, &here));
    *value = here.value;
    return FSP_OK;
}
