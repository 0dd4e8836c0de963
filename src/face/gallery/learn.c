/* Fits the gallery: tries both spaces on its own samples, takes the weight under which most of
 * them would be named, and stores the templates of the spaces that count. */
#include "base/sort.h"
#include "face/gallery/arrays.h"
#include "face/gallery/population.h"
#include "face/gallery/trials.h"

#include <string.h>

enum { LEAST_PEOPLE_BY_PHOTO = 8 };

static const double adapted_weights[] = {0.25, 0.5, 0.75, 1};
/* Photos of one sitting flatter the adapted space, so it must name this many more of them. */
static const double clear_gain = 0.01;

/* Strangers photographed like the gallery's people score above the population, which a few people
 * cannot show. Two signs of it are tight crops, and own photos that agree unusually well. */
static const double rise_for_crops = 0.35, usual_own_score = 0.87, rise_per_own_score = 0.5;

/* What is assumed of strangers before the trials, and as how many people its deviation counts. */
typedef struct prior {
    stranger_scores scores;
    double trust;
} prior;

static const prior guessed_prior = {{0, 0.3}, 8};

/* Dark and tight crops give the scores a longer tail than everyday photos have. */
static prior population_prior(bool of_crops)
{
    return of_crops ? (prior){{POPULATION_STRANGERS.mean, 0.34}, 12}
                    : (prior){POPULATION_STRANGERS, 100};
}

typedef struct learning {
    const fsp_data *train;
    gallery_vectors vectors;
    person_list everyone;
    gallery_sample sample;
    const uint8_t *population;
    space spaces[SPACES];
    trial_scores scores[SPACES], by_photo; /* the last for the adapted space, if it was tried */
    prior priors[SPACES];
    size_t own_trials;
} learning;

/* How the trials went under one weight. */
typedef struct outcome {
    double weight, merit;
    bool by_photo;
    calibration strangers;
    double *own_scores; /* of the trials that have one; the lowest if another person wins */
} outcome;

static fsp_status raise_prior(fsp_run *run, learning *job)
{
    double *own, rise = job->train->embeddings.of_crops ? rise_for_crops : 0;
    size_t count = 0;
    TRY_SCRATCH(run, own, job->own_trials);
    for (size_t t = 0; t < job->sample.count; t++)
        if (!isnan(job->scores[PLAIN].own[t]))
            own[count++] = job->scores[PLAIN].own[t];
    if (count)
        rise += rise_per_own_score * fmax(0, fmin(median_of(own, count), 2.5) - usual_own_score);
    job->priors[PLAIN].scores.mean += rise / sqrt((double)job->everyone.count);
    return FSP_OK;
}

static fsp_status try_plain(fsp_run *run, learning *job)
{
    space *plain = &job->spaces[PLAIN];
    vector_rows source = job->vectors.given;
    if (job->train->width)
        job->population = population_for(job->train->embeddings.network, source.size);
    if (job->population) {
        FSP_TRY(population_unpack(run, job->population, source.size, &plain->population));
        job->priors[PLAIN] = population_prior(job->train->embeddings.of_crops);
    }
    FSP_TRY(trials_run(run, source, &job->sample, NULL, plain, &job->scores[PLAIN], NULL));
    return job->population ? raise_prior(run, job) : FSP_OK;
}

static fsp_status try_adapted(fsp_run *run, learning *job)
{
    space *adapted = &job->spaces[ADAPTED];
    vector_rows source = space_source(job->vectors, ADAPTED);
    const fsp_data *images = job->train->width ? job->train : NULL;
    if (!images)
        FSP_TRY(standardizing_fit(run, source, &job->sample, &adapted->standardizing));
    variation learnt_from;
    FSP_TRY(variation_gather(run, adapted, source, images, &job->sample, &learnt_from));
    /* A mean blurs a person's poses, which matching photo by photo does not. That takes a template
     * for every photo, and enough people to do without a prior. */
    bool by_photo = images && learnt_from.count == images->rows && job->own_trials &&
                    job->everyone.count >= LEAST_PEOPLE_BY_PHOTO;
    return trials_run(run, source, &job->sample, &learnt_from, adapted, &job->scores[ADAPTED],
                      by_photo ? &job->by_photo : NULL);
}

