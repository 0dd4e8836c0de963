/* In a class of n rows, a code seen `count` times has probability (count + alpha) / (n + alpha K),
 * where the feature's training codes run from 0 to K - 1. The state holds log(1 + count / alpha) as
 * "evidence", (features x levels) x classes, so an unseen code adds nothing to the offsets' sum of
 * log(alpha / (n + alpha K)). */
#include "base/parallel.h"
#include "base/sort.h"
#include "methods/classify/naive_bayes.h"

#include <string.h>

enum { STRIP_CELLS = 1 << 13, MOST_LEVELS = UINT8_MAX + 1 };

typedef struct counting {
    const fsp_data *train;
    double alpha;
    float *evidence_of_count; /* NULL with weights, whose counts are not whole */
    float *evidence;
    uint8_t *highest;    /* by feature */
    double *masses;      /* of the classes */
    fsp_data by_columns; /* of sparse data */
} counting;

static void count_dense(const fsp_data *train, size_t begin, size_t width, double *counts)
{
    size_t classes = train->classes, cells = train->levels * classes;
    for (size_t i = 0; i < train->rows; i++) {
        const uint8_t *codes = train->bytes + i * train->features + begin;
        double *of_class = counts + train->labels[i], weight = data_weight(train, i);
        __builtin_prefetch(codes + 16 * train->features);
        for (size_t j = 0; j < width; j++)
            of_class[j * cells + codes[j] * classes] += weight;
    }
}

/* The rows that store nothing have the fill's code. `stored` has room for a sum per class. */
static void count_sparse(const counting *job, size_t column, double *stored, double *counts)
{
    const fsp_data *by_columns = &job->by_columns;
    size_t classes = job->train->classes, end = data_row_start(by_columns, column + 1);
    memset(stored, 0, classes * sizeof *stored);
    for (size_t k = data_row_start(by_columns, column); k < end; k++) {
        size_t row = (size_t)by_columns->columns[k], label = (size_t)job->train->labels[row];
        stored[label] += data_weight(job->train, row);
        counts[by_columns->bytes[k] * classes + label] += data_weight(job->train, row);
    }
    double *of_fill = counts + (size_t)data_fill(job->train, column) * classes;
    for (size_t c = 0; c < classes; c++)
        of_fill[c] += job->masses[c] - stored[c];
}

static fsp_status count_strip(fsp_run *run, void *shared, size_t begin, size_t end)
{
    const counting *job = shared;
    const fsp_data *train = job->train;
    size_t classes = train->classes, cells = train->levels * classes, width = end - begin;
    double *counts, *stored;
    TRY_SCRATCH(run, stored, classes);
    TRY_SCRATCH_ZEROS(run, counts, width * cells);
    if (data_is_sparse(train))
        for (size_t j = 0; j < width; j++)
            count_sparse(job, begin + j, stored, counts + j * cells);
    else
        count_dense(train, begin, width, counts);
    for (size_t k = 0; k < width * cells; k++)
        job->evidence[begin * cells + k] = job->evidence_of_count
                                               ? job->evidence_of_count[(size_t)counts[k]]
                                               : (float)log1p(counts[k] / job->alpha);
    for (size_t j = 0; j < width; j++) {
        size_t last = cells - 1;
        while (counts[j * cells + last] == 0)
            last--;
        job->highest[begin + j] = (uint8_t)(last / classes);
    }
    return FSP_OK;
}

static void add_offsets(const counting *job, double alpha, double *offsets)
{
    size_t features_with[MOST_LEVELS + 1] = {0};
    for (size_t j = 0; j < job->train->features; j++)
        features_with[job->highest[j] + 1]++;
    for (size_t levels = 1; levels <= MOST_LEVELS; levels++)
        for (size_t c = 0; features_with[levels] && c < job->train->classes; c++)
            offsets[c] -=
                (double)features_with[levels] * log(job->masses[c] / alpha + (double)levels);
}

static fsp_status tabulate_evidence(fsp_run *run, counting *job)
{
    size_t largest = (size_t)range_of(job->masses, job->train->classes).high;
    TRY_SCRATCH(run, job->evidence_of_count, largest + 1);
    for (size_t count = 0; count <= largest; count++)
        job->evidence_of_count[count] = (float)log1p((double)count / job->alpha);
    return FSP_OK;
}

