/* Each trial treats one gallery photo as a stranger, and finds its best match among the other
 * people. The threshold lies t deviations above the median of those matches, with t Student's
 * bound for one more draw, at the wanted rate and with a degree of freedom per person. A few trials
 * often miss the tail, so their deviation is pooled with a usual one.
 *
 * A few people say little about 1%, so the threshold is blended with a prior, whose weight falls
 * with the number of pairs of people. The prior rises for crops with little detail, such as plain
 * backdrops or smooth drawings. They match strangers well, and give themselves away by matching
 * their own tilted copies well too.
 *
 * With enough people the prior is dropped, and matches are corrected by a cohort. If discounting
 * the nuisances then clearly lets more of the gallery's own photos pass, the model does that too.
 * Its trials learn the nuisances without the person on trial. */
#include "face/strangers.h"

#include "base/parallel.h"
#include "base/random.h"
#include "base/sort.h"
#include "face/align.h"
#include "face/strangers_people.h"
#include "methods/registry.h"
#include "metrics/metrics.h"

#include <string.h>

/* A stranger's best match among n photos, as lines in log n. Measured on the cropped Extended Yale
 * B faces lit from within 25 degrees of the camera: equal pose and light make strangers most alike.
 */
#define PRIOR_MEAN 0.566
#define PRIOR_MEAN_SLOPE 0.023
#define PRIOR_DEVIATION 0.048
#define PRIOR_DEVIATION_SLOPE (-0.0053)
#define PRIOR_LEAST_DEVIATION 0.025

/* Fitted to galleries of ORL, Yale and drawn faces. */
#define PRIOR_PAIRS 6.0 /* of people, whose trials weigh as much as the prior */
#define USUAL_DEVIATION 0.031
#define USUAL_TRIALS 16.0 /* which weigh as much as the usual deviation */
#define TILT 0.45         /* radians, more than the search for patches forgives */
#define USUAL_TILTED_MATCH 0.523
#define TILTED_SLOPE 1.35
#define MOST_RISE 0.13 /* from three people on, whose trials show the rest */

#define CLEAR_GAIN 0.08 /* in the share of photos that pass */
#define FENCE 0.4       /* of the way from the median to a perfect match */
#define HIGHEST_THRESHOLD 0.99

enum { MOST_TRIALS = 400, MOST_TILTED = 16, ENOUGH_PEOPLE = 8 };
enum { LEAST_FREEDOM = 6, NORMAL_FREEDOM = 1000 };

typedef struct trials {
    const lineup *known;
    size_t count, fold;
    bool discounted;
    double prior_rise;
    double as_stranger[MOST_TRIALS], as_self[MOST_TRIALS];
} trials;

static double best_of_others(const trials *job, const portrait *probe, size_t self)
{
    const lineup *known = job->known;
    leaders likest = {0};
    for (size_t p = 0; p < known->people; p++) {
        if (p == self)
            continue;
        double likeness = -1;
        for (size_t i = known->first[p]; i < known->first[p + 1]; i++)
            likeness =
                fmax(likeness, portrait_likeness(probe, &known->portraits[i], job->discounted));
        leaders_offer(&likest, p, likeness);
    }
    double best = -1;
    for (size_t i = 0; i < likest.count; i++)
        best = fmax(best, lineup_match(known, likest.items[i], probe, self, job->discounted));
    return best;
}

static fsp_status run_trials(fsp_run *run, void *shared, size_t begin, size_t end)
{
    trials *job = shared;
    const lineup *known = job->known;
    for (size_t t = begin, person = 0; t < end; t++) {
        /* A random photo from each stretch, as an even step could meet the same pose each time. */
        size_t photos = known->first[known->people], from = t * photos / job->count;
        size_t photo = from + seed_mix(0, t) % ((t + 1) * photos / job->count - from);
        while (known->first[person + 1] <= photo)
            person++;
        if (job->discounted && person % NUISANCE_FOLDS != job->fold)
            continue;
        const portrait *probe = &known->portraits[photo];
        job->as_stranger[t] = best_of_others(job, probe, person);
        job->as_self[t] = lineup_match(known, person, probe, person, job->discounted);
    }
    return run_poll(run);
}

static fsp_status try_everyone(fsp_run *run, trials *job)
{
    const size_t grain = 8;
    return parallel_for(run, job->count, grain, run_trials, job);
}

