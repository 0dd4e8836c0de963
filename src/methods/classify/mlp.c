/* A multi-layer perceptron on standardized inputs. The state holds the "mean" and "scale" of
 * standardize, and the network's "parameters".
 *
 * It has ReLU units and a softmax, in single precision. Each step of Adam (Kingma and Ba, 2015)
 * lowers the cross-entropy plus alpha / 2 times the squared weights, on one batch. The first
 * layer starts at a quarter of Glorot's range, which leaves less noise in it on wide data.
 *
 * A stratified share is held out in whole groups, though none of a class with fewer than 10.
 * Training stops after `patience` epochs in which the loss has not fallen by 0.0001. */
#include "base/limits.h"
#include "base/memory.h"
#include "kernels/kernels.h"
#include "methods/blocks.h"
#include "methods/classify/mlp/train.h"

extern const fsp_stage standardize_stage;

enum { SCORED_ROWS = 120 }; /* at a time */

static const param entries[] = {
    {PARAM(mlp_params, hidden, PARAM_COUNT), .default_text = "100", .min = 1, .max = 1e4,
     .help = "Units in each hidden layer"},
    {PARAM(mlp_params, layers, PARAM_COUNT), .default_text = "1", .min = 1,
     .max = MLP_MOST_LAYERS - 1, .help = "Hidden layers"},
    {PARAM(mlp_params, alpha, PARAM_REAL), .default_text = "1e-4", .max = 1e6,
     .help = "Strength of the L2 penalty"},
    {PARAM(mlp_params, learning_rate, PARAM_REAL), .default_text = "0.001", .above_min = true,
     .max = 1, .help = "Adam's step size"},
    {PARAM(mlp_params, batch, PARAM_COUNT), .min = 1,
     .help = "Most samples in a step; without it, an eighth of them, from 16 to 200"},
    {PARAM(mlp_params, epochs, PARAM_COUNT), .default_text = "500", .min = 1, .max = 1e6,
     .help = "Most passes over the samples"},
    {PARAM(mlp_params, validation, PARAM_REAL), .default_text = "0.1", .max = 0.5,
     .help = "Share held out to stop early, if that gives 30 samples; 0 for none"},
    {PARAM(mlp_params, patience, PARAM_COUNT), .default_text = "10", .min = 1,
     .help = "Stop after this many epochs without a lower loss"},
    {0},
};

static mlp_network shape_of(const mlp_params *settings, const fsp_state *state)
{
    return mlp_shape(state->input.features, settings->hidden, settings->layers, state->classes);
}

typedef struct row_job {
    const fsp_data *data;
    const fsp_state *state;
    mlp_network network;
    float_matrix inputs; /* when fitting */
} row_job;

/* Fills `result` with the scaled rows. */
static fsp_status scale_rows(fsp_run *run, const fsp_state *state, const fsp_data *rows,
                             float_matrix result)
{
    const double *mean = state_values(state, "mean");
    const double *scale = state_values(state, "scale");
    double *buffer;
    TRY_SCRATCH(run, buffer, result.columns);
    for (size_t i = 0; i < result.rows; i++)
        kernels()->neural->scale(data_row(rows, i, buffer), mean, scale, result.columns,
                                 floats_row(result, i));
    return FSP_OK;
}

static fsp_status scale_inputs(fsp_run *run, void *shared, size_t begin, size_t end)
{
    const row_job *job = shared;
    fsp_data rows = data_slice(job->data, begin, end - begin);
    return scale_rows(run, job->state, &rows, floats_rows(job->inputs, begin, rows.rows));
}

static fsp_status fit(fsp_run *run, const void *params, const fsp_data *train, fsp_state *state)
{
    row_job job = {.data = train, .state = state, .network = shape_of(params, state)};
    state_array parameters = {
        "parameters", ARRAY_FLOATS, 1, job.network.starts[job.network.layers], 1, NULL};
    if (parameters.rows > LIMIT_VALUES)
        return run_fail(run, FSP_ERROR_USAGE,
                        "the network would have %zu parameters; lower hidden or select features",
                        parameters.rows);
    size_t floats = 4 * parameters.rows + train->rows * train->features; /* Adam keeps three more */
    FSP_TRY(
        memory_claim(run, (double)floats * sizeof(float), "lower hidden, or " SMALLER_DATA_REMEDY));
    FSP_TRY(standardize_stage.fit(run, NULL, train, state));
    FSP_TRY(state_add(run, state, &parameters));
    job.network.parameters = parameters.values;
    FSP_TRY(floats_new(run, train->rows, train->features, &job.inputs));
    FSP_TRY(parallel_for(run, train->rows, 8 * grain_for(train->features), scale_inputs, &job));
    return mlp_train(run, params, train, job.inputs, &job.network, state);
}

static fsp_status validate(fsp_run *run, const void *params, fsp_state *state)
{
    mlp_network network = shape_of(params, state);
    FSP_TRY(standardize_stage.validate(run, NULL, state));
    return state_expect(run, state, "parameters", ARRAY_FLOATS, network.starts[network.layers], 1,
                        NULL);
}

static fsp_status score_rows(fsp_run *run, const void *shared, const fsp_data *block,
                             double *scores)
{
    const row_job *job = shared;
    const mlp_network *network = &job->network;
    size_t count = block->rows;
    float_matrix inputs, outputs[MLP_MOST_LAYERS];
    FSP_TRY(mlp_outputs_new(run, network, count, outputs));
    FSP_TRY(floats_new(run, count, block->features, &inputs));
    FSP_TRY(scale_rows(run, job->state, block, inputs));
    floats_multiply(run, 1, inputs, mlp_weights(network, 0), 0, outputs[0]);
    mlp_forward(run, network, outputs, 0, count);
    for (size_t i = 0; i < count; i++)
        mlp_scores(outputs[network->layers - 1], i, scores + i * job->state->classes);
    return run_poll(run);
}

static fsp_status apply(fsp_run *run, const void *params, const fsp_state *state,
                        const fsp_data *input, fsp_data *output)
{
    row_job job = {.state = state, .network = shape_of(params, state)};
    job.network.parameters = (float *)state_values(state, "parameters");
    return map_blocks(run, input, SCORED_ROWS, score_rows, &job, output);
}

const fsp_stage mlp_stage = {
    .name = "mlp",
    .summary = "A small neural network, trained by Adam with early stopping",
    .role = STAGE_CLASSIFY,
    .needs = FSP_NEEDS_LABELS,
    .takes_weights = true,
    .params = &(const param_table){sizeof(mlp_params), entries},
    .fit = fit,
    .validate = validate,
    .apply = apply,
};
