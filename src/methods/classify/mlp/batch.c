/* Nearly all the work is in the first layer, so it is divided into slabs that stay in the cache
 * from their gradient to their step. Training magnifies rounding, so each product runs on one
 * thread and the pieces do not depend on the number of threads. */
#include "methods/classify/mlp/batch.h"

#include "base/parallel.h"
#include "kernels/kernels.h"

#include <math.h>
#include <string.h>

enum { NARROWEST_SLAB = 32, WIDEST_SLAB = 256, ROW_BLOCK = 50 };

/* An even number of slabs of like width, which threads can share equally. */
static size_t slabs_for(size_t inputs)
{
    size_t pair = 2 * (size_t)WIDEST_SLAB;
    return inputs / 2 < NARROWEST_SLAB ? 1 : 2 * ((inputs + pair - 1) / pair);
}

static fsp_status cut_slabs(fsp_run *run, mlp_trainer *trainer)
{
    const mlp_network *network = trainer->network;
    trainer->input_slabs = slabs_for(network->widths[0]);
    trainer->slab_count =
        trainer->input_slabs + (network->layers - 1) * slabs_for(network->widths[1]);
    TRY_SCRATCH(run, trainer->slabs, trainer->slab_count);
    mlp_slab *next = trainer->slabs;
    for (size_t layer = 0; layer < network->layers; layer++) {
        size_t inputs = network->widths[layer], count = slabs_for(inputs);
        for (size_t i = 0; i < count; i++) {
            size_t first = inputs * i / count;
            *next++ = (mlp_slab){layer, first, inputs * (i + 1) / count - first};
        }
    }
    return FSP_OK;
}

fsp_status mlp_trainer_new(fsp_run *run, const mlp_network *network, mlp_samples samples,
                           size_t batch, mlp_trainer *trainer)
{
    *trainer = (mlp_trainer){
        .network = network, .samples = samples, .adam.values = network->parameters, .batch = batch};
    size_t parameters = network->starts[network->layers];
    FSP_TRY(cut_slabs(run, trainer));
    TRY_SCRATCH(run, trainer->adam.gradient, parameters);
    TRY_SCRATCH_ZEROS(run, trainer->adam.mean, parameters);
    TRY_SCRATCH_ZEROS(run, trainer->adam.square, parameters);
    TRY_SCRATCH(run, trainer->gathered, batch * network->widths[0]);
    TRY_SCRATCH(run, trainer->scores, batch * network->widths[network->layers]);
    TRY_SCRATCH(run, trainer->losses, batch);
    FSP_TRY(floats_new(run, trainer->input_slabs * batch, network->widths[1], &trainer->sums));
    FSP_TRY(mlp_outputs_new(run, network, batch, trainer->outputs));
    return mlp_outputs_new(run, network, batch, trainer->errors);
}

typedef struct batch_job {
    const mlp_trainer *trainer;
    const size_t *rows;
    size_t count;
    bool learns;
    float penalty, rate;
} batch_job;

static float_matrix slab_inputs(const batch_job *job, mlp_slab slab)
{
    const mlp_trainer *trainer = job->trainer;
    if (slab.layer == 0)
        return floats_of(trainer->gathered + slab.first * job->count, job->count, slab.count);
    float_matrix below = floats_rows(trainer->outputs[slab.layer - 1], 0, job->count);
    return floats_columns(below, slab.first, slab.count);
}

static void add_floats(const float *values, size_t count, float *sums)
{
#pragma omp simd
    for (size_t i = 0; i < count; i++)
        sums[i] += values[i];
}

static fsp_status multiply_slabs(fsp_run *run, void *shared, size_t begin, size_t end)
{
    const batch_job *job = shared;
    const mlp_trainer *trainer = job->trainer;
    for (size_t s = begin; s < end; s++) {
        mlp_slab slab = trainer->slabs[s];
        float_matrix inputs = slab_inputs(job, slab);
        for (size_t i = 0; i < job->count; i++)
            memcpy(floats_row(inputs, i),
                   floats_row(trainer->samples.inputs, job->rows[i]) + slab.first,
                   slab.count * sizeof(float));
        floats_multiply(run, 1, inputs,
                        floats_rows(mlp_weights(trainer->network, 0), slab.first, slab.count), 0,
                        floats_rows(trainer->sums, s * job->count, job->count));
    }
    return FSP_OK;
}

