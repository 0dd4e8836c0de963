#include "metrics/significance.h"

#include "base/sort.h"
#include "metrics/metrics.h"

#include <math.h>

difference_test corrected_t_test(const double *differences, size_t trials, double tested,
                                 double trained)
{
    estimate summary = estimate_mean(differences, trials);
    /* Accuracy moves in steps of one sample, so equal differences do not show a variance of 0. */
    double deviation = fmax(summary.std, (double)trials / tested / sqrt(6));
    double error = deviation * sqrt(1 / (double)trials + tested / trained);
    return (difference_test){summary.mean, student_critical(0.05, trials - 1) * error,
                             student_two_sided(summary.mean / error, trials - 1)};
}

/* The chance of a split at least this uneven from a fair coin. */
static double sign_test(size_t wins, size_t losses)
{
    double tosses = (double)(wins + losses), log_chance = -tosses * M_LN2, tail = 0;
    for (size_t heads = 0; heads <= min_size(wins, losses); heads++) {
        tail += exp(log_chance);
        log_chance += log((tosses - (double)heads) / ((double)heads + 1));
    }
    return fmin(2 * tail, 1);
}

difference_test mcnemar_test(size_t wins, size_t losses, size_t rows)
{
    double n = (double)rows, lead = (double)wins - (double)losses;
    /* Half a sample more on each side (Agresti and Min, 2005) keeps the interval from vanishing. */
    double ci95 = 1.96 * sqrt((double)(wins + losses + 1) - lead * lead / (n + 2)) / (n + 2);
    return (difference_test){lead / n, ci95, sign_test(wins, losses)};
}

difference_test jackknife_test(double difference, const double *without, size_t blocks, size_t rows)
{
    double count = (double)blocks;
    double error = estimate_mean(without, blocks).std * (count - 1) / sqrt(count);
    /* No difference is known to less than the step that one row makes. */
    error = fmax(error, 1 / (double)rows);
    return (difference_test){difference, student_critical(0.05, blocks - 1) * error,
                             student_two_sided(difference / error, blocks - 1)};
}

fsp_status holm_adjust(fsp_run *run, const double *p, size_t count, double *adjusted)
{
    ranked *falling;
    FSP_TRY(rank_by_score(run, p, count, &falling));
    double largest = 0;
    for (size_t left = count; left > 0; left--) {
        ranked smallest = falling[left - 1];
        largest = fmax(largest, fmin(1, (double)left * smallest.score));
        adjusted[smallest.index] = largest;
    }
    return FSP_OK;
}
