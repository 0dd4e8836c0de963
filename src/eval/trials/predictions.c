#include "eval/trials/predictions.h"

#include "base/memory.h"
#include "base/output.h"
#include "base/text.h"
#include "io/save.h"

/* How many scores (rows x classes x repeats) are kept unasked for each pipeline. */
enum { MOST_SCORES = 1 << 22, MOST_SCORES_OF_ONE_REPEAT = 1 << 24 };

/* An upper bound, as no repeat tests a row twice. */
static size_t scores_per_repeat(const evaluation *job)
{
    return evaluation_test_data(job)->rows * job->data.classes;
}

static size_t trials_within(const evaluation *job, size_t scores)
{
    return min_size(scores / scores_per_repeat(job), job->options.repeats) * evaluation_folds(job);
}

static size_t trials_worth_scoring(const evaluation *job)
{
    size_t one_repeat = min_size(scores_per_repeat(job), MOST_SCORES_OF_ONE_REPEAT);
    return trials_within(job, max_size(MOST_SCORES, one_repeat));
}

size_t trials_in_curves(const evaluation *job)
{
    return min_size(trials_worth_scoring(job), job->scored_trials);
}

size_t trials_scored_in_control(const evaluation *job)
{
    return trials_within(job, MOST_SCORES / job->options.shuffles);
}

fsp_status predictions_plan(fsp_run *run, evaluation *job)
{
    job->scored_trials = trials_worth_scoring(job);
    /* Pipelines are then compared row by row. */
    if (metrics[job->metric].needs_scores && !evaluation_resamples(job))
        job->scored_trials = max_size(job->scored_trials, 1);
    if (!job->options.predictions && !job->options.tested)
        return FSP_OK;
    job->scored_trials = job->trials;
    size_t rows = evaluation_test_data(job)->rows;
    if (!job->options.test && evaluation_folds(job) == 1) {
        bool *is_test;
        FSP_TRY(split_mark(run, &job->plan, 0, &is_test));
        for (size_t row = 0; row < job->data.rows; row++)
            rows -= !is_test[row];
    }
    return memory_check(run,
                        (double)rows * (double)job->data.classes * (double)job->options.repeats *
                            (double)job->pipelines * sizeof(double),
                        "ask for the predictions of fewer repeats or pipelines");
}

typedef fsp_status row_visitor(fsp_run *run, const evaluation *job, const fsp_tested_row *row,
                               FILE *stream);

static fsp_status visit_rows(fsp_run *run, const evaluation *job, row_visitor *visit, FILE *stream)
{
    fsp_tested_row row = {.classes = job->data.classes};
    for (; row.pipeline < job->pipelines; row.pipeline++) {
        for (size_t trial = 0; trial < job->trials; trial++) {
            const trial_record *record = &job->records[trial];
            const split_score *test = &record->outcomes[row.pipeline].test;
            row.repeat = trial / evaluation_folds(job);
            row.fold = trial % evaluation_folds(job);
            for (size_t i = 0; i < record->test_rows; i++) {
                row.row = record->tested[i];
                row.truth = evaluation_test_data(job)->labels[row.row];
                row.prediction = test->predictions[i].nearest;
                row.scores = test->scores + i * row.classes;
                arena mark = run->scratch;
                FSP_TRY(visit(run, job, &row, stream));
                arena_rewind(&run->scratch, mark);
                if (i % 1024 == 0)
                    FSP_TRY(run_poll(run));
            }
        }
    }
    return FSP_OK;
}

static fsp_status hand_over(fsp_run *run, const evaluation *job, const fsp_tested_row *row,
                            FILE *stream)
{
    (void)stream;
    return job->options.tested(job->options.user, row) ? FSP_OK
                                                       : run_fail(run, FSP_CANCELLED, "cancelled");
}

static fsp_status write_line(fsp_run *run, const evaluation *job, const fsp_tested_row *row,
                             FILE *stream)
{
    const fsp_data *data = evaluation_test_data(job);
    FSP_TRY(csv_write_name(run, stream, "", pipeline_name(job, row->pipeline)));
    fprintf(stream, ",%zu,%zu", row->repeat + 1, row->fold + 1);
    if (data->row_names)
        FSP_TRY(csv_write_name(run, stream, ",", data->row_names[row->row]));
    else
        fprintf(stream, ",%zu", row->row + 1);
    FSP_TRY(csv_write_name(run, stream, ",", data->class_names[row->truth]));
    FSP_TRY(csv_write_name(run, stream, ",", data->class_names[row->prediction]));
    for (size_t label = 0; label < row->classes; label++)
        fprintf(stream, ",%s", real_format(row->scores[label]).characters);
    fputc('\n', stream);
    return FSP_OK;
}

static fsp_status write_file(fsp_run *run, const evaluation *job)
{
    output_file *output;
    FSP_TRY(output_open(run, job->options.predictions, OUTPUT_SHARED, &output));
    fputs("pipeline,repeat,fold,id,truth,prediction", output->stream);
    for (size_t label = 0; label < job->data.classes; label++) {
        const char *title;
        TRY_TEXT(run, title, "p_%s", job->data.class_names[label]);
        FSP_TRY(csv_write_name(run, output->stream, ",", title));
    }
    fputc('\n', output->stream);
    FSP_TRY(visit_rows(run, job, write_line, output->stream));
    return output_commit(run, output);
}

fsp_status predictions_deliver(fsp_run *run, const evaluation *job)
{
    if (job->options.tested)
        FSP_TRY(visit_rows(run, job, hand_over, NULL));
    return job->options.predictions ? write_file(run, job) : FSP_OK;
}
