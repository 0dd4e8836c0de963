#include "solvers/logistic/loss.h"
#include "support/support.h"

#include <math.h>

/* The objective from its definition, in long double. */
static double objective(const fsp_data *data, double c, const double *mean, const double *weights,
                        const double *offsets)
{
    long double total = 0;
    for (size_t i = 0; i < data->rows; i++) {
        long double sum = 0, own = 0;
        for (size_t k = 0; k < data->classes; k++) {
            long double margin = offsets[k];
            for (size_t j = 0; j < data->features; j++)
                margin += weights[k * data->features + j] *
                          (data->reals[i * data->features + j] - mean[j]);
            sum += expl(margin);
            own = (int32_t)k == data->labels[i] ? margin : own;
        }
        total += c * (data->weights ? data->weights[i] : 1) * (logl(sum) - own);
    }
    for (size_t j = 0; j < data->classes * data->features; j++)
        total += weights[j] * weights[j] / 2;
    return (double)total;
}

static const double *array_of(const fsp_model *model, const char *name)
{
    return fitted_array(model, 0, name)->values;
}

static double objective_of(const fsp_model *model, const fsp_data *data, double c)
{
    return objective(data, c, array_of(model, "mean"), array_of(model, "components"),
                     array_of(model, "offsets"));
}

/* At the minimum, each class's residuals sum to 0 and its weights are -X' times them. */
static void assert_stationary(const fsp_model *model, const fsp_data *data, double c)
{
    const double *scores = class_scores(model, data), *weights = array_of(model, "components");
    const double *mean = array_of(model, "mean");
    for (size_t k = data->classes == 2; k < data->classes; k++)
        for (size_t j = 0; j <= data->features; j++) {
            bool intercept = j == data->features;
            double slope = intercept ? 0 : weights[k * data->features + j], size = 1e-9;
            for (size_t i = 0; i < data->rows; i++) {
                double residual = scores[i * data->classes + k] - ((int32_t)k == data->labels[i]);
                double term = c * (data->weights ? data->weights[i] : 1) * residual *
                              (intercept ? 1 : data->reals[i * data->features + j] - mean[j]);
                slope += term;
                size += fabs(term);
            }
            assert_near(slope, 0, 1e-3 * size);
        }
}

static void assert_solves(const fsp_data *data, double c)
{
    const fsp_model *precise = fitted(test_format("logistic(c=%g, tol=1e-13)", c), data);
    double least = objective_of(precise, data, c);
    assert_stationary(precise, data, c);
    assert_near(fitted_number(precise, 0, "objective"), least, 1e-7 * least);
    const fsp_model *usual = fitted(test_format("logistic(c=%g)", c), data);
    assert_near(objective_of(usual, data, c), least, 2e-4 * least);
    const fsp_model *sparse =
        fitted(test_format("logistic(c=%g)", c), in_form(data, VALUES_REALS, true));
    assert_near(objective_of(sparse, data, c), least, 2e-4 * least);
    assert_null(precise->fitted.links->state.note);
    assert_null(usual->fitted.links->state.note);
}

/* Keeps about one value in 16; the others become a value of the column's own. */
static fsp_data *sparse_data(size_t rows, size_t features, size_t classes)
{
    fsp_data *data = blob_data(rows, features, classes, 1, 1);
    double *values = (double *)data->reals;
    for (size_t i = 0; i < rows * features; i++)
        values[i] = (seed_mix(7, i) % 16 ? 0 : values[i]) + (double)(i % features % 3);
    return data;
}

TEST(derivatives_match_finite_differences)
{
    enum { ROWS = 5 };
    const double h = 1e-4, weights[ROWS] = {1, 2, 0, 0.5, 3};
    for (size_t columns = 1; columns <= 3; columns += 2) {
        const fsp_data *margins = blob_data(ROWS, columns, max_size(columns, 2), 2, 1);
        const double *direction = blob_data(ROWS, columns, 2, 1, 2)->reals;
        logistic_loss loss = {margins->labels,
                              weights,
                              0.7,
                              matrix_of(margins->reals, ROWS, columns),
                              matrix_of(direction, ROWS, columns),
                              matrix_of(test_zeros(ROWS * columns, sizeof(double)), ROWS, columns),
                              test_zeros(ROWS, sizeof(double))};
        line_point before, at, after;
        assert_ok(loss_at(test_run(), &loss, 0.5 - h, &before));
        assert_ok(loss_at(test_run(), &loss, 0.5 + h, &after));
        assert_ok(loss_at(test_run(), &loss, 0.5, &at));
        double slope = 0;
        for (size_t i = 0; i < ROWS * columns; i++)
            slope += loss.residuals.values[i] * direction[i];
        assert_near(slope, (after.value - before.value) / (2 * h), 1e-6);
        assert_near(at.slope, slope, 1e-12);
        assert_near(at.curvature, (after.slope - before.slope) / (2 * h), 1e-6);
    }
}

TEST(tall_wide_and_sparse_data_reach_the_minimum)
{
    for (size_t classes = 2; classes <= 4; classes += 2) {
        assert_solves(blob_data(600, 7, classes, 0.5, 1), 1);
        assert_solves(blob_data(30, 90, classes, 0.2, 1), 10);
        assert_solves(sparse_data(140, 300, classes), 1);
        assert_solves(sparse_data(700, 130, classes), 0.1);
    }
}

