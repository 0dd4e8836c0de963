/* Scores probes against every person of a fitted gallery. */
#include "base/parallel.h"
#include "face/gallery/arrays.h"
#include "face/gallery/population.h"
#include "face/gallery/whitening.h"
#include "pipeline/interface/softmax.h"

#include <string.h>

enum { BLOCK_ROWS = 32 };

typedef struct matching {
    space spaces[SPACES];
    double adapted_weight;
    const fsp_data *probes;
    const int32_t *labels; /* of the templates, rising */
    size_t people, classes;
    bool keep_nearest;
    fsp_prediction *predictions;
    double *shares;
} matching;

static float_matrix stored_floats(const fsp_state *state, const char *name)
{
    const state_array *array = state_find(state, name);
    return array ? floats_of(array->values, array->rows, array->columns) : (float_matrix){0};
}

static fsp_status open_spaces(fsp_run *run, const fsp_state *state, matching *job)
{
    const gallery_settings *settings = state_values(state, "settings");
    for (size_t which = 0; which < SPACES; which++)
        job->spaces[which] = (space){.prior_distance = settings->prior_distances[which],
                                     .gallery_size = job->people,
                                     .people = job->people,
                                     .templates = stored_floats(state, templates_name(which))};
    job->spaces[ADAPTED].standardizing = stored_floats(state, "standardizing");
    job->spaces[ADAPTED].whitening = stored_floats(state, "whitening");
    if (state_find(state, "owners"))
        job->spaces[ADAPTED].owners = state_values(state, "owners");
    const state_array *population = state_find(state, "population");
    if (!population || job->adapted_weight == 1)
        return FSP_OK;
    job->spaces[PLAIN].offsets = state_values(state, "offsets");
    return population_unpack(run, population->values, population->columns,
                             &job->spaces[PLAIN].population);
}

static fsp_status measure_by_mean(fsp_run *run, const space *where, vector_rows source,
                                  float *offsets, float_matrix distances)
{
    float_matrix probes;
    FSP_TRY(floats_new(run, distances.rows, where->templates.columns, &probes));
    for (size_t i = 0; i < probes.rows; i++)
        space_load(where, source, i, floats_row(probes, i));
    FSP_TRY(space_whiten(run, where, probes));
    space_distances(run, where, probes, distances);
    return space_offsets(run, where, probes, NULL, offsets);
}

static fsp_status measure_by_photo(fsp_run *run, const space *where, vector_rows source,
                                   const fsp_data *images, float_matrix distances)
{
    size_t rows[BLOCK_ROWS];
    for (size_t i = 0; i < images->rows; i++)
        rows[i] = i;
    float_matrix versions, tilted;
    FSP_TRY(image_versions(run, source, images, rows, images->rows, &versions, &tilted));
    FSP_TRY(space_whiten(run, where, versions));
    for (size_t i = 0; i < images->rows; i++)
        FSP_TRY(space_nearest_photos(run, where,
                                     floats_rows(versions, i * IMAGE_VERSIONS, IMAGE_VERSIONS),
                                     NOBODY, floats_row(distances, i)));
    return FSP_OK;
}

static fsp_status add_scores(fsp_run *run, const space *where, vector_rows source, double weight,
                             const fsp_data *probes, double *totals)
{
    if (!source.size || space_size(where, source) != where->templates.columns)
        return run_fail(run, FSP_ERROR_DATA,
                        "the samples lack the network's vectors that the gallery was fitted to");
    float_matrix scores;
    float *offsets;
    FSP_TRY(floats_new(run, probes->rows, where->people, &scores));
    TRY_SCRATCH_ZEROS(run, offsets, probes->rows);
    FSP_TRY(where->owners ? measure_by_photo(run, where, source, probes, scores)
                          : measure_by_mean(run, where, source, offsets, scores));
    for (size_t i = 0; i < scores.rows; i++)
        space_score(where, offsets[i], NOBODY, floats_row(scores, i));
    for (size_t j = 0; j < scores.rows * scores.columns; j++)
        totals[j] += weight * scores.values[j];
    return FSP_OK;
}

static double score_of(const matching *job, const double *scores, int32_t label)
{
    for (size_t p = 0; p < job->people; p++)
        if (job->labels[p] == label)
            return scores[p];
    return LOWEST_SCORE;
}

static void answer(const matching *job, size_t row, double *scores)
{
    fsp_prediction *one = &job->predictions[row];
    if (job->keep_nearest) {
        one->score = score_of(job, scores, one->nearest);
        return;
    }
    size_t best = 0;
    for (size_t p = 1; p < job->people; p++)
        best = scores[p] > scores[best] ? p : best;
    *one = (fsp_prediction){job->labels[best], job->labels[best], .score = scores[best]};
    for (size_t p = 0; p < job->people; p++)
        scores[p] *= 1 / SCORE_SCALE;
    softmax_rows(scores, 1, job->people);
    one->confidence = scores[best];
    if (!job->shares)
        return;
    double *shares = memset(job->shares + row * job->classes, 0, job->classes * sizeof *shares);
    for (size_t p = 0; p < job->people; p++)
        shares[job->labels[p]] += scores[p];
}

static fsp_status match_rows(fsp_run *run, void *shared, size_t begin, size_t end)
{
    const matching *job = shared;
    fsp_data probes = data_slice(job->probes, begin, end - begin);
    gallery_vectors vectors;
    double *totals;
    FSP_TRY(gallery_vectors_of(run, &probes, job->adapted_weight > 0, &vectors));
    TRY_SCRATCH_ZEROS(run, totals, probes.rows * job->people);
    for (size_t which = 0; which < SPACES; which++) {
        double weight = space_weight(job->adapted_weight, which);
        if (weight > 0)
            FSP_TRY(add_scores(run, &job->spaces[which], space_source(vectors, which), weight,
                               &probes, totals));
    }
    for (size_t i = 0; i < probes.rows; i++)
        answer(job, begin + i, totals + i * job->people);
    return run_poll(run);
}

fsp_status gallery_match(fsp_run *run, const fsp_state *state, const fsp_data *probes,
                         bool keep_nearest, fsp_prediction *predictions, double *shares)
{
    arena mark = run->scratch;
    matching job = {.adapted_weight = *(const double *)state_values(state, "adapted_weight"),
                    .probes = probes,
                    .labels = state_values(state, "people"),
                    .people = state_find(state, "people")->rows,
                    .classes = state->classes,
                    .keep_nearest = keep_nearest,
                    .predictions = predictions};
    job.shares = shares;
    FSP_TRY(open_spaces(run, state, &job));
    FSP_TRY(parallel_for(run, probes->rows, BLOCK_ROWS, match_rows, &job));
    arena_rewind(&run->scratch, mark);
    return FSP_OK;
}

double gallery_threshold(const fsp_state *state, double false_accept)
{
    const gallery_settings *settings = state_values(state, "settings");
    return threshold_at(settings->strangers, state_find(state, "people")->rows, false_accept);
}
