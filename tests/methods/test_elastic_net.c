#include "support/support.h"

#include <math.h>

/* Counts, of which most are 0, with the classes' sizes and the rows' weights unequal. */
static fsp_data *counts(size_t rows, size_t features, size_t classes, bool weighted)
{
    fsp_data *data = blob_data(rows, features, classes, 0.4, 1);
    double *values = (double *)data->reals, *weights = test_zeros(rows, sizeof *weights);
    for (size_t k = 0; k < rows * features; k++)
        values[k] = values[k] > 1.3 ? floor(values[k]) : 0;
    for (size_t i = 0; i < rows; i++)
        weights[i] = (double)(i % 5) * (data->labels[i] ? 1 : 0.3);
    data->weights = weighted ? weights : NULL;
    return data;
}

static const double *weights_of(const fsp_model *model)
{
    return fitted_array(model, model->fitted.length - 1, "components")->values;
}

/* The slope of c times the loss by a class's weight for a feature, or else by its intercept. */
static double slope_of(const fsp_data *data, const double *scores, double c, size_t k, size_t j)
{
    double slope = 0;
    for (size_t i = 0; i < data->rows; i++)
        slope += c * (data->weights ? data->weights[i] : 1) *
                 (scores[i * data->classes + k] - ((int32_t)k == data->labels[i])) *
                 (j < data->features ? data->reals[i * data->features + j] : 1);
    return slope;
}

/* The conditions of Karush, Kuhn and Tucker, which only the minimum meets. */
static void assert_optimal(const fsp_model *model, const fsp_data *data, double c, double ratio)
{
    const double *scores = class_scores(model, data), *weights = weights_of(model);
    size_t zeros = 0, others = 0;
    for (size_t k = data->classes == 2; k < data->classes; k++) {
        assert_near(slope_of(data, scores, c, k, data->features), 0, 1e-4);
        for (size_t j = 0; j < data->features; j++) {
            double weight = weights[k * data->features + j];
            double slope = slope_of(data, scores, c, k, j) + (1 - ratio) * weight;
            if (weight == 0)
                assert_near(slope, 0, ratio + 1e-4);
            else
                assert_near(slope, -copysign(ratio, weight), 1e-4);
            ++*(weight == 0 ? &zeros : &others);
        }
    }
    assert_true(zeros > 0 && others > 0);
    assert_null(model->fitted.links->state.note);
}

static void assert_solves(const fsp_data *data, double c, double ratio)
{
    const char *text = test_format("logistic(c=%g, l1_ratio=%g, tol=1e-13)", c, ratio);
    const fsp_model *precise = fitted(text, data);
    assert_optimal(precise, data, c, ratio);
    assert_optimal(fitted(text, in_form(data, VALUES_FLOATS, false)), data, c, ratio);
    assert_optimal(fitted(text, in_form(data, VALUES_BYTES, true)), data, c, ratio);
    const fsp_model *usual = fitted(test_format("logistic(c=%g, l1_ratio=%g)", c, ratio), data);
    double least = fitted_number(precise, 0, "objective");
    assert_near(fitted_number(usual, 0, "objective"), least, 1e-4 * least);
}

TEST(every_form_reaches_the_minimum)
{
    for (size_t classes = 2; classes <= 5; classes++) {
        assert_solves(counts(400, 40, classes, classes > 3), 0.2, 1);
        assert_solves(counts(60, 300, classes, classes <= 3), 5, 0.5);
        assert_solves(counts(90, 120, classes, false), 300, 1);
        assert_solves(counts(200, 150, classes, true), 1, 0.05);
    }
}

/* For the rows -1 and 1, the minimum is where 2 c / (1 + exp(w)) = r + (1 - r) w. */
TEST(one_feature_has_the_known_weight_and_objective)
{
    const fsp_data *data = real_data(2, 1, (double[]){-1, 1}, (int32_t[]){0, 1});
    const fsp_model *lasso = fitted("logistic(c=3, l1_ratio=1, tol=1e-13)", data);
    assert_near(weights_of(lasso)[1], log(5), 1e-7);
    assert_near(fitted_number(lasso, 0, "objective"), 6 * log(1.2) + log(5), 1e-10);
    double w = weights_of(fitted("logistic(c=3, l1_ratio=0.25, tol=1e-13)", data))[1];
    assert_near(6 / (1 + exp(w)), 0.25 + 0.75 * w, 1e-7);
}

