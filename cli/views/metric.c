#include "views/metric.h"

#include "views/result.h"

#include <math.h>
#include <string.h>

const metric_style metric_styles[STYLE_COUNT] = {
    [STYLE_ACCURACY] = {"accuracy", "accuracy", "accuracy", "accuracy", .is_percentage = true},
    [STYLE_BALANCED] = {"balanced", "balanced_accuracy", "balanced", "balanced accuracy",
                        .is_percentage = true},
    [STYLE_AUC] = {"auc", "auc", "AUC", "AUC", .is_loss = false},
    [STYLE_LOG_LOSS] = {"log-loss", "log_loss", "log loss", "log loss", .is_loss = true},
};

const metric_style *metric_style_named(const char *name)
{
    for (const metric_style *style = metric_styles; style < metric_styles + STYLE_COUNT; style++)
        if (strcmp(name, style->name) == 0 || strcmp(name, style->key) == 0)
            return style;
    return NULL;
}

const metric_style *metric_style_of(const json_t *document)
{
    const metric_style *style = metric_style_named(text_at(document, "metric"));
    return style ? style : &metric_styles[STYLE_ACCURACY];
}

double metric_at(const metric_style *style, const json_t *object, const char *key)
{
    return style->is_percentage ? percent_at(object, key) : number_or_nan_at(object, key);
}

int metric_decimals(const metric_style *style)
{
    return style->is_percentage ? 2 : 3;
}

bool metric_beats(const metric_style *style, double value, double other)
{
    return style->is_loss ? value < other : value > other;
}

void metric_cell(table *grid, const metric_style *style, double value)
{
    table_number(grid, style->is_percentage ? "%.2f%%" : "%.3f", value);
}

void metric_margin_cell(table *grid, const metric_style *style, double margin)
{
    table_number(grid, style->is_percentage ? "±%.2f" : "±%.3f", margin);
}

void metric_interval_cell(table *grid, const metric_style *style, double mean, double margin)
{
    double unit = style->is_percentage ? 100 : 1, most = style->is_loss ? INFINITY : 1;
    /* A narrow interval needs more digits, or its ends would look equal. */
    int decimals = (style->is_percentage ? 1 : 3) + (margin < 0.005);
    if (table_is_csv() || isnan(margin))
        metric_margin_cell(grid, style, unit * margin);
    else
        table_cell(grid, "%.*f to %.*f", decimals, unit * fmax(mean - margin, 0), decimals,
                   unit * fmin(mean + margin, most));
}
