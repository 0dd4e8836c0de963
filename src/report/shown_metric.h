/* How a page writes and plots a metric: the accuracies in percent, the others as they are. */
#pragma once

#include "metrics/metrics.h"
#include "report/chart.h"
#include "report/reading.h"

typedef struct shown_metric {
    metric_id id;
    const char *key, *title; /* in JSON and in a sentence */
    chart_axis axis;
    double factor; /* from a value in JSON to what is shown */
    int decimals;
} shown_metric;

shown_metric show_metric(metric_id id);
/* The one that an evaluation or a model went by. */
shown_metric shown_metric_of(const json_t *document);

/* Of an object with `mean` and `ci95`. */
interval shown_interval(shown_metric metric, const json_t *summary);
/* Of a result, or its control. */
interval shown_result(shown_metric metric, const json_t *result);
/* A value that is the larger the better. */
double merit(shown_metric metric, double value);
/* The ends, in brackets and within the metric's range; nothing if there is no interval. */
void write_interval(page *out, shown_metric metric, interval value);
/* A table's cell. */
void write_metric(page *out, shown_metric metric, interval value);
