/* In a class of n rows, a code seen `count` times has probability (count + alpha) / (n + alpha K),
 * where the feature's training codes run from 0 to K - 1. The state holds log(1 + count / alpha) as
 * "evidence", (features x levels) x classes, so an unseen code adds nothing to the offsets' sum of
 * log(alpha / (n + alpha K)). */
#include "base/parallel.h"
#include "methods/classify/naive_bayes.h"

enum { STRIP_CELLS = 1 << 14, MOST_LEVELS = UINT8_MAX + 1 };

typedef struct counting {
    const fsp_data *train;
    float *evidence_of_count;
    float *evidence;
    uint8_t *highest; /* by feature */
} counting;

static fsp_status count_strip(fsp_run *run, void *shared, size_t begin, size_t end)
{
    const counting *job = shared;
    const fsp_data *train = job->train;
    size_t classes = train->classes, cells = train->levels * classes, width = end - begin;
    uint32_t *counts;
    TRY_SCRATCH_ZEROS(run, counts, width * cells);
    for (size_t i = 0; i < train->rows; i++) {
        const uint8_t *codes = train->bytes + i * train->features + begin;
        uint32_t *of_class = counts + train->labels[i];
        __builtin_prefetch(codes + 16 * train->features);
        for (size_t j = 0; j < width; j++)
            of_class[j * cells + codes[j] * classes]++;
    }
    for (size_t k = 0; k < width * cells; k++)
        job->evidence[begin * cells + k] = job->evidence_of_count[counts[k]];
    for (size_t j = 0; j < width; j++) {
        size_t last = cells - 1;
        while (!counts[j * cells + last])
            last--;
        job->highest[begin + j] = (uint8_t)(last / classes);
    }
    return FSP_OK;
}

static void add_offsets(const counting *job, const size_t *sizes, double alpha, double *offsets)
{
    size_t features_with[MOST_LEVELS + 1] = {0};
    for (size_t j = 0; j < job->train->features; j++)
        features_with[job->highest[j] + 1]++;
    for (size_t levels = 1; levels <= MOST_LEVELS; levels++)
        for (size_t c = 0; features_with[levels] && c < job->train->classes; c++)
            offsets[c] -=
                (double)features_with[levels] * log((double)sizes[c] / alpha + (double)levels);
}

static fsp_status fit(fsp_run *run, const fsp_data *train, double alpha, fsp_state *state,
                      double *offsets)
{
    state_array evidence = {"evidence",     ARRAY_FLOATS, 2, train->features * train->levels,
                            train->classes, NULL};
    FSP_TRY(state_add(run, state, &evidence));
    size_t *sizes, present, largest = 0;
    FSP_TRY(data_class_sizes(run, train, &sizes, &present));
    for (size_t c = 0; c < train->classes; c++)
        largest = max_size(largest, sizes[c]);

    counting job = {.train = train, .evidence = evidence.values};
    TRY_SCRATCH(run, job.highest, train->features);
    TRY_SCRATCH(run, job.evidence_of_count, largest + 1);
    for (size_t count = 0; count <= largest; count++)
        job.evidence_of_count[count] = (float)log1p((double)count / alpha);
    size_t strip = STRIP_CELLS / max_size(train->levels * train->classes, 1);
    FSP_TRY(parallel_for(run, train->features, min_size(strip + 1, 64), count_strip, &job));
    add_offsets(&job, sizes, alpha, offsets);
    return FSP_OK;
}

static fsp_status validate(fsp_run *run, const fsp_state *state)
{
    return state_expect(run, state, "evidence", ARRAY_FLOATS,
                        state->input.features * state->input.levels, state->classes, NULL);
}

/* New data may hold anything. Whatever is not a code is unseen, and comes out too high.
 */
static size_t code_at(const fsp_data *data, size_t index)
{
    if (data->bytes)
        return data->bytes[index];
    double value = data->reals[index];
    return value >= 0 && value < MOST_LEVELS && value == (int)value ? (size_t)value : MOST_LEVELS;
}

static fsp_status add_likelihoods(fsp_run *run, const fsp_state *state, const fsp_data *block,
                                  double *sums)
{
    (void)run;
    const float *evidence = state_values(state, "evidence");
    size_t classes = state->classes, levels = state->input.levels, features = block->features;
    for (size_t j = 0; j < features; j++)
        for (size_t i = 0; i < block->rows; i++) {
            size_t code = code_at(block, i * features + j);
            if (code >= levels)
                continue;
            const float *terms = evidence + (j * levels + code) * classes;
            for (size_t c = 0; c < classes; c++)
                sums[i * classes + c] += terms[c];
        }
    return FSP_OK;
}

const bayes_model bayes_counts = {fit, validate, add_likelihoods};
