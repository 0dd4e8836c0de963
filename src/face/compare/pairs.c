#include "face/compare/pairs.h"

#include "base/parallel.h"
#include "face/gallery/gallery.h"
#include "face/gallery/population.h"
#include "face/photo_facts.h"

#include <math.h>

enum { PAIRS_PER_PIECE = 8 };

typedef struct scoring {
    const fsp_data *faces;
    face_pair *pairs;
} scoring;

static bool has_two_faces(const fsp_data *faces, face_pair pair)
{
    return !row_face(faces, pair.rows[0]).problem && !row_face(faces, pair.rows[1]).problem;
}

/* The state is in scratch. */
static fsp_status gallery_of_one(fsp_run *run, const fsp_data *faces, size_t row, fsp_state *state)
{
    fsp_data face = data_slice(faces, row, 1);
    face.labels = &(int32_t){0};
    face.classes = 1;
    gallery_vectors vectors;
    FSP_TRY(gallery_vectors_of(run, &face, !face.embeddings.size, &vectors));
    *state = (fsp_state){.input = data_form_of(&face), .classes = 1};
    fsp_status status = gallery_learn(run, &face, vectors, state);
    arena_move(&run->scratch, &state->memory);
    return status;
}

/* Descriptors are whitened by what a gallery learns from its photo, so each face takes that part in
 * turn. */
static fsp_status score_by_descriptors(fsp_run *run, void *shared, size_t begin, size_t end)
{
    const scoring *job = shared;
    for (face_pair *pair = job->pairs + begin; pair < job->pairs + end; pair++)
        for (size_t side = 0; side < 2 && !isnan(pair->score); side++) {
            fsp_state gallery;
            fsp_prediction answer;
            fsp_data probe = data_slice(job->faces, pair->rows[1 - side], 1);
            FSP_TRY(gallery_of_one(run, job->faces, pair->rows[side], &gallery));
            FSP_TRY(gallery_match(run, &gallery, &probe, false, &answer, NULL));
            pair->score += answer.score / 2;
        }
    return FSP_OK;
}

/* Nothing is learnt here, so each face meets the population once, however many pairs it is in. */
static fsp_status score_by_network(fsp_run *run, const fsp_data *faces, face_pair *pairs,
                                   size_t count)
{
    vector_rows source = {.size = faces->embeddings.size, .floats = faces->embeddings.values};
    const uint8_t *points = population_for(faces->embeddings.network, source.size);
    if (!points)
        return run_fail(run, FSP_ERROR_USAGE,
                        "two photos cannot show how near this embedder puts strangers; compare "
                        "with dlib, or train a model with this one and use verify");
    space plain = {.people = 1};
    float_matrix vectors;
    float *offsets;
    FSP_TRY(population_unpack(run, points, source.size, &plain.population));
    FSP_TRY(floats_new(run, faces->rows, source.size, &vectors));
    TRY_SCRATCH(run, offsets, faces->rows);
    for (size_t row = 0; row < faces->rows; row++)
        space_load(&plain, source, row, floats_row(vectors, row));
    FSP_TRY(space_offsets(run, &plain, vectors, NULL, offsets));
    for (face_pair *pair = pairs; pair < pairs + count; pair++) {
        size_t known = pair->rows[0], probe = pair->rows[1];
        plain.templates = floats_rows(vectors, known, 1);
        plain.offsets = offsets + known;
        float score =
            vector_distance(plain.templates.values, floats_row(vectors, probe), source.size);
        space_score(&plain, offsets[probe], NOBODY, &score);
        pair->score += score;
    }
    return FSP_OK;
}

fsp_status pairs_score(fsp_run *run, const fsp_data *faces, double false_accept, face_pair *pairs,
                       size_t count, double *threshold)
{
    for (size_t i = 0; i < count; i++)
        pairs[i].score = has_two_faces(faces, pairs[i]) ? 0 : NAN;
    FSP_TRY(faces->embeddings.size ? score_by_network(run, faces, pairs, count)
                                   : parallel_for(run, count, PAIRS_PER_PIECE, score_by_descriptors,
                                                  &(scoring){faces, pairs}));
    /* One photo says nothing about strangers, so any row gives the same threshold. */
    fsp_state gallery;
    FSP_TRY(gallery_of_one(run, faces, 0, &gallery));
    *threshold = gallery_threshold(&gallery, false_accept);
    return FSP_OK;
}
