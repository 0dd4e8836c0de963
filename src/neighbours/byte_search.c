/* A row is centred and scaled so that its largest code is 127, and a probe so that its length is
 * 32767. By the triangle inequality, their distance is at least that of the rounded points less
 * what rounding moved each. */
#include "neighbours/byte_search.h"

#include "base/parallel.h"
#include "kernels/kernels.h"
#include "neighbours/quantise.h"
#include "neighbours/shortlist.h"

#include <float.h>
#include <math.h>
#include <string.h>

enum { CHUNK_BYTES = 1 << 16, LEAST_PIECE_BYTES = 1 << 19 };

/* The squares of sizes between these fit in floats. */
static const double least_size = 1e-15, largest_size = 1e15;
/* These two allow for the rounding of floats, in the estimates and in their limits. */
static const double shortened = 1 - 32 * FLT_EPSILON, lengthened = 1 + 8 * FLT_EPSILON;

typedef struct rounded_point {
    float scale, square, error;
} rounded_point;

/* A step of `size` becomes `steps` codes. A point that is too far out could be anywhere. */
static rounded_point round_point(const double *values, const double *centre, size_t features,
                                 double size, double steps, int16_t *codes)
{
    if (!(size < largest_size)) {
        memset(codes, 0, features * sizeof *codes);
        return (rounded_point){.error = INFINITY};
    }
    double scale = fmax(size, least_size) / steps, moved = 0;
    int32_t squares = kernels()->quantised->encode(values, centre, 1 / scale, features, codes);
#pragma omp simd reduction(+ : moved)
    for (size_t j = 0; j < features; j++) {
        double error = values[j] - centre[j] - scale * codes[j];
        moved += error * error;
    }
    return (rounded_point){(float)scale, (float)(scale * scale * squares * shortened),
                           (float)((sqrt(moved) + least_size) * lengthened)};
}

typedef struct search_job {
    const neighbour_query *query;
    const byte_rows *known;
    size_t piece;     /* rows */
    shortlist *lists; /* by piece, then by probe */
    struct byte_probe *probes;
} search_job;

static fsp_status encode_rows(fsp_run *run, void *shared, size_t begin, size_t end)
{
    const search_job *job = shared;
    const byte_rows *known = job->known;
    size_t features = job->query->known->features, quads = known->vectors.quads;
    double *buffer;
    int16_t *codes;
    TRY_SCRATCH(run, buffer, features);
    TRY_SCRATCH_ZEROS(run, codes, 4 * quads);
    for (size_t i = begin; i < end; i++) {
        const double *values =
            metric_point(job->query->metric, job->query->known, i, buffer).values;
        double size = 0;
#pragma omp simd reduction(max : size)
        for (size_t j = 0; j < features; j++) {
            double offset = fabs(values[j] - known->centre[j]);
            size = size > offset ? size : offset;
        }
        rounded_point row = round_point(values, known->centre, features, size, INT8_MAX, codes);
        known->vectors.scales[i] = row.scale;
        known->vectors.squares[i] = row.square;
        known->errors[i] = row.error;
        int8_t *bytes = known->vectors.codes + 4 * ((i - i % BYTE_ROWS) * quads + i % BYTE_ROWS);
        for (size_t quad = 0; quad < quads; quad++)
            for (size_t k = 0; k < 4; k++)
                bytes[4 * BYTE_ROWS * quad + k] = (int8_t)codes[4 * quad + k];
    }
    return run_poll(run);
}

static size_t whole_blocks(size_t rows)
{
    return (rows + BYTE_ROWS - 1) / BYTE_ROWS * BYTE_ROWS;
}

fsp_status byte_rows_of(fsp_run *run, const neighbour_query *query, byte_rows *known)
{
    size_t rows = whole_blocks(query->known->rows), quads = (query->known->features + 3) / 4;
    known->vectors.quads = quads;
    FSP_TRY(choose_centre(run, query, &known->centre));
    TRY_SCRATCH_ZEROS(run, known->vectors.codes, rows * 4 * quads);
    TRY_SCRATCH_ZEROS(run, known->vectors.scales, rows);
    TRY_SCRATCH_ZEROS(run, known->vectors.squares, rows);
    TRY_SCRATCH(run, known->errors, rows);
    search_job job = {.query = query, .known = known};
    return parallel_for(run, query->known->rows, whole_blocks(8 * grain_for(4 * quads)),
                        encode_rows, &job);
}

typedef struct byte_probe {
    point exact;
    quantised_vectors vector;
    rounded_point rounded;
} byte_probe;

