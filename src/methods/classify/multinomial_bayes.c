/* Multinomial naive Bayes. A class draws each count from its own distribution over the d features:
 * one with `count` of the class's `total` has probability (count + alpha) / (total + alpha d). That
 * is a linear classifier, whose components are the logarithms of those probabilities and whose
 * offsets are the logarithms of the classes' shares of the rows.
 *
 * It is scikit-learn's MultinomialNB. Negative values are refused. */
#include "base/parallel.h"
#include "kernels/vector.h"
#include "pipeline/interface/linear_classifier.h"

typedef struct multinomial_params {
    double alpha;
} multinomial_params;

static const param entries[] = {
    {PARAM(multinomial_params, alpha, PARAM_REAL), .default_text = "1", .min = 1e-10, .max = 1e10,
     .help = "What is added to each feature's count in each class"},
    {0},
};

typedef struct counting {
    fsp_data train;
    double alpha;
    matrix components;
    double *weights; /* of the classes */
} counting;

static void add_row(stored_row row, double weight, double *counts)
{
    if (!row.columns)
        add_multiple(weight, row.values, row.count, counts);
    else
        for (size_t k = 0; k < row.count; k++)
            counts[row.columns[k]] += weight * row.values[k];
}

static void to_log_probabilities(double *counts, size_t features, double alpha)
{
    double total = alpha * (double)features;
    for (size_t j = 0; j < features; j++)
        total += counts[j];
    double unseen = log(alpha / total);
    for (size_t j = 0; j < features; j++)
        counts[j] = counts[j] > 0 ? log((counts[j] + alpha) / total) : unseen;
}

static fsp_status fit_classes(fsp_run *run, void *shared, size_t begin, size_t end)
{
    const counting *job = shared;
    const fsp_data *train = &job->train;
    double *buffer;
    TRY_SCRATCH(run, buffer, data_longest_row(train));
    for (size_t i = 0; i < train->rows; i++) {
        size_t label = (size_t)train->labels[i];
        if (label >= begin && label < end)
            add_row(data_stored_row(train, i, buffer), train->weights ? train->weights[i] : 1,
                    matrix_row(job->components, label));
    }
    for (size_t label = begin; label < end; label++)
        if (job->weights[label] > 0)
            to_log_probabilities(matrix_row(job->components, label), train->features, job->alpha);
    return FSP_OK;
}

static fsp_status fit(fsp_run *run, const void *params, const fsp_data *train, fsp_state *state)
{
    counting job = {.alpha = ((const multinomial_params *)params)->alpha};
    double *origin, *offsets, total = 0;
    FSP_TRY(data_without_fill(run, train, &job.train));
    TRY_SCRATCH_ZEROS(run, origin, train->features);
    TRY_SCRATCH_ZEROS(run, job.weights, train->classes);
    FSP_TRY(linear_classifier_add(run, state, origin, &job.components, &offsets));
    for (size_t i = 0; i < train->rows; i++) {
        double weight = train->weights ? train->weights[i] : 1;
        job.weights[train->labels[i]] += weight;
        total += weight;
    }
    if (total == 0)
        return run_fail(run, FSP_ERROR_DATA, "all sample weights are zero");
    for (size_t label = 0; label < train->classes; label++)
        if (job.weights[label] > 0)
            offsets[label] = log(job.weights[label] / total);
    size_t grain = (train->classes - 1) / (size_t)run->threads + 1;
    return parallel_for(run, train->classes, grain, fit_classes, &job);
}

const fsp_stage multinomial_bayes_stage = {
    .name = "multinomial_bayes",
    .summary = "Multinomial naive Bayes, for counts of words and the like",
    .role = STAGE_CLASSIFY,
    .needs = FSP_NEEDS_LABELS | FSP_NEEDS_NONNEGATIVE,
    .takes = TAKES_FLOATS | TAKES_SPARSE,
    .takes_weights = true,
    .has_margins = true,
    .params = &(const param_table){sizeof(multinomial_params), entries},
    .fit = fit,
    .validate = linear_classifier_validate,
    .apply = linear_classifier_apply,
    .coefficients = linear_classifier_coefficients,
};
