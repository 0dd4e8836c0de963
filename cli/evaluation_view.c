#include "evaluation_view.h"

#include "result.h"
#include "table.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

/* With more classes than this, a matrix is too wide to read and confusions are listed. */
enum { MOST_MATRIX_CLASSES = 12 };

static const double significance_level = 0.05, least_p_shown = 0.001;

static bool is_csv(void)
{
    return table_chosen_format() == FORMAT_CSV;
}

static double number_or_nan(const json_t *object, const char *key)
{
    return json_is_number(json_object_get(object, key)) ? number_at(object, key) : NAN;
}

static double percent_at(const json_t *object, const char *key)
{
    return 100 * number_or_nan(object, key);
}

static const json_t *result_at(const json_t *evaluation, size_t index)
{
    return json_array_get(json_object_get(evaluation, "results"), index);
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
    bool varies = json_array_size(json_object_get(accuracy, "trials")) > 1;
    table_number(grid, "%.2f%%", accuracy_of(scores));
    table_number(grid, "%.2f", varies ? percent_at(accuracy, "std") : NAN);
    table_number(grid, "±%.2f", percent_at(accuracy, "ci95"));
    table_number(grid, "%.2f%%", percent_at(json_object_get(scores, "balanced_accuracy"), "mean"));
}

/* CSV has no place for sentences, so it gets the comparison as columns. */
static void add_comparison(table *grid, const json_t *pair)
{
    if (!is_csv())
        return;
    table_number(grid, "%g", fabs(percent_at(pair, "difference")));
    table_number(grid, "%g", percent_at(pair, "ci95"));
    table_number(grid, "%g", number_or_nan(pair, "p"));
    table_number(grid, "%g", number_or_nan(pair, "p_adjusted"));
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
    bool several = json_array_size(json_object_get(evaluation, "comparisons")) > 1;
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
    table grid = {.layout = is_csv() ? "rrrrrrrrrrrl" : "rrrrrrrl"};
    table_header(&grid, is_csv()
                            ? "accuracy|std|ci95|balanced|dimension|fit_seconds|"
                              "predict_seconds|below_best|below_best_ci95|p|p_adjusted|pipeline"
                            : "accuracy|std|95% CI|balanced|dimension|fit|predict|pipeline");
    for (size_t i = 0; result_at(evaluation, i); i++)
        add_result(&grid, result_at(evaluation, i), comparison_of(evaluation, i, best));
    table_finish(&grid);
    if (json_array_size(json_object_get(evaluation, "comparisons")) > 0)
        print_comparisons(evaluation, best);
}

static void add_share(table *grid, const json_t *open_set, const char *key)
{
    table_number(grid, "%.2f%%", percent_at(json_object_get(open_set, key), "mean"));
    table_number(grid, "±%.2f", percent_at(json_object_get(open_set, key), "ci95"));
}

/* The pipelines meet the same strangers, so their curves have the same rates. */
static void print_curves(const json_t *evaluation)
{
    table_gap();
    table_prose("Known samples named rightly, had the threshold been moved to name this share of "
                "strangers:");
    const json_t *result, *point, *first = json_object_get(result_at(evaluation, 0), "open_set");
    size_t points = json_array_size(json_object_get(first, "curve"));
    char *layout = memset(allocated(calloc(points + 2, 1)), 'r', points);
    layout[points] = 'l';
    table grid = {.layout = layout};
    FOR_EACH_AT (point, first, "curve")
        table_cell(&grid, "%g%%", percent_at(point, "false_accepts"));
    table_cell(&grid, "pipeline");
    FOR_EACH_AT (result, evaluation, "results") {
        FOR_EACH_AT (point, json_object_get(result, "open_set"), "curve")
            table_number(&grid, "%.1f%%", percent_at(point, "identified"));
        table_cell(&grid, "%s", text_at(result, "pipeline"));
    }
    table_finish(&grid);
    free(layout);
}

void evaluation_view_strangers(const json_t *evaluation)
{
    const json_t *asked = json_object_get(evaluation, "strangers"), *result;
    table_gap();
    table_prose("With %zu of the %zu people as strangers, and a threshold set in training for %g%% "
                "false accepts:",
                count_at(asked, "people"), count_at(evaluation, "classes"),
                percent_at(asked, "false_accept"));
    table grid = {.layout = "rrrrl"};
    table_header(&grid, is_csv()
                            ? "identified|identified_ci95|false_accepts|false_accepts_ci95|pipeline"
                            : "known, named rightly|95% CI|strangers named|95% CI|pipeline");
    FOR_EACH_AT (result, evaluation, "results") {
        add_share(&grid, json_object_get(result, "open_set"), "identified");
        add_share(&grid, json_object_get(result, "open_set"), "false_accepts");
        table_cell(&grid, "%s", text_at(result, "pipeline"));
    }
    table_finish(&grid);
    if (!is_csv())
        print_curves(evaluation);
}

static void print_heading(const char *words, const json_t *result)
{
    table_gap();
    table_prose("%s %s", words, text_at(result, "pipeline"));
}