static fsp_status encode_probe(fsp_run *run, const search_job *job, size_t index, byte_probe *probe)
{
    size_t features = job->query->known->features, quads = job->known->vectors.quads;
    const double *centre = job->known->centre;
    double *buffer;
    int16_t *codes;
    TRY_SCRATCH(run, buffer, features);
    TRY_SCRATCH_ZEROS(run, codes, 4 * quads);
    probe->exact = metric_point(job->query->metric, job->query->probes, index, buffer);
    double length =
        sqrt(kernels()->vector->squared_distance(probe->exact.values, centre, features));
    probe->rounded = round_point(probe->exact.values, centre, features, length, INT16_MAX, codes);
    for (int16_t *quad = codes; quad < codes + 4 * quads; quad += 4) {
        int16_t second = quad[1];
        quad[1] = quad[2];
        quad[2] = second;
    }
    probe->vector =
        (quantised_vectors){codes, &probe->rounded.scale, &probe->rounded.square, 2 * quads};
    return FSP_OK;
}

/* One probe's way through one piece of the rows. */
typedef struct scan {
    const byte_probe *probe;
    shortlist *list;
    float *reaches; /* by class: the list's radius when last asked, plus the probe's error */
    double *buffer;
} scan;

static bool is_beyond(float estimate, float reach)
{
    return estimate > reach * reach;
}

static void offer_near_rows(const search_job *job, scan walk, const float *estimates, size_t first,
                            size_t count)
{
    const neighbour_query *query = job->query;
    const int32_t *labels = query->classes ? query->known->labels + first : NULL;
    const float *errors = job->known->errors + first;
    for (size_t i = 0; i < count; i++) {
        int32_t label = labels ? labels[i] : 0;
        if (is_beyond(estimates[i], walk.reaches[label] + errors[i]))
            continue;
        double reach = sqrt(shortlist_radius(walk.list, label)) + walk.probe->rounded.error;
        walk.reaches[label] = reach < FLT_MAX / 2 ? (float)(reach * lengthened) : INFINITY;
        if (is_beyond(estimates[i], walk.reaches[label] + errors[i]))
            continue;
        point row = metric_point(query->metric, query->known, first + i, walk.buffer);
        shortlist_offer(walk.list, first + i,
                        squared_separation(walk.probe->exact, row, query->known->features));
    }
}

/* All probes meet a chunk of rows while it is in the cache. */
static fsp_status search_piece(fsp_run *run, void *shared, size_t piece)
{
    const search_job *job = shared;
    const fsp_data *known = job->query->known;
    size_t probes = job->query->probes->rows, classes = job->query->classes ? known->classes : 1;
    size_t chunk = whole_blocks(CHUNK_BYTES / known->features + 1);
    size_t end = min_size(known->rows, (piece + 1) * job->piece);
    float *estimates, *reaches;
    double *buffer;
    TRY_SCRATCH(run, estimates, chunk);
    TRY_SCRATCH(run, reaches, probes * classes);
    TRY_SCRATCH(run, buffer, known->features);
    for (size_t i = 0; i < probes * classes; i++)
        reaches[i] = INFINITY;
    for (size_t first = piece * job->piece; first < end; first += chunk)
        for (size_t p = 0; p < probes; p++) {
            size_t count = min_size(chunk, end - first);
            kernels()->quantised->estimate_bytes(&job->probes[p].vector, &job->known->vectors,
                                                 first, count, estimates);
            scan walk = {&job->probes[p], &job->lists[piece * probes + p], reaches + p * classes,
                         buffer};
            offer_near_rows(job, walk, estimates, first, count);
        }
    return run_poll(run);
}

fsp_status byte_search(fsp_run *run, const neighbour_query *query, const byte_rows *known)
{
    /* Each piece starts with empty lists, so there is no more than one for a thread. */
    size_t rows = query->known->rows, probes = query->probes->rows;
    size_t least = LEAST_PIECE_BYTES / query->known->features;
    search_job job = {query, known,
                      .piece = whole_blocks(max_size(least, rows / (size_t)run->threads + 1))};
    size_t pieces = (rows + job.piece - 1) / job.piece;
    TRY_SCRATCH(run, job.probes, probes);
    TRY_SCRATCH(run, job.lists, pieces * probes);
    for (size_t p = 0; p < probes; p++)
        FSP_TRY(encode_probe(run, &job, p, &job.probes[p]));
    for (size_t i = 0; i < pieces * probes; i++)
        FSP_TRY(shortlist_new(run, query, &job.lists[i]));
    FSP_TRY(parallel_tasks(run, pieces, search_piece, &job));
    for (size_t p = 0; p < probes; p++) {
        for (size_t piece = 1; piece < pieces; piece++)
            shortlist_merge(&job.lists[p], &job.lists[piece * probes + p]);
        shortlist_deliver(&job.lists[p], p);
    }
    return FSP_OK;
}
