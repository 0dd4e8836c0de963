/* The loss that is watched is the mean cross-entropy of the held-out rows, and the parameters of
 * its best epoch are kept. Without such rows it is that of the training rows, and the last
 * parameters are kept. Accuracy would be too coarse: it can stand still while the network learns.
 */
#include "methods/classify/mlp/train.h"

#include "base/random.h"
#include "data/split.h"
#include "methods/classify/mlp/batch.h"

#include <math.h>
#include <string.h>

enum {
    SMALLEST_SPARING_CLASS = 10, /* in groups; a smaller class needs them all to be learnt */
    FEWEST_HELD_OUT = 30,        /* the loss of fewer rows is mostly noise */
};
static const double least_gain = 1e-4;

fsp_status mlp_hold_out(fsp_run *run, const fsp_data *train, double share, bool **held_out)
{
    size_t spare = 0, count = 0;
    if (share * (double)train->rows >= FEWEST_HELD_OUT)
        FSP_TRY(split_spare_groups(run, train, &spare));
    if (spare < SMALLEST_SPARING_CLASS) {
        TRY_SCRATCH_ZEROS(run, *held_out, train->rows);
        return FSP_OK;
    }
    split_plan plan;
    FSP_TRY(split_plan_make(run, train, (split_rule){SPLIT_HOLDOUT, 1}, 1, &plan));
    plan.rule.amount = share; /* small classes may leave less than this, which is no error here */
    FSP_TRY(split_mark(run, &plan, 0, held_out));
    bool *needed;
    TRY_SCRATCH(run, needed, plan.groups);
    for (size_t label = 0; label < plan.classes; label++)
        for (size_t group = plan.class_start[label]; group < plan.class_start[label + 1]; group++)
            needed[group] = split_class_groups(&plan, label) < SMALLEST_SPARING_CLASS;
    for (size_t row = 0; row < train->rows; row++) {
        (*held_out)[row] = (*held_out)[row] && !needed[plan.group_of_row[row]];
        count += (*held_out)[row];
    }
    if (count < FEWEST_HELD_OUT)
        memset(*held_out, 0, train->rows * sizeof **held_out);
    return FSP_OK;
}

typedef struct row_list {
    size_t *rows, count;
    double weight;
} row_list;

typedef struct training {
    const mlp_params *settings;
    mlp_trainer trainer;
    row_list learnt, held;
    random_stream random;
} training;

/* With a mean of 1, so that alpha means the same whatever their unit. */
static fsp_status relative_weights(fsp_run *run, const fsp_data *train, double **weights)
{
    double total = 0, counted = 0;
    TRY_SCRATCH(run, *weights, train->rows);
    for (size_t i = 0; i < train->rows; i++) {
        (*weights)[i] = train->weights ? train->weights[i] : 1;
        total += (*weights)[i];
        counted += (*weights)[i] > 0;
    }
    if (total == 0)
        return run_fail(run, FSP_ERROR_DATA, "every sample has weight zero");
    for (size_t i = 0; i < train->rows; i++)
        (*weights)[i] = (*weights)[i] / total * counted;
    return FSP_OK;
}

/* Rows without weight join neither list, and a class that would be left with none keeps all. */
static fsp_status divide_rows(fsp_run *run, const fsp_data *train, const double *weights,
                              training *job)
{
    bool *held_out, *learnt;
    FSP_TRY(mlp_hold_out(run, train, job->settings->validation, &held_out));
    TRY_SCRATCH_ZEROS(run, learnt, train->classes);
    TRY_SCRATCH(run, job->learnt.rows, train->rows);
    TRY_SCRATCH(run, job->held.rows, train->rows);
    for (size_t i = 0; i < train->rows; i++)
        learnt[train->labels[i]] |= weights[i] > 0 && !held_out[i];
    for (size_t i = 0; i < train->rows; i++) {
        row_list *list = held_out[i] && learnt[train->labels[i]] ? &job->held : &job->learnt;
        if (weights[i] > 0)
            list->rows[list->count++] = i;
        list->weight += weights[i];
    }
    return FSP_OK;
}

/* Uniform, as Glorot and Bengio (2010) advise, but smaller in the first layer: training leaves it
 * random in directions that no training row has, which on wide data is noise in every prediction.
 * A class without rows gets a bias that makes its score, and so its gradient, exactly 0. */
