/* One step of Adam (Kingma and Ba, 2015) on a batch of n rows, for the objective
 *
 *     (sum of weight x cross-entropy + alpha / 2 x sum of the squares of every W) / n. */
#pragma once

#include "kernels/neural.h"
#include "methods/classify/mlp/network.h"

typedef struct mlp_samples {
    float_matrix inputs;
    const int32_t *labels;
    const double *weights;
} mlp_samples;

/* Some consecutive inputs of one layer, and so some rows of its W. */
typedef struct mlp_slab {
    size_t layer, first, count;
} mlp_slab;

typedef struct mlp_trainer {
    const mlp_network *network;
    mlp_samples samples;
    adam_arrays adam; /* its gradient is the last step's, without the penalty */
    size_t steps, batch;

    mlp_slab *slabs; /* the first layer's come first */
    size_t slab_count, input_slabs;
    float *gathered;   /* the batch's inputs, slab after slab */
    float_matrix sums; /* each of those slabs' share of A W */
    float_matrix outputs[MLP_MOST_LAYERS], errors[MLP_MOST_LAYERS];
    double *scores, *losses;
} mlp_trainer;

/* In scratch, with room for `batch` rows at a time. */
FSP_MUST_USE fsp_status mlp_trainer_new(fsp_run *run, const mlp_network *network,
                                        mlp_samples samples, size_t batch, mlp_trainer *trainer);

/* Both add the listed rows' weighted cross-entropy, before any step, to `loss`. */
FSP_MUST_USE fsp_status mlp_measure(fsp_run *run, const mlp_trainer *trainer, const size_t *rows,
                                    size_t count, double *loss);
FSP_MUST_USE fsp_status mlp_step(fsp_run *run, mlp_trainer *trainer, const size_t *rows,
                                 size_t count, double alpha, double learning_rate, double *loss);
