/* Compares every two pipelines of an evaluation by its metric. */
#include "eval/trials/sections.h"
#include "metrics/significance.h"

#include <math.h>

enum { MOST_BLOCKS = 50 };

typedef enum test_kind { CORRECTED_T, MCNEMAR, JACKKNIFE } test_kind;

typedef struct comparison {
    const evaluation *job;
    test_kind kind;
    size_t count;          /* of trials or, for the jackknife, of blocks */
    const double **values; /* of each pipeline: in each trial, or without each block */
    double *means;         /* of each pipeline, on the rows that the jackknife takes */
    size_t rows;
    double *differences; /* room for `count` */
} comparison;

static const double *differences_of(const comparison *how, size_t first, size_t second)
{
    for (size_t i = 0; i < how->count; i++)
        how->differences[i] = how->values[first][i] - how->values[second][i];
    return how->differences;
}

static difference_test compare_trials(const comparison *how, size_t first, size_t second)
{
    double tested = 0, trained = 0;
    for (size_t trial = 0; trial < how->count; trial++) {
        tested += (double)how->job->records[trial].test_rows;
        trained += (double)how->job->records[trial].train_rows;
    }
    return corrected_t_test(differences_of(how, first, second), how->count, tested, trained);
}

static difference_test compare_samples(const comparison *how, size_t first, size_t second)
{
    const trial_record *record = how->job->records;
    size_t wins = 0, losses = 0;
    for (size_t i = 0; i < record->test_rows; i++) {
        int32_t truth = evaluation_test_data(how->job)->labels[record->tested[i]];
        bool first_right = record->outcomes[first].test.predictions[i].nearest == truth;
        bool second_right = record->outcomes[second].test.predictions[i].nearest == truth;
        wins += first_right && !second_right;
        losses += second_right && !first_right;
    }
    return mcnemar_test(wins, losses, record->test_rows);
}

static difference_test compare_blocks(const comparison *how, size_t first, size_t second)
{
    return jackknife_test(how->means[first] - how->means[second],
                          differences_of(how, first, second), how->count, how->rows);
}

static const struct {
    const char *name;
    difference_test (*compare)(const comparison *how, size_t first, size_t second);
} tests[] = {
    [CORRECTED_T] = {"corrected t", compare_trials},
    [MCNEMAR] = {"McNemar", compare_samples},
    [JACKKNIFE] = {"jackknife", compare_blocks},
};

/* Divides the first repeat's tested rows into blocks for the jackknife. Groups stay whole, unless
 * there is only one. */
static fsp_status deal_blocks(fsp_run *run, comparison *how, size_t **block_of_row)
{
    const fsp_data *data = evaluation_test_data(how->job);
    size_t *numbers, groups = 0;
    TRY_SCRATCH_ZEROS(run, numbers, data_group_bound(data));
    TRY_SCRATCH(run, *block_of_row, data->rows);
    for (size_t trial = 0; trial < evaluation_folds(how->job); trial++) {
        const trial_record *record = &how->job->records[trial];
        for (size_t i = 0; i < record->test_rows; i++) {
            size_t *number = &numbers[data_group(data, record->tested[i])];
            if (!*number)
                *number = ++groups;
            (*block_of_row)[how->rows++] = (*number - 1) % MOST_BLOCKS;
        }
    }
    for (size_t i = 0; groups == 1 && i < how->rows; i++)
        (*block_of_row)[i] = i % MOST_BLOCKS;
    how->count = max_size(min_size(groups == 1 ? how->rows : groups, MOST_BLOCKS), 2);
    return FSP_OK;
}

static fsp_status leave_blocks_out(fsp_run *run, const comparison *how, size_t pipeline,
                                   const size_t *block_of_row, double *values)
{
    const evaluation *job = how->job;
    predicted_rows all;
    double *weights;
    FSP_TRY(gather_trials(run, job, pipeline, 0, evaluation_folds(job), &all));
    FSP_TRY(metric_measure(run, job->metric, &all, &how->means[pipeline]));
    TRY_SCRATCH(run, weights, all.rows);
    predicted_rows rest = all;
    rest.weights = weights;
    for (size_t block = 0; block < how->count; block++) {
        for (size_t i = 0; i < all.rows; i++)
            weights[i] = block_of_row[i] == block ? 0 : weight_of_row(&all, i);
        FSP_TRY(metric_measure(run, job->metric, &rest, &values[block]));
        /* Without this block the metric is undefined, as AUC is with one class. A 0 makes the
         * difference very uncertain. */
        if (isnan(values[block]))
            values[block] = 0;
        FSP_TRY(run_poll(run));
    }
    return FSP_OK;
}

static fsp_status prepare_jackknife(fsp_run *run, comparison *how)
{
    size_t *block_of_row;
    FSP_TRY(deal_blocks(run, how, &block_of_row));
    TRY_SCRATCH(run, how->means, how->job->pipelines);
    for (size_t pipeline = 0; pipeline < how->job->pipelines; pipeline++) {
        double *values;
        TRY_SCRATCH(run, values, how->count);
        arena mark = run->scratch;
        FSP_TRY(leave_blocks_out(run, how, pipeline, block_of_row, values));
        arena_rewind(&run->scratch, mark);
        how->values[pipeline] = values;
    }
    return FSP_OK;
}

static fsp_status prepare(fsp_run *run, comparison *how)
{
    const evaluation *job = how->job;
    bool by_trials = evaluation_resamples(job);
    TRY_SCRATCH(run, how->values, job->pipelines);
    for (size_t pipeline = 0; pipeline < job->pipelines; pipeline++) {
        measure found;
        FSP_TRY(measure_trials(run, job, pipeline, job->metric, &found));
        if (isnan(found.mean))
            return metric_undefined(run, job->metric);
        how->values[pipeline] = found.pseudo_values;
        by_trials &= !found.across_folds;
    }
    const fsp_data *tested = evaluation_test_data(job);
    bool counts_rows = job->metric == METRIC_ACCURACY && !tested->weights && !tested->groups;
    how->kind = by_trials ? CORRECTED_T : counts_rows ? MCNEMAR : JACKKNIFE;
    how->count = job->trials;
    if (how->kind == JACKKNIFE && job->pipelines > 1)
        FSP_TRY(prepare_jackknife(run, how));
    TRY_SCRATCH(run, how->differences, how->count);
    return FSP_OK;
}

fsp_status describe_comparisons(fsp_run *run, const evaluation *job, json_t *document)
{
    size_t pairs = job->pipelines * (job->pipelines - 1) / 2;
    comparison how = {.job = job};
    double *p, *adjusted;
    json_t *list;
    FSP_TRY(prepare(run, &how));
    TRY_SCRATCH(run, p, pairs);
    TRY_SCRATCH(run, adjusted, pairs);
    FSP_TRY(document_set(run, document, "comparison_test", json_string(tests[how.kind].name)));
    FSP_TRY(document_add_list(run, document, "comparisons", &list));
    for (size_t first = 0; first < job->pipelines; first++) {
        for (size_t second = first + 1; second < job->pipelines; second++) {
            difference_test test = tests[how.kind].compare(&how, first, second);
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
