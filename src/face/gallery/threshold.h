/* The score above which a sample is named. A stranger's score with one person is taken as normal,
 * which fits its upper tail well, so the threshold for any rate and any number of people follows
 * from a mean and a deviation.
 *
 * The threshold is what the best of so many people exceeds at the false-accept rate. The mean
 * and deviation come from the trials, pooled with a prior. With dlib's network alone they never
 * fall below the prior, which was measured on everyday photos. It is raised for a few people
 * whose photos are tight crops or come from one sitting, because strangers at the same camera
 * score higher. */
#pragma once

#include <stdbool.h>
#include <stddef.h>

#define DEFAULT_FALSE_ACCEPT 0.01
#define LOWEST_SCORE (-1000.0) /* stands for minus infinity in files */

typedef struct stranger_scores {
    double mean, deviation;
} stranger_scores;

/* The threshold is the higher of theirs. A few people can seem unalike by chance, so `floor` is
 * the prior where that was measured on a population, and otherwise the same as `estimate`. */
typedef struct calibration {
    stranger_scores estimate, floor;
} calibration;

/* Pools a prior with each trial's best score among the other sampled people. The prior's deviation
 * counts as much as `prior_people` of them. `repeated` says that people have several samples.
 * Reorders the scores. */
stranger_scores estimate_strangers(stranger_scores prior, double prior_people,
                                   double *best_of_others, size_t trials, size_t sampled_people,
                                   bool repeated);

/* A stranger passes it for at most `rate` of the time, given so many people to be mistaken for. */
double threshold_at(calibration strangers, size_t people, double rate);

/* The share of a normal distribution that lies more than so many deviations above its mean. */
double normal_tail(double deviations);
