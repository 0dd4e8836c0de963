/* Hands evaluations' tasks to the threads: all of them, or those that fsp_sharing grants. */
#include "base/parallel.h"
#include "base/random.h"
#include "eval/tasks/tasks.h"

typedef struct schedule {
    trial_part *trials;        /* each whole */
    const families **families; /* of each trial */
    size_t trial_count, task_count;

    const fsp_sharing *sharing;
    trial_part *tasks;
    size_t turns, threads;
} schedule;

/* A trial's seed depends on its place in its own evaluation, whose controls follow it. */
static fsp_status list_trials(fsp_run *run, evaluation *const *jobs, size_t count, schedule *plan)
{
    families *found;
    for (size_t i = 0; i < count; i++)
        plan->trial_count += jobs[i]->trials * (1 + jobs[i]->options.shuffles);
    TRY_SCRATCH(run, found, count);
    TRY_SCRATCH(run, plan->trials, plan->trial_count);
    TRY_SCRATCH(run, plan->families, plan->trial_count);
    for (size_t i = 0, next = 0; i < count; i++) {
        const evaluation *job = jobs[i];
        FSP_TRY(families_find(run, job, &found[i]));
        for (size_t place = 0; place < job->trials * (1 + job->options.shuffles); place++, next++) {
            size_t round = place / job->trials;
            plan->trials[next] = (trial_part){.job = round ? job->controls[round - 1] : job,
                                              .trial = place % job->trials,
                                              .pipelines = found[i].pipelines,
                                              .count = job->pipelines,
                                              .seed = seed_mix(run->seed, place)};
            plan->families[next] = &found[i];
            plan->task_count += found[i].count;
        }
    }
    return FSP_OK;
}

static fsp_status run_trial(fsp_run *run, void *shared, size_t trial)
{
    const schedule *plan = shared;
    size_t test_rows;
    return part_run(run, &plan->trials[trial], &test_rows);
}

/* A batch is a trial, unless too few of those would leave processes idle. */
static fsp_status list_tasks(fsp_run *run, schedule *plan, fsp_tasks *list)
{
    size_t processes = max_size(plan->sharing->processes, 1), *batches;
    bool apart = processes > 1 && plan->trial_count < processes * plan->threads;
    TRY_SCRATCH(run, plan->tasks, plan->task_count);
    TRY_SCRATCH(run, batches, plan->task_count);
    for (size_t trial = 0, task = 0; trial < plan->trial_count; trial++) {
        const size_t *starts = plan->families[trial]->starts;
        for (size_t family = 0; family < plan->families[trial]->count; family++, task++) {
            plan->tasks[task] = plan->trials[trial];
            plan->tasks[task].pipelines += starts[family];
            plan->tasks[task].count = starts[family + 1] - starts[family];
            batches[task] = apart ? task : trial;
        }
    }
    plan->turns = ((apart ? plan->task_count : plan->trial_count) + processes - 1) / processes;
    *list = (fsp_tasks){.count = plan->task_count, .batches = batches};
    return FSP_OK;
}

static fsp_status run_claimed(fsp_run *run, const schedule *plan, size_t first, size_t count)
{
    if (first >= plan->task_count || count > plan->task_count - first)
        return run_fail(run, FSP_ERROR_USAGE, "a claimed task does not exist");
    trial_part claimed = plan->tasks[first];
    for (size_t task = first + 1; task < first + count; task++) {
        if (plan->tasks[task].pipelines[0] == 0)
            return run_fail(run, FSP_ERROR_USAGE, "the claimed tasks are not of one trial");
        claimed.count += plan->tasks[task].count;
    }
    size_t test_rows, size;
    FSP_TRY(part_run(run, &claimed, &test_rows));
    for (size_t task = first; task < first + count; task++) {
        const void *record;
        FSP_TRY(part_write(run, &plan->tasks[task], test_rows, &record, &size));
        plan->sharing->finished(plan->sharing->user, task, record, size);
    }
    return FSP_OK;
}

/* A process has a turn for each batch of an even share, which is what its progress counts. Each
 * thread's last turn goes on for as long as there is work. */
static fsp_status take_turn(fsp_run *run, void *shared, size_t turn)
{
    const schedule *plan = shared;
    bool last = turn + plan->threads / (size_t)run->threads >= plan->turns;
    size_t first, count;
    while ((count = plan->sharing->claim(plan->sharing->user, &first))) {
        arena mark = run->scratch;
        FSP_TRY(run_claimed(run, plan, first, count));
        arena_rewind(&run->scratch, mark);
        if (!last)
            break;
    }
    return FSP_OK;
}

static fsp_status read_others(fsp_run *run, const schedule *plan)
{
    for (size_t task = 0; task < plan->task_count; task++) {
        if (part_outcome(&plan->tasks[task], 0)->candidates)
            continue;
        arena mark = run->scratch;
        size_t size = 0;
        const void *record = plan->sharing->record(plan->sharing->user, task, &size);
        FSP_TRY(part_read(run, &plan->tasks[task], record, size));
        arena_rewind(&run->scratch, mark);
    }
    const fsp_sharing *sharing = plan->sharing;
    const char *warning;
    for (size_t i = 0; sharing->warning && (warning = sharing->warning(sharing->user, i)); i++)
        run_warn(run, "%s", warning);
    return FSP_OK;
}

fsp_status evaluation_run(fsp_run *run, evaluation *const *jobs, size_t count)
{
    const fsp_sharing *sharing = run_sharing(run);
    schedule plan = {.sharing = sharing, .threads = (size_t)run->threads};
    FSP_TRY(list_trials(run, jobs, count, &plan));
    if (!sharing || count == 0)
        return parallel_tasks(run, plan.trial_count, run_trial, &plan);

    fsp_tasks list;
    FSP_TRY(list_tasks(run, &plan, &list));
    tasks_key(jobs, count, run->seed, &list);
    if (!sharing->begin(sharing->user, &list))
        return run_fail(run, FSP_CANCELLED, "cancelled");
    FSP_TRY(parallel_tasks(run, plan.turns, take_turn, &plan));
    if (!sharing->wait(sharing->user))
        return run_fail(run, FSP_CANCELLED, "cancelled");
    return read_others(run, &plan);
}
