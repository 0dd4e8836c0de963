/* Trains a machine for each pair of classes ("one against one"). Results are in scratch. */
#pragma once

#include "solvers/svm/smo.h"

/* The rows that have weight, class by class. A row's place is its position in this order. */
typedef struct class_order {
    size_t classes, *starts, *rows;
    int32_t *labels;
    double *weights;
} class_order;

typedef struct pair_machine {
    size_t sides[2];
    svm_outcome outcome;
} pair_machine;

typedef struct svm_training {
    const class_order *order;
    svm_kernel kernel;
    double cost, tolerance;
    pair_machine *machines;
    matrix duals;   /* a row per place, and a column per other class */
    matrix margins; /* likewise: left-out margins of every `stride`th place */
    size_t stride;
} svm_training;

static inline size_t class_size(const class_order *order, size_t c)
{
    return order->starts[c + 1] - order->starts[c];
}

/* Far enough from the ends of the range that sums and squares stay finite. */
static inline double svm_clamped(double value)
{
    return fmin(fmax(value, 1e-100), 1e100);
}

FSP_MUST_USE fsp_status svm_order_rows(fsp_run *run, const fsp_data *train, class_order *order);
/* Completes a job whose order, kernel, cost and tolerance are set. */
FSP_MUST_USE fsp_status svm_train_pairs(fsp_run *run, svm_training *job);
