/* ROC, precision-recall and calibration curves of a pipeline's tested rows, pooled over trials. */
#include "base/sort.h"
#include "eval/trials/predictions.h"
#include "eval/trials/sections.h"

#include <math.h>

enum { MOST_CURVES = 12, MOST_POINTS = 200, BINS = 10, LIKELIEST_CLASS = -1 };

/* The rows by falling score, with equal scores as one step. */
typedef struct score_step {
    double score;
    double positive, negative; /* weights of the rows with this score or more */
    size_t rows;               /* likewise, their number */
} score_step;

typedef struct score_steps {
    score_step *steps; /* the first has no rows, and the last has all */
    size_t count;
} score_steps;

static size_t class_of_row(const predicted_rows *rows, size_t row, int32_t label)
{
    size_t columns = rows->classes - rows->unseen_classes;
    return (size_t)(label == LIKELIEST_CLASS
                        ? best_class(rows->scores + row * columns, columns).nearest
                        : label);
}

static fsp_status find_steps(fsp_run *run, const predicted_rows *rows, int32_t label,
                             score_steps *found)
{
    double *scores;
    uint32_t *order;
    sort_buffer buffer;
    TRY_SCRATCH(run, found->steps, rows->rows + 1);
    arena mark = run->scratch;
    TRY_SCRATCH(run, scores, rows->rows);
    TRY_SCRATCH(run, order, rows->rows);
    FSP_TRY(sort_buffer_new(run, rows->rows, &buffer));
    for (size_t i = 0; i < rows->rows; i++)
        scores[i] = score_of_row(rows, i, class_of_row(rows, i, label));
    sort_indices(&buffer, scores, rows->rows, order);
    score_step at = {.score = INFINITY};
    found->count = 0;
    for (size_t place = rows->rows; place-- > 0;) {
        size_t row = order[place];
        double weight = weight_of_row(rows, row);
        if (weight == 0)
            continue;
        if (scores[place] != at.score)
            found->steps[found->count++] = at;
        at.score = scores[place];
        at.rows++;
        bool positive = (size_t)rows->truth[row] == class_of_row(rows, row, label);
        *(positive ? &at.positive : &at.negative) += weight;
    }
    found->steps[found->count++] = at;
    arena_rewind(&run->scratch, mark);
    return FSP_OK;
}

static double weight_of(score_step at)
{
    return at.positive + at.negative;
}

/* Keeps points at even distances along the ROC curve, whose two rates add up to 2 at its end. */
static fsp_status add_points(fsp_run *run, score_steps ranked_rows, json_t *roc, json_t *precision)
{
    score_step all = ranked_rows.steps[ranked_rows.count - 1];
    json_t *rates, *precisions;
    FSP_TRY(document_add_list(run, roc, "points", &rates));
    FSP_TRY(document_add_list(run, precision, "points", &precisions));
    double average = 0, last_distance = 0;
    for (size_t i = 0; i < ranked_rows.count; i++) {
        score_step at = ranked_rows.steps[i];
        double recall = at.positive / all.positive, false_alarms = at.negative / all.negative;
        double right = i ? at.positive / weight_of(at) : 0;
        if (i)
            average += right * (at.positive - ranked_rows.steps[i - 1].positive) / all.positive;
        bool near_last = recall + false_alarms - last_distance < 2.0 / (MOST_POINTS - 3);
        if (ranked_rows.count > MOST_POINTS && near_last && i > 1 && i + 1 < ranked_rows.count)
            continue;
        last_distance = recall + false_alarms;
        FSP_TRY(document_append(run, rates, json_pack("[ff]", false_alarms, recall)));
        if (i)
            FSP_TRY(document_append(run, precisions, json_pack("[ff]", recall, right)));
    }
    FSP_TRY(document_set(run, precision, "share", json_real(all.positive / weight_of(all))));
    return document_set(run, precision, "average_precision", json_real(average));
}

static fsp_status add_class(fsp_run *run, const predicted_rows *rows, int32_t label, json_t *curves)
{
    score_steps ranked_rows;
    FSP_TRY(find_steps(run, rows, label, &ranked_rows));
    score_step all = ranked_rows.steps[ranked_rows.count - 1];
    if (all.positive == 0 || all.negative == 0)
        return FSP_OK;
    json_t *roc = json_pack("{si}", "class", label);
    FSP_TRY(document_append(run, json_object_get(curves, "roc"), roc));
    json_t *precision = json_pack("{si}", "class", label);
    FSP_TRY(document_append(run, json_object_get(curves, "precision_recall"), precision));
    return add_points(run, ranked_rows, roc, precision);
}

/* A bin never divides equal scores. They are listed from the lowest up. */
static fsp_status add_calibration(fsp_run *run, const predicted_rows *rows, int32_t label,
                                  json_t *curves)
{
    score_steps ranked_rows;
    json_t *bins,
        *calibration = json_pack("{so}", "class",
                                 label == LIKELIEST_CLASS ? json_null() : json_integer(label));
    FSP_TRY(document_set(run, curves, "calibration", calibration));
    FSP_TRY(document_add_list(run, calibration, "bins", &bins));
    FSP_TRY(find_steps(run, rows, label, &ranked_rows));
    const score_step *steps = ranked_rows.steps;
    score_step start = steps[ranked_rows.count - 1];
    double predicted = 0, weight = 0;
    for (size_t i = ranked_rows.count - 1; i > 0; i--) {
        double added = weight_of(steps[i]) - weight_of(steps[i - 1]);
        predicted += added * steps[i].score;
        weight += added;
        size_t size = start.rows - steps[i - 1].rows;
        if (size * (BINS - json_array_size(bins)) < start.rows)
            continue;
        if (weight > 0)
            FSP_TRY(
                document_append(run, bins,
                                json_pack("{sf sf sI}", "predicted", predicted / weight, "observed",
                                          (start.positive - steps[i - 1].positive) / weight, "rows",
                                          (json_int_t)size)));
        start = steps[i - 1];
        predicted = weight = 0;
    }
    return FSP_OK;
}

fsp_status describe_curves(fsp_run *run, const evaluation *job, size_t pipeline, json_t *result)
{
    if (trials_in_curves(job) == 0)
        return document_set(run, result, "curves", json_null());
    json_t *curves = json_pack("{s[] s[]}", "roc", "precision_recall");
    FSP_TRY(document_set(run, result, "curves", curves));
    predicted_rows rows;
    double *sizes;
    ranked *by_size;
    FSP_TRY(gather_trials(run, job, pipeline, 0, trials_in_curves(job), &rows));
    TRY_SCRATCH_ZEROS(run, sizes, rows.classes);
    for (size_t i = 0; i < rows.rows; i++)
        sizes[rows.truth[i]]++;
    FSP_TRY(rank_by_score(run, sizes, rows.classes, &by_size));
    bool two = rows.classes == 2;
    for (size_t i = two; i < min_size(rows.classes, MOST_CURVES); i++) {
        arena mark = run->scratch;
        FSP_TRY(add_class(run, &rows, (int32_t)by_size[i].index, curves));
        arena_rewind(&run->scratch, mark);
    }
    return add_calibration(run, &rows, two ? (int32_t)by_size[1].index : LIKELIEST_CLASS, curves);
}
