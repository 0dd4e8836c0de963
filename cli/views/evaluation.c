#include "views/evaluation.h"

#include "views/metric.h"
#include "views/result.h"

#include <math.h>
#include <stdio.h>
#include <string.h>

static const double significance_level = 0.05, least_p_shown = 0.001;

static const json_t *result_at(const json_t *evaluation, size_t index)
{
    return item_at(evaluation, "results", index);
}

static double mean_of(const metric_style *style, const json_t *scores)
{
    return metric_at(style, json_object_get(scores, style->key), "mean");
}

static size_t best_result(const json_t *evaluation)
{
    const metric_style *style = metric_style_of(evaluation);
    size_t best = 0;
    for (size_t i = 1; result_at(evaluation, i); i++)
        if (metric_beats(style, mean_of(style, result_at(evaluation, i)),
                         mean_of(style, result_at(evaluation, best))))
            best = i;
    return best;
}

/* NULL for a result and itself. */
static const json_t *comparison_of(const json_t *evaluation, size_t one, size_t other)
{
    const json_t *pair;
    FOR_EACH_AT (pair, evaluation, "comparisons") {
        size_t first = count_at(pair, "first"), second = count_at(pair, "second");
        if ((first == one && second == other) || (first == other && second == one))
            return pair;
    }
    return NULL;
}

/* The metric that heads the table, with its spread, and those that stand beside it. */
typedef struct metric_columns {
    const metric_style *first, *others[STYLE_COUNT];
    size_t other_count;
} metric_columns;

/* To keep the table narrow, AUC is shown unasked only for two classes, and log loss never. Scripts
 * read CSV, so its columns are always the same. */
static metric_columns choose_columns(const json_t *evaluation)
{
    metric_columns columns = {.first = table_is_csv() ? &metric_styles[STYLE_ACCURACY]
                                                      : metric_style_of(evaluation)};
    bool with_auc = !table_is_csv() && count_at(evaluation, "classes") == 2;
    for (size_t i = 0; i <= (with_auc ? STYLE_AUC : STYLE_BALANCED); i++)
        if (&metric_styles[i] != columns.first)
            columns.others[columns.other_count++] = &metric_styles[i];
    return columns;
}

static void add_header(table *grid, const metric_columns *columns)
{
    if (table_is_csv()) {
        grid->layout = "rrrrrrrrrrrlrrrrrl";
        table_header(grid, "accuracy|std|ci95|balanced|dimension|fit_seconds|predict_seconds|"
                           "below_best|below_best_ci95|p|p_adjusted|pipeline|"
                           "balanced_ci95|auc|auc_ci95|log_loss|log_loss_ci95|metric");
        return;
    }
    static const char *const layouts[] = {[1] = "rrrrrrrl", "rrrrrrrrl", "rrrrrrrrrl"};
    grid->layout = layouts[columns->other_count];
    table_cell(grid, "%s", columns->first->heading);
    table_header(grid, "std|95% CI");
    for (size_t i = 0; i < columns->other_count; i++)
        table_cell(grid, "%s", columns->others[i]->heading);
    table_header(grid, "dimension|fit|predict|pipeline");
}

static void add_scores(table *grid, const metric_columns *columns, const json_t *scores)
{
    const metric_style *style = columns->first;
    const json_t *first = json_object_get(scores, style->key);
    metric_cell(grid, style, mean_of(style, scores));
    table_number(grid, style->is_percentage ? "%.2f" : "%.3f",
                 length_at(first, "trials") > 1 ? metric_at(style, first, "std") : NAN);
    metric_interval_cell(grid, style, number_at(first, "mean"), number_or_nan_at(first, "ci95"));
    for (size_t i = 0; i < columns->other_count; i++)
        metric_cell(grid, columns->others[i], mean_of(columns->others[i], scores));
}

/* CSV has no place for sentences, so it gets the comparison as columns. */
static void add_comparison(table *grid, const metric_style *style, const json_t *pair)
{
    table_number(grid, "%g", fabs(metric_at(style, pair, "difference")));
    table_number(grid, "%g", metric_at(style, pair, "ci95"));
    table_number(grid, "%g", number_or_nan_at(pair, "p"));
    table_number(grid, "%g", number_or_nan_at(pair, "p_adjusted"));
}

static void add_remaining_scores(table *grid, const metric_style *chosen, const json_t *scores)
{
    for (size_t i = STYLE_BALANCED; i < STYLE_COUNT; i++) {
        const metric_style *style = &metric_styles[i];
        if (i != STYLE_BALANCED)
            metric_cell(grid, style, mean_of(style, scores));
        metric_margin_cell(grid, style,
                           metric_at(style, json_object_get(scores, style->key), "ci95"));
    }
    table_cell(grid, "%s", chosen->key);
}