static fsp_status try_discounted(fsp_run *run, trials *job, float *table)
{
    const lineup *known = job->known;
    job->discounted = true;
    for (job->fold = 0; job->fold < NUISANCE_FOLDS; job->fold++) {
        FSP_TRY(nuisance_fit(run, known, job->fold, table));
        FSP_TRY(nuisance_measure(run, table, known->portraits, known->first[known->people]));
        FSP_TRY(try_everyone(run, job));
    }
    return FSP_OK;
}

/* How many deviations above the mean leave `rate` beyond. */
static double deviations_for(double rate, size_t freedom)
{
    return copysign(student_critical(2 * fmin(rate, 1 - rate), freedom), 0.5 - rate);
}

static double prior_threshold(double photos, double rate)
{
    double deviation = PRIOR_DEVIATION + PRIOR_DEVIATION_SLOPE * log(photos);
    return PRIOR_MEAN + PRIOR_MEAN_SLOPE * log(photos) +
           deviations_for(rate, NORMAL_FREEDOM) * fmax(deviation, PRIOR_LEAST_DEVIATION);
}

/* Compares a sample of the crops with their copies tilted either way. */
static fsp_status measure_prior_rise(fsp_run *run, const chain *descriptor, const fsp_data *crops,
                                     double *rise)
{
    const double angles[] = {0, TILT, -TILT};
    size_t count = min_size(crops->rows, MOST_TILTED);
    fsp_data views = {.rows = COUNT_OF(angles),
                      .features = crops->features,
                      .width = crops->width,
                      .height = crops->height};
    uint8_t *pixels;
    portrait *faces;
    TRY_SCRATCH(run, pixels, views.rows * views.features);
    TRY_SCRATCH(run, faces, views.rows);
    views.bytes = pixels;
    double match = 0;
    for (size_t i = 0; i < count; i++) {
        grey_image crop = {{crops->width, crops->height},
                           crops->bytes + i * crops->rows / count * crops->features};
        region area = region_of(crop.size);
        for (size_t k = 0; k < views.rows; k++) {
            area.angle = angles[k];
            FSP_TRY(region_cut(run, &crop, area, crop.size, pixels + k * views.features));
        }
        FSP_TRY(portraits_draw(run, descriptor, &views, faces));
        for (size_t k = 1; k < views.rows; k++)
            match += portrait_match(faces, faces + k, 1, false) / 2 / (double)count;
    }
    *rise = TILTED_SLOPE * fmax(0, match - USUAL_TILTED_MATCH);
    return FSP_OK;
}

static double lower_median(const trials *job)
{
    double matches[MOST_TRIALS];
    memcpy(matches, job->as_stranger, job->count * sizeof *matches);
    return job->count ? select_value(matches, job->count, (job->count - 1) / 2) : INFINITY;
}

/* Only the upper half counts, as odd photos stretch the lower. Matches past a fence come from one
 * person under two names, and say nothing of strangers. The fourth moment, which is 3 for a
 * standard normal, lets a heavy tail widen the estimate. */
static double upper_deviation(const double *values, size_t count, double median)
{
    double powers = 0, used = 0;
    for (size_t i = 0; i < count; i++) {
        double excess = values[i] - median;
        if (excess > 0 && excess < FENCE * (1 - median)) {
            powers += pow(excess, 4);
            used++;
        }
    }
    double variance = used > 0 ? sqrt(powers / used / 3) : pow(PRIOR_LEAST_DEVIATION, 2);
    return sqrt(((double)count * variance + USUAL_TRIALS * pow(USUAL_DEVIATION, 2)) /
                ((double)count + USUAL_TRIALS));
}

