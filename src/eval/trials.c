#include "eval/trials.h"

#include "base/parallel.h"

/* Every candidate is chosen before any test row is looked at. */
static fsp_status choose_recipes(fsp_run *run, const evaluation *job, const fsp_data *train,
                                 trial_record *record, recipe *recipes)
{
    search_result *searches;
    TRY_SCRATCH(run, searches, job->pipelines);
    FSP_TRY(
        search_candidates(run, job->specs, job->pipelines, train, &job->options.search, searches));
    for (size_t i = 0; i < job->pipelines; i++) {
        search_result *kept = &record->outcomes[i].search;
        *kept = searches[i];
        if (kept->accuracies)
            TRY_COPY(run, &record->memory, kept->accuracies, searches[i].accuracies,
                     job->specs[i]->candidates);
        FSP_TRY(spec_recipe(run, job->specs[i], kept->chosen, &recipes[i]));
    }
    return FSP_OK;
}

static fsp_status test_recipes(fsp_run *run, const evaluation *job, const split_data *parts,
                               const recipe *recipes, trial_record *record)
{
    const fsp_data *test = &parts->test;
    contest_result *results;
    TRY_SCRATCH_ZEROS(run, results, job->pipelines);
    for (size_t i = 0; i < job->pipelines; i++)
        TRY_ALLOC(run, &record->memory, results[i].predictions, test->rows);
    progress_scope outer = progress_enter(run, 1);
    FSP_TRY(contest_run(run, recipes, job->pipelines, &parts->train, test, results));
    for (size_t i = 0; i < job->pipelines; i++) {
        record->outcomes[i].test = results[i];
        FSP_TRY(balanced_accuracy(run, results[i].predictions, test->labels, test->rows,
                                  test->classes, &record->outcomes[i].balanced_accuracy));
    }
    return progress_leave(run, outer);
}

static fsp_status run_trial(fsp_run *run, void *shared, size_t trial)
{
    const evaluation *job = shared;
    split_data parts = {.train = job->data, .test = job->test};
    if (!job->options.test)
        FSP_TRY(split_apply(run, &job->plan, trial, &job->data, &parts));

    trial_record *record = &job->records[trial];
    record->train_rows = parts.train.rows;
    record->test_rows = parts.test.rows;
    TRY_ZEROS(run, &record->memory, record->outcomes, job->pipelines);
    recipe *recipes;
    TRY_SCRATCH(run, recipes, job->pipelines);
    FSP_TRY(choose_recipes(run, job, &parts.train, record, recipes));
    return test_recipes(run, job, &parts, recipes, record);
}

fsp_status evaluation_run(fsp_run *run, evaluation *job)
{
    return parallel_tasks(run, job->trials, run_trial, job);
}
