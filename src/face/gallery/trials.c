#include "face/gallery/trials.h"

#include "base/sort.h"

#include <math.h>
#include <string.h>

/* A stranger's distance, as a multiple of that of a tilted copy or of a person's own samples. A
 * plain backdrop brings strangers near, and shows itself by bringing tilted copies near too. */
static const double of_tilted_distance = 0.6, of_own_distance = 4;
static const double without_evidence = 1e-4; /* only a copy of the one sample passes */

typedef struct trying {
    vector_rows source;
    const gallery_sample *sample;
    space where;
    float_matrix sums;
    float *template_offsets, *probe_offsets, *own_offsets;
    trial_scores found, by_photo; /* distances at first */
} trying;

static size_t photos_of(const trying *job, size_t t)
{
    return job->sample->people.items[job->sample->trials[t].person].count;
}

static fsp_status make_templates(fsp_run *run, trying *job)
{
    memcpy(job->where.templates.values, job->sums.values,
           job->sums.rows * job->sums.columns * sizeof(float));
    return people_finish_templates(run, &job->where, job->sample->people, job->where.templates,
                                   job->template_offsets);
}

/* For the trials first, first + step and so on. */
static fsp_status score_all_trials(fsp_run *run, trying *job, size_t first, size_t step)
{
    size_t count = (job->sample->count - first - 1) / step + 1, size = job->sums.columns, *others;
    float_matrix probes, rests; /* the sums of their people's other samples */
    FSP_TRY(floats_new(run, count, size, &probes));
    FSP_TRY(floats_new(run, count, size, &rests));
    TRY_SCRATCH(run, others, count);
    for (size_t i = 0; i < count; i++) {
        trial one = job->sample->trials[first + i * step];
        space_load(&job->where, job->source, one.row, floats_row(probes, i));
        for (size_t j = 0; j < size; j++)
            floats_row(rests, i)[j] =
                floats_row(job->sums, one.person)[j] - floats_row(probes, i)[j];
        others[i] = photos_of(job, first + i * step) - 1;
    }
    FSP_TRY(make_templates(run, job));
    FSP_TRY(space_whiten(run, &job->where, probes));
    FSP_TRY(space_whiten(run, &job->where, rests));
    float_matrix distances = floats_rows(job->found.others, first, count);
    distances.stride *= step;
    space_distances(run, &job->where, probes, distances);
    for (size_t i = 0; i < count; i++)
        job->found.own[first + i * step] =
            others[i] ? vector_distance(floats_row(probes, i), floats_row(rests, i), size) : NAN;
    if (!job->where.population.rows)
        return FSP_OK;
    FSP_TRY(space_offsets(run, &job->where, probes, NULL, job->probe_offsets));
    return space_offsets(run, &job->where, rests, others, job->own_offsets);
}

fsp_status templates_by_photo(fsp_run *run, vector_rows source, const gallery_sample *sample,
                              space *where)
{
    int32_t *owners;
    TRY_SCRATCH(run, owners, sample->count);
    FSP_TRY(floats_new(run, sample->count, source.size, &where->templates));
    for (size_t t = 0; t < sample->count; t++) {
        owners[t] = (int32_t)sample->trials[t].person;
        space_load(where, source, sample->trials[t].row, floats_row(where->templates, t));
    }
    where->owners = owners;
    return space_whiten(run, where, where->templates);
}

static fsp_status measure_by_photo(fsp_run *run, const variation *learnt_from, trying *job,
                                   size_t fold)
{
    space where = job->where;
    FSP_TRY(templates_by_photo(run, job->source, job->sample, &where));
    for (size_t t = fold; t < job->sample->count; t += WHITENING_FOLDS) {
        arena mark = run->scratch;
        float_matrix versions =
            floats_rows(learnt_from->vectors, t * IMAGE_VERSIONS, IMAGE_VERSIONS);
        TRY_COPY(run, &run->scratch, versions.values, versions.values,
                 versions.rows * versions.columns);
        FSP_TRY(space_whiten(run, &where, versions));
        float *distances = floats_row(job->by_photo.others, t);
        FSP_TRY(space_nearest_photos(run, &where, versions, t, distances));
        job->by_photo.own[t] =
            photos_of(job, t) > 1 ? distances[job->sample->trials[t].person] : NAN;
        arena_rewind(&run->scratch, mark);
    }
    return FSP_OK;
}

