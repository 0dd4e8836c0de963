/* Only each class's own rows are sorted. One pass over the scores then places the other rows among
 * them, so thousands of classes take no more memory than two. */
#include "metrics/auc.h"

#include "base/sort.h"

/* The scores that one class's rows got for it, rising. */
typedef struct own_scores {
    double *scores;
    double *weight_from; /* of the rows from each place on; count + 1 of them */
    size_t count;
} own_scores;

static fsp_status sort_own_scores(fsp_run *run, const predicted_rows *rows, own_scores *own)
{
    double *scores, *weights;
    uint32_t *order;
    size_t largest = 0;
    TRY_SCRATCH(run, scores, rows->rows);
    TRY_SCRATCH(run, weights, rows->rows + rows->classes);
    for (size_t i = 0; i < rows->rows; i++)
        largest = max_size(largest, ++own[rows->truth[i]].count);
    for (size_t label = 0, start = 0; label < rows->classes; label++) {
        size_t count = own[label].count;
        own[label] = (own_scores){scores + start, weights + start + label, 0};
        start += count;
    }
    for (size_t i = 0; i < rows->rows; i++) {
        own_scores *one = &own[rows->truth[i]];
        one->scores[one->count] = score_of_row(rows, i, (size_t)rows->truth[i]);
        one->weight_from[one->count++] = weight_of_row(rows, i);
    }

    sort_buffer buffer;
    double *sorted;
    FSP_TRY(sort_buffer_new(run, largest, &buffer));
    TRY_SCRATCH(run, order, largest);
    TRY_SCRATCH(run, sorted, largest);
    for (own_scores *one = own; one < own + rows->classes; one++) {
        if (one->count)
            sort_indices(&buffer, one->scores, one->count, order);
        for (size_t i = 0; i < one->count; i++)
            sorted[i] = one->weight_from[order[i]];
        one->weight_from[one->count] = 0;
        for (size_t i = one->count; i-- > 0;)
            one->weight_from[i] = one->weight_from[i + 1] + sorted[i];
    }
    return FSP_OK;
}

/* The first place whose score is above `score` or, with `or_equal`, not below it. */
static size_t first_above(const own_scores *own, double score, bool or_equal)
{
    size_t low = 0;
    for (size_t left = own->count; left > 0; left /= 2) {
        double middle = own->scores[low + left / 2];
        low += (or_equal ? middle < score : middle <= score) ? left - left / 2 : 0;
    }
    return low;
}

static double weight_above(const own_scores *own, double score)
{
    if (score < own->scores[0])
        return own->weight_from[0];
    size_t place = first_above(own, score, true);
    if (place == own->count || own->scores[place] > score)
        return own->weight_from[place];
    return (own->weight_from[place] + own->weight_from[first_above(own, score, false)]) / 2;
}

fsp_status tally_auc(fsp_run *run, const predicted_rows *rows, metric_part *parts)
{
    arena mark = run->scratch;
    own_scores *own;
    TRY_SCRATCH_ZEROS(run, own, rows->classes);
    FSP_TRY(sort_own_scores(run, rows, own));
    size_t first = rows->classes == 2 ? 1 : 0;
    for (size_t i = 0; i < rows->rows; i++) {
        double weight = weight_of_row(rows, i);
        for (size_t label = first; label < rows->classes; label++) {
            if (label == (size_t)rows->truth[i] || own[label].count == 0)
                continue;
            parts[label].sum += weight * weight_above(&own[label], score_of_row(rows, i, label));
            parts[label].weight += weight * own[label].weight_from[0];
        }
    }
    for (size_t label = 0; label < rows->classes; label++)
        parts[label] = mean_of_fold(parts[label]);
    arena_rewind(&run->scratch, mark);
    return FSP_OK;
}
