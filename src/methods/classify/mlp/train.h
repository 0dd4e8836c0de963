/* Trains a network, epoch after epoch, until its loss stops falling. */
#pragma once

#include "methods/classify/mlp/network.h"
#include "pipeline/interface/state.h"

typedef struct mlp_params {
    size_t hidden, layers, batch, epochs, patience;
    double alpha, learning_rate, validation;
} mlp_params;

/* Marks the rows that judge when to stop, in scratch. They may be none. */
FSP_MUST_USE fsp_status mlp_hold_out(fsp_run *run, const fsp_data *train, double share,
                                     bool **held_out);

/* `inputs` are the scaled rows of `train`. Sets the parameters, and the state's diagnostics. */
FSP_MUST_USE fsp_status mlp_train(fsp_run *run, const mlp_params *settings, const fsp_data *train,
                                  float_matrix inputs, const mlp_network *network,
                                  fsp_state *state);
