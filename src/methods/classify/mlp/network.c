#include "methods/classify/mlp/network.h"

#include "pipeline/interface/softmax.h"

#include <math.h>

mlp_network mlp_shape(size_t features, size_t hidden, size_t hidden_layers, size_t classes)
{
    mlp_network network = {.layers = hidden_layers + 1, .widths = {features}};
    for (size_t layer = 0; layer < network.layers; layer++) {
        size_t units = layer < hidden_layers ? hidden : classes;
        network.widths[layer + 1] = units;
        network.starts[layer + 1] = network.starts[layer] + (network.widths[layer] + 1) * units;
    }
    return network;
}

fsp_status mlp_outputs_new(fsp_run *run, const mlp_network *network, size_t rows,
                           float_matrix *outputs)
{
    for (size_t layer = 0; layer < network->layers; layer++)
        FSP_TRY(floats_new(run, rows, network->widths[layer + 1], &outputs[layer]));
    return FSP_OK;
}

static void activate(float_matrix sums, const float *biases, float least)
{
    for (size_t i = 0; i < sums.rows; i++) {
        float *row = floats_row(sums, i);
#pragma omp simd
        for (size_t j = 0; j < sums.columns; j++) {
            float sum = row[j] + biases[j];
            row[j] = sum > least ? sum : least;
        }
    }
}

void mlp_forward(fsp_run *run, const mlp_network *network, const float_matrix *outputs,
                 size_t first, size_t count)
{
    for (size_t layer = 0; layer < network->layers; layer++) {
        float_matrix sums = floats_rows(outputs[layer], first, count);
        if (layer > 0)
            floats_multiply(run, 1, floats_rows(outputs[layer - 1], first, count),
                            mlp_weights(network, layer), 0, sums);
        activate(sums, mlp_biases(network, layer), layer + 1 < network->layers ? 0 : -INFINITY);
    }
}

void mlp_backward(fsp_run *run, const mlp_network *network, const float_matrix *outputs,
                  const float_matrix *errors, size_t first, size_t count)
{
    for (size_t layer = network->layers - 1; layer > 0; layer--) {
        float_matrix below = floats_rows(errors[layer - 1], first, count);
        floats_multiply(run, 1, floats_rows(errors[layer], first, count),
                        floats_transposed(mlp_weights(network, layer)), 0, below);
        const float *activity = floats_row(outputs[layer - 1], first);
#pragma omp simd
        for (size_t i = 0; i < count * below.columns; i++) {
            float error = below.values[i];
            below.values[i] = activity[i] > 0 ? error : 0;
        }
    }
}

double mlp_scores(float_matrix margins, size_t row, double *scores)
{
    for (size_t c = 0; c < margins.columns; c++)
        scores[c] = floats_row(margins, row)[c];
    return softmax(scores, margins.columns);
}
