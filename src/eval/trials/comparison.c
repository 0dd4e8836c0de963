/* Whether two pipelines differ.
 *
 * Splits of one data set overlap, so their differences are not independent. Nadeau and Bengio
 * (2003) widen the variance of the mean over J trials from s^2 / J to s^2 (1 / J + test / train).
 * With one set of test samples, McNemar's exact test looks at those that only one pipeline gets
 * right. Holm's method adjusts for making every comparison at once. */
#include "eval/trials/sections.h"

#include <stdlib.h>

typedef struct comparison {
    size_t first, second;
    double difference, ci95, p, p_adjusted;
} comparison;

static void corrected_t_test(const evaluation *job, double *differences, comparison *pair)
{
    double tested = 0, trained = 0, trials = (double)job->trials;
    for (size_t trial = 0; trial < job->trials; trial++) {
        const trial_record *record = &job->records[trial];
        differences[trial] = record->outcomes[pair->first].test.accuracy -
                             record->outcomes[pair->second].test.accuracy;
        tested += (double)record->test_rows;
        trained += (double)record->train_rows;
    }
    estimate summary = estimate_mean(differences, job->trials);
    /* Accuracy moves in steps of one sample, so equal differences do not show a variance of 0. */
    double deviation = fmax(summary.std, trials / tested / sqrt(6));
    double error = deviation * sqrt(1 / trials + tested / trained);
    pair->difference = summary.mean;
    pair->ci95 = student_critical(0.05, job->trials - 1) * error;
    pair->p = student_two_sided(summary.mean / error, job->trials - 1);
}

/* The chance of a split at least this uneven from a fair coin. */
static double sign_test(size_t wins, size_t losses)
{
    double tosses = (double)(wins + losses), log_chance = -tosses * M_LN2, tail = 0;
    for (size_t heads = 0; heads <= min_size(wins, losses); heads++) {
        tail += exp(log_chance);
        log_chance += log((tosses - (double)heads) / ((double)heads + 1));
    }
    return fmin(2 * tail, 1);
}

static void mcnemar_test(const evaluation *job, comparison *pair)
{
    const trial_record *record = job->records;
    size_t wins = 0, losses = 0;
    for (size_t i = 0; i < record->test_rows; i++) {
        int32_t truth = evaluation_test_data(job)->labels[record->tested[i]];
        bool first = record->outcomes[pair->first].test.predictions[i].nearest == truth;
        bool second = record->outcomes[pair->second].test.predictions[i].nearest == truth;
        wins += first && !second;
        losses += second && !first;
    }
    double rows = (double)record->test_rows, lead = (double)wins - (double)losses;
    pair->difference = lead / rows;
    /* Half a sample more on each side (Agresti and Min, 2005) keeps the interval from vanishing. */
    pair->ci95 = 1.96 * sqrt((double)(wins + losses + 1) - lead * lead / (rows + 2)) / (rows + 2);
    pair->p = sign_test(wins, losses);
}

static int compare_p(const void *left, const void *right)
{
    double a = (*(comparison *const *)left)->p, b = (*(comparison *const *)right)->p;
    return (a > b) - (a < b);
}

static fsp_status adjust_by_holm(fsp_run *run, comparison *pairs, size_t count)
{
    comparison **sorted;
    TRY_SCRATCH(run, sorted, count);
    for (size_t i = 0; i < count; i++)
        sorted[i] = &pairs[i];
    qsort(sorted, count, sizeof *sorted, compare_p);
    double largest = 0;
    for (size_t i = 0; i < count; i++)
        sorted[i]->p_adjusted = largest =
            fmax(largest, fmin(1, (double)(count - i) * sorted[i]->p));
    return FSP_OK;
}

fsp_status describe_comparisons(fsp_run *run, const evaluation *job, json_t *document)
{
    comparison *pairs;
    double *differences;
    size_t count = 0;
    TRY_SCRATCH(run, pairs, job->pipelines * (job->pipelines - 1) / 2);
    TRY_SCRATCH(run, differences, job->trials);
    for (size_t first = 0; first < job->pipelines; first++) {
        for (size_t second = first + 1; second < job->pipelines; second++) {
            pairs[count] = (comparison){.first = first, .second = second};
            if (evaluation_resamples(job))
                corrected_t_test(job, differences, &pairs[count++]);
            else
                mcnemar_test(job, &pairs[count++]);
        }
    }
    FSP_TRY(adjust_by_holm(run, pairs, count));

    json_t *list;
    FSP_TRY(document_set(run, document, "comparison_test",
                         json_string(evaluation_resamples(job) ? "corrected t" : "McNemar")));
    FSP_TRY(document_add_list(run, document, "comparisons", &list));
    for (const comparison *pair = pairs; pair < pairs + count; pair++)
        FSP_TRY(document_append(run, list,
                                json_pack("{sI sI sf sf sf sf}", "first", (json_int_t)pair->first,
                                          "second", (json_int_t)pair->second, "difference",
                                          pair->difference, "ci95", pair->ci95, "p", pair->p,
                                          "p_adjusted", pair->p_adjusted)));
    return FSP_OK;
}