/* `scores` is a result or its control, which has neither costs nor a comparison. */
static void add_row(table *grid, const json_t *evaluation, const json_t *result,
                    const json_t *scores, const json_t *pair)
{
    metric_columns columns = choose_columns(evaluation);
    add_scores(grid, &columns, scores);
    table_number(grid, "%.0f", number_or_nan_at(scores, "dimension"));
    if (scores == result) {
        table_duration(grid, number_at(result, "fit_seconds"));
        table_duration(grid, number_at(result, "predict_seconds"));
    } else {
        table_number(grid, "%g", NAN);
        table_number(grid, "%g", NAN);
    }
    if (table_is_csv())
        add_comparison(grid, metric_style_of(evaluation), pair);
    table_cell(grid, "%s%s", scores == result ? "" : "shuffled labels: ", text_at(result, "name"));
    if (table_is_csv())
        add_remaining_scores(grid, metric_style_of(evaluation), scores);
}

typedef struct p_text {
    char text[24];
} p_text;

static p_text p_in_words(double p)
{
    p_text words;
    snprintf(words.text, sizeof words.text, "p %c %.3f", p < least_p_shown ? '<' : '=',
             fmax(p, least_p_shown));
    return words;
}

static void print_comparison(const json_t *evaluation, const json_t *result, const json_t *pair)
{
    const metric_style *style = metric_style_of(evaluation);
    int decimals = metric_decimals(style);
    double behind = fabs(metric_at(style, pair, "difference"));
    double margin = metric_at(style, pair, "ci95");
    double adjusted = number_at(pair, "p_adjusted");
    bool several = length_at(evaluation, "comparisons") > 1;
    table_prose("'%s' is %.*f %s%s (95%% CI %.*f to %.*f, %s%s%s): %s at the 5%% level.",
                text_at(result, "name"), decimals, behind, style->is_percentage ? "points " : "",
                style->is_loss ? "higher" : "lower", decimals, behind - margin, decimals,
                behind + margin, p_in_words(number_at(pair, "p")).text,
                several ? ", Holm-adjusted " : "", several ? p_in_words(adjusted).text : "",
                adjusted < significance_level ? "significant" : "not significant");
}

static const char *test_in_words(const char *test)
{
    if (strcmp(test, "McNemar") == 0)
        return "McNemar's test";
    return strcmp(test, "jackknife") == 0 ? "a jackknife of the tested rows"
                                          : "Nadeau and Bengio's corrected resampled t test";
}

static void print_comparisons(const json_t *evaluation, size_t best)
{
    const metric_style *style = metric_style_of(evaluation);
    table_gap();
    table_prose("'%s' has the %s %s. By %s on the same splits:",
                text_at(result_at(evaluation, best), "name"), style->is_loss ? "lowest" : "highest",
                style->title, test_in_words(text_at(evaluation, "comparison_test")));
    for (size_t i = 0; result_at(evaluation, i); i++)
        if (i != best)
            print_comparison(evaluation, result_at(evaluation, i),
                             comparison_of(evaluation, i, best));
}

void evaluation_view_results(const json_t *evaluation)
{
    size_t best = best_result(evaluation);
    metric_columns columns = choose_columns(evaluation);
    table grid = {0};
    add_header(&grid, &columns);
    for (size_t i = 0; result_at(evaluation, i); i++) {
        const json_t *result = result_at(evaluation, i);
        const json_t *control = json_object_get(result, "shuffled");
        add_row(&grid, evaluation, result, result, comparison_of(evaluation, i, best));
        if (control)
            add_row(&grid, evaluation, result, control, NULL);
    }
    table_finish(&grid);
    if (length_at(evaluation, "comparisons") > 0)
        print_comparisons(evaluation, best);
}

static void print_chosen(const metric_style *style, const json_t *result)
{
    table_gap();
    table_prose("Chosen from %s", text_at(result, "name"));
    table grid = {.layout = "rrrl", .indent = 2};
    table_cell(&grid, "trials");
    table_cell(&grid, "inner %s", style->heading);
    table_header(&grid, "dimension|candidate");
    const json_t *candidate;
    FOR_EACH_AT (candidate, result, "candidates") {
        if (count_at(candidate, "trials") == 0)
            continue;
        table_cell(&grid, "%zu", count_at(candidate, "trials"));
        metric_cell(&grid, style, metric_at(style, json_object_get(candidate, "inner"), "mean"));
        table_number(&grid, "%.0f", number_or_nan_at(candidate, "dimension"));
        table_cell(&grid, "%s", text_at(candidate, "pipeline"));
    }
    table_finish(&grid);
}

void evaluation_view_chosen(const json_t *evaluation)
{
    const json_t *result;
    FOR_EACH_AT (result, evaluation, "results")
        if (length_at(result, "candidates") > 0)
            print_chosen(metric_style_of(evaluation), result);
}
