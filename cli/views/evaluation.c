#include "views/evaluation.h"

#include "terminal/table.h"
#include "views/result.h"

#include <math.h>
#include <stdio.h>
#include <string.h>

static const double significance_level = 0.05, least_p_shown = 0.001;

static const json_t *result_at(const json_t *evaluation, size_t index)
{
    return item_at(evaluation, "results", index);
}

static double accuracy_of(const json_t *result)
{
    return percent_at(json_object_get(result, "accuracy"), "mean");
}

static size_t most_accurate(const json_t *evaluation)
{
    size_t best = 0;
    for (size_t i = 1; result_at(evaluation, i); i++)
        if (accuracy_of(result_at(evaluation, i)) > accuracy_of(result_at(evaluation, best)))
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

static void add_scores(table *grid, const json_t *scores)
{
    const json_t *accuracy = json_object_get(scores, "accuracy");
    bool varies = length_at(accuracy, "trials") > 1;
    table_number(grid, "%.2f%%", accuracy_of(scores));
    table_number(grid, "%.2f", varies ? percent_at(accuracy, "std") : NAN);
    table_number(grid, "±%.2f", percent_at(accuracy, "ci95"));
    table_number(grid, "%.2f%%", percent_at(json_object_get(scores, "balanced_accuracy"), "mean"));
}

/* CSV has no place for sentences, so it gets the comparison as columns. */
static void add_comparison(table *grid, const json_t *pair)
{
    if (!table_is_csv())
        return;
    table_number(grid, "%g", fabs(percent_at(pair, "difference")));
    table_number(grid, "%g", percent_at(pair, "ci95"));
    table_number(grid, "%g", number_or_nan_at(pair, "p"));
    table_number(grid, "%g", number_or_nan_at(pair, "p_adjusted"));
}

static void add_result(table *grid, const json_t *result, const json_t *pair)
{
    add_scores(grid, result);
    table_number(grid, "%.0f", number_at(result, "dimension"));
    table_duration(grid, number_at(result, "fit_seconds"));
    table_duration(grid, number_at(result, "predict_seconds"));
    add_comparison(grid, pair);
    table_cell(grid, "%s", text_at(result, "pipeline"));

    const json_t *control = json_object_get(result, "shuffled");
    if (!json_is_object(control))
        return;
    add_scores(grid, control);
    while ((grid->count + 1) % strlen(grid->layout))
        table_number(grid, "%g", NAN);
    table_cell(grid, "shuffled labels: %s", text_at(result, "pipeline"));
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
    double behind = fabs(percent_at(pair, "difference")), margin = percent_at(pair, "ci95");
    double adjusted = number_at(pair, "p_adjusted");
    bool several = length_at(evaluation, "comparisons") > 1;
    table_prose("'%s' is %.2f points lower (95%% CI %.2f to %.2f, %s%s%s): %s at the 5%% level.",
                text_at(result, "pipeline"), behind, behind - margin, behind + margin,
                p_in_words(number_at(pair, "p")).text, several ? ", Holm-adjusted " : "",
                several ? p_in_words(adjusted).text : "",
                adjusted < significance_level ? "significant" : "not significant");
}

static void print_comparisons(const json_t *evaluation, size_t best)
{
    bool mcnemar = strcmp(text_at(evaluation, "comparison_test"), "McNemar") == 0;
    table_gap();
    table_prose("'%s' has the highest accuracy. By %s on the same splits:",
                text_at(result_at(evaluation, best), "pipeline"),
                mcnemar ? "McNemar's test" : "Nadeau and Bengio's corrected resampled t test");
    for (size_t i = 0; result_at(evaluation, i); i++)
        if (i != best)
            print_comparison(evaluation, result_at(evaluation, i),
                             comparison_of(evaluation, i, best));
}

void evaluation_view_results(const json_t *evaluation)
{
    size_t best = most_accurate(evaluation);
    table grid = {.layout = table_is_csv() ? "rrrrrrrrrrrl" : "rrrrrrrl"};
    table_header(&grid, table_is_csv()
                            ? "accuracy|std|ci95|balanced|dimension|fit_seconds|"
                              "predict_seconds|below_best|below_best_ci95|p|p_adjusted|pipeline"
                            : "accuracy|std|95% CI|balanced|dimension|fit|predict|pipeline");
    for (size_t i = 0; result_at(evaluation, i); i++)
        add_result(&grid, result_at(evaluation, i), comparison_of(evaluation, i, best));
    table_finish(&grid);
    if (length_at(evaluation, "comparisons") > 0)
        print_comparisons(evaluation, best);
}

static void print_chosen(const json_t *result)
{
    table_gap();
    table_prose("Chosen from %s", text_at(result, "pipeline"));
    table grid = {.layout = "rrrl", .indent = 2};
    table_header(&grid, "trials|inner accuracy|dimension|candidate");
    const json_t *candidate;
    FOR_EACH_AT (candidate, result, "candidates") {
        if (count_at(candidate, "trials") == 0)
            continue;
        table_cell(&grid, "%zu", count_at(candidate, "trials"));
        table_number(&grid, "%.2f%%", percent_at(json_object_get(candidate, "inner"), "mean"));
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
            print_chosen(result);
}
