/* Each point is centred, scaled to length 32767 and rounded to whole numbers, whose products are
 * exact. Rounding moves a point of d features by at most sqrt(d) / 2. If that is a share e of its
 * length, then by the triangle inequality a distance changes by at most e (|x| + |y|). The few
 * single-precision operations after the product add at most a small multiple of (|x| + |y|)^2 to
 * the squared distance. */
#include "neighbours/quantise.h"

#include "base/parallel.h"
#include "kernels/kernels.h"

#include <float.h>
#include <math.h>
#include <string.h>

/* Of a point as rounded. */
typedef struct encoding {
    double scale, square;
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
    int32_t squares =
        kernel->quantised->encode(source.values, centre, INT16_MAX / length, features, codes);
    double scale = length / INT16_MAX;
    return (encoding){scale, scale * scale * squares + source.apart};
}

fsp_status choose_centre(fsp_run *run, const neighbour_query *query, const double **result)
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

typedef struct encoding_job {
    const neighbour_query *query;
    const quantised_rows *result;
    encoding *encodings;
} encoding_job;

static fsp_status encode_rows(fsp_run *run, void *shared, size_t begin, size_t end)
{
    const encoding_job *job = shared;
    size_t features = job->query->known->features, stride = 2 * job->result->vectors.pairs;
    double *buffer;
    TRY_SCRATCH(run, buffer, features);
    for (size_t i = begin; i < end; i++) {
        int16_t *codes = job->result->vectors.codes + i * stride;
        codes[stride - 1] = 0;
        point row = metric_point(job->query->metric, job->query->known, i, buffer);
        job->encodings[i] = encode_point(row, job->result->centre, features, codes);
    }
    return FSP_OK;
}

static void express_in_unit(const encoding *encodings, size_t count, quantised_rows *known)
{
    double square = 0;
    for (size_t i = 0; i < count; i++)
        square = encodings[i].square > square ? encodings[i].square : square;
    known->unit = square > 1e-200 && square < 1e200 ? sqrt(square) : 0;
    for (size_t i = 0; known->unit > 0 && i < count; i++) {
        known->vectors.scales[i] = (float)(encodings[i].scale / known->unit);
        known->vectors.squares[i] = (float)(encodings[i].square / square);
    }
}

static fsp_status vectors_new(fsp_run *run, size_t count, size_t features,
                              quantised_vectors *vectors)
{
    vectors->pairs = (features + 1) / 2;
    TRY_SCRATCH(run, vectors->codes, count * 2 * vectors->pairs);
    TRY_SCRATCH_ZEROS(run, vectors->scales, 2 * count);
    vectors->squares = vectors->scales + count;
    return FSP_OK;
}

fsp_status quantise_rows(fsp_run *run, const neighbour_query *query, quantised_rows *known)
{
    size_t rows = query->known->rows, features = query->known->features;
    FSP_TRY(choose_centre(run, query, &known->centre));
    FSP_TRY(vectors_new(run, rows + ROW_STEP, features, &known->vectors));
    size_t stride = 2 * known->vectors.pairs;
    memset(known->vectors.codes + rows * stride, 0, ROW_STEP * stride * sizeof(int16_t));

    arena mark = run->scratch;
    encoding_job job = {.query = query, .result = known};
    TRY_SCRATCH(run, job.encodings, rows);
    FSP_TRY(parallel_for(run, rows, 8 * grain_for(features), encode_rows, &job));
    express_in_unit(job.encodings, rows, known);
    arena_rewind(&run->scratch, mark);
    return FSP_OK;
}

fsp_status probe_block_new(fsp_run *run, size_t features, probe_block *block)
{
    float moved = sqrtf((float)features) / 2;
    *block = (probe_block){.error = moved / (INT16_MAX - moved) + FLT_EPSILON};
    FSP_TRY(vectors_new(run, BLOCK_PROBES, features, &block->vectors));
    memset(block->vectors.codes, 0, BLOCK_PROBES * 2 * block->vectors.pairs * sizeof(int16_t));
    TRY_SCRATCH(run, block->buffers, BLOCK_PROBES * features);
    TRY_SCRATCH_ZEROS(run, block->codes, 2 * block->vectors.pairs);
    return FSP_OK;
}

void probe_block_fill(const neighbour_query *query, const quantised_rows *known, size_t first,
                      size_t count, probe_block *block)
{
    size_t features = query->known->features;
    quantised_vectors vectors = block->vectors;
    block->count = count;
    for (size_t p = 0; p < count; p++) {
        block->points[p] =
            metric_point(query->metric, query->probes, first + p, block->buffers + p * features);
        encoding probe = encode_point(block->points[p], known->centre, features, block->codes);
        for (size_t pair = 0; pair < vectors.pairs; pair++)
            memcpy(vectors.codes + 2 * (pair * BLOCK_PROBES + p), block->codes + 2 * pair,
                   2 * sizeof *vectors.codes);
        /* A probe too far out for floats is infinitely far from all, which rules out no row. */
        double square = probe.square / (known->unit * known->unit);
        vectors.scales[p] = square < 1e30 ? (float)(probe.scale / known->unit) : 0;
        vectors.squares[p] = square < 1e30 ? (float)square : INFINITY;
    }
}

per_probe allow_for_error(const probe_block *block, per_probe estimates)
{
    const float rounding = 16 * FLT_EPSILON, underflow = 1e-28F;
#pragma omp simd
    for (size_t p = 0; p < BLOCK_PROBES; p++) {
        float estimate = fabsf(estimates.of[p]) + underflow,
              length = sqrtf(block->vectors.squares[p]);
        /* A row that is near enough to matter cannot be much longer than this, nor than 1. */
        float longest = 2 * (length + sqrtf(estimate));
        float lengths = length + (longest < 1 ? longest : 1);
        float slack = rounding * lengths * lengths;
        float distance = sqrtf(estimate + slack) + 2 * block->error * lengths;
        estimates.of[p] = distance * distance + slack;
    }
    return estimates;
}
