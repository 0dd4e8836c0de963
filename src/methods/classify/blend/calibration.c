#include "methods/classify/blend/calibration.h"

#include "pipeline/interface/softmax.h"

#include <math.h>

/* Added to every score, since a forest or a vote of neighbours gives some classes exactly 0. */
#define SCORE_FLOOR 1e-5
/* A member with less weight is not worth its fit. */
#define LEAST_WEIGHT 0.05

/* Scores as evidence: the logarithm of their ratio to the prior. */
typedef struct evidence {
    double *values, *log_priors;
    size_t rows, classes;
} evidence;

static fsp_status to_evidence(fsp_run *run, const double *priors, evidence *scores)
{
    TRY_SCRATCH(run, scores->log_priors, scores->classes);
    for (size_t c = 0; c < scores->classes; c++)
        scores->log_priors[c] = priors[c] > 0 ? log(priors[c]) : -INFINITY;
    double *value = scores->values;
    for (size_t row = 0; row < scores->rows; row++)
        for (size_t c = 0; c < scores->classes; c++, value++)
            *value = priors[c] > 0 ? log(*value / priors[c] + SCORE_FLOOR) : 0;
    return FSP_OK;
}

static void to_probabilities(evidence given, double temperature, double *result)
{
    for (size_t row = 0, k = 0; row < given.rows; row++)
        for (size_t c = 0; c < given.classes; c++, k++)
            result[k] = given.log_priors[c] + given.values[k] / temperature;
    softmax_rows(result, given.rows, given.classes);
}

fsp_status apply_temperature(fsp_run *run, double temperature, const double *priors, size_t classes,
                             size_t rows, double *scores)
{
    evidence given = {scores, .rows = rows, .classes = classes};
    FSP_TRY(to_evidence(run, priors, &given));
    to_probabilities(given, temperature, scores);
    return FSP_OK;
}

/* The derivative of the summed log loss by 1 / T. As in Platt (1999), the labels are doubted by
 * about one row in all, so that rows without an error do not lead to certainty. */
static double loss_slope(const held_out *held, const double *priors, evidence given,
                         const double *probabilities)
{
    double doubt = 1 / (double)(held->rows + 2), slope = 0;
    for (size_t row = 0; row < given.rows; row++, probabilities += given.classes) {
        const double *values = given.values + row * given.classes;
        double excess = -(1 - doubt) * values[held->labels[row]];
        for (size_t c = 0; c < given.classes; c++)
            excess += (probabilities[c] - doubt * priors[c]) * values[c];
        slope += held->weights[row] * excess;
    }
    return slope;
}

/* By bisection on log T, which has a standard normal prior: a handful of rows moves it little. */
fsp_status fit_temperature(fsp_run *run, const held_out *held, const double *priors, double *scores,
                           double *temperature)
{
    enum { HALVINGS = 14 };
    arena mark = run->scratch;
    evidence given = {.rows = held->rows, .classes = held->classes};
    TRY_COPY(run, &run->scratch, given.values, scores, held->rows * held->classes);
    FSP_TRY(to_evidence(run, priors, &given));
    double low = -6, high = 6;
    for (size_t step = 0; step < HALVINGS; step++) {
        double middle = (low + high) / 2;
        *temperature = exp(middle);
        to_probabilities(given, *temperature, scores);
        bool too_sure = loss_slope(held, priors, given, scores) / *temperature > middle;
        *(too_sure ? &low : &high) = middle;
        FSP_TRY(run_poll(run));
    }
    arena_rewind(&run->scratch, mark);
    return FSP_OK;
}

/* One round of expectation maximisation: each row is shared among the members by the probability
 * that they gave its class. Each member also gets one row for nothing, which keeps the weights near
 * equal until there are rows enough to tell the members apart. */
static void reweigh(const held_out *held, const double *likelihoods, size_t members,
                    double *weights, double *shares)
{
    for (size_t i = 0; i < members; i++)
        shares[i] = weights[i] > 0;
    for (size_t row = 0; row < held->rows; row++, likelihoods += members) {
        double mixed = 0;
        for (size_t i = 0; i < members; i++)
            mixed += weights[i] * likelihoods[i];
        double scale = mixed > 1e-300 ? held->weights[row] / mixed : 0;
        for (size_t i = 0; i < members; i++)
            shares[i] += scale * weights[i] * likelihoods[i];
    }
    double total = 0;
    for (size_t i = 0; i < members; i++)
        total += shares[i];
    for (size_t i = 0; i < members; i++)
        weights[i] = shares[i] / total;
}

static bool drop_lightest(double *weights, size_t members)
{
    double *lightest = NULL;
    for (double *weight = weights; weight < weights + members; weight++)
        if (*weight > 0 && *weight < (lightest ? *lightest : LEAST_WEIGHT))
            lightest = weight;
    if (lightest)
        *lightest = 0;
    return lightest != NULL;
}

fsp_status fit_mixture(fsp_run *run, const held_out *held, size_t members, double *weights)
{
    enum { ROUNDS = 100 };
    double *likelihoods, *shares;
    TRY_SCRATCH(run, likelihoods, held->rows * members);
    TRY_SCRATCH(run, shares, members);
    for (size_t i = 0; i < members; i++) {
        weights[i] = 1 / (double)members;
        for (size_t row = 0; row < held->rows; row++)
            likelihoods[row * members + i] =
                held_out_scores(held, i)[row * held->classes + (size_t)held->labels[row]];
    }
    do
        for (size_t round = 0; round < ROUNDS; round++)
            reweigh(held, likelihoods, members, weights, shares);
    while (drop_lightest(weights, members));
    return run_poll(run);
}
