#include "face/gallery/space.h"

#include "base/parallel.h"

#include <float.h>
#include <math.h>

enum { NEAREST_MEMBERS = 20, BLOCK_ROWS = 64 };

static const float least_distance = 1e-6F; /* below this, floats show only their rounding */
/* The mean of many photos lies nearer to strangers than one photo does, by this much in score. */
static const double gain_of_a_mean = 0.095;
static const double prior_people = 2; /* so many others count as much as the prior distance */

static void normalise(float *vector, size_t size)
{
    double squares = 0;
#pragma omp simd reduction(+ : squares)
    for (size_t j = 0; j < size; j++)
        squares += (double)vector[j] * vector[j];
    float scale = squares > 0 ? (float)fmin(1 / sqrt(squares), FLT_MAX) : 0;
    for (size_t j = 0; j < size; j++)
        vector[j] *= scale;
}

void space_load(const space *where, vector_rows source, size_t row, float *vector)
{
    size_t size = source.size;
    for (size_t j = 0; j < size; j++)
        vector[j] = source.floats ? source.floats[row * size + j] : source.bytes[row * size + j];
    if (where->standardizing.rows) {
        const float *means = floats_row(where->standardizing, 0);
        const float *scales = floats_row(where->standardizing, 1);
        for (size_t j = 0; j < size; j++)
            vector[j] = (float)fmax(fmin(((double)vector[j] - means[j]) * scales[j], 1e30), -1e30);
        /* Far enough that the angles between vectors follow their Euclidean distances. */
        vector[size] = 3 * sqrtf((float)size);
    }
    normalise(vector, space_size(where, source));
}

typedef struct block_work {
    const space *where;
    float_matrix vectors;
    const size_t *photos;
    float *offsets;
} block_work;

static fsp_status whiten_rows(fsp_run *run, void *shared, size_t begin, size_t end)
{
    const block_work *job = shared;
    float_matrix rows = floats_rows(job->vectors, begin, end - begin), along;
    float_matrix directions = job->where->whitening;
    if (directions.rows) {
        FSP_TRY(floats_new(run, rows.rows, directions.rows, &along));
        floats_multiply(run, 1, rows, floats_transposed(directions), 0, along);
        floats_multiply(run, -1, along, directions, 1, rows);
    }
    for (size_t i = 0; i < rows.rows; i++)
        normalise(floats_row(rows, i), rows.columns);
    return FSP_OK;
}

fsp_status space_whiten(fsp_run *run, const space *where, float_matrix vectors)
{
    return parallel_for(run, vectors.rows, BLOCK_ROWS, whiten_rows,
                        &(block_work){.where = where, .vectors = vectors});
}

float distance_at(float cosine)
{
    return 1 - cosine > least_distance ? fminf(1 - cosine, 2) : least_distance;
}

static float mean_of_largest(const float *values, size_t count)
{
    float largest[NEAREST_MEMBERS], sum = 0; /* in rising order */
    for (size_t k = 0; k < NEAREST_MEMBERS; k++)
        largest[k] = -1;
    for (size_t j = 0; j < count; j++) {
        if (!(values[j] > largest[0]))
            continue;
        size_t k = 1;
        for (; k < NEAREST_MEMBERS && largest[k] < values[j]; k++)
            largest[k - 1] = largest[k];
        largest[k - 1] = values[j];
    }
    for (size_t k = 0; k < NEAREST_MEMBERS; k++)
        sum += largest[k];
    return sum / NEAREST_MEMBERS;
}

static fsp_status offset_rows(fsp_run *run, void *shared, size_t begin, size_t end)
{
    const block_work *job = shared;
    float_matrix population = job->where->population, cosines;
    FSP_TRY(floats_new(run, end - begin, population.rows, &cosines));
    floats_multiply(run, 1, floats_rows(job->vectors, begin, end - begin),
                    floats_transposed(population), 0, cosines);
    for (size_t i = begin; i < end; i++) {
        float nearest = mean_of_largest(floats_row(cosines, i - begin), population.rows);
        double photos = job->photos ? (double)max_size(job->photos[i], 1) : 1;
        job->offsets[i] =
            (float)(logf(distance_at(nearest)) / 2 - gain_of_a_mean * (1 - 1 / photos));
    }
    return run_poll(run);
}

fsp_status space_offsets(fsp_run *run, const space *where, float_matrix vectors,
                         const size_t *photos, float *offsets)
{
    for (size_t i = 0; i < vectors.rows; i++)
        offsets[i] = 0;
    return parallel_for(run, where->population.rows ? vectors.rows : 0, BLOCK_ROWS, offset_rows,
                        &(block_work){where, vectors, photos, offsets});
}

float vector_distance(const float *a, const float *b, size_t size)
{
    double cosine = 0;
    for (size_t j = 0; j < size; j++)
        cosine += (double)a[j] * b[j];
    return distance_at((float)cosine);
}

void space_distances(fsp_run *run, const space *where, float_matrix probes, float_matrix distances)
{
    floats_multiply(run, 1, probes, floats_transposed(where->templates), 0, distances);
    for (size_t i = 0; i < distances.rows; i++) {
        float *row = floats_row(distances, i);
        for (size_t p = 0; p < distances.columns; p++) {
            float distance = 1 - row[p] < 2 ? 1 - row[p] : 2;
            row[p] = distance > least_distance ? distance : least_distance;
        }
    }
}

fsp_status space_nearest_photos(fsp_run *run, const space *where, float_matrix versions,
                                size_t skipped, float *distances)
{
    float_matrix all;
    FSP_TRY(floats_new(run, versions.rows, where->templates.rows, &all));
    space_distances(run, where, versions, all);
    for (size_t p = 0; p < where->people; p++)
        distances[p] = 2;
    for (size_t v = 0; v < all.rows; v++)
        for (size_t k = 0; k < all.columns; k++)
            if (k != skipped && floats_row(all, v)[k] < distances[where->owners[k]])
                distances[where->owners[k]] = floats_row(all, v)[k];
    return FSP_OK;
}

/* The nearest person may be the probe's own, and is left out. */
static double log_distance_to_others(const space *where, size_t absent, const float *distances)
{
    double prior = log(where->prior_distance), sum = 0, others = -1;
    if (where->gallery_size < 3)
        return prior;
    float nearest = INFINITY;
    for (size_t p = 0; p < where->people; p++)
        if (p != absent) {
            sum += distances[p];
            nearest = distances[p] < nearest ? distances[p] : nearest;
            others++;
        }
    double evidence = (double)where->gallery_size - 2;
    return (evidence * log((sum - nearest) / others) + prior_people * prior) /
           (evidence + prior_people);
}

float space_score(const space *where, float probe_offset, size_t absent, float *distances)
{
    float reference = where->population.rows
                          ? probe_offset
                          : (float)log_distance_to_others(where, absent, distances);
    for (size_t p = 0; p < where->people; p++)
        distances[p] = reference + (where->offsets ? where->offsets[p] : 0) - logf(distances[p]);
    if (absent != NOBODY)
        distances[absent] = -INFINITY;
    return reference;
}