/* A space of weight 0 may not have been tried. */
#define MIXED(weight, plain, adapted)                                                              \
    ((weight) == 0   ? (plain)                                                                     \
     : (weight) == 1 ? (adapted)                                                                   \
                     : (plain) + (weight) * ((adapted) - (plain)))

static double best_of_others(const learning *job, double weight, size_t t)
{
    double best = LOWEST_SCORE;
    for (size_t p = 0; p < job->sample.people.count; p++) {
        double score = MIXED(weight, floats_row(job->scores[PLAIN].others, t)[p],
                             floats_row(job->scores[ADAPTED].others, t)[p]);
        best = p != job->sample.trials[t].person && score > best ? score : best;
    }
    return best;
}

/* A trial meets one sample fewer than a new probe will. The distance to a mean of m samples goes
 * as 1 + 1/m, and about half of what one more gains is lost to the reference. */
static double own_score(const learning *job, double weight, size_t t)
{
    double m = (double)job->sample.people.items[job->sample.trials[t].person].count;
    return MIXED(weight, job->scores[PLAIN].own[t], job->scores[ADAPTED].own[t]) +
           log((1 + 1 / (m - 1)) / (1 + 1 / m)) / 2;
}

static bool has_own_score(const learning *job, size_t t)
{
    return job->sample.people.items[job->sample.trials[t].person].count > 1;
}

static fsp_status try_weight(fsp_run *run, const learning *job, double weight, outcome *result)
{
    const gallery_sample *sample = &job->sample;
    double *best;
    *result = (outcome){.weight = weight};
    TRY_SCRATCH(run, best, sample->count);
    TRY_SCRATCH(run, result->own_scores, job->own_trials);
    for (size_t t = 0, count = 0; t < sample->count; t++) {
        best[t] = best_of_others(job, weight, t);
        if (has_own_score(job, t))
            result->own_scores[count++] =
                own_score(job, weight, t) > best[t] ? own_score(job, weight, t) : LOWEST_SCORE;
    }
    prior plain = job->priors[PLAIN], adapted = job->priors[ADAPTED];
    stranger_scores assumed = {MIXED(weight, plain.scores.mean, adapted.scores.mean),
                               MIXED(weight, plain.scores.deviation, adapted.scores.deviation)};
    stranger_scores estimate =
        estimate_strangers(assumed, MIXED(weight, plain.trust, adapted.trust), best, sample->count,
                           sample->people.count, job->own_trials > 0);
    stranger_scores floor = {plain.scores.mean, POPULATION_STRANGERS.deviation};
    result->strangers = (calibration){estimate, job->population && weight == 0 ? floor : estimate};

    /* The share named, with soft edges, so that one trial near the threshold does not decide. */
    double threshold = threshold_at(result->strangers, job->everyone.count, DEFAULT_FALSE_ACCEPT);
    for (size_t i = 0; i < job->own_trials; i++)
        result->merit += normal_tail((threshold - result->own_scores[i]) / (2 * SCORE_SCALE)) /
                         (double)job->own_trials;
    result->merit += weight == 0 ? clear_gain : 0;
    return run_poll(run);
}

static fsp_status try_adapted_weights(fsp_run *run, const learning *job, bool by_photo,
                                      outcome *best)
{
    for (size_t i = 0; i < COUNT_OF(adapted_weights); i++) {
        if (adapted_weights[i] < 1 && !job->vectors.given.size)
            continue;
        outcome other;
        FSP_TRY(try_weight(run, job, adapted_weights[i], &other));
        other.by_photo = by_photo;
        *best = other.merit > best->merit ? other : *best;
    }
    return FSP_OK;
}

static fsp_status choose_weight(fsp_run *run, learning *job, outcome *best)
{
    *best = (outcome){.merit = -1};
    if (job->vectors.given.size) {
        FSP_TRY(try_plain(run, job));
        FSP_TRY(try_weight(run, job, 0, best));
        if (!job->own_trials || best->merit >= 1)
            return FSP_OK;
    }
    FSP_TRY(try_adapted(run, job));
    FSP_TRY(try_adapted_weights(run, job, false, best));
    job->scores[ADAPTED] = job->by_photo;
    return job->by_photo.own ? try_adapted_weights(run, job, true, best) : FSP_OK;
}

