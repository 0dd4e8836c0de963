/* Where a pipeline goes wrong, summed over the trials: by class, by pair of classes and by row. */
#include "eval/trials/sections.h"

#include <stdlib.h>

enum { WORST_MISTAKES = 12 };

typedef struct class_counts {
    double tested, predicted, right;
} class_counts;

typedef struct row_errors {
    size_t row, tested, wrong;
    fsp_prediction surest; /* of the wrong ones */
} row_errors;

typedef struct error_tally {
    const fsp_data *data;
    class_counts *classes;
    row_errors *rows;
    uint64_t *pairs; /* of each mistake: the truth in the high half, the prediction in the low */
    size_t mistakes;
} error_tally;

static void add_prediction(error_tally *tally, size_t row, fsp_prediction prediction)
{
    int32_t truth = tally->data->labels[row];
    row_errors *errors = &tally->rows[row];
    errors->row = row;
    errors->tested++;
    tally->classes[truth].tested++;
    tally->classes[prediction.nearest].predicted++;
    if (prediction.nearest == truth) {
        tally->classes[truth].right++;
        return;
    }
    tally->pairs[tally->mistakes++] = (uint64_t)truth << 32 | (uint32_t)prediction.nearest;
    if (errors->wrong++ == 0 || prediction.confidence > errors->surest.confidence)
        errors->surest = prediction;
}

static fsp_status list_classes(fsp_run *run, const error_tally *tally, json_t *result)
{
    json_t *list;
    FSP_TRY(document_add_list(run, result, "per_class", &list));
    for (size_t label = 0; label < tally->data->classes; label++) {
        class_counts counts = tally->classes[label];
        FSP_TRY(
            document_append(run, list,
                            json_pack("{ss sI so so}", "name", tally->data->class_names[label],
                                      "tested", (json_int_t)counts.tested, "recall",
                                      document_number(counts.right / counts.tested), "precision",
                                      document_number(counts.right / counts.predicted))));
    }
    return FSP_OK;
}

static int compare_pairs(const void *left, const void *right)
{
    uint64_t a = *(const uint64_t *)left, b = *(const uint64_t *)right;
    return (a > b) - (a < b);
}

static fsp_status add_cell(fsp_run *run, json_t *cells, size_t truth, size_t predicted,
                           size_t count)
{
    return count ? document_append(run, cells,
                                   json_pack("[III]", (json_int_t)truth, (json_int_t)predicted,
                                             (json_int_t)count))
                 : FSP_OK;
}

static fsp_status list_confusion(fsp_run *run, const error_tally *tally, json_t *result)
{
    size_t classes = tally->data->classes;
    json_t *cells;
    FSP_TRY(document_add_list(run, result, "confusion", &cells));
    for (size_t label = 0; label < classes; label++)
        FSP_TRY(add_cell(run, cells, label, label, (size_t)tally->classes[label].right));
    qsort(tally->pairs, tally->mistakes, sizeof *tally->pairs, compare_pairs);
    for (size_t first = 0, end = 0; first < tally->mistakes; first = end) {
        uint64_t pair = tally->pairs[first];
        while (end < tally->mistakes && tally->pairs[end] == pair)
            end++;
        FSP_TRY(add_cell(run, cells, pair >> 32, (uint32_t)pair, end - first));
    }
    return FSP_OK;
}

/* Worst first: most often wrong when tested, then most confidently. */
static int compare_errors(const void *left, const void *right)
{
    const row_errors *a = left, *b = right;
    if (a->wrong * b->tested != b->wrong * a->tested)
        return a->wrong * b->tested > b->wrong * a->tested ? -1 : 1;
    if (a->surest.confidence != b->surest.confidence)
        return a->surest.confidence > b->surest.confidence ? -1 : 1;
    return a->row < b->row ? -1 : 1;
}

static fsp_status list_mistakes(fsp_run *run, const error_tally *tally, json_t *result)
{
    const fsp_data *data = tally->data;
    size_t count = 0;
    for (size_t row = 0; row < data->rows; row++)
        if (tally->rows[row].wrong)
            tally->rows[count++] = tally->rows[row];
    qsort(tally->rows, count, sizeof *tally->rows, compare_errors);
    json_t *list;
    FSP_TRY(document_add_list(run, result, "mistakes", &list));
    for (const row_errors *one = tally->rows; one < tally->rows + min_size(count, WORST_MISTAKES);
         one++) {
        json_t *name = data->row_names ? json_string(data->row_names[one->row]) : NULL;
        FSP_TRY(
            document_append(run, list,
                            json_pack("{sI so ss ss sf sI}", "row", (json_int_t)one->row, "name",
                                      name ? name : json_sprintf("row %zu", one->row + 1), "truth",
                                      data->class_names[data->labels[one->row]], "predicted",
                                      data->class_names[one->surest.nearest], "confidence",
                                      one->surest.confidence, "times", (json_int_t)one->wrong)));
    }
    return FSP_OK;
}

fsp_status describe_errors(fsp_run *run, const evaluation *job, size_t pipeline, json_t *result)
{
    error_tally tally = {.data = evaluation_test_data(job)};
    size_t predictions = 0;
    for (size_t trial = 0; trial < job->trials; trial++)
        predictions += job->records[trial].test_rows;
    TRY_SCRATCH_ZEROS(run, tally.classes, tally.data->classes);
    TRY_SCRATCH_ZEROS(run, tally.rows, tally.data->rows);
    TRY_SCRATCH(run, tally.pairs, predictions);
    for (const trial_record *record = job->records; record < job->records + job->trials; record++)
        for (size_t i = 0; i < record->test_rows; i++)
            add_prediction(&tally, record->tested[i],
                           record->outcomes[pipeline].test.predictions[i]);
    FSP_TRY(list_classes(run, &tally, result));
    FSP_TRY(list_confusion(run, &tally, result));
    return list_mistakes(run, &tally, result);
}