TEST(the_dual_reaches_the_minimum_or_gives_way)
{
    enum { ROWS = 200, FEATURES = 900 };
    fsp_data *data = sparse_data(ROWS, FEATURES, 2);
    double *weights = test_zeros(ROWS, sizeof *weights);
    for (size_t i = 0; i < ROWS; i++)
        weights[i] = (double)(i % 5) * (data->labels[i] ? 0.1 : 1);
    data->weights = weights;
    for (size_t k = 0; k < data->rows * FEATURES; k++)
        ((double *)data->reals)[k] -= (double)(k % FEATURES % 3);
    const fsp_data *sparse = in_form(data, VALUES_REALS, true);
    for (int power = -8; power <= 8; power += 2) {
        double c = pow(10, power);
        double least =
            objective_of(fitted(test_format("logistic(c=%g, tol=1e-12)", c), data), data, c);
        const fsp_model *model = fitted(test_format("logistic(c=%g)", c), sparse);
        assert_near(objective_of(model, data, c), least, 1e-4 * least);
        assert_near(fitted_number(model, 0, "objective"), least, 1e-4 * least);
    }
}

/* The second time, a feature that three rows have is lost on the sample. */
TEST(a_hessian_from_a_sample_of_the_rows_reaches_the_minimum)
{
    fsp_data *data = blob_data(4500, 130, 2, 0.1, 1);
    double *values = (double *)data->reals;
    for (int rare = 0; rare < 2; rare++) {
        for (size_t i = 0; rare && i < data->rows; i++)
            values[i * data->features] = i < 3 ? 1000 : 0;
        const fsp_model *model = fitted("logistic", data);
        double least = objective_of(fitted("logistic(tol=1e-13)", data), data, 1);
        assert_near(objective_of(model, data, 1), least, 1e-4 * least);
        assert_true(fitted_number(model, 0, "iterations") <= 20);
    }
}

TEST(floats_far_from_zero_and_a_fill_reach_the_minimum)
{
    for (size_t classes = 2; classes <= 9; classes += 7) {
        fsp_data *data = sparse_data(300, 400, classes);
        double *values = (double *)data->reals;
        for (size_t k = 0; k < data->rows * data->features; k++)
            values[k] = (float)(values[k] + 1e4);
        double least = objective_of(fitted("logistic(tol=1e-13)", data), data, 1);
        assert_near(objective_of(fitted("logistic", in_form(data, VALUES_FLOATS, false)), data, 1),
                    least, 2e-4 * least);

        for (size_t k = 0; k < data->rows * data->features; k++)
            values[k] -= 1e4 + (double)(k % data->features % 3);
        const fsp_data *sparse = in_form(data, VALUES_REALS, true);
        least = fitted_number(fitted("standardize | logistic(tol=1e-13)", data), 1, "objective");
        assert_near(fitted_number(fitted("standardize | logistic", sparse), 1, "objective"), least,
                    2e-4 * least);
    }
}

TEST(columns_in_any_units_reach_the_minimum)
{
    const size_t shapes[][2] = {{200, 6}, {20, 40}};
    for (size_t shape = 0; shape < COUNT_OF(shapes); shape++) {
        fsp_data *data = blob_data(shapes[shape][0], shapes[shape][1], 3, 0.5, 1);
        double *values = (double *)data->reals;
        for (size_t i = 0; i < data->rows; i++) {
            values[i * data->features] *= 1e9;
            values[i * data->features + 1] += 1e9;
            values[i * data->features + 2] *= 1e-6;
        }
        assert_solves(data, 1);
    }
}

TEST(sample_weights_scale_the_loss)
{
    for (size_t classes = 2; classes <= 3; classes++) {
        fsp_data *data = blob_data(40, classes == 2 ? 60 : 5, classes, 0.5, 1);
        double *weights = test_zeros(data->rows, sizeof *weights);
        for (size_t i = 0; i < data->rows; i++)
            weights[i] = (double)(i % 5);
        data->weights = weights;
        assert_solves(data, 2);
    }
}

/* The minimum of 2 log(1 + exp(-w)) + w^2 / 2 is where w (1 + exp(w)) = 2. */
TEST(two_classes_have_one_penalised_row)
{
    const fsp_data *data = real_data(2, 1, (double[]){-1, 1}, (int32_t[]){0, 1});
    const double *weights = array_of(fitted("logistic(tol=1e-12)", data), "components");
    assert_near(weights[0], 0, 0);
    assert_near(weights[1] * (1 + exp(weights[1])), 2, 1e-6);
}

TEST(extreme_scales_are_fitted)
{
    const fsp_data *data = blob_data(60, 5, 3, 5, 1), *large = moved_data(data, 1e12, 0);
    assert_near(accuracy_on(fitted("logistic", large), large), 1, 0);
    assert_near(class_scores(fitted("logistic", moved_data(data, 1e-200, 0)), data)[0], 1.0 / 3,
                1e-9);
    const fsp_data *huge = moved_data(blob_data(12, 30, 3, 5, 1), 1e90, 0);
    assert_near(accuracy_on(fitted("logistic", huge), huge), 1, 0);
}

TEST(an_early_stop_is_reported)
{
    const fsp_model *model = fitted("logistic(max_iter=2)", blob_data(60, 5, 3, 2, 1));
    assert_near(fitted_number(model, 0, "iterations"), 2, 0);
    assert_contains(model->fitted.links->state.note, "max_iter");
}

RUN_TESTS(TEST_CASE(derivatives_match_finite_differences),
          TEST_CASE(tall_wide_and_sparse_data_reach_the_minimum),
          TEST_CASE(the_dual_reaches_the_minimum_or_gives_way),
          TEST_CASE(a_hessian_from_a_sample_of_the_rows_reaches_the_minimum),
          TEST_CASE(floats_far_from_zero_and_a_fill_reach_the_minimum),
          TEST_CASE(columns_in_any_units_reach_the_minimum),
          TEST_CASE(sample_weights_scale_the_loss), TEST_CASE(two_classes_have_one_penalised_row),
          TEST_CASE(extreme_scales_are_fitted), TEST_CASE(an_early_stop_is_reported))
