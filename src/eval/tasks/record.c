/* A task's outcomes as bytes, in this machine's own layout. Each is a head, the search's accuracies
 * and dimensions if it compared any, the tested candidates, and the predictions. */
#include "eval/tasks/tasks.h"

#include <string.h>

typedef struct record_head {
    size_t chosen, compared;
    double search_seconds, balanced_accuracy;
} record_head;

static size_t outcome_size(const evaluation *job, size_t pipeline, bool compared, size_t test_rows)
{
    size_t candidates = compared ? job->specs[pipeline]->candidates : 0;
    return sizeof(record_head) + candidates * (sizeof(estimate) + sizeof(double)) +
           tested_candidates(job, pipeline) * sizeof(split_score) +
           test_rows * sizeof(fsp_prediction);
}

/* Returns the end. */
static char *write_outcome(const trial_part *part, size_t index, size_t test_rows, char *next)
{
    const outcome *one = part_outcome(part, index);
    const search_result *search = &one->search;
    size_t pipeline = part->pipelines[index];
    size_t compared = search->accuracies ? part->job->specs[pipeline]->candidates : 0;
    record_head head = {search->chosen, compared, search->seconds, one->balanced_accuracy};
    next = mempcpy(next, &head, sizeof head);
    if (compared) {
        next = mempcpy(next, search->accuracies, compared * sizeof(estimate));
        next = mempcpy(next, search->dimensions, compared * sizeof(double));
    }
    for (size_t i = 0; i < tested_candidates(part->job, pipeline); i++) {
        split_score result = one->candidates[i];
        result.predictions = NULL;
        next = mempcpy(next, &result, sizeof result);
    }
    return mempcpy(next, one->test.predictions, test_rows * sizeof(fsp_prediction));
}

fsp_status part_write(fsp_run *run, const trial_part *part, size_t test_rows, const void **bytes,
                      size_t *size)
{
    *size = 0;
    for (size_t i = 0; i < part->count; i++)
        *size += outcome_size(part->job, part->pipelines[i],
                              part_outcome(part, i)->search.accuracies != NULL, test_rows);
    char *next;
    TRY_SCRATCH(run, next, *size);
    *bytes = next;
    for (size_t i = 0; i < part->count; i++)
        next = write_outcome(part, i, test_rows, next);
    return FSP_OK;
}

/* The split follows from the seed, so no record carries it. */
static fsp_status redraw_split(fsp_run *run, const evaluation *job, size_t trial)
{
    trial_record *record = &job->records[trial];
    size_t rows = evaluation_test_data(job)->rows, *tested;
    bool *is_test = NULL;
    if (!job->options.test)
        FSP_TRY(split_mark(run, &job->plan, trial, &is_test));
    TRY_SCRATCH(run, tested, rows);
    for (size_t row = 0; row < rows; row++)
        if (!is_test || is_test[row])
            tested[record->test_rows++] = row;
    record->train_rows = job->data.rows - (is_test ? record->test_rows : 0);
    TRY_COPY(run, &record->outcomes->memory, record->tested, tested, record->test_rows);
    return FSP_OK;
}

static fsp_status unless_sound(fsp_run *run, bool sound)
{
    return sound ? FSP_OK
                 : run_fail(run, FSP_ERROR_DATA,
                            "the record of a finished trial is missing or damaged");
}

static bool names_classes(const fsp_prediction *predictions, size_t count, size_t classes)
{
    for (size_t i = 0; i < count; i++)
        if ((size_t)predictions[i].nearest >= classes ||
            predictions[i].label != predictions[i].nearest)
            return false;
    return true;
}

/* The outcome points into the bytes from *next on, which then moves past them. */
static fsp_status read_outcome(fsp_run *run, const trial_part *part, size_t index, char **next,
                               const char *end)
{
    const evaluation *job = part->job;
    size_t pipeline = part->pipelines[index], candidates = job->specs[pipeline]->candidates;
    size_t rows = job->records[part->trial].test_rows, left = (size_t)(end - *next);
    record_head *head = (record_head *)*next;
    FSP_TRY(unless_sound(run, left >= sizeof *head));
    size_t compared = head->compared ? candidates : 0;
    size_t size = outcome_size(job, pipeline, compared, rows);
    FSP_TRY(unless_sound(run, head->chosen < candidates && size <= left));
    *next += size;

    estimate *accuracies = (estimate *)(head + 1);
    double *dimensions = (double *)(accuracies + compared);
    split_score *results = (split_score *)(dimensions + compared);
    outcome *one = part_outcome(part, index);
    one->search = (search_result){head->chosen, compared ? accuracies : NULL,
                                  compared ? dimensions : NULL, head->search_seconds};
    one->balanced_accuracy = head->balanced_accuracy;
    one->candidates = results;
    one->test = results[job->options.test_candidates ? head->chosen : 0];
    one->test.predictions = (fsp_prediction *)(results + tested_candidates(job, pipeline));
    return unless_sound(run, names_classes(one->test.predictions, rows, job->data.classes));
}

fsp_status part_read(fsp_run *run, const trial_part *part, const void *bytes, size_t size)
{
    FSP_TRY(unless_sound(run, bytes != NULL));
    if (part->pipelines[0] == 0)
        FSP_TRY(redraw_split(run, part->job, part->trial));
    char *next;
    TRY_COPY(run, &part_outcome(part, 0)->memory, next, bytes, size);
    const char *end = next + size;
    for (size_t i = 0; i < part->count; i++)
        FSP_TRY(read_outcome(run, part, i, &next, end));
    return unless_sound(run, next == end);
}
