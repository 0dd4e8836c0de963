#include "support/support.h"

#include <math.h>

/* One Gaussian feature, whose mean is `gap` in class 1 and 0 in class 0. */
static fsp_data *two_gaussians(size_t rows, double share, double gap, uint64_t seed)
{
    double *values = test_zeros(rows, sizeof *values);
    int32_t *labels = test_zeros(rows, sizeof *labels);
    random_stream random = {seed};
    for (size_t row = 0; row < rows; row++) {
        labels[row] = (double)row < share * (double)rows;
        values[row] = random_normal(&random) + gap * labels[row];
    }
    return real_data(rows, 1, values, labels);
}

/* The mean distance of the probabilities from those of Bayes's rule. */
static double error_of(const fsp_model *model, const fsp_data *data, double share, double gap)
{
    const double *scores = class_scores(model, data);
    double error = 0;
    for (size_t row = 0; row < data->rows; row++) {
        double odds = share / (1 - share) * exp(gap * (data->reals[row] - gap / 2));
        error += fabs(scores[2 * row + 1] - odds / (1 + odds));
    }
    return error / (double)data->rows;
}

static double recall_of(const fsp_model *model, const fsp_data *data, int32_t label)
{
    const fsp_prediction *named = predicted(model, data);
    double found = 0, rows = 0;
    for (size_t row = 0; row < data->rows; row++) {
        rows += data->labels[row] == label;
        found += data->labels[row] == label && named[row].label == label;
    }
    return found / rows;
}

static fsp_model *saved_and_loaded(const fsp_model *model)
{
    const char *path = temporary_path("blend.fsp");
    fsp_model *loaded;
    assert_ok(fsp_model_save(test_context(), model, path));
    assert_ok(fsp_model_load(test_context(), path, &loaded));
    return keep_model(loaded);
}

/* Naive Bayes counts four copies of a feature four times. */
TEST(calibration_undoes_counting_evidence_four_times)
{
    const char *member = "concat([standardize], [standardize], [standardize], [standardize]) | "
                         "naive_bayes";
    fsp_data *train = two_gaussians(4000, 0.3, 1.5, 1), *test = two_gaussians(1000, 0.3, 1.5, 2);
    fsp_model *model = fitted(test_format("calibrate([%s])", member), train);
    assert_true(error_of(fitted(member, train), test, 0.3, 1.5) > 0.1);
    assert_true(error_of(model, test, 0.3, 1.5) < 0.03);
    assert_near(*(const double *)fitted_array(model, 0, "temperatures")->values, 4, 0.7);
}

TEST(a_rare_class_is_named_and_keeps_its_probability)
{
    fsp_data *train = two_gaussians(5000, 0.02, 1.5, 1), *test = two_gaussians(5000, 0.02, 1.5, 2);
    fsp_model *model = saved_and_loaded(fitted("calibrate([logistic])", train));
    fsp_model *plain = fitted("calibrate([logistic], favour_rare=false)", train);
    assert_true(error_of(model, test, 0.02, 1.5) < 0.005);
    assert_memory_equal(class_scores(model, test), class_scores(plain, test),
                        2 * test->rows * sizeof(double));
    /* At the midpoint, both are the normal distribution function of 0.75. */
    assert_near(recall_of(model, test, 1), 0.773, 0.1);
    assert_near(recall_of(model, test, 0), 0.773, 0.05);
    assert_true(recall_of(plain, test, 1) < 0.15);
}

TEST(a_member_without_weight_is_neither_fitted_nor_saved)
{
    fsp_data *data = blob_data(600, 12, 4, 1.5, 1);
    fsp_model *model = fitted("blend([fisher_score(k=1) | tree], [logistic])", data);
    const double *weights = fitted_array(model, 0, "weights")->values;
    assert_near(weights[0], 0, 0);
    assert_near(weights[1], 1, 1e-12);
    fsp_model *loaded = saved_and_loaded(model);
    assert_true(chain_last_state(&loaded->fitted)->members.chains[0].left_out);
    assert_memory_equal(class_scores(model, data), class_scores(loaded, data),
                        4 * data->rows * sizeof(double));
}