static fsp_status measure_in_folds(fsp_run *run, const variation *learnt_from, trying *job)
{
    for (size_t fold = 0; fold < min_size(WHITENING_FOLDS, job->sample->count); fold++) {
        arena mark = run->scratch;
        FSP_TRY(whitening_fit(run, learnt_from, (int)fold, &job->where.whitening));
        FSP_TRY(score_all_trials(run, job, fold, WHITENING_FOLDS));
        if (job->by_photo.own)
            FSP_TRY(measure_by_photo(run, learnt_from, job, fold));
        arena_rewind(&run->scratch, mark);
    }
    return whitening_fit(run, learnt_from, NO_FOLD, &job->where.whitening);
}

static fsp_status prior_from_tilted(fsp_run *run, const variation *learnt_from, trying *job)
{
    float_matrix tilted = learnt_from->tilted;
    double *distances;
    TRY_SCRATCH(run, distances, tilted.rows);
    FSP_TRY(make_templates(run, job));
    FSP_TRY(space_whiten(run, &job->where, tilted));
    for (size_t i = 0; i < tilted.rows; i++) {
        size_t person = job->sample->trials[learnt_from->trials[i]].person;
        distances[i] = vector_distance(floats_row(tilted, i),
                                       floats_row(job->where.templates, person), tilted.columns);
    }
    job->where.prior_distance = of_tilted_distance * median_of(distances, tilted.rows);
    return FSP_OK;
}

static fsp_status prior_from_trials(fsp_run *run, trying *job)
{
    float_matrix others = job->found.others;
    double *own, sum = 0, prior = INFINITY;
    size_t count = 0;
    TRY_SCRATCH(run, own, others.rows);
    for (size_t t = 0; t < others.rows; t++) {
        for (size_t p = 0; p < others.columns; p++)
            sum += p == job->sample->trials[t].person ? 0 : floats_row(others, t)[p];
        if (!isnan(job->found.own[t]))
            own[count++] = job->found.own[t];
    }
    if (others.columns > 1)
        prior = sum / (double)(others.rows * (others.columns - 1));
    if (count)
        prior = fmin(prior, fmax(of_own_distance * median_of(own, count), without_evidence));
    job->where.prior_distance = isinf(prior) ? without_evidence : fmin(prior, 1);
    return FSP_OK;
}

static trial_scores as_scores(const trying *job, trial_scores found)
{
    for (size_t t = 0; t < job->sample->count; t++) {
        float reference = space_score(&job->where, job->probe_offsets[t],
                                      job->sample->trials[t].person, floats_row(found.others, t));
        found.own[t] = reference + job->own_offsets[t] - logf(found.own[t]);
    }
    return found;
}

static fsp_status make_room(fsp_run *run, const gallery_sample *sample, trial_scores *scores)
{
    TRY_SCRATCH(run, scores->own, sample->count);
    return floats_new(run, sample->count, sample->people.count, &scores->others);
}

fsp_status trials_run(fsp_run *run, vector_rows source, const gallery_sample *sample,
                      const variation *learnt_from, space *where, trial_scores *by_mean,
                      trial_scores *by_photo)
{
    trying job = {.source = source, .sample = sample, .where = *where};
    size_t count = sample->people.count, size = space_size(where, source);
    FSP_TRY(floats_new(run, count, size, &job.sums));
    FSP_TRY(floats_new(run, count, size, &job.where.templates));
    FSP_TRY(make_room(run, sample, &job.found));
    if (by_photo)
        FSP_TRY(make_room(run, sample, &job.by_photo));
    TRY_SCRATCH(run, job.template_offsets, count);
    TRY_SCRATCH_ZEROS(run, job.probe_offsets, sample->count);
    TRY_SCRATCH_ZEROS(run, job.own_offsets, sample->count);
    job.where.people = count;
    job.where.offsets = job.template_offsets;
    FSP_TRY(people_sums(run, where, source, sample->people, job.sums));
    FSP_TRY(learnt_from ? measure_in_folds(run, learnt_from, &job)
                        : score_all_trials(run, &job, 0, 1));
    FSP_TRY(learnt_from && learnt_from->tilted.rows ? prior_from_tilted(run, learnt_from, &job)
                                                    : prior_from_trials(run, &job));
    where->whitening = job.where.whitening;
    where->prior_distance = job.where.prior_distance;
    *by_mean = as_scores(&job, job.found);
    if (by_photo)
        *by_photo = as_scores(&job, job.by_photo);
    return FSP_OK;
}
