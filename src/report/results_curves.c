/* ROC and precision-recall curves, and the calibration plot. */
#include "base/text.h"
#include "report/results.h"

/* With more than MOST_CLASSES, the results hold the curves of only a few classes, which can look
 * far better than the whole. */
enum { MOST_CLASSES = 12, MOST_BY_CLASS = 3 };

typedef struct curve_set {
    chart_series roc[CHART_COLOURS], precision[CHART_COLOURS];
    size_t count;
} curve_set;

static const json_t *curves_of(const standings *field, size_t place)
{
    return json_object_get(result_in(field, place), "curves");
}

static const char *class_of(const standings *field, const json_t *curve)
{
    return text_of(item_at(field->document, "class_names", count_at(curve, "class")));
}

/* With `steps`, each y holds from the x before. Precision does not change linearly between two
 * thresholds, so a straight line would flatter it. */
static fsp_status read_points(fsp_run *run, const json_t *curve, bool steps, chart_series *series)
{
    double *x, *y;
    size_t count = 0;
    TRY_SCRATCH(run, x, 2 * length_at(curve, "points"));
    TRY_SCRATCH(run, y, 2 * length_at(curve, "points"));
    const json_t *point;
    FOR_EACH_AT(point, curve, "points")
    {
        double height = json_number_value(json_array_get(point, 1));
        if (steps) {
            x[count] = count ? x[count - 1] : 0;
            y[count++] = height;
        }
        x[count] = json_number_value(json_array_get(point, 0));
        y[count++] = height;
    }
    *series = (chart_series){.count = count, .x = x, .y = y};
    return FSP_OK;
}

static fsp_status add_curves(fsp_run *run, const json_t *curves, size_t index, const char *name,
                             curve_set *set)
{
    const json_t *precision = item_at(curves, "precision_recall", index);
    size_t i = set->count++;
    FSP_TRY(read_points(run, item_at(curves, "roc", index), false, &set->roc[i]));
    FSP_TRY(read_points(run, precision, true, &set->precision[i]));
    set->roc[i].name = name;
    TRY_TEXT(run, set->precision[i].name, "%s, AP %.2f", name,
             number_at(precision, "average_precision"));
    return FSP_OK;
}

/* `share` is the precision of guessing, if the curves have one in common. */
static fsp_status draw_curves(fsp_run *run, page *out, const curve_set *set, const char *subject,
                              double share)
{
    chart how = {.x = {"False positive rate", .most = 1, .full = true},
                 .y = {"True positive rate", .most = 1, .full = true}};
    TRY_TEXT(run, how.caption, "ROC curve%s %s. The dashed line is chance.",
             set->count > 1 ? "s" : "", subject);
    chart_curves(out, &how, (chart_guide){0, 0, 1, 1}, set->roc, set->count);
    how.x.title = "Recall";
    how.y.title = "Precision";
    TRY_TEXT(run, how.caption, "Precision and recall %s, with the average precision (AP).%s",
             subject, isnan(share) ? "" : " The dashed line is chance.");
    chart_curves(out, &how, (chart_guide){0, share, 1, share}, set->precision, set->count);
    return FSP_OK;
}

/* Of two classes, one says it all, so the pipelines share their charts. */
static fsp_status draw_by_pipeline(fsp_run *run, page *out, const standings *field)
{
    curve_set set = {0};
    for (size_t place = 0; place < min_size(field->count, CHART_COLOURS); place++)
        FSP_TRY(add_curves(run, curves_of(field, place), 0, field->names[place], &set));
    const json_t *best = item_at(curves_of(field, 0), "precision_recall", 0);
    const char *subject;
    TRY_TEXT(run, subject, "for the class “%s”", class_of(field, best));
    return draw_curves(run, out, &set, subject, number_at(best, "share"));
}

