/* A mean over the trials, with its interval, as JSON. */
#include "eval/trials/sections.h"
#include "metrics/intervals.h"

#include <math.h>

json_t *estimate_as_json(metric_id metric, estimate summary, const double *values, size_t count)
{
    double low = summary.mean - summary.ci95, high = summary.mean + summary.ci95;
    double most = metrics[metric].is_loss ? INFINITY : 1;
    return json_pack("{sf sf so so so sf so}", "mean", summary.mean, "std", summary.std, "ci95",
                     isnan(summary.ci95) ? json_null() : json_real(summary.ci95), "low",
                     json_real(fmax(low, 0)), "high", document_number(fmin(high, most)),
                     "trials_ci95", estimate_mean(values, count).ci95, "trials",
                     document_reals(values, count));
}

static double mean_test_rows(const evaluation *job)
{
    double rows = 0;
    for (size_t trial = 0; trial < job->trials; trial++)
        rows += (double)job->records[trial].test_rows;
    return rows / (double)job->trials;
}

estimate estimate_over_trials(const evaluation *job, metric_id metric, const double *values)
{
    estimate summary = estimate_mean(values, job->trials);
    /* Repeats on one test set say nothing of how other test samples would do. */
    summary.ci95 =
        interval_from_trials(metric, summary, evaluation_resamples(job) ? job->trials : 1,
                             mean_test_rows(job), (double)job->records->train_rows);
    return summary;
}

/* Numbers the groups that the first `trials` test, or else their rows. */
static fsp_status number_tested(fsp_run *run, const evaluation *job, size_t trials, bool by_group,
                                tested_rows *tested)
{
    const fsp_data *data = evaluation_test_data(job);
    uint32_t *groups, *number_after;
    TRY_SCRATCH(run, groups, tested->all.rows);
    TRY_SCRATCH_ZEROS(run, number_after, by_group ? data_group_bound(data) : data->rows);
    tested->groups = groups;
    tested->group_count = 0;
    for (const trial_record *record = job->records; record < job->records + trials; record++) {
        for (size_t i = 0; i < record->test_rows; i++) {
            uint32_t *after =
                &number_after[by_group ? data_group(data, record->tested[i]) : record->tested[i]];
            if (!*after)
                *after = (uint32_t)++tested->group_count;
            *groups++ = *after - 1;
        }
    }
    return FSP_OK;
}

/* Every trial counts alike in a mean over them, so a row counts more in a small one. */
static fsp_status weigh_trials_alike(fsp_run *run, const evaluation *job, size_t trials,
                                     predicted_rows *rows)
{
    double *weights;
    TRY_SCRATCH(run, weights, rows->rows);
    for (size_t trial = 0, first = 0; trial < trials; first += job->records[trial++].test_rows) {
        size_t end = first + job->records[trial].test_rows;
        double total = 0;
        for (size_t i = first; i < end; i++)
            total += weight_of_row(rows, i);
        for (size_t i = first; i < end; i++)
            weights[i] = total > 0 ? weight_of_row(rows, i) / total : 0;
    }
    rows->weights = weights;
    return FSP_OK;
}

fsp_status estimate_measure(fsp_run *run, const evaluation *job, const measure *found,
                            estimate *summary)
{
    *summary = estimate_over_trials(job, found->metric, found->values);
    summary->mean = found->mean;
    size_t trials = metrics[found->metric].needs_scores ? job->scored_trials : job->trials;
    if (trials == 0)
        return FSP_OK;
    tested_rows tested = {0};
    if (!job->options.test)
        tested.overlap =
            overlap_of_trials(evaluation_folds(job), job->options.repeats * trials / job->trials,
                              mean_test_rows(job) / (double)job->data.rows);
    arena mark = run->scratch;
    FSP_TRY(gather_trials(run, job, found->pipeline, 0, trials, &tested.all));
    if (!metrics[found->metric].by_class)
        FSP_TRY(weigh_trials_alike(run, job, trials, &tested.all));
    FSP_TRY(number_tested(run, job, trials, true, &tested));
    if (tested.group_count == 1) /* then the interval can speak only of that group */
        FSP_TRY(number_tested(run, job, trials, false, &tested));
    FSP_TRY(interval_from_rows(run, found->metric, &tested, found->mean, &summary->ci95));
    arena_rewind(&run->scratch, mark);
    return FSP_OK;
}
