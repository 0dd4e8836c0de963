#include "face/cluster/reference.h"

#include "base/parallel.h"
#include "base/sort.h"
#include "face/gallery/population.h"

#include <math.h>
#include <string.h>

enum { SAMPLE_ROWS = 512, BLOCK_ROWS = 64, FEW_ROWS = 20 };

/* A network's own vectors lie about 0.1 from its population, and those of others about 1. */
static const double foreign_distance = 0.3;
/* Blurred faces and false detections gather at the population's centre, and would pass for one
 * person. Few sound faces come this near it. Those that do lose score, the nearer the more. */
static const double featureless_distance = 0.055;
/* So far up a face's distances lies a stranger, even if most faces are of its own person. */
static const double far_quantile = 0.9;
/* People who look alike make the upper tail of strangers' scores wider than the lower. */
static const double upper_widening = 1.5;

static fsp_status sample_of(fsp_run *run, float_matrix vectors, float_matrix *sample)
{
    FSP_TRY(floats_new(run, min_size(vectors.rows, SAMPLE_ROWS), vectors.columns, sample));
    for (size_t i = 0; i < sample->rows; i++)
        memcpy(floats_row(*sample, i), floats_row(vectors, i * vectors.rows / sample->rows),
               vectors.columns * sizeof(float));
    return FSP_OK;
}

static fsp_status lies_among(fsp_run *run, const space *where, float_matrix sample, bool *among)
{
    float offsets[SAMPLE_ROWS];
    FSP_TRY(space_offsets(run, where, sample, NULL, offsets));
    size_t near = 0;
    for (size_t i = 0; i < sample.rows; i++)
        near += 2 * offsets[i] < log(foreign_distance);
    *among = 2 * near > sample.rows;
    return FSP_OK;
}

static fsp_status doubt_featureless(fsp_run *run, float_matrix population, float_matrix vectors,
                                    float *offsets)
{
    size_t size = vectors.columns;
    float *centre;
    TRY_SCRATCH_ZEROS(run, centre, size);
    for (size_t i = 0; i < population.rows; i++)
        for (size_t j = 0; j < size; j++)
            centre[j] += floats_row(population, i)[j];
    FSP_TRY(space_whiten(run, &(space){0}, floats_of(centre, 1, size)));
    for (size_t i = 0; i < vectors.rows; i++) {
        double distance = vector_distance(floats_row(vectors, i), centre, size);
        offsets[i] -= (float)(2 * fmax(0, log(featureless_distance / distance)));
    }
    return FSP_OK;
}

typedef struct far_search {
    float_matrix vectors, sample;
    float *offsets;
} far_search;

static fsp_status offset_rows(fsp_run *run, void *shared, size_t begin, size_t end)
{
    const far_search *job = shared;
    size_t count = job->sample.rows, place = (size_t)(far_quantile * (double)count);
    float_matrix distances;
    FSP_TRY(floats_new(run, end - begin, count, &distances));
    space_distances(run, &(space){.templates = job->sample},
                    floats_rows(job->vectors, begin, end - begin), distances);
    for (size_t i = begin; i < end; i++) {
        double row[SAMPLE_ROWS];
        for (size_t j = 0; j < count; j++)
            row[j] = floats_row(distances, i - begin)[j];
        job->offsets[i] = (float)log(select_value(row, count, place)) / 2;
    }
    return run_poll(run);
}

/* The lowest scores are strangers'. Starting from them, a normal distribution is fitted to its
 * lower half, and takes in the scores that it explains until it stops growing. */
static stranger_scores fit_lowest(const double *sorted, size_t count)
{
    for (size_t taken = count / 8 + 1;;) {
        double median = sorted[taken / 2], low = sorted[(size_t)(normal_tail(1) * (double)taken)];
        stranger_scores fitted = {median, upper_widening * (median - low)};
        size_t before = taken;
        while (taken < count && sorted[taken] < fitted.mean + 3 * fitted.deviation)
            taken++;
        if (taken == before)
            return fitted;
    }
}

static fsp_status measure_strangers(fsp_run *run, const far_search *job, stranger_scores *strangers)
{
    float_matrix sample = job->sample;
    size_t pairs = sample.rows * (sample.rows - 1) / 2, count = 0;
    double *scores;
    sort_buffer buffer;
    TRY_SCRATCH(run, scores, pairs);
    FSP_TRY(sort_buffer_new(run, pairs, &buffer));
    for (size_t i = 0; i < sample.rows; i++)
        for (size_t j = 0; j < i; j++)
            scores[count++] =
                job->offsets[i * job->vectors.rows / sample.rows] +
                job->offsets[j * job->vectors.rows / sample.rows] -
                logf(vector_distance(floats_row(sample, i), floats_row(sample, j), sample.columns));
    sort_values(&buffer, scores, pairs);
    *strangers = fit_lowest(scores, pairs);
    return FSP_OK;
}

fsp_status reference_find(fsp_run *run, const char *network, float_matrix vectors, float *offsets,
                          stranger_scores *strangers)
{
    far_search job = {.vectors = vectors, .offsets = offsets};
    FSP_TRY(sample_of(run, vectors, &job.sample));
    const uint8_t *points = population_for(network ? network : DLIB_NETWORK, vectors.columns);
    space where = {0};
    bool known = points != NULL;
    if (known)
        FSP_TRY(population_unpack(run, points, vectors.columns, &where.population));
    if (known && !network)
        FSP_TRY(lies_among(run, &where, job.sample, &known));
    *strangers = POPULATION_STRANGERS;
    if (known) {
        FSP_TRY(space_offsets(run, &where, vectors, NULL, offsets));
        return doubt_featureless(run, where.population, vectors, offsets);
    }

    FSP_TRY(parallel_for(run, vectors.rows, BLOCK_ROWS, offset_rows, &job));
    if (vectors.rows >= FEW_ROWS)
        return measure_strangers(run, &job, strangers);
    run_warn(run,
             "%zu vectors are too few to show how far strangers lie, so the clusters are a "
             "guess; add more, or give a threshold",
             vectors.rows);
    *strangers = (stranger_scores){0, 0.25};
    return FSP_OK;
}
