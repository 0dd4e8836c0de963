/* How each metric is shown. */
#pragma once

#include "terminal/table.h"

#include <jansson.h>

typedef struct metric_style {
    const char *name;                  /* for --metric */
    const char *key, *heading, *title; /* in JSON, above a column and in a sentence */
    bool is_percentage, is_loss;
} metric_style;

enum { STYLE_ACCURACY, STYLE_BALANCED, STYLE_AUC, STYLE_LOG_LOSS, STYLE_COUNT };
extern const metric_style metric_styles[STYLE_COUNT];

/* By its name or its key; NULL if there is none. */
const metric_style *metric_style_named(const char *name);
/* The metric that an evaluation or a model went by. */
const metric_style *metric_style_of(const json_t *document);

/* A number of a JSON object in the unit that is shown, such as percent; NAN if there is none. */
double metric_at(const metric_style *style, const json_t *object, const char *key);
int metric_decimals(const metric_style *style);
bool metric_beats(const metric_style *style, double value, double other);

/* Each adds a cell: a value, and the half-width of its interval. */
void metric_cell(table *grid, const metric_style *style, double value);
void metric_margin_cell(table *grid, const metric_style *style, double margin);
/* From figures as JSON has them: the interval's ends, within the metric's range. CSV gets the
 * margin. */
void metric_interval_cell(table *grid, const metric_style *style, double mean, double margin);
