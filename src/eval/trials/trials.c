/* Runs pipelines in one trial. */
#include "eval/tasks/tasks.h"
#include "eval/trials/open_set.h"

/* Every candidate is chosen before any test row is looked at. */
static fsp_status choose_candidates(fsp_run *run, const trial_part *part, const fsp_data *train)
{
    const fsp_spec **specs;
    search_result *searches;
    TRY_SCRATCH(run, specs, part->count);
    TRY_SCRATCH(run, searches, part->count);
    for (size_t i = 0; i < part->count; i++)
        specs[i] = part->job->specs[part->pipelines[i]];
    FSP_TRY(
        search_candidates(run, specs, part->count, train, &part->job->options.search, searches));
    for (size_t i = 0; i < part->count; i++) {
        outcome *one = part_outcome(part, i);
        size_t count = specs[i]->candidates;
        one->search = searches[i];
        if (one->search.candidates)
            TRY_COPY(run, &one->memory, one->search.candidates, searches[i].candidates, count);
    }
    return FSP_OK;
}

static fsp_status make_room(fsp_run *run, const trial_part *part, const fsp_data *test,
                            split_score *result)
{
    arena *memory = &part_outcome(part, 0)->memory;
    for (metric_id id = 0; id < METRIC_COUNT; id++)
        TRY_ZEROS(run, memory, result->parts[id], metric_parts(id, test->classes));
    TRY_ALLOC(run, memory, result->predictions, test->rows);
    TRY_ALLOC(run, memory, result->losses, test->rows);
    if (part->trial < part->job->scored_trials)
        TRY_ALLOC(run, memory, result->scores, test->rows * part->job->data.classes);
    return FSP_OK;
}

static fsp_status test_candidates(fsp_run *run, const trial_part *part, const split_data *sides)
{
    const evaluation *job = part->job;
    const fsp_data *test = &sides->test;
    arena *memory = &part_outcome(part, 0)->memory;
    bool all = job->options.test_candidates;
    size_t count = 0;
    for (size_t i = 0; i < part->count; i++)
        count += tested_candidates(job, part->pipelines[i]);
    step_list *pipelines;
    split_score *results;
    TRY_SCRATCH(run, pipelines, count);
    TRY_ZEROS(run, memory, results, count);
    for (size_t i = 0, next = 0; i < part->count; i++) {
        size_t pipeline = part->pipelines[i], chosen = part_outcome(part, i)->search.chosen;
        part_outcome(part, i)->candidates = results + next;
        FSP_TRY(make_room(run, part, test, &results[next + (all ? chosen : 0)]));
        for (size_t k = 0; k < tested_candidates(job, pipeline); k++)
            FSP_TRY(
                spec_candidate(run, job->specs[pipeline], all ? k : chosen, &pipelines[next++]));
    }

    progress_scope outer = progress_enter(run, 1);
    FSP_TRY(score_on_split(run, pipelines, count, &sides->train, test, results));
    for (size_t i = 0; i < part->count; i++) {
        outcome *one = part_outcome(part, i);
        one->test = one->candidates[all ? one->search.chosen : 0];
    }
    return progress_leave(run, outer);
}

static fsp_status record_split(fsp_run *run, const split_data *sides, trial_record *record)
{
    size_t *tested;
    TRY_ALLOC(run, &record->outcomes->memory, tested, sides->test.rows);
    for (size_t i = 0; i < sides->test.rows; i++)
        tested[i] = sides->test_rows ? sides->test_rows[i] : i;
    record->tested = tested;
    record->train_rows = sides->train.rows;
    record->test_rows = sides->test.rows;
    return FSP_OK;
}

static fsp_status test_closed_set(fsp_run *run, const trial_part *part, size_t *test_rows)
{
    const evaluation *job = part->job;
    split_data sides = {.train = job->data, .test = job->test};
    if (!job->options.test)
        FSP_TRY(split_apply(run, &job->plan, part->trial, &job->data, &sides));
    *test_rows = sides.test.rows;
    if (part->pipelines[0] == 0)
        FSP_TRY(record_split(run, &sides, &job->records[part->trial]));
    FSP_TRY(choose_candidates(run, part, &sides.train));
    return test_candidates(run, part, &sides);
}

fsp_status part_run(fsp_run *run, const trial_part *part, size_t *test_rows)
{
    const evaluation *job = part->job;
    double open_share = job->options.strangers ? 0.6 : 0;
    arena mark = run->scratch;
    run->seed = part->seed;
    run->metric = metrics[job->metric].name;
    progress_scope outer = progress_enter(run, 1 - open_share);
    FSP_TRY(test_closed_set(run, part, test_rows));
    FSP_TRY(progress_leave(run, outer));
    for (size_t i = 0; job->options.strangers && i < part->count; i++) {
        arena_rewind(&run->scratch, mark);
        outer = progress_enter(run, open_share / (double)part->count);
        FSP_TRY(open_set_run(run, job, part->trial, part->pipelines[i]));
        FSP_TRY(progress_leave(run, outer));
    }
    return FSP_OK;
}