static fsp_status draw_by_class(fsp_run *run, page *out, const standings *field, size_t place)
{
    const json_t *curves = curves_of(field, place);
    size_t classes = length_at(curves, "roc");
    double *hardness;
    ranked *hardest;
    TRY_SCRATCH(run, hardness, classes);
    for (size_t i = 0; i < classes; i++)
        hardness[i] = -number_at(item_at(curves, "precision_recall", i), "average_precision");
    FSP_TRY(rank_by_score(run, hardness, classes, &hardest));
    curve_set set = {0};
    for (size_t i = 0; i < min_size(classes, CHART_COLOURS); i++) {
        size_t index = classes > CHART_COLOURS ? hardest[i].index : i;
        FSP_TRY(
            add_curves(run, curves, index, class_of(field, item_at(curves, "roc", index)), &set));
    }
    const char *subject;
    TRY_TEXT(run, subject, "of %s, for each %s against the rest", field->names[place],
             set.count < classes ? "of its hardest classes" : "class");
    return draw_curves(run, out, &set, subject, NAN);
}

static fsp_status read_bins(fsp_run *run, const json_t *calibration, chart_series *series,
                            double *largest)
{
    double *x, *y;
    size_t count = length_at(calibration, "bins");
    TRY_SCRATCH(run, x, count);
    TRY_SCRATCH(run, y, count);
    for (size_t i = 0; i < count; i++) {
        x[i] = number_at(item_at(calibration, "bins", i), "predicted");
        y[i] = number_at(item_at(calibration, "bins", i), "observed");
        *largest = fmax(*largest, fmax(x[i], y[i]));
    }
    *series = (chart_series){.count = count, .x = x, .y = y, .marked = true};
    return FSP_OK;
}

static fsp_status draw_calibration(fsp_run *run, page *out, const standings *field)
{
    chart_series series[CHART_COLOURS];
    size_t count = min_size(field->count, CHART_COLOURS);
    double largest = 0;
    for (size_t place = 0; place < count; place++) {
        FSP_TRY(read_bins(run, json_object_get(curves_of(field, place), "calibration"),
                          &series[place], &largest));
        series[place].name = field->names[place];
    }
    /* A rare class's probabilities would all lie in one corner of the full square. */
    double end = largest > 0.5 ? 1 : ceil(10 * largest) / 10;
    const json_t *first = json_object_get(curves_of(field, 0), "calibration");
    bool of_class = json_is_integer(json_object_get(first, "class"));
    chart how = {
        .x = {of_class ? "Predicted probability" : "Probability of the likeliest class",
              .most = end, .full = true},
        .y = {of_class ? "Observed share" : "Share that is right", .most = end, .full = true}};
    const char *subject = "the likeliest class";
    if (of_class)
        TRY_TEXT(run, subject, "the class “%s”", class_of(field, first));
    TRY_TEXT(run, how.caption,
             "Calibration for %s. Each point is a bin of samples with similar probabilities. On "
             "the dashed line the probabilities come true; below it they are too high.",
             subject);
    chart_curves(out, &how, (chart_guide){0, 0, end, end}, series, count);
    return FSP_OK;
}

fsp_status curves_section(fsp_run *run, page *out, const standings *field)
{
    if (!length_at(curves_of(field, 0), "roc"))
        return FSP_OK;
    size_t classes = length_at(field->document, "class_names");
    page_heading(out, classes > MOST_CLASSES ? "Calibration" : "Curves");
    page_paragraph(out, "The held-out samples of the trials are pooled here.%s%s",
                   classes <= MOST_CLASSES && count_at(field->document, "trials") > 1
                       ? " The AUC in the table is measured within each trial, so it can differ "
                         "from the area under a curve."
                       : "",
                   field->count > CHART_COLOURS ? " Only the best pipelines are drawn." : "");
    if (classes == 2)
        FSP_TRY(draw_by_pipeline(run, out, field));
    else if (classes <= MOST_CLASSES)
        for (size_t place = 0; place < min_size(field->count, MOST_BY_CLASS); place++)
            FSP_TRY(draw_by_class(run, out, field, place));
    return draw_calibration(run, out, field);
}
