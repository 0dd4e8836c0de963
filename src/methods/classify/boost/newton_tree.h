/* One tree of gradient boosting: a Newton step on the log loss, constant in each leaf. */
#pragma once

#include "methods/classify/boost/binned.h"
#include "methods/classify/trees/grower.h"

typedef struct newton_settings {
    size_t leaves, min_leaf;
    size_t max_depth; /* 0 for none */
    double rate, l2;
    double features; /* the share that a node tries */
} newton_settings;

/* What a tree learns from. The arrays but `rows` are by row. */
typedef struct newton_task {
    const float *residuals; /* the class's probability, less 1 if the row has that class */
    const float *weights;
    const uint32_t *rows; /* all of them, first those that the tree learns from */
    size_t learning;      /* how many those are */
    uint64_t seed;
    double *margins; /* each gains the value of its row's leaf */
} newton_task;

/* A node's weight is its value, and its impurity the loss that its split removes. */
static inline double leaf_value(const tree_node *node)
{
    return node->weight;
}

static inline double split_gain(const tree_node *node)
{
    return node->impurity;
}

/* The workspace in which one tree after another grows. */
typedef struct newton_grower newton_grower;

/* In scratch. A tree may use this many threads. */
FSP_MUST_USE fsp_status newton_grower_make(fsp_run *run, const binned_data *data,
                                           newton_settings settings, size_t threads,
                                           newton_grower **made);
/* The tree lasts until the next. */
FSP_MUST_USE fsp_status grow_newton_tree(fsp_run *run, newton_grower *grower,
                                         const newton_task *task, grown_tree *tree);
