/* A quick, seeded part of bench/intervals.py, and the intervals' ingredients. */
#include "support/support.h"

#include "base/random.h"
#include "metrics/influence.h"

static json_t *first_result(const fsp_data *data, const char *split, size_t repeats)
{
    const fsp_spec *spec = spec_of("knn");
    fsp_evaluate_options options = {.split = split, .repeats = repeats};
    char *json;
    assert_ok(fsp_evaluate(test_context(), &spec, 1, data, &options, &json));
    return json_array_get(json_object_get(keep_json(json), "results"), 0);
}

static double figure(const json_t *result, const char *metric, const char *key)
{
    const json_t *value = json_object_get(json_object_get(result, metric), key);
    assert_true(json_is_number(value));
    return json_number_value(value);
}

/* A coin gives each group its label, and a group's rows lie close together. */
static const fsp_data *coin_flips(random_stream *random, size_t group_size)
{
    enum { ROWS = 96, FEATURES = 3 };
    double *values = test_zeros(ROWS * FEATURES, sizeof *values);
    int32_t *labels = test_zeros(ROWS, sizeof *labels), *groups = test_zeros(ROWS, sizeof *groups);
    for (size_t row = 0; row < ROWS; row++) {
        size_t first = row - row % group_size;
        groups[row] = (int32_t)first;
        labels[row] = row == first ? (int32_t)random_below(random, 2) : labels[first];
        for (size_t j = 0; j < FEATURES; j++)
            values[row * FEATURES + j] =
                row == first ? random_uniform(random)
                             : values[first * FEATURES + j] + random_uniform(random) / 10;
    }
    fsp_table table = fsp_data_table(real_data(ROWS, FEATURES, values, labels));
    table.groups = group_size > 1 ? groups : NULL;
    return table_data(table);
}

TEST(on_coin_flips_the_interval_holds_a_half_and_is_not_much_too_wide)
{
    enum { SETS = 150 };
    const char *const splits[] = {"kfold:5", "holdout:0.3"};
    for (size_t kind = 0; kind < 4; kind++) {
        random_stream random = {kind};
        double held = 0, widths = 0, squares = 0;
        for (size_t set = 0; set < SETS; set++) {
            json_t *result =
                first_result(coin_flips(&random, kind % 2 ? 3 : 1), splits[kind / 2], 6);
            double error = figure(result, "accuracy", "mean") - 0.5;
            held += fabs(error) <= figure(result, "accuracy", "ci95");
            widths += figure(result, "accuracy", "ci95");
            squares += error * error;
        }
        assert_true(held >= 0.92 * SETS);
        assert_true(widths / SETS <= 1.6 * 1.96 * sqrt(squares / SETS));
    }
}

TEST(a_perfect_score_is_not_certain_however_often_it_is_repeated)
{
    json_t *result = first_result(blob_data(40, 2, 2, 100, 1), "kfold:5", 10);
    assert_near(figure(result, "accuracy", "mean"), 1, 1e-12);
    assert_near(figure(result, "accuracy", "trials_ci95"), 0, 0);
    /* Clopper and Pearson's bound for 40 of 40. */
    assert_near(figure(result, "accuracy", "low"), 0.9119, 1e-4);
    const char *const shares[] = {"accuracy", "balanced_accuracy", "auc"};
    for (size_t i = 0; i < COUNT_OF(shares); i++) {
        assert_true(figure(result, shares[i], "low") < 0.95);
        assert_near(figure(result, shares[i], "high"), 1, 0);
    }
}

TEST(an_influence_is_the_metric_s_slope_in_the_row_s_weight)
{
    enum { ROWS = 30, CLASSES = 3 };
    int32_t truth[ROWS];
    double weights[ROWS], scores[ROWS][CLASSES];
    fsp_prediction predictions[ROWS];
    random_stream random = {1};
    for (size_t i = 0; i < ROWS; i++) {
        truth[i] = (int32_t)(i * i % 7 % CLASSES);
        weights[i] = 0.5 + random_uniform(&random);
        for (size_t label = 0; label < CLASSES; label++) /* with ties */
            scores[i][label] = (double)(1 + random_below(&random, 5)) / 10;
        predictions[i] = best_class(scores[i], CLASSES);
    }
    predicted_rows rows = {ROWS, CLASSES, truth, weights, predictions, scores[0], 0};
    for (metric_id id = 0; id < METRIC_COUNT; id++) {
        double *influences, before, after;
        assert_ok(metric_influences(test_run(), id, &rows, &influences));
        for (size_t i = 0; i < ROWS; i++) {
            assert_ok(metric_measure(test_run(), id, &rows, &before));
            weights[i] *= 1 + 1e-6;
            assert_ok(metric_measure(test_run(), id, &rows, &after));
            assert_near(influences[i], (after - before) / 1e-6, 1e-6);
        }
    }
}

RUN_TESTS(TEST_CASE(on_coin_flips_the_interval_holds_a_half_and_is_not_much_too_wide),
          TEST_CASE(a_perfect_score_is_not_certain_however_often_it_is_repeated),
          TEST_CASE(an_influence_is_the_metric_s_slope_in_the_row_s_weight))
