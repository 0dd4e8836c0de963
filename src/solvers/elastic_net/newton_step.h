/* Minimises the penalty plus a quadratic model of the logistic loss, over a working set of weights
 * and the intercepts. */
#pragma once

#include "solvers/elastic_net/columns.h"
#include "solvers/logistic/loss.h"

#include <math.h>

/* Of a weight w: l1 |w| + l2 w^2 / 2. */
typedef struct net_penalty {
    double l1, l2;
} net_penalty;

static inline double penalty_of(net_penalty penalty, double weight)
{
    return penalty.l1 * fabs(weight) + penalty.l2 * weight * weight / 2;
}

/* The weights that may change, margin by margin. */
typedef struct working_set {
    size_t *starts;              /* of each margin's, and then their number */
    const data_column **columns; /* of each weight */
    double *values;              /* the weights, and then an intercept for each margin */
} working_set;

typedef struct newton_result {
    double *target; /* where the set's values should go; in scratch */
    double gain;    /* by the model */
    double left;    /* an estimate of what can still be gained from there, in this set */
} newton_result;

/* Also writes the change in the margins into loss->direction. The loss was last evaluated at the
 * set's values. It stops when it gains less than `negligible`, or a small share of its total. */
FSP_MUST_USE fsp_status newton_step(fsp_run *run, const logistic_loss *loss, net_penalty penalty,
                                    const working_set *set, double negligible,
                                    newton_result *result);