static fsp_status store_floats(fsp_run *run, const char *name, float_matrix values,
                               fsp_state *state)
{
    state_array array = {name, ARRAY_FLOATS, 2, values.rows, values.columns, values.values};
    return values.rows ? state_add_copy(run, state, array) : FSP_OK;
}

static fsp_status store_space(fsp_run *run, const learning *job, size_t which, fsp_state *state)
{
    const space *where = &job->spaces[which];
    vector_rows source = space_source(job->vectors, which);
    size_t count = job->everyone.count, size = space_size(where, source);
    state_array array = {templates_name(which), ARRAY_FLOATS, 2, count, size, NULL};
    float *offsets;
    FSP_TRY(state_add(run, state, &array));
    TRY_SCRATCH(run, offsets, count);
    float_matrix templates = floats_of(array.values, count, size);
    FSP_TRY(people_sums(run, where, source, job->everyone, templates));
    FSP_TRY(people_finish_templates(run, where, job->everyone, templates, offsets));
    FSP_TRY(store_floats(run, "standardizing", where->standardizing, state));
    FSP_TRY(store_floats(run, "whitening", where->whitening, state));
    if (!where->population.rows)
        return FSP_OK;
    FSP_TRY(store_floats(run, "offsets", floats_of(offsets, count, 1), state));
    return state_add_copy(run, state,
                          (state_array){"population", ARRAY_BYTES, 2, POPULATION_POINTS, size,
                                        (void *)job->population});
}

static fsp_status store_by_photo(fsp_run *run, const learning *job, fsp_state *state)
{
    space where = job->spaces[ADAPTED];
    FSP_TRY(templates_by_photo(run, job->vectors.descriptors, &job->sample, &where));
    FSP_TRY(store_floats(run, templates_name(ADAPTED), where.templates, state));
    FSP_TRY(store_floats(run, "whitening", where.whitening, state));
    return state_add_copy(
        run, state,
        (state_array){"owners", ARRAY_INTEGERS, 1, where.templates.rows, 1, (void *)where.owners});
}

static fsp_status store_outcome(fsp_run *run, const learning *job, outcome chosen, fsp_state *state)
{
    int32_t *labels;
    FSP_TRY(state_add_integers(run, state, "people", job->everyone.count, &labels));
    for (size_t p = 0; p < job->everyone.count; p++)
        labels[p] = job->everyone.items[p].label;
    gallery_settings settings = {
        chosen.strangers, {job->spaces[PLAIN].prior_distance, job->spaces[ADAPTED].prior_distance}};
    FSP_TRY(state_add_copy(run, state,
                           (state_array){"settings", ARRAY_REALS, 1, SETTINGS_SIZE, 1, &settings}));
    FSP_TRY(state_add_diagnostic(run, state, "adapted_weight", chosen.weight));
    if (!job->own_trials)
        return FSP_OK;
    FSP_TRY(state_add_integers(run, state, "trial_labels", job->own_trials, &labels));
    for (size_t t = 0; t < job->sample.count; t++)
        if (has_own_score(job, t))
            *labels++ = job->sample.people.items[job->sample.trials[t].person].label;
    return state_add_copy(
        run, state,
        (state_array){"trial_scores", ARRAY_REALS, 1, job->own_trials, 1, chosen.own_scores});
}

fsp_status gallery_learn(fsp_run *run, const fsp_data *train, gallery_vectors vectors,
                         fsp_state *state)
{
    arena mark = run->scratch;
    learning job = {.train = train, .vectors = vectors};
    FSP_TRY(people_of(run, train, &job.everyone));
    FSP_TRY(gallery_sample_of(run, job.everyone, &job.sample));
    for (size_t t = 0; t < job.sample.count; t++)
        job.own_trials += has_own_score(&job, t);
    for (size_t which = 0; which < SPACES; which++) {
        job.spaces[which] = (space){.prior_distance = 1, .gallery_size = job.everyone.count};
        job.priors[which] = guessed_prior;
    }
    outcome chosen;
    FSP_TRY(choose_weight(run, &job, &chosen));
    FSP_TRY(store_outcome(run, &job, chosen, state));
    for (size_t which = 0; which < SPACES; which++)
        if (space_weight(chosen.weight, which) > 0)
            FSP_TRY(which == ADAPTED && chosen.by_photo ? store_by_photo(run, &job, state)
                                                        : store_space(run, &job, which, state));
    arena_rewind(&run->scratch, mark);
    return FSP_OK;
}
