/* A layer turns rows A into A W + b. Hidden layers then apply max(0, .), and the last gives the
 * margins of a softmax. */
#pragma once

#include "linalg/floats.h"

enum { MLP_MOST_LAYERS = 9 }; /* the hidden ones and the last */

/* All parameters lie in one array: each layer's W, a row per input, and then its b. */
typedef struct mlp_network {
    size_t layers;
    size_t widths[MLP_MOST_LAYERS + 1]; /* layer l has widths[l] inputs */
    size_t starts[MLP_MOST_LAYERS + 1]; /* starts[layers] is the number of parameters */
    float *parameters;
} mlp_network;

/* Without parameters yet. */
mlp_network mlp_shape(size_t features, size_t hidden, size_t hidden_layers, size_t classes);

static inline float_matrix mlp_weights(const mlp_network *network, size_t layer)
{
    return floats_of(network->parameters + network->starts[layer], network->widths[layer],
                     network->widths[layer + 1]);
}

static inline float *mlp_biases(const mlp_network *network, size_t layer)
{
    return floats_row(mlp_weights(network, layer), network->widths[layer]);
}

/* A matrix for each layer's outputs, in scratch. */
FSP_MUST_USE fsp_status mlp_outputs_new(fsp_run *run, const mlp_network *network, size_t rows,
                                        float_matrix *outputs);

/* Completes some rows of every layer's outputs, given the first layer's A W there. */
void mlp_forward(fsp_run *run, const mlp_network *network, const float_matrix *outputs,
                 size_t first, size_t count);

/* Given the loss's derivatives by the margins as the last layer's `errors`, finds those by each
 * other layer's A W + b. */
void mlp_backward(fsp_run *run, const mlp_network *network, const float_matrix *outputs,
                  const float_matrix *errors, size_t first, size_t count);

/* The softmax of one row's margins. Returns the logarithm of its denominator. */
double mlp_scores(float_matrix margins, size_t row, double *scores);
