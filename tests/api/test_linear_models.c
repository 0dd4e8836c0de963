/* Margins, coefficients and importances, which must agree with each other and with predictions. */
#include "support/support.h"

enum { ROWS = 60, FEATURES = 5 };

static double *margins_of(const fsp_model *model, const fsp_data *data)
{
    double *margins = test_zeros(ROWS * data->classes, sizeof *margins);
    assert_ok(fsp_model_margins(test_context(), model, data, margins));
    return margins;
}

TEST(coefficients_give_the_margins_from_the_input)
{
    const char *pipelines[] = {"logistic", "standardize | fisher_score(k=3) | lda | logistic",
                               "impute | pca(components=3) | svm(kernel=linear)"};
    const fsp_data *data = blob_data(ROWS, FEATURES, 2, 1, 1);
    for (size_t k = 0; k < COUNT_OF(pipelines); k++) {
        const fsp_model *model = fitted(pipelines[k], data);
        const double *margins = margins_of(model, data);
        fsp_data *found;
        assert_ok(fsp_model_coefficients(test_context(), model, &found));
        fsp_table table = fsp_data_table(found);
        assert_int_equal(table.rows, 1);
        assert_int_equal(table.features, FEATURES + 1);
        for (size_t i = 0; i < ROWS; i++) {
            double value = table.reals[FEATURES];
            for (size_t j = 0; j < FEATURES; j++)
                value += table.reals[j] * data->reals[i * FEATURES + j];
            assert_near(value, margins[2 * i + 1] - margins[2 * i], 1e-9);
        }
        fsp_data_free(found);
    }
    fsp_data *none;
    assert_fails(fsp_model_coefficients(test_context(), fitted("unit | logistic", data), &none),
                 FSP_ERROR_USAGE, "unit is not linear");
}

TEST(the_predicted_class_has_the_largest_margin)
{
    const char *pipelines[] = {"logistic", "svm", "boost(rounds=5)", "adaboost", "knn(k=3)"};
    const fsp_data *data = blob_data(ROWS, FEATURES, 3, 1, 2);
    for (size_t k = 0; k < COUNT_OF(pipelines); k++) {
        const fsp_model *model = fitted(pipelines[k], data);
        const double *margins = margins_of(model, data);
        int32_t labels[ROWS];
        assert_ok(fsp_model_classify(test_context(), model, data, labels));
        for (size_t i = 0; i < ROWS * 3; i++)
            assert_true(margins[i] <= margins[i / 3 * 3 + (size_t)labels[i / 3]]);
    }
}

TEST(only_the_selected_features_have_importance)
{
    const fsp_model *model = fitted("fisher_score(k=2) | tree", blob_data(ROWS, FEATURES, 3, 1, 3));
    const int32_t *kept = state_values(&model->fitted.links[0].state, "indices");
    double importances[FEATURES], total = 0;
    assert_int_equal(fsp_model_features(model), FEATURES);
    assert_ok(fsp_model_importances(test_context(), model, importances));
    for (size_t j = 0; j < FEATURES; j++)
        total += importances[j];
    assert_near(total, 1, 1e-12);
    assert_near(importances[kept[0]] + importances[kept[1]], 1, 1e-12);
}

RUN_TESTS(TEST_CASE(coefficients_give_the_margins_from_the_input),
          TEST_CASE(the_predicted_class_has_the_largest_margin),
          TEST_CASE(only_the_selected_features_have_importance))
