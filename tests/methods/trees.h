/* What the tests of the tree learners share. */
#pragma once

#include "methods/classify/trees/stored.h"
#include "support/support.h"

static inline stored_trees fitted_trees(const fsp_model *model)
{
    fsp_state state = {.array_count = 5};
    const char *names[] = {"roots", "features", "thresholds", "children", "labels"};
    for (size_t i = 0; i < state.array_count; i++)
        state.arrays[i] = *fitted_array(model, 0, names[i]);
    return trees_of(&state);
}

static inline int32_t child_for(stored_trees trees, int32_t node, const fsp_data *data, size_t row)
{
    double value = value_at(data, row, (size_t)trees.features[node]);
    return value <= trees.thresholds[node] ? trees.children[node] : trees.children[node] + 1;
}

static inline fsp_data *weighted_data(const fsp_data *data, const double *weights)
{
    fsp_data *copy = test_zeros(1, sizeof *copy);
    *copy = *data;
    copy->weights = weights;
    return copy;
}

/* The corners of a square in turn, each moved by up to `noise`. */
static inline fsp_data *xor_data(size_t rows, double noise, uint64_t seed)
{
    random_stream stream = {seed};
    double *values = test_zeros(2 * rows, sizeof *values);
    int32_t *labels = test_zeros(rows, sizeof *labels);
    for (size_t i = 0; i < rows; i++) {
        values[2 * i] = (double)(i & 1) + noise * random_uniform(&stream);
        values[2 * i + 1] = (double)(i >> 1 & 1) + noise * random_uniform(&stream);
        labels[i] = (int32_t)((i ^ i >> 1) & 1);
    }
    return real_data(rows, 2, values, labels);
}

static inline void assert_same_trees(const fsp_model *first, const fsp_model *second)
{
    stored_trees a = fitted_trees(first), b = fitted_trees(second);
    assert_int_equal(a.nodes, b.nodes);
    assert_memory_equal(a.features, b.features, a.nodes * sizeof *a.features);
    assert_memory_equal(a.thresholds, b.thresholds, a.nodes * sizeof *a.thresholds);
    assert_memory_equal(a.labels, b.labels, a.nodes * sizeof *a.labels);
}
