/* Scores of predictions, and their uncertainty. */
#pragma once

#include "data/data.h"

/* What a classifier made of some labelled rows. The accuracies go by the predictions, and AUC and
 * log loss by the scores: a prediction need not be the class with the largest score. */
typedef struct predicted_rows {
    size_t rows, classes;
    const int32_t *truth;
    const double *weights; /* NULL if all are 1 */
    const fsp_prediction *predictions;
    const double *scores;  /* rows x the classes that are scored */
    size_t unseen_classes; /* so many at the end were not trained on; they score 0, in no column */
} predicted_rows;

static inline double weight_of_row(const predicted_rows *rows, size_t row)
{
    return rows->weights ? rows->weights[row] : 1;
}

static inline double score_of_row(const predicted_rows *rows, size_t row, size_t label)
{
    size_t columns = rows->classes - rows->unseen_classes;
    return label < columns ? rows->scores[row * columns + label] : 0;
}

double row_log_loss(const predicted_rows *rows, size_t row);

/* A metric is the mean of sum / weight over its parts that have weight. It has one part, or one
 * for each class. Folds are pooled by adding their parts. */
typedef struct metric_part {
    double sum, weight;
} metric_part;

/* Makes every fold count alike, whatever its size. */
static inline metric_part mean_of_fold(metric_part total)
{
    return total.weight > 0 ? (metric_part){total.sum / total.weight, 1} : total;
}

typedef struct metric_entry {
    const char *name, *key, *title; /* in options, in JSON and in a sentence */
    bool is_loss;                   /* lower is better, and it is no share from 0 to 1 */
    bool by_class, needs_scores;
    /* Adds to parts that start as zeros. */
    fsp_status (*tally)(fsp_run *run, const predicted_rows *rows, metric_part *parts);
} metric_entry;

typedef enum metric_id {
    METRIC_ACCURACY,
    METRIC_BALANCED,
    METRIC_AUC,
    METRIC_LOG_LOSS,
    METRIC_COUNT
} metric_id;

extern const metric_entry metrics[METRIC_COUNT];

/* The metric of that name. For NULL: balanced accuracy if a class is rare, else accuracy. */
FSP_MUST_USE fsp_status metric_choose(fsp_run *run, const char *name, const fsp_data *data,
                                      metric_id *id);
/* The failure of a choice or comparison by a metric that no fold could measure. */
FSP_MUST_USE fsp_status metric_undefined(fsp_run *run, metric_id id);
/* Marks, in scratch, the classes with under a fifth of an even share of the weight, but at least
 * five rows to learn from. */
FSP_MUST_USE fsp_status rare_classes(fsp_run *run, const fsp_data *data, bool **is_rare,
                                     size_t *count);

static inline size_t metric_parts(metric_id id, size_t classes)
{
    return metrics[id].by_class ? classes : 1;
}

/* By how much `value` is better than `other`. */
static inline double metric_gain(metric_id id, double value, double other)
{
    return metrics[id].is_loss ? other - value : value - other;
}

/* Of one set of rows. It is not a number where it is undefined, as AUC is for a single class. */
FSP_MUST_USE fsp_status metric_measure(fsp_run *run, metric_id id, const predicted_rows *rows,
                                       double *value);
/* Of the folds of one repeat, whose parts lie one fold after another. Each fold also gets a value
 * of its own, in which the pooled value stands in for a part that the fold lacks; NULL if not
 * wanted. */
FSP_MUST_USE fsp_status metric_pool(fsp_run *run, const metric_part *parts, size_t folds,
                                    size_t parts_per_fold, double *pooled, double *fold_values);
/* For tests and standard errors: a value per fold whose mean is the pooled value, and that varies
 * as much as the fold moves it. Where every fold has an equal share of every part, it is the fold's
 * own value. */
FSP_MUST_USE fsp_status metric_pseudo_values(fsp_run *run, const metric_part *parts, size_t folds,
                                             size_t parts_per_fold, double *values);

/* The first class with the largest score. */
fsp_prediction best_class(const double *scores, size_t classes);

/* With p the share of M trials that choose a feature and q the mean of p over all features, the
 * index of Nogueira, Sechidis and Brown (2018) is 1 - M / (M - 1) mean(p (1 - p)) / (q (1 - q)).
 * It is not a number if every trial keeps every feature. */
double stability_index(const double *times_chosen, size_t features, double trials);

typedef struct estimate {
    double mean, std; /* the sample deviation; 0 for one value */
    double ci95;      /* half the width of a 95% interval */
} estimate;

double mean_of_values(const double *values, size_t count);
/* With Student's interval, which takes the values to be independent; 0 wide for one. */
estimate estimate_mean(const double *values, size_t count);

/* The chance that |T| exceeds t, and the t for which that chance is `level`. */
double student_two_sided(double t, size_t degrees_of_freedom);
double student_critical(double level, size_t degrees_of_freedom);
