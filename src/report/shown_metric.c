#include "report/shown_metric.h"

#include <string.h>

shown_metric show_metric(metric_id id)
{
    static const chart_axis axes[METRIC_COUNT] = {
        [METRIC_ACCURACY] = {"Accuracy (%)", .most = 100},
        [METRIC_BALANCED] = {"Balanced accuracy (%)", .most = 100},
        [METRIC_AUC] = {"AUC", .most = 1},
        [METRIC_LOG_LOSS] = {"Log loss", .most = INFINITY}};
    bool percent = axes[id].most == 100;
    return (shown_metric){id,       metrics[id].key,   metrics[id].title,
                          axes[id], percent ? 100 : 1, percent ? 1 : 3};
}

shown_metric shown_metric_of(const json_t *document)
{
    for (metric_id id = 0; id < METRIC_COUNT; id++)
        if (strcmp(text_at(document, "metric"), metrics[id].key) == 0)
            return show_metric(id);
    return show_metric(METRIC_ACCURACY);
}

interval shown_interval(shown_metric metric, const json_t *summary)
{
    return (interval){metric.factor * number_at(summary, "mean"),
                      metric.factor * number_at(summary, "ci95")};
}

interval shown_result(shown_metric metric, const json_t *result)
{
    return shown_interval(metric, json_object_get(result, metric.key));
}

double merit(shown_metric metric, double value)
{
    return metric_gain(metric.id, value, 0);
}

void write_interval(page *out, shown_metric metric, interval value)
{
    if (!isnan(value.ci95))
        page_markup(out, " (%.*f to %.*f)", metric.decimals, fmax(value.mean - value.ci95, 0),
                    metric.decimals, fmin(value.mean + value.ci95, metric.axis.most));
}

void write_metric(page *out, shown_metric metric, interval value)
{
    if (isnan(value.mean)) {
        page_cell(out, "–");
        return;
    }
    page_cell(out, "%.*f", metric.decimals, value.mean);
    write_interval(out, metric, value);
}