static void initialise(training *job)
{
    const mlp_network *network = job->trainer.network;
    for (size_t layer = 0; layer < network->layers; layer++) {
        double bound = sqrt(6 / (double)(network->widths[layer] + network->widths[layer + 1]));
        bound /= layer == 0 ? 4 : 1;
        for (size_t i = network->starts[layer]; i < network->starts[layer + 1]; i++)
            network->parameters[i] = (float)(bound * (2 * random_uniform(&job->random) - 1));
    }
    float *biases = mlp_biases(network, network->layers - 1);
    for (size_t c = 0; c < network->widths[network->layers]; c++)
        biases[c] = -1e30F;
    for (size_t i = 0; i < job->learnt.count; i++)
        biases[job->trainer.samples.labels[job->learnt.rows[i]]] = 0;
}

/* Small data gets small batches, or an epoch would be a single step. */
static size_t batch_size(const mlp_params *settings, size_t rows)
{
    size_t usual = min_size(max_size(rows / 8, 16), 200);
    return min_size(settings->batch ? settings->batch : usual, rows);
}

static fsp_status run_epoch(fsp_run *run, training *job, double *watched_loss)
{
    const row_list *learnt = &job->learnt, *held = &job->held;
    size_t batch = job->trainer.batch;
    double loss = 0, held_loss = 0;
    random_shuffle(&job->random, learnt->rows, learnt->count);
    /* Batches of like size: a last one of a few rows would take a full step on noise. */
    for (size_t i = 0, steps = (learnt->count + batch - 1) / batch; i < steps; i++) {
        size_t first = learnt->count * i / steps, end = learnt->count * (i + 1) / steps;
        FSP_TRY(mlp_step(run, &job->trainer, learnt->rows + first, end - first,
                         job->settings->alpha, job->settings->learning_rate, &loss));
    }
    for (size_t first = 0; first < held->count; first += batch)
        FSP_TRY(mlp_measure(run, &job->trainer, held->rows + first,
                            min_size(batch, held->count - first), &held_loss));
    *watched_loss = held->count ? held_loss / held->weight : loss / learnt->weight;
    if (!isfinite(loss + held_loss))
        return run_fail(run, FSP_ERROR_NUMERIC, "training diverged; lower learning_rate");
    return FSP_OK;
}

static fsp_status run_epochs(fsp_run *run, training *job, fsp_state *state)
{
    const mlp_network *network = job->trainer.network;
    size_t kept = job->held.count ? network->starts[network->layers] : 0, epochs = 0, idle = 0;
    double loss = 0, least = INFINITY;
    float *best;
    TRY_SCRATCH(run, best, kept);
    while (epochs < job->settings->epochs && idle < job->settings->patience) {
        FSP_TRY(run_epoch(run, job, &loss));
        idle = loss < least - least_gain ? 0 : idle + 1;
        if (loss < least) {
            least = loss;
            memcpy(best, network->parameters, kept * sizeof *best);
        }
        FSP_TRY(run_progress(run, (double)++epochs / (double)job->settings->epochs));
    }
    memcpy(network->parameters, best, kept * sizeof *best);
    FSP_TRY(state_add_diagnostic(run, state, "epochs", (double)epochs));
    FSP_TRY(state_add_diagnostic(run, state, "validation_rows", (double)job->held.count));
    FSP_TRY(state_add_diagnostic(run, state, kept ? "validation_loss" : "training_loss",
                                 kept ? least : loss));
    if (idle == 0)
        return state_note(run, state, "the loss was still falling; more epochs may help");
    return FSP_OK;
}

fsp_status mlp_train(fsp_run *run, const mlp_params *settings, const fsp_data *train,
                     float_matrix inputs, const mlp_network *network, fsp_state *state)
{
    training job = {.settings = settings, .random = {run->seed}};
    double *weights;
    FSP_TRY(relative_weights(run, train, &weights));
    FSP_TRY(divide_rows(run, train, weights, &job));
    FSP_TRY(mlp_trainer_new(run, network, (mlp_samples){inputs, train->labels, weights},
                            batch_size(settings, job.learnt.count), &job.trainer));
    initialise(&job);
    return run_epochs(run, &job, state);
}