static fsp_status fit(fsp_run *run, const fsp_data *train, double alpha, fsp_state *state,
                      double *offsets)
{
    state_array evidence = {"evidence",     ARRAY_FLOATS, 2, train->features * train->levels,
                            train->classes, NULL};
    FSP_TRY(state_add(run, state, &evidence));
    counting job = {.train = train, .evidence = evidence.values, .alpha = alpha};
    double total;
    FSP_TRY(data_class_masses(run, train, &job.masses, &total));
    if (data_is_sparse(train))
        FSP_TRY(data_by_columns(run, train, &job.by_columns));
    TRY_SCRATCH(run, job.highest, train->features);
    if (!train->weights)
        FSP_TRY(tabulate_evidence(run, &job));
    size_t strip = STRIP_CELLS / max_size(train->levels * train->classes, 1);
    FSP_TRY(parallel_for(run, train->features, min_size(strip + 1, 64), count_strip, &job));
    add_offsets(&job, alpha, offsets);
    return FSP_OK;
}

static fsp_status validate(fsp_run *run, const fsp_state *state)
{
    return state_expect(run, state, "evidence", ARRAY_FLOATS,
                        state->input.features * state->input.levels, state->classes, NULL);
}

/* New data may hold anything. Whatever is not a code is unseen, and comes out too high. */
static size_t code_of(double value)
{
    return value >= 0 && value < MOST_LEVELS && value == (int)value ? (size_t)value : MOST_LEVELS;
}

static size_t code_at(const fsp_data *data, size_t place)
{
    return data->reals || data->floats ? code_of(data_value_at(data, place)) : data->bytes[place];
}

typedef struct evidence_table {
    const float *values;
    size_t levels, classes;
} evidence_table;

static evidence_table evidence_in(const fsp_state *state)
{
    return (evidence_table){state_values(state, "evidence"), state->input.levels, state->classes};
}

static inline void add_evidence(evidence_table table, size_t column, size_t code, double sign,
                                double *sums)
{
    if (code >= table.levels)
        return;
    const float *terms = table.values + (column * table.levels + code) * table.classes;
    for (size_t c = 0; c < table.classes; c++)
        sums[c] += sign * terms[c];
}

static fsp_status add_likelihoods(fsp_run *run, const fsp_state *state, const fsp_data *block,
                                  double *sums)
{
    (void)run;
    evidence_table table = evidence_in(state);
    size_t features = block->features;
    for (size_t j = 0; j < features; j++)
        for (size_t i = 0; i < block->rows; i++)
            add_evidence(table, j, code_at(block, i * features + j), 1, sums + i * table.classes);
    return FSP_OK;
}

typedef struct sparse_scoring {
    const fsp_data *input;
    evidence_table table;
    double *of_fills, *sums;
} sparse_scoring;

static fsp_status score_sparse_rows(fsp_run *run, void *shared, size_t begin, size_t end)
{
    (void)run;
    const sparse_scoring *job = shared;
    const fsp_data *input = job->input;
    size_t classes = job->table.classes;
    for (size_t i = begin; i < end; i++) {
        double *sums = memcpy(job->sums + i * classes, job->of_fills, classes * sizeof *sums);
        for (size_t k = data_row_start(input, i); k < data_row_start(input, i + 1); k++) {
            size_t column = (size_t)input->columns[k];
            add_evidence(job->table, column, code_of(data_fill(input, column)), -1, sums);
            add_evidence(job->table, column, code_at(input, k), 1, sums);
        }
    }
    return FSP_OK;
}

static fsp_status sparse_likelihoods(fsp_run *run, const fsp_state *state, const fsp_data *input,
                                     double *sums)
{
    sparse_scoring job = {.input = input, .table = evidence_in(state)};
    job.sums = sums;
    TRY_SCRATCH_ZEROS(run, job.of_fills, state->classes);
    for (size_t j = 0; j < input->features; j++)
        add_evidence(job.table, j, code_of(data_fill(input, j)), 1, job.of_fills);
    size_t grain = grain_for((data_stored(input) / input->rows + 1) * state->classes);
    return parallel_for(run, input->rows, grain, score_sparse_rows, &job);
}

const bayes_model bayes_counts = {fit, validate, add_likelihoods, sparse_likelihoods};
