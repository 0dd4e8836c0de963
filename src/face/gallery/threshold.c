#include "face/gallery/threshold.h"

#include "base/sort.h"

#include <math.h>

static const double aim = 0.95;      /* of the rate, since a gallery's own rate scatters */
static const double prior_pairs = 2; /* so many pairs of people count as much as the prior's mean */
static const double doubt_of_mean = 0.3; /* in deviations, over the root of the people */
/* A score so far above the median comes from one person under two names. */
static const double fence = 0.8;

double normal_tail(double deviations)
{
    return erfc(deviations / M_SQRT2) / 2;
}

/* In deviations: what the best of `draws` exceeds with this chance. */
static double best_of(size_t draws, double chance)
{
    double tail = -expm1(log1p(-chance) / (double)draws), low = -40, high = 40;
    while (high - low > 1e-9)
        *(normal_tail((low + high) / 2) > tail ? &low : &high) = (low + high) / 2;
    return high;
}

/* Only the upper half counts, as odd photos stretch the lower. The fourth moment, which is 3 for a
 * standard normal, lets a heavy tail widen the estimate. */
static double upper_deviation(const double *values, size_t count, double median)
{
    double powers = 0;
    for (size_t i = 0; i < count; i++)
        if (values[i] > median && values[i] < median + fence)
            powers += pow(values[i] - median, 4);
    return pow(2 * powers / (double)count / 3, 0.25);
}

stranger_scores estimate_strangers(stranger_scores prior, double prior_people,
                                   double *best_of_others, size_t trials, size_t sampled_people,
                                   bool repeated)
{
    if (sampled_people < 2)
        return prior;
    size_t others = sampled_people - 1;
    double median = median_of(best_of_others, trials), middle = best_of(others, 0.5);
    double measured = upper_deviation(best_of_others, trials, median) /
                      (best_of(others, normal_tail(1)) - middle);
    /* With one sample each, two people's trials are often the same pair. */
    double evidence = (double)others / (repeated ? 1 : 2), pairs = pow((double)others, 2);
    double deviation = sqrt((evidence * pow(measured, 2) + prior_people * pow(prior.deviation, 2)) /
                            (evidence + prior_people));
    double mean =
        (pairs * (median - deviation * middle) + prior_pairs * prior.mean) / (pairs + prior_pairs);
    return (stranger_scores){mean + doubt_of_mean * deviation / sqrt((double)sampled_people),
                             deviation};
}

double threshold_at(calibration strangers, size_t people, double rate)
{
    if (rate >= 1)
        return LOWEST_SCORE;
    double deviations = best_of(people, aim * rate);
    return fmax(strangers.estimate.mean + deviations * strangers.estimate.deviation,
                strangers.floor.mean + deviations * strangers.floor.deviation);
}