static double threshold_from(const trials *job, size_t people, double rate)
{
    double photos = (double)job->known->first[job->known->people], count = (double)people;
    double rise = people > 2 ? fmin(job->prior_rise, MOST_RISE) : job->prior_rise;
    double prior = prior_threshold(photos, rate) + rise;
    if (people < 2)
        return prior;
    double median = lower_median(job);
    double deviation = upper_deviation(job->as_stranger, job->count, median);
    /* A real stranger meets one more person than a trial does. */
    double one_more =
        prior_threshold(photos, rate) - prior_threshold(photos * (count - 1) / count, rate);
    double pairs = count * (count - 1) / 2;
    double bound = deviations_for(rate, max_size(people, LEAST_FREEDOM)) * sqrt(1 + 1 / count);
    double measured = median + bound * deviation + one_more;
    if (people >= ENOUGH_PEOPLE)
        return measured;
    /* The prior must not hold the threshold down among faces that are plainly more alike. */
    return fmax((pairs * measured + PRIOR_PAIRS * prior) / (pairs + PRIOR_PAIRS),
                median + deviations_for(rate, NORMAL_FREEDOM) * deviation);
}

/* Of the trials, the share whose person has other photos and is yet turned away. */
static double share_refused(const trials *job, double threshold)
{
    size_t refused = 0;
    for (size_t t = 0; t < job->count; t++)
        refused += job->as_self[t] > -1 && job->as_self[t] <= threshold;
    return (double)refused / (double)job->count;
}

/* The first photo of people spread evenly over the gallery. */
static fsp_status choose_cohort(fsp_run *run, const fsp_data *crops, size_t people,
                                fsp_model *model, lineup *known)
{
    size_t count = min_size(people, MOST_COHORT), met = 0, taken = 0;
    int32_t *rows;
    bool *seen;
    FSP_TRY(state_add_integers(run, &model->gallery, "cohort", count, &rows));
    TRY_SCRATCH_ZEROS(run, seen, crops->classes);
    for (size_t i = 0; taken < count; i++) {
        if (!seen[crops->labels[i]] && met++ == taken * people / count)
            rows[taken++] = (int32_t)i;
        seen[crops->labels[i]] = true;
    }
    return lineup_add_cohort(run, &model->descriptor, crops, rows, count, known);
}

static fsp_status find_threshold(fsp_run *run, const fsp_data *crops, double rate, fsp_model *model,
                                 double *threshold)
{
    lineup known;
    size_t *sizes, people;
    FSP_TRY(data_class_sizes(run, crops, &sizes, &people));
    FSP_TRY(lineup_draw(run, &model->descriptor, crops, NULL, &known));
    trials job = {.known = &known, .count = min_size(crops->rows, MOST_TRIALS)};
    if (people >= ENOUGH_PEOPLE)
        FSP_TRY(choose_cohort(run, crops, people, model, &known));
    else
        FSP_TRY(measure_prior_rise(run, &model->descriptor, crops, &job.prior_rise));
    FSP_TRY(try_everyone(run, &job));
    *threshold = threshold_from(&job, people, rate);
    double refused = share_refused(&job, *threshold);
    if (people < ENOUGH_PEOPLE || refused <= CLEAR_GAIN)
        return FSP_OK;

    float *table;
    TRY_SCRATCH(run, table, (size_t)NUISANCE_ROWS * SKETCH_SIZE);
    FSP_TRY(try_discounted(run, &job, table));
    double discounted = threshold_from(&job, people, rate);
    if (share_refused(&job, discounted) >= refused - CLEAR_GAIN)
        return FSP_OK;
    *threshold = discounted;
    state_array stored = {"nuisances", ARRAY_FLOATS, 2, NUISANCE_ROWS, SKETCH_SIZE, NULL};
    FSP_TRY(state_add(run, &model->gallery, &stored));
    return nuisance_fit(run, &known, NO_FOLD, stored.values);
}

fsp_status strangers_calibrate(fsp_run *run, const fsp_data *crops, double false_accept,
                               fsp_model *model)
{
    arena mark = run->scratch;
    fsp_data sample = data_slice(crops, 0, 1); /* the descriptor learns nothing but the form */
    FSP_TRY(
        chain_create(run, stage_registry, &model->memory, PORTRAIT_PIPELINE, &model->descriptor));
    FSP_TRY(chain_fit(run, &sample, &model->descriptor));
    double threshold = -1;
    if (false_accept < 1)
        FSP_TRY(find_threshold(run, crops, false_accept, model, &threshold));
    arena_rewind(&run->scratch, mark);
    FSP_TRY(state_add_diagnostic(run, &model->gallery, "threshold",
                                 fmin(threshold, HIGHEST_THRESHOLD)));
    return state_add_diagnostic(run, &model->gallery, "false_accept", false_accept);
}
