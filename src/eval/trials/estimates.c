/* A mean over the trials, with its interval, as JSON. */
#include "eval/trials/sections.h"

json_t *estimate_as_json(estimate summary, const double *values, size_t count)
{
    return json_pack("{sf sf sf so}", "mean", summary.mean, "std", summary.std, "ci95",
                     summary.ci95, "trials", document_reals(values, count));
}

json_t *estimate_over_trials(const evaluation *job, const double *values)
{
    estimate summary = estimate_mean(values, job->trials);
    /* Repeats on one test set say nothing of how other test samples would do. */
    if (!evaluation_resamples(job))
        summary.ci95 = fmax(summary.ci95, proportion_ci95(summary.mean, job->records->test_rows));
    return estimate_as_json(summary, values, job->trials);
}
