/* The metrics that searches, wrappers and evaluations go by. On one set of rows, each equals its
 * namesake in scikit-learn. */
#include "metrics/auc.h"

#include <float.h>
#include <math.h>
#include <string.h>

enum { RARE_BELOW_EVEN_SHARE = 5, FEWEST_RARE_ROWS = 5 };

static fsp_status tally_accuracy(fsp_run *run, const predicted_rows *rows, metric_part *parts)
{
    (void)run;
    metric_part total = {0};
    for (size_t i = 0; i < rows->rows; i++) {
        total.sum += weight_of_row(rows, i) * (rows->predictions[i].nearest == rows->truth[i]);
        total.weight += weight_of_row(rows, i);
    }
    *parts = mean_of_fold(total);
    return FSP_OK;
}

static fsp_status tally_recalls(fsp_run *run, const predicted_rows *rows, metric_part *parts)
{
    (void)run;
    for (size_t i = 0; i < rows->rows; i++) {
        metric_part *part = &parts[rows->truth[i]];
        part->sum += weight_of_row(rows, i) * (rows->predictions[i].nearest == rows->truth[i]);
        part->weight += weight_of_row(rows, i);
    }
    return FSP_OK;
}

double row_log_loss(const predicted_rows *rows, size_t row)
{
    /* Clipped, so that one sure mistake costs 36 and not infinity. */
    return -log(fmin(fmax(score_of_row(rows, row, (size_t)rows->truth[row]), DBL_EPSILON),
                     1 - DBL_EPSILON));
}

static fsp_status tally_log_loss(fsp_run *run, const predicted_rows *rows, metric_part *parts)
{
    (void)run;
    metric_part total = {0};
    for (size_t i = 0; i < rows->rows; i++) {
        total.sum += weight_of_row(rows, i) * row_log_loss(rows, i);
        total.weight += weight_of_row(rows, i);
    }
    *parts = mean_of_fold(total);
    return FSP_OK;
}

const metric_entry metrics[METRIC_COUNT] = {
    [METRIC_ACCURACY] = {"accuracy", "accuracy", "accuracy", .tally = tally_accuracy},
    [METRIC_BALANCED] = {"balanced", "balanced_accuracy", "balanced accuracy", .by_class = true,
                         .tally = tally_recalls},
    [METRIC_AUC] = {"auc", "auc", "AUC", .by_class = true, .needs_scores = true,
                    .tally = tally_auc},
    [METRIC_LOG_LOSS] = {"log-loss", "log_loss", "log loss", .is_loss = true, .needs_scores = true,
                         .tally = tally_log_loss},
};

fsp_status rare_classes(fsp_run *run, const fsp_data *data, bool **is_rare, size_t *count)
{
    size_t *sizes, present;
    double *weights, total = 0;
    FSP_TRY(data_class_sizes(run, data, &sizes, &present));
    TRY_SCRATCH_ZEROS(run, weights, data->classes);
    TRY_SCRATCH(run, *is_rare, data->classes);
    for (size_t row = 0; row < data->rows; row++) {
        double weight = data->weights ? data->weights[row] : 1;
        weights[data->labels[row]] += weight;
        total += weight;
    }
    *count = 0;
    for (size_t label = 0; label < data->classes; label++) {
        (*is_rare)[label] = sizes[label] >= FEWEST_RARE_ROWS && weights[label] > 0 &&
                            weights[label] * RARE_BELOW_EVEN_SHARE * (double)present < total;
        *count += (*is_rare)[label];
    }
    return FSP_OK;
}

fsp_status metric_choose(fsp_run *run, const char *name, const fsp_data *data, metric_id *id)
{
    if (!name) {
        bool *is_rare;
        size_t rare = 0;
        if (data->labels)
            FSP_TRY(rare_classes(run, data, &is_rare, &rare));
        *id = rare ? METRIC_BALANCED : METRIC_ACCURACY;
        return FSP_OK;
    }
    for (*id = 0; *id < METRIC_COUNT; (*id)++)
        if (strcmp(name, metrics[*id].name) == 0 || strcmp(name, metrics[*id].key) == 0)
            return FSP_OK;
    return run_fail(run, FSP_ERROR_USAGE,
                    "there is no metric '%s'; use accuracy, balanced, auc or log-loss", name);
}

fsp_status metric_undefined(fsp_run *run, metric_id id)
{
    return run_fail(run, FSP_ERROR_DATA, "%s cannot be measured, as no fold holds out %s",
                    metrics[id].title,
                    id == METRIC_AUC ? "two classes; use fewer folds, or another metric"
                                     : "a row with a weight above 0");
}

/* A part without weight takes its value from `stand_ins`, or is left out. */
static double mean_of_parts(const metric_part *parts, const metric_part *stand_ins, size_t count)
{
    double sum = 0, present = 0;
    for (size_t i = 0; i < count; i++) {
        metric_part part = parts[i].weight > 0 ? parts[i] : stand_ins[i];
        if (part.weight > 0) {
            sum += part.sum / part.weight;
            present++;
        }
    }
    return present > 0 ? sum / present : NAN;
}

fsp_status metric_measure(fsp_run *run, metric_id id, const predicted_rows *rows, double *value)
{
    arena mark = run->scratch;
    size_t count = metric_parts(id, rows->classes);
    metric_part *parts;
    TRY_SCRATCH_ZEROS(run, parts, count);
    FSP_TRY(metrics[id].tally(run, rows, parts));
    *value = mean_of_parts(parts, parts, count);
    arena_rewind(&run->scratch, mark);
    return FSP_OK;
}

static fsp_status add_folds(fsp_run *run, const metric_part *parts, size_t folds,
                            size_t parts_per_fold, metric_part **totals)
{
    TRY_SCRATCH_ZEROS(run, *totals, parts_per_fold);
    for (size_t fold = 0; fold < folds; fold++) {
        for (size_t i = 0; i < parts_per_fold; i++) {
            (*totals)[i].sum += parts[fold * parts_per_fold + i].sum;
            (*totals)[i].weight += parts[fold * parts_per_fold + i].weight;
        }
    }
    return FSP_OK;
}

fsp_status metric_pool(fsp_run *run, const metric_part *parts, size_t folds, size_t parts_per_fold,
                       double *pooled, double *fold_values)
{
    arena mark = run->scratch;
    metric_part *totals;
    FSP_TRY(add_folds(run, parts, folds, parts_per_fold, &totals));
    *pooled = mean_of_parts(totals, totals, parts_per_fold);
    for (size_t fold = 0; fold_values && fold < folds; fold++)
        fold_values[fold] = mean_of_parts(parts + fold * parts_per_fold, totals, parts_per_fold);
    arena_rewind(&run->scratch, mark);
    return FSP_OK;
}

fsp_status metric_pseudo_values(fsp_run *run, const metric_part *parts, size_t folds,
                                size_t parts_per_fold, double *values)
{
    arena mark = run->scratch;
    metric_part *totals;
    FSP_TRY(add_folds(run, parts, folds, parts_per_fold, &totals));
    for (size_t fold = 0; fold < folds; fold++, parts += parts_per_fold) {
        double sum = 0, present = 0;
        for (size_t i = 0; i < parts_per_fold; i++) {
            if (totals[i].weight == 0)
                continue;
            double pooled = totals[i].sum / totals[i].weight;
            double even_share = totals[i].weight / (double)folds;
            sum += parts[i].sum / even_share + pooled * (1 - parts[i].weight / even_share);
            present++;
        }
        values[fold] = present > 0 ? sum / present : NAN;
    }
    arena_rewind(&run->scratch, mark);
    return FSP_OK;
}
