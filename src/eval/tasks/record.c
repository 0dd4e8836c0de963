/* A task's outcomes as bytes, in this machine's own layout. Each is a head, the search's scores if
 * it compared any, the tested candidates, the parts of each metric, the rows' predictions, losses
 * and any scores, and any margins. */
#include "eval/tasks/tasks.h"

#include <string.h>

typedef struct record_head {
    size_t chosen, compared, margins[PROBE_KINDS];
    double search_seconds;
} record_head;

static size_t parts_in(const trial_part *part, metric_id id)
{
    return metric_parts(id, evaluation_test_data(part->job)->classes);
}

static size_t scores_in(const trial_part *part, size_t test_rows)
{
    return part->trial < part->job->scored_trials ? test_rows * part->job->data.classes : 0;
}

static size_t outcome_size(const trial_part *part, size_t pipeline, const record_head *head,
                           size_t test_rows)
{
    size_t candidates = head->compared ? part->job->specs[pipeline]->candidates : 0, parts = 0;
    size_t margins = head->margins[PROBE_KNOWN] + head->margins[PROBE_STRANGER];
    for (metric_id id = 0; id < METRIC_COUNT; id++)
        parts += parts_in(part, id);
    return sizeof(record_head) + candidates * sizeof(candidate_score) +
           tested_candidates(part->job, pipeline) * sizeof(split_score) +
           parts * sizeof(metric_part) + test_rows * sizeof(fsp_prediction) +
           (test_rows + scores_in(part, test_rows) + margins) * sizeof(double);
}

static record_head head_of(const trial_part *part, size_t index)
{
    const outcome *one = part_outcome(part, index);
    const fsp_spec *spec = part->job->specs[part->pipelines[index]];
    return (record_head){
        .chosen = one->search.chosen,
        .compared = one->search.candidates ? spec->candidates : 0,
        .margins = {one->margins[PROBE_KNOWN].count, one->margins[PROBE_STRANGER].count},
        .search_seconds = one->search.seconds,
    };
}

/* Returns the end. */
static char *write_outcome(const trial_part *part, size_t index, size_t test_rows, char *next)
{
    const outcome *one = part_outcome(part, index);
    const search_result *search = &one->search;
    size_t pipeline = part->pipelines[index];
    record_head head = head_of(part, index);
    size_t compared = head.compared;
    next = mempcpy(next, &head, sizeof head);
    if (compared)
        next = mempcpy(next, search->candidates, compared * sizeof(candidate_score));
    for (size_t i = 0; i < tested_candidates(part->job, pipeline); i++) {
        const split_score *full = &one->candidates[i];
        split_score figures = {.accuracy = full->accuracy,
                               .dimension = full->dimension,
                               .fit_seconds = full->fit_seconds,
                               .predict_seconds = full->predict_seconds};
        next = mempcpy(next, &figures, sizeof figures);
    }
    for (metric_id id = 0; id < METRIC_COUNT; id++)
        next = mempcpy(next, one->test.parts[id], parts_in(part, id) * sizeof(metric_part));
    next = mempcpy(next, one->test.predictions, test_rows * sizeof(fsp_prediction));
    next = mempcpy(next, one->test.losses, test_rows * sizeof(double));
    if (one->test.scores)
        next = mempcpy(next, one->test.scores, scores_in(part, test_rows) * sizeof(double));
    for (size_t kind = 0; kind < PROBE_KINDS; kind++)
        if (head.margins[kind])
            next = mempcpy(next, one->margins[kind].values, head.margins[kind] * sizeof(double));
    return next;
}

fsp_status part_write(fsp_run *run, const trial_part *part, size_t test_rows, const void **bytes,
                      size_t *size)
{
    *size = 0;
    for (size_t i = 0; i < part->count; i++) {
        record_head head = head_of(part, i);
        *size += outcome_size(part, part->pipelines[i], &head, test_rows);
    }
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
    for (size_t kind = 0; kind < PROBE_KINDS; kind++)
        FSP_TRY(unless_sound(run, head->margins[kind] <= evaluation_test_data(job)->rows &&
                                      !head->margins[kind] == !job->options.strangers));
    size_t size = outcome_size(part, pipeline, head, rows);
    FSP_TRY(unless_sound(run, head->chosen < candidates && size <= left));
    *next += size;

    candidate_score *searched = (candidate_score *)(head + 1);
    split_score *results = (split_score *)(searched + compared);
    outcome *one = part_outcome(part, index);
    one->search = (search_result){head->chosen, compared ? searched : NULL, head->search_seconds};
    one->candidates = results;
    one->test = results[job->options.test_candidates ? head->chosen : 0];
    metric_part *parts = (metric_part *)(results + tested_candidates(job, pipeline));
    for (metric_id id = 0; id < METRIC_COUNT; parts += parts_in(part, id++))
        one->test.parts[id] = parts;
    one->test.predictions = (fsp_prediction *)parts;
    one->test.losses = (double *)(one->test.predictions + rows);
    one->test.scores = scores_in(part, rows) ? one->test.losses + rows : NULL;
    double *margins = one->test.losses + rows + scores_in(part, rows);
    for (size_t kind = 0; kind < PROBE_KINDS; margins += head->margins[kind++])
        one->margins[kind] = (margin_list){margins, head->margins[kind]};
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