TEST(a_fill_and_a_large_offset_change_nothing)
{
    const fsp_data *data = counts(150, 60, 3, false), *far = moved_data(data, 1, 1e6);
    const char *text = "logistic(l1_ratio=0.7, tol=1e-12)";
    const char *scaled = test_format("standardize | %s", text);
    const fsp_model *pairs[][2] = {
        {fitted(scaled, data), fitted(scaled, in_form(data, VALUES_REALS, true))},
        {fitted(text, data), fitted(text, in_form(far, VALUES_FLOATS, false))},
        {fitted(text, data), fitted(text, in_form(far, VALUES_REALS, true))}};
    for (size_t pair = 0; pair < COUNT_OF(pairs); pair++)
        for (size_t k = 0; k < data->classes * data->features; k++)
            assert_near(weights_of(pairs[pair][1])[k], weights_of(pairs[pair][0])[k], 1e-4);
}

TEST(a_path_in_any_order_matches_lone_fits)
{
    const fsp_data *data = in_form(counts(300, 200, 3, true), VALUES_REALS, true);
    const double costs[] = {1, 0.02, 0.3, 0.25, 30, 0.1, 0.27, 1}, ratios[] = {1, 0, 0.5};
    enum { COUNT = COUNT_OF(costs) * COUNT_OF(ratios) };
    const step *steps[COUNT];
    const fsp_model *alone[COUNT];
    fsp_state states[COUNT] = {0};
    for (size_t i = 0; i < COUNT; i++) {
        alone[i] =
            fitted(test_format("logistic(c=%g, l1_ratio=%g)", costs[i / 3], ratios[i % 3]), data);
        steps[i] = alone[i]->fitted.links->step;
    }
    assert_ok(steps_fit(test_run(), steps, COUNT, 0, data, states));
    for (size_t i = 0; i < COUNT; i++) {
        double expected = fitted_number(alone[i], 0, "objective");
        assert_near(*(const double *)state_values(&states[i], "objective"), expected,
                    1e-4 * expected);
        arena_free(&states[i].memory);
    }
}

TEST(the_features_with_weights_are_selected_best_first)
{
    const fsp_data *data = counts(200, 50, 2, false);
    const fsp_model *model = fitted("logistic(c=0.3, l1_ratio=1)", data);
    const double *weights = weights_of(model) + data->features;
    char *text;
    assert_ok(fsp_model_selection(test_context(), model, &text));
    json_t *features = json_object_get(keep_json(text), "features"), *feature;
    size_t rank, used = 0;
    double last = INFINITY;
    json_array_foreach(features, rank, feature)
    {
        double size = fabs(weights[json_integer_value(json_object_get(feature, "index"))]);
        assert_true(size > 0 && size <= last);
        last = size;
    }
    for (size_t j = 0; j < data->features; j++)
        used += weights[j] != 0;
    assert_in_range(used, 2, data->features - 1);
    assert_int_equal(json_array_size(features), used);
}

TEST(an_empty_model_and_an_early_stop_are_reported)
{
    const fsp_data *data = counts(100, 20, 2, false);
    const fsp_model *empty = fitted("logistic(c=1e-4, l1_ratio=1)", data);
    char *text;
    assert_contains(empty->fitted.links->state.note, "raise c");
    assert_near(class_scores(empty, data)[0], 0.5, 1e-12);
    assert_fails(fsp_model_selection(test_context(), empty, &text), FSP_ERROR_USAGE, "selects");
    assert_contains(
        fitted("logistic(l1_ratio=1, max_iter=1, tol=1e-12)", data)->fitted.links->state.note,
        "max_iter");
}

TEST(extreme_scales_are_fitted)
{
    const fsp_data *data = blob_data(60, 5, 3, 5, 1);
    for (int power = 12; power < 100; power += 39) {
        const fsp_data *large = moved_data(data, pow(10, power), 0);
        assert_near(accuracy_on(fitted("logistic(l1_ratio=1)", large), large), 1, 0);
    }
    assert_near(accuracy_on(fitted("logistic(c=1e12, l1_ratio=1e-9)", data), data), 1, 0);
}

RUN_TESTS(TEST_CASE(every_form_reaches_the_minimum),
          TEST_CASE(one_feature_has_the_known_weight_and_objective),
          TEST_CASE(a_fill_and_a_large_offset_change_nothing),
          TEST_CASE(a_path_in_any_order_matches_lone_fits),
          TEST_CASE(the_features_with_weights_are_selected_best_first),
          TEST_CASE(an_empty_model_and_an_early_stop_are_reported),
          TEST_CASE(extreme_scales_are_fitted))
