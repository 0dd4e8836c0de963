#include "eval/trials.h"

#include "base/parallel.h"

/* Every candidate is chosen before any test row is looked at. */
static fsp_status choose_candidates(fsp_run *run, const evaluation *job, const fsp_data *train,
                                    trial_record *record)
{
    search_result *searches;
    TRY_SCRATCH(run, searches, job->pipelines);
    FSP_TRY(
        search_candidates(run, job->specs, job->pipelines, train, &job->options.search, searches));
    for (size_t i = 0; i < job->pipelines; i++) {
        search_result *kept = &record->outcomes[i].search;
        size_t count = job->specs[i]->candidates;
        *kept = searches[i];
        if (kept->accuracies) {
            TRY_COPY(run, &record->memory, kept->accuracies, searches[i].accuracies, count);
            TRY_COPY(run, &record->memory, kept->dimensions, searches[i].dimensions, count);
        }
    }
    return FSP_OK;
}

static size_t tested_candidates(const evaluation *job, size_t pipeline)
{
    return job->options.test_candidates ? job->specs[pipeline]->candidates : 1;
}

static fsp_status test_candidates(fsp_run *run, const evaluation *job, const split_data *parts,
                                  trial_record *record)
{
    const fsp_data *test = &parts->test;
    bool all = job->options.test_candidates;
    size_t count = 0;
    for (size_t i = 0; i < job->pipelines; i++)
        count += tested_candidates(job, i);
    recipe *recipes;
    contest_result *results;
    TRY_SCRATCH(run, recipes, count);
    TRY_ZEROS(run, &record->memory, results, count);
    for (size_t i = 0, first = 0; i < job->pipelines; first += tested_candidates(job, i++)) {
        size_t chosen = record->outcomes[i].search.chosen;
        for (size_t k = 0; k < tested_candidates(job, i); k++)
            FSP_TRY(spec_recipe(run, job->specs[i], all ? k : chosen, &recipes[first + k]));
        record->outcomes[i].candidates = results + first;
        TRY_ALLOC(run, &record->memory, results[first + (all ? chosen : 0)].predictions,
                  test->rows);
    }

    progress_scope outer = progress_enter(run, 1);
    FSP_TRY(contest_run(run, recipes, count, &parts->train, test, results));
    for (outcome *one = record->outcomes; one < record->outcomes + job->pipelines; one++) {
        one->test = one->candidates[all ? one->search.chosen : 0];
        FSP_TRY(balanced_accuracy(run, one->test.predictions, test->labels, test->rows,
                                  test->classes, &one->balanced_accuracy));
    }
    return progress_leave(run, outer);
}

static fsp_status run_trial(fsp_run *run, void *shared, size_t task)
{
    const evaluation *job = shared;
    size_t trial = task % job->trials;
    if (task >= job->trials)
        job = job->controls[task / job->trials - 1];
    split_data parts = {.train = job->data, .test = job->test};
    if (!job->options.test)
        FSP_TRY(split_apply(run, &job->plan, trial, &job->data, &parts));

    trial_record *record = &job->records[trial];
    record->train_rows = parts.train.rows;
    record->test_rows = parts.test.rows;
    size_t *tested;
    TRY_ALLOC(run, &record->memory, tested, parts.test.rows);
    for (size_t i = 0; i < parts.test.rows; i++)
        tested[i] = parts.test_rows ? parts.test_rows[i] : i;
    record->tested = tested;
    TRY_ZEROS(run, &record->memory, record->outcomes, job->pipelines);
    FSP_TRY(choose_candidates(run, job, &parts.train, record));
    return test_candidates(run, job, &parts, record);
}

fsp_status evaluation_run(fsp_run *run, evaluation *job)
{
    return parallel_tasks(run, job->trials * (1 + job->options.shuffles), run_trial, job);
}
