#include "pipeline/fit/scoring.h"

#include "data/categories.h"
#include "pipeline/fit/chain.h"
#include "pipeline/fit/step.h"

#include <stdlib.h>
#include <string.h>

typedef struct entry {
    step_list steps;
    split_score *result;
} entry;

/* Entries that agree on their first `position` steps, and the data after those steps. */
typedef struct branch {
    entry *entries;
    size_t count, position;
    const fsp_data *train, *test;
    const fsp_data *truth; /* the test rows with their labels */
    double fit_seconds, predict_seconds;
} branch;

/* The distinct steps of one stage on a branch. Step i belongs to entries first[i]..first[i+1]. */
typedef struct siblings {
    const step **steps;
    size_t *first;
    fsp_state *states;
    size_t count;
} siblings;

/* Puts equal prefixes together, and within them equal stages. */
static int compare_entries(const void *left, const void *right)
{
    const step_list *a = &((const entry *)left)->steps, *b = &((const entry *)right)->steps;
    for (size_t i = 0; i < a->length && i < b->length; i++) {
        int order = strcmp(a->steps[i]->stage->name, b->steps[i]->stage->name);
        if (order == 0)
            order = strverscmp(a->steps[i]->text, b->steps[i]->text);
        if (order != 0)
            return order;
    }
    return 0;
}

static void release_states(void *group)
{
    const siblings *fitted = group;
    for (size_t i = 0; i < fitted->count; i++)
        arena_free(&fitted->states[i].memory);
}

/* Bounds the memory that candidates fitted together can hold. */
enum { MOST_SIBLINGS = 256 };

static fsp_status find_siblings(fsp_run *run, const branch *at, size_t first, siblings **result)
{
    /* Settings that share no work go one by one, so that each is timed alone. */
    const fsp_stage *stage = at->entries[first].steps.steps[at->position]->stage;
    bool share = stage->fit_many || stage->apply_many;
    size_t room = share ? min_size(at->count - first, MOST_SIBLINGS) : 1, next = first;
    siblings *found;
    TRY_SCRATCH_ZEROS(run, found, 1);
    TRY_SCRATCH(run, found->steps, room);
    TRY_SCRATCH(run, found->first, room + 1);
    for (; next < at->count; next++) {
        const step *candidate = at->entries[next].steps.steps[at->position];
        if (found->count && strcmp(candidate->text, found->steps[found->count - 1]->text) == 0)
            continue;
        if (found->count == room || candidate->stage != stage)
            break;
        found->first[found->count] = next;
        found->steps[found->count++] = candidate;
    }
    found->first[found->count] = next;
    TRY_SCRATCH_ZEROS(run, found->states, found->count);
    *result = found;
    return arena_adopt(run, &run->scratch, found, release_states);
}

static branch narrowed(branch at, const siblings *group, size_t sibling)
{
    at.entries += group->first[sibling];
    at.count = group->first[sibling + 1] - group->first[sibling];
    at.position++;
    return at;
}

static fsp_status fill_result(fsp_run *run, const predicted_rows *tested, split_score *result)
{
    size_t rows = tested->rows;
    FSP_TRY(metric_measure(run, METRIC_ACCURACY, tested, &result->accuracy));
    for (metric_id id = 0; id < METRIC_COUNT; id++)
        if (result->parts[id])
            FSP_TRY(metrics[id].tally(run, tested, result->parts[id]));
    if (result->predictions)
        memcpy(result->predictions, tested->predictions, rows * sizeof *result->predictions);
    for (size_t row = 0; result->losses && row < rows; row++)
        result->losses[row] = row_log_loss(tested, row);
    if (result->scores)
        memcpy(result->scores, tested->scores,
               rows * (tested->classes - tested->unseen_classes) * sizeof *result->scores);
    return FSP_OK;
}

static fsp_status record(fsp_run *run, const branch *at, const fsp_state *classifier,
                         const fsp_data *scores)
{
    arena mark = run->scratch;
    fsp_prediction *predictions;
    TRY_SCRATCH(run, predictions, scores->rows);
    for (size_t row = 0; row < scores->rows; row++)
        predictions[row] = state_prediction(classifier, scores->reals + row * scores->features);
    size_t classes = max_size(at->truth->classes, scores->features);
    predicted_rows tested = {.rows = scores->rows,
                             .classes = classes,
                             .truth = at->truth->labels,
                             .weights = at->truth->weights,
                             .predictions = predictions,
                             .scores = scores->reals,
                             .unseen_classes = classes - scores->features};
    for (size_t i = 0; i < at->count; i++) {
        split_score *result = at->entries[i].result;
        FSP_TRY(fill_result(run, &tested, result));
        result->dimension = at->train->features;
        result->fit_seconds = at->fit_seconds;
        result->predict_seconds = at->predict_seconds;
    }
    arena_rewind(&run->scratch, mark);
    return FSP_OK;
}