static void print_chosen(const json_t *result)
{
    print_heading("Chosen from", result);
    table grid = {.layout = "rrrl", .indent = 2};
    table_header(&grid, "trials|inner accuracy|dimension|candidate");
    const json_t *candidate;
    FOR_EACH_AT (candidate, result, "candidates") {
        if (count_at(candidate, "trials") == 0)
            continue;
        table_cell(&grid, "%zu", count_at(candidate, "trials"));
        table_number(&grid, "%.2f%%", percent_at(json_object_get(candidate, "inner"), "mean"));
        table_number(&grid, "%.0f", number_or_nan(candidate, "dimension"));
        table_cell(&grid, "%s", text_at(candidate, "pipeline"));
    }
    table_finish(&grid);
}

void evaluation_view_chosen(const json_t *evaluation)
{
    const json_t *result;
    FOR_EACH_AT (result, evaluation, "results")
        if (json_array_size(json_object_get(result, "candidates")) > 0)
            print_chosen(result);
}

/* Rows that each pipeline has some of. */
typedef struct listing {
    const char *heading, *titles;
    const char *layout, *layout_with_pipeline;
    const char *key; /* of a result's list */
    void (*add)(table *grid, const json_t *evaluation, const json_t *item);
} listing;

static void print_listing_as_one(const json_t *evaluation, const listing *kind)
{
    table grid = {.layout = kind->layout_with_pipeline};
    table_header(&grid, kind->titles);
    table_cell(&grid, "pipeline");
    const json_t *result, *item;
    FOR_EACH_AT (result, evaluation, "results")
        FOR_EACH_AT (item, result, kind->key) {
            kind->add(&grid, evaluation, item);
            table_cell(&grid, "%s", text_at(result, "pipeline"));
        }
    table_finish(&grid);
}

static void print_listing_apart(const json_t *evaluation, const listing *kind)
{
    const json_t *result, *item;
    FOR_EACH_AT (result, evaluation, "results") {
        print_heading(kind->heading, result);
        table grid = {.layout = kind->layout, .indent = 2};
        table_header(&grid, kind->titles);
        FOR_EACH_AT (item, result, kind->key)
            kind->add(&grid, evaluation, item);
        table_finish(&grid);
    }
}

static void print_listing(const json_t *evaluation, const listing *kind)
{
    (is_csv() ? print_listing_as_one : print_listing_apart)(evaluation, kind);
}

static void add_class(table *grid, const json_t *evaluation, const json_t *class)
{
    (void)evaluation;
    table_cell(grid, "%s", text_at(class, "name"));
    table_cell(grid, "%zu", count_at(class, "tested"));
    table_number(grid, "%.2f%%", percent_at(class, "recall"));
    table_number(grid, "%.2f%%", percent_at(class, "precision"));
}

void evaluation_view_classes(const json_t *evaluation)
{
    print_listing(evaluation, &(listing){"Classes under", "class|tested|recall|precision", "lrrr",
                                         "lrrrl", "per_class", add_class});
}

enum { TRUE_CLASS, PREDICTED_CLASS, TIMES };

static size_t part_of(const json_t *cell, size_t part)
{
    return (size_t)json_integer_value(json_array_get(cell, part));
}

static void add_class_name(table *grid, const json_t *evaluation, size_t label)
{
    const json_t *name = json_array_get(json_object_get(evaluation, "class_names"), label);
    table_cell(grid, "%s", json_string_value(name));
}

static void add_confusion(table *grid, const json_t *evaluation, const json_t *cell)
{
    add_class_name(grid, evaluation, part_of(cell, TRUE_CLASS));
    add_class_name(grid, evaluation, part_of(cell, PREDICTED_CLASS));
    table_cell(grid, "%zu", part_of(cell, TIMES));
}

static void print_matrix(const json_t *evaluation, const json_t *result, size_t classes)
{
    size_t counts[MOST_MATRIX_CLASSES][MOST_MATRIX_CLASSES] = {0};
    const json_t *cell;
    FOR_EACH_AT (cell, result, "confusion")
        counts[part_of(cell, TRUE_CLASS)][part_of(cell, PREDICTED_CLASS)] = part_of(cell, TIMES);

    char layout[MOST_MATRIX_CLASSES + 2] = "l";
    memset(layout + 1, 'r', classes);
    print_heading("Confusion under", result);
    table grid = {.layout = layout, .indent = 2};
    table_cell(&grid, "true \\ predicted");
    for (size_t predicted = 0; predicted < classes; predicted++)
        add_class_name(&grid, evaluation, predicted);
    for (size_t truth = 0; truth < classes; truth++) {
        add_class_name(&grid, evaluation, truth);
        for (size_t predicted = 0; predicted < classes; predicted++)
            table_cell(&grid, "%zu", counts[truth][predicted]);
    }
    table_finish(&grid);
}

void evaluation_view_confusion(const json_t *evaluation)
{
    size_t classes = json_array_size(json_object_get(evaluation, "class_names"));
    if (is_csv() || classes > MOST_MATRIX_CLASSES) {
        print_listing(evaluation, &(listing){"Confusion under", "true|predicted|count", "llr",
                                             "llrl", "confusion", add_confusion});
        return;
    }
    const json_t *result;
    FOR_EACH_AT (result, evaluation, "results")
        print_matrix(evaluation, result, classes);
}