/* The labels are noise, but the rows of a group are alike, so a neighbour knows them. */
TEST(groups_stay_whole_in_the_inner_folds)
{
    fsp_data *centres = blob_data(100, 5, 2, 0, 1), *data = blob_data(400, 5, 2, 0, 2);
    int32_t *groups = test_zeros(400, sizeof *groups);
    for (size_t k = 0; k < 2000; k++) {
        ((double *)data->reals)[k] = centres->reals[k % 500] + 0.01 * data->reals[k];
        groups[k / 5] = (int32_t)(k / 5 % 100);
    }
    const char *pipeline = "calibrate([knn])";
    assert_true(*(double *)fitted_array(fitted(pipeline, data), 0, "log_losses")->values < 0.1);
    data->groups = groups;
    assert_true(*(double *)fitted_array(fitted(pipeline, data), 0, "log_losses")->values > 0.6);
}

TEST(weights_count_as_rows)
{
    fsp_data *train = two_gaussians(4000, 0.5, 1, 1), *test = two_gaussians(1000, 0.5, 1, 2);
    double *weights = test_zeros(train->rows, sizeof *weights);
    for (size_t row = 0; row < train->rows; row++)
        weights[row] = train->labels[row] ? 3 : 1;
    train->weights = weights;
    assert_true(error_of(fitted("calibrate([logistic])", train), test, 0.75, 1) < 0.02);
}

TEST(a_class_that_weights_make_light_is_not_favoured)
{
    fsp_data *data = two_gaussians(1000, 0.5, 1, 1);
    double *weights = test_zeros(data->rows, sizeof *weights);
    for (size_t row = 0; row < data->rows; row++)
        weights[row] = data->labels[row] ? 0.01 : 1;
    data->weights = weights;
    assert_true(recall_of(fitted("calibrate([logistic])", data), data, 1) < 0.05);
}

TEST(the_default_takes_one_or_two_rows_of_many_classes)
{
    const size_t sizes[][2] = {{2, 2}, {3, 2}, {4, 2}, {150, 150}, {300, 150}};
    for (size_t i = 0; i < COUNT_OF(sizes); i++) {
        fsp_data *train = blob_data(sizes[i][0], 60, sizes[i][1], 4, 1);
        fsp_model *model = fitted(fsp_default_pipeline(train), train);
        assert_true(accuracy_on(model, blob_data(300, 60, sizes[i][1], 4, 2)) > 0.9);
    }
}

TEST(the_default_names_the_feature_that_matters_and_fills_a_probes_gap)
{
    fsp_data *data = blob_data(200, 60, 2, 0, 1);
    for (size_t row = 0; row < data->rows; row++)
        ((double *)data->reals)[row * 60 + 41] += 4 * data->labels[row];
    fsp_model *model = fitted(fsp_default_pipeline(data), data);
    char *json;
    int index;
    assert_ok(fsp_model_describe(test_context(), model, &json));
    assert_int_equal(json_unpack(keep_json(json), "{s[{} {} {s[{si}]}]}", "stages", "important",
                                 "index", &index),
                     0);
    assert_int_equal(index, 41);
    ((double *)data->reals)[3] = NAN;
    data->missing = true;
    assert_true(accuracy_on(model, data) > 0.95);
}

RUN_TESTS(TEST_CASE(calibration_undoes_counting_evidence_four_times),
          TEST_CASE(a_rare_class_is_named_and_keeps_its_probability),
          TEST_CASE(a_member_without_weight_is_neither_fitted_nor_saved),
          TEST_CASE(groups_stay_whole_in_the_inner_folds), TEST_CASE(weights_count_as_rows),
          TEST_CASE(a_class_that_weights_make_light_is_not_favoured),
          TEST_CASE(the_default_takes_one_or_two_rows_of_many_classes),
          TEST_CASE(the_default_names_the_feature_that_matters_and_fills_a_probes_gap))