static fsp_status classify(fsp_run *run, branch at, const siblings *group)
{
    size_t batch = group->steps[0]->stage->apply_many ? group->count : 1;
    fsp_data *scores;
    TRY_SCRATCH(run, scores, batch);
    for (size_t first = 0; first < group->count; first += batch) {
        arena mark = run->scratch;
        double start = seconds_now();
        FSP_TRY(
            steps_apply(run, group->steps + first, group->states + first, batch, at.test, scores));
        double seconds = seconds_now() - start;
        for (size_t i = 0; i < batch; i++) {
            branch leaf = narrowed(at, group, first + i);
            leaf.predict_seconds += seconds;
            FSP_TRY(record(run, &leaf, &group->states[first + i], &scores[i]));
        }
        arena_rewind(&run->scratch, mark);
    }
    return FSP_OK;
}

static fsp_status walk(fsp_run *run, const branch *at);

static fsp_status descend(fsp_run *run, branch at, const siblings *group, size_t sibling)
{
    const step *const *which = &group->steps[sibling];
    fsp_data train, test;
    double start = seconds_now();
    FSP_TRY(step_pass_training(run, *which, &group->states[sibling], at.train, &train));
    double middle = seconds_now();
    FSP_TRY(steps_apply(run, which, &group->states[sibling], 1, at.test, &test));

    branch below = narrowed(at, group, sibling);
    below.train = &train;
    below.test = &test;
    below.fit_seconds += middle - start;
    below.predict_seconds += seconds_now() - middle;
    return walk(run, &below);
}

static fsp_status run_siblings(fsp_run *run, branch at, const siblings *group)
{
    const fsp_stage *stage = group->steps[0]->stage;
    bool last = stage->role == STAGE_CLASSIFY;
    double fit_share = last ? 1 : stage->role == STAGE_PREPARE ? 0.01 : 0.5;

    progress_scope outer = progress_enter(run, fit_share);
    double start = seconds_now();
    FSP_TRY(steps_fit(run, group->steps, group->count, at.position, at.train, group->states));
    at.fit_seconds += (seconds_now() - start) / (double)(stage->fit_many ? 1 : group->count);
    FSP_TRY(progress_leave(run, outer));
    for (size_t i = 0; i < group->count; i++)
        if (group->states[i].note)
            run_warn(run, "%s: %s", stage->name, group->states[i].note);
    if (last)
        return classify(run, at, group);

    for (size_t i = 0; i < group->count; i++) {
        arena mark = run->scratch;
        outer = progress_enter(run, (1 - fit_share) / (double)group->count);
        FSP_TRY(descend(run, at, group, i));
        FSP_TRY(progress_leave(run, outer));
        arena_rewind(&run->scratch, mark);
    }
    return FSP_OK;
}

static fsp_status walk(fsp_run *run, const branch *at)
{
    for (size_t first = 0; first < at->count;) {
        arena mark = run->scratch;
        siblings *group;
        FSP_TRY(find_siblings(run, at, first, &group));
        size_t next = group->first[group->count];
        progress_scope outer = progress_enter(run, (double)(next - first) / (double)at->count);
        FSP_TRY(run_siblings(run, *at, group));
        FSP_TRY(progress_leave(run, outer));
        arena_rewind(&run->scratch, mark);
        first = next;
    }
    return FSP_OK;
}

fsp_status score_on_split(fsp_run *run, const step_list *pipelines, size_t count,
                          const fsp_data *train, const fsp_data *test, split_score *results)
{
    fsp_data learnt, unlabelled;
    FSP_TRY(categories_learn(run, &run->scratch, train, &learnt));
    FSP_TRY(categories_match(run, test, learnt.categories, false, &unlabelled));
    unlabelled.labels = NULL;
    branch root = {.count = count, .train = &learnt, .test = &unlabelled, .truth = test};
    TRY_SCRATCH(run, root.entries, count);
    for (size_t i = 0; i < count; i++)
        root.entries[i] = (entry){pipelines[i], &results[i]};
    qsort(root.entries, count, sizeof *root.entries, compare_entries);
    return walk(run, &root);
}
