#include "metrics/influence.h"

#include "base/sort.h"

/* The metric is an average of weighted means of `values`: one for each side that has weight. */
static fsp_status add_means(fsp_run *run, const predicted_rows *rows, const double *values,
                            const int32_t *side_of_row, size_t sides, double *influences,
                            size_t *present)
{
    metric_part *parts;
    TRY_SCRATCH_ZEROS(run, parts, sides);
    for (size_t i = 0; i < rows->rows; i++) {
        metric_part *part = &parts[side_of_row ? side_of_row[i] : 0];
        part->sum += weight_of_row(rows, i) * values[i];
        part->weight += weight_of_row(rows, i);
    }
    for (size_t i = 0; i < rows->rows; i++) {
        metric_part part = parts[side_of_row ? side_of_row[i] : 0];
        if (part.weight > 0)
            influences[i] +=
                weight_of_row(rows, i) * (values[i] - part.sum / part.weight) / part.weight;
    }
    for (size_t side = 0; side < sides; side++)
        *present += parts[side].weight > 0;
    return FSP_OK;
}

/* One class against the rest. On either side, AUC is the mean share of the other side that a row is
 * ranked rightly against. */
static fsp_status add_auc(fsp_run *run, const predicted_rows *rows, size_t label,
                          double *influences, size_t *present)
{
    double *scores, *shares, totals[2] = {0}, below[2] = {0};
    int32_t *is_own;
    uint32_t *order;
    sort_buffer buffer;
    TRY_SCRATCH(run, scores, rows->rows);
    TRY_SCRATCH(run, shares, rows->rows);
    TRY_SCRATCH(run, is_own, rows->rows);
    TRY_SCRATCH(run, order, rows->rows);
    FSP_TRY(sort_buffer_new(run, rows->rows, &buffer));
    for (size_t i = 0; i < rows->rows; i++) {
        scores[i] = score_of_row(rows, i, label);
        is_own[i] = (size_t)rows->truth[i] == label;
        totals[is_own[i]] += weight_of_row(rows, i);
    }
    if (totals[0] == 0 || totals[1] == 0)
        return FSP_OK;
    sort_indices(&buffer, scores, rows->rows, order);
    for (size_t first = 0, end = 0; first < rows->rows; first = end) {
        double tied[2] = {0};
        for (; end < rows->rows && scores[end] == scores[first]; end++)
            tied[is_own[order[end]]] += weight_of_row(rows, order[end]);
        for (size_t i = first; i < end; i++)
            shares[order[i]] = is_own[order[i]] ? (below[0] + tied[0] / 2) / totals[0]
                                                : 1 - (below[1] + tied[1] / 2) / totals[1];
        below[0] += tied[0];
        below[1] += tied[1];
    }
    size_t sides = 0;
    ++*present;
    return add_means(run, rows, shares, is_own, 2, influences, &sides);
}

fsp_status metric_influences(fsp_run *run, metric_id id, const predicted_rows *rows,
                             double **influences)
{
    size_t present = 0;
    TRY_SCRATCH_ZEROS(run, *influences, rows->rows);
    arena mark = run->scratch;
    if (id == METRIC_AUC) {
        for (size_t label = rows->classes == 2; label < rows->classes; label++) {
            FSP_TRY(add_auc(run, rows, label, *influences, &present));
            arena_rewind(&run->scratch, mark);
            FSP_TRY(run_poll(run));
        }
    } else {
        double *values;
        TRY_SCRATCH(run, values, rows->rows);
        for (size_t i = 0; i < rows->rows; i++)
            values[i] = id == METRIC_LOG_LOSS ? row_log_loss(rows, i)
                                              : rows->predictions[i].nearest == rows->truth[i];
        FSP_TRY(add_means(run, rows, values, metrics[id].by_class ? rows->truth : NULL,
                          metric_parts(id, rows->classes), *influences, &present));
        arena_rewind(&run->scratch, mark);
    }
    for (size_t i = 0; present && i < rows->rows; i++)
        (*influences)[i] /= (double)present;
    return FSP_OK;
}
