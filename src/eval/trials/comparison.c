/* Compares every two pipelines of an evaluation. */
#include "eval/trials/sections.h"
#include "metrics/significance.h"

static difference_test compare_trials(const evaluation *job, size_t first, size_t second,
                                      double *differences)
{
    double tested = 0, trained = 0;
    for (size_t trial = 0; trial < job->trials; trial++) {
        const trial_record *record = &job->records[trial];
        differences[trial] =
            record->outcomes[first].test.accuracy - record->outcomes[second].test.accuracy;
        tested += (double)record->test_rows;
        trained += (double)record->train_rows;
    }
    return corrected_t_test(differences, job->trials, tested, trained);
}

static difference_test compare_samples(const evaluation *job, size_t first, size_t second)
{
    const trial_record *record = job->records;
    size_t wins = 0, losses = 0;
    for (size_t i = 0; i < record->test_rows; i++) {
        int32_t truth = evaluation_test_data(job)->labels[record->tested[i]];
        bool first_right = record->outcomes[first].test.predictions[i].nearest == truth;
        bool second_right = record->outcomes[second].test.predictions[i].nearest == truth;
        wins += first_right && !second_right;
        losses += second_right && !first_right;
    }
    return mcnemar_test(wins, losses, record->test_rows);
}

fsp_status describe_comparisons(fsp_run *run, const evaluation *job, json_t *document)
{
    size_t pairs = job->pipelines * (job->pipelines - 1) / 2;
    double *differences, *p, *adjusted;
    json_t *list;
    TRY_SCRATCH(run, differences, job->trials);
    TRY_SCRATCH(run, p, pairs);
    TRY_SCRATCH(run, adjusted, pairs);
    FSP_TRY(document_set(run, document, "comparison_test",
                         json_string(evaluation_resamples(job) ? "corrected t" : "McNemar")));
    FSP_TRY(document_add_list(run, document, "comparisons", &list));
    for (size_t first = 0; first < job->pipelines; first++) {
        for (size_t second = first + 1; second < job->pipelines; second++) {
            difference_test test = evaluation_resamples(job)
                                       ? compare_trials(job, first, second, differences)
                                       : compare_samples(job, first, second);
            p[json_array_size(list)] = test.p;
            FSP_TRY(document_append(run, list,
                                    json_pack("{sI sI sf sf sf}", "first", (json_int_t)first,
                                              "second", (json_int_t)second, "difference",
                                              test.difference, "ci95", test.ci95, "p", test.p)));
        }
    }
    FSP_TRY(holm_adjust(run, p, pairs, adjusted));
    for (size_t i = 0; i < pairs; i++)
        FSP_TRY(document_set(run, json_array_get(list, i), "p_adjusted", json_real(adjusted[i])));
    return FSP_OK;
}
