#include "eval/trials/measures.h"

#include <math.h>
#include <string.h>

fsp_status gather_trials(fsp_run *run, const evaluation *job, size_t pipeline, size_t first,
                         size_t count, predicted_rows *result)
{
    const fsp_data *data = evaluation_test_data(job);
    const trial_record *records = job->records + first;
    size_t rows = 0, columns = job->data.classes;
    for (size_t trial = 0; trial < count; trial++)
        rows += records[trial].test_rows;
    int32_t *truth;
    fsp_prediction *predictions;
    double *weights = NULL, *scores = NULL;
    TRY_SCRATCH(run, truth, rows);
    TRY_SCRATCH(run, predictions, rows);
    if (data->weights)
        TRY_SCRATCH(run, weights, rows);
    if (first + count <= job->scored_trials)
        TRY_SCRATCH(run, scores, rows * columns);
    for (size_t trial = 0, next = 0; trial < count; trial++) {
        const trial_record *record = &records[trial];
        const split_score *test = &record->outcomes[pipeline].test;
        if (scores)
            memcpy(scores + next * columns, test->scores,
                   record->test_rows * columns * sizeof *scores);
        for (size_t i = 0; i < record->test_rows; i++, next++) {
            truth[next] = data->labels[record->tested[i]];
            predictions[next] = test->predictions[i];
            if (weights)
                weights[next] = data->weights[record->tested[i]];
        }
    }
    *result = (predicted_rows){.rows = rows,
                               .classes = data->classes,
                               .truth = truth,
                               .weights = weights,
                               .predictions = predictions,
                               .scores = scores,
                               .unseen_classes = data->classes - columns};
    return FSP_OK;
}

/* Of the repeat that starts with trial `first`. */
static fsp_status measure_repeat(fsp_run *run, const evaluation *job, size_t first, measure *result,
                                 double *values, double *pseudo_values)
{
    size_t folds = evaluation_folds(job);
    size_t count = metric_parts(result->metric, evaluation_test_data(job)->classes);
    metric_part *parts;
    double pooled;
    TRY_SCRATCH(run, parts, folds * count);
    for (size_t fold = 0; fold < folds; fold++)
        memcpy(parts + fold * count,
               job->records[first + fold].outcomes[result->pipeline].test.parts[result->metric],
               count * sizeof *parts);
    FSP_TRY(metric_pool(run, parts, folds, count, &pooled, values));
    FSP_TRY(metric_pseudo_values(run, parts, folds, count, pseudo_values));
    if (isnan(pooled) && first + folds <= job->scored_trials) {
        predicted_rows rows;
        FSP_TRY(gather_trials(run, job, result->pipeline, first, folds, &rows));
        FSP_TRY(metric_measure(run, result->metric, &rows, &pooled));
        for (size_t fold = 0; fold < folds; fold++)
            values[fold] = pseudo_values[fold] = pooled;
        result->across_folds = true;
    }
    result->mean += pooled;
    return FSP_OK;
}

fsp_status measure_trials(fsp_run *run, const evaluation *job, size_t pipeline, metric_id metric,
                          measure *result)
{
    double *values, *pseudo_values;
    TRY_SCRATCH(run, values, job->trials);
    TRY_SCRATCH(run, pseudo_values, job->trials);
    *result = (measure){
        .pipeline = pipeline, .metric = metric, .values = values, .pseudo_values = pseudo_values};
    for (size_t first = 0; first < job->trials; first += evaluation_folds(job)) {
        arena mark = run->scratch;
        FSP_TRY(measure_repeat(run, job, first, result, values + first, pseudo_values + first));
        arena_rewind(&run->scratch, mark);
    }
    result->mean /= (double)job->options.repeats;
    return FSP_OK;
}