/* Sets a row's loss, and the derivatives by its margins. */
static void compare_with_label(const batch_job *job, size_t i)
{
    const mlp_trainer *trainer = job->trainer;
    size_t last = trainer->network->layers - 1;
    float_matrix margins = trainer->outputs[last];
    int32_t label = trainer->samples.labels[job->rows[i]];
    double weight = trainer->samples.weights[job->rows[i]], share = weight / (double)job->count;
    double *scores = trainer->scores + i * margins.columns;
    trainer->losses[i] = weight * (mlp_scores(margins, i, scores) - floats_row(margins, i)[label]);
    scores[label] -= 1;
    for (size_t c = 0; c < margins.columns; c++) {
        double error = share * scores[c];
        floats_row(trainer->errors[last], i)[c] = fabs(error) < ADAM_NEGLIGIBLE ? 0 : (float)error;
    }
}

static fsp_status propagate_rows(fsp_run *run, void *shared, size_t begin, size_t end)
{
    const batch_job *job = shared;
    const mlp_trainer *trainer = job->trainer;
    size_t size = (end - begin) * trainer->sums.columns;
    float *total = memset(floats_row(trainer->outputs[0], begin), 0, size * sizeof *total);
    for (size_t s = 0; s < trainer->input_slabs; s++)
        add_floats(floats_row(trainer->sums, s * job->count + begin), size, total);
    mlp_forward(run, trainer->network, trainer->outputs, begin, end - begin);
    for (size_t i = begin; i < end; i++)
        compare_with_label(job, i);
    if (job->learns)
        mlp_backward(run, trainer->network, trainer->outputs, trainer->errors, begin, end - begin);
    return FSP_OK;
}

static void step_biases(const batch_job *job, size_t layer, float_matrix errors)
{
    const mlp_trainer *trainer = job->trainer;
    size_t end = trainer->network->starts[layer + 1], begin = end - errors.columns;
    float *gradient = memset(trainer->adam.gradient + begin, 0, errors.columns * sizeof *gradient);
    for (size_t i = 0; i < errors.rows; i++)
        add_floats(floats_row(errors, i), errors.columns, gradient);
    kernels()->neural->adam(trainer->adam, begin, end, 0, job->rate);
}

static fsp_status step_slabs(fsp_run *run, void *shared, size_t begin, size_t end)
{
    const batch_job *job = shared;
    const mlp_trainer *trainer = job->trainer;
    for (size_t s = begin; s < end; s++) {
        mlp_slab slab = trainer->slabs[s];
        float_matrix errors = floats_rows(trainer->errors[slab.layer], 0, job->count);
        size_t start = trainer->network->starts[slab.layer] + slab.first * errors.columns;
        floats_multiply(run, 1, floats_transposed(slab_inputs(job, slab)), errors, 0,
                        floats_of(trainer->adam.gradient + start, slab.count, errors.columns));
        kernels()->neural->adam(trainer->adam, start, start + slab.count * errors.columns,
                                job->penalty, job->rate);
        if (slab.first == 0)
            step_biases(job, slab.layer, errors);
    }
    return FSP_OK;
}

/* A lone piece, or a job too small to share, gets one thread. */
static fsp_status share_out(fsp_run *run, batch_job *job, size_t count, size_t grain,
                            range_body body)
{
    const size_t worth_threads = 1000000;
    const mlp_network *network = job->trainer->network;
    int threads = run->threads;
    if (count <= grain || job->count * network->starts[network->layers] < worth_threads)
        run->threads = 1;
    fsp_status status = parallel_for(run, count, grain, body, job);
    run->threads = threads;
    return status;
}

static fsp_status propagate(fsp_run *run, batch_job *job, double *loss)
{
    FSP_TRY(run_poll(run));
    FSP_TRY(share_out(run, job, job->trainer->input_slabs, 1, multiply_slabs));
    FSP_TRY(share_out(run, job, job->count, ROW_BLOCK, propagate_rows));
    for (size_t i = 0; i < job->count; i++)
        *loss += job->trainer->losses[i];
    return FSP_OK;
}

fsp_status mlp_measure(fsp_run *run, const mlp_trainer *trainer, const size_t *rows, size_t count,
                       double *loss)
{
    return propagate(run, &(batch_job){.trainer = trainer, .rows = rows, .count = count}, loss);
}

fsp_status mlp_step(fsp_run *run, mlp_trainer *trainer, const size_t *rows, size_t count,
                    double alpha, double learning_rate, double *loss)
{
    double steps = (double)++trainer->steps;
    double unbiased = sqrt(1 - pow(ADAM_SQUARE_DECAY, steps)) / (1 - pow(ADAM_MEAN_DECAY, steps));
    batch_job job = {.trainer = trainer,
                     .rows = rows,
                     .count = count,
                     .learns = true,
                     .penalty = (float)(alpha / (double)count),
                     .rate = (float)(learning_rate * unbiased)};
    FSP_TRY(propagate(run, &job, loss));
    return share_out(run, &job, trainer->slab_count, 1, step_slabs);
}
