/* Each point is centred, scaled to length 32767 and rounded to whole numbers, whose products are
 * exact. If rounding moves points by at most a share e of their lengths, then by the triangle
 * inequality it changes a distance by at most e (|x| + |y|). The few single-precision operations
 * after the product add at most a small multiple of (|x| + |y|)^2 to the squared distance. */
#include "neighbours/sketch.h"

#include "base/parallel.h"
#include "kernels/kernels.h"

#include <float.h>
#include <math.h>
#include <string.h>

/* Of a point as rounded. */
typedef struct encoding {
    double scale, square, error;
} encoding;

static encoding encode_point(point source, const double *centre, size_t features, int16_t *codes)
{
    const kernel_table *kernel = kernels();
    double length = sqrt(kernel->vector->squared_distance(source.values, centre, features));
    /* Nearer points are the centre, as far as a float can tell in the smallest unit. */
    if (!(length > 1e-140 && length < 1e140)) {
        memset(codes, 0, features * sizeof *codes);
        return (encoding){.square = length < 1 ? source.apart : INFINITY};
    }
    rounding_sums sums =
        kernel->coarse->encode(source.values, centre, INT16_MAX / length, features, codes);
    double scale = length / INT16_MAX;
    return (encoding){scale, scale * scale * sums.codes + source.apart,
                      sqrt(sums.errors / sums.codes)};
}

/* Any centre gives right results, and one among the rows gives small errors. */
static fsp_status choose_centre(fsp_run *run, const neighbour_query *query, const double **result)
{
    enum { SAMPLE = 32 };
    const fsp_data *known = query->known;
    size_t count = min_size(SAMPLE, known->rows);
    double *centre;
    TRY_SCRATCH_ZEROS(run, centre, 2 * known->features);
    for (size_t i = 0; i < count; i++) {
        point row =
            metric_point(query->metric, known, i * known->rows / count, centre + known->features);
        double share = 1 / (double)(i + 1);
        for (size_t j = 0; j < known->features; j++)
            centre[j] += share * (row.values[j] - centre[j]);
    }
    *result = centre;
    return FSP_OK;
}

typedef struct sketching {
    const neighbour_query *query;
    const sketch *result;
    encoding *encodings;
} sketching;

static fsp_status encode_rows(fsp_run *run, void *shared, size_t begin, size_t end)
{
    const sketching *job = shared;
    size_t features = job->query->known->features, stride = 2 * job->result->rows.pairs;
    double *buffer;
    TRY_SCRATCH(run, buffer, features);
    for (size_t i = begin; i < end; i++) {
        int16_t *codes = job->result->rows.codes + i * stride;
        codes[stride - 1] = 0;
        point row = metric_point(job->query->metric, job->query->known, i, buffer);
        job->encodings[i] = encode_point(row, job->result->centre, features, codes);
    }
    return FSP_OK;
}

static void express_in_unit(const encoding *encodings, size_t count, sketch *known)
{
    double square = 0, error = 0;
    for (size_t i = 0; i < count; i++) {
        square = encodings[i].square > square ? encodings[i].square : square;
        error = encodings[i].error > error ? encodings[i].error : error;
    }
    known->unit = square > 1e-200 && square < 1e200 ? sqrt(square) : 0;
    known->error = (float)error;
    for (size_t i = 0; known->unit > 0 && i < count; i++) {
        known->rows.scales[i] = (float)(encodings[i].scale / known->unit);
        known->rows.squares[i] = (float)(encodings[i].square / square);
    }
}

static fsp_status coarse_new(fsp_run *run, size_t count, size_t features, coarse_vectors *vectors)
{
    vectors->pairs = (features + 1) / 2;
    TRY_SCRATCH(run, vectors->codes, count * 2 * vectors->pairs);
    TRY_SCRATCH_ZEROS(run, vectors->scales, 2 * count);
    vectors->squares = vectors->scales + count;
    return FSP_OK;
}

fsp_status sketch_rows(fsp_run *run, const neighbour_query *query, sketch *known)
{
    size_t rows = query->known->rows, features = query->known->features;
    FSP_TRY(choose_centre(run, query, &known->centre));
    FSP_TRY(coarse_new(run, rows + COARSE_ROW_STEP, features, &known->rows));
    size_t stride = 2 * known->rows.pairs;
    memset(known->rows.codes + rows * stride, 0, COARSE_ROW_STEP * stride * sizeof(int16_t));

    arena mark = run->scratch;
    sketching job = {.query = query, .result = known};
    TRY_SCRATCH(run, job.encodings, rows);
    /* Long pieces, or threads would wait on each other for the same fresh pages. */
    size_t grain = max_size(grain_for(2 * features + 64), rows / (2 * (size_t)run->threads) + 1);
    FSP_TRY(parallel_for(run, rows, grain, encode_rows, &job));
    express_in_unit(job.encodings, rows, known);
    arena_rewind(&run->scratch, mark);
    return FSP_OK;
}

fsp_status panel_new(fsp_run *run, size_t features, probe_panel *panel)
{
    *panel = (probe_panel){0};
    FSP_TRY(coarse_new(run, PANEL_PROBES, features, &panel->coarse));
    memset(panel->coarse.codes, 0, PANEL_PROBES * 2 * panel->coarse.pairs * sizeof(int16_t));
    TRY_SCRATCH(run, panel->buffers, PANEL_PROBES * features);
    TRY_SCRATCH_ZEROS(run, panel->codes, 2 * panel->coarse.pairs);
    return FSP_OK;
}

void panel_fill(const neighbour_query *query, const sketch *known, size_t first, size_t count,
                probe_panel *panel)
{
    size_t features = query->known->features;
    coarse_vectors coarse = panel->coarse;
    panel->count = count;
    for (size_t p = 0; p < count; p++) {
        panel->points[p] =
            metric_point(query->metric, query->probes, first + p, panel->buffers + p * features);
        encoding probe = encode_point(panel->points[p], known->centre, features, panel->codes);
        for (size_t pair = 0; pair < coarse.pairs; pair++)
            memcpy(coarse.codes + 2 * (pair * PANEL_PROBES + p), panel->codes + 2 * pair,
                   2 * sizeof *coarse.codes);
        /* A probe too far out for floats is infinitely far from all, which rules out no row. */
        double square = probe.square / (known->unit * known->unit);
        coarse.scales[p] = square < 1e30 ? (float)(probe.scale / known->unit) : 0;
        coarse.squares[p] = square < 1e30 ? (float)square : INFINITY;
        panel->lengths[p] = sqrtf(coarse.squares[p]);
        panel->errors[p] = fmaxf((float)probe.error, known->error) + FLT_EPSILON;
    }
}

void allow_for_error(const probe_panel *panel, float *line)
{
    const float rounding = 16 * FLT_EPSILON, underflow = 1e-28F;
#pragma omp simd
    for (size_t p = 0; p < PANEL_PROBES; p++) {
        float estimate = fabsf(line[p]) + underflow;
        /* A row that is near enough to matter cannot be much longer than this, nor than 1. */
        float longest = 2 * (panel->lengths[p] + sqrtf(estimate));
        float lengths = panel->lengths[p] + (longest < 1 ? longest : 1);
        float slack = rounding * lengths * lengths;
        float distance = sqrtf(estimate + slack) + 2 * panel->errors[p] * lengths;
        line[p] = distance * distance + slack;
    }
}
