#include "support/support.h"

/* Columns: constant; equal class means; means 1 and 5 with variance 1; constant in each class. */
static fsp_data *four_kinds(void)
{
    static const double values[] = {0.1, 1, 0, 0.7, 0.1, 3, 2, 0.7, 0.1, 3, 4, 0.9, 0.1, 1, 6, 0.9};
    static const int32_t labels[] = {0, 0, 1, 1};
    return real_data(4, 4, values, labels);
}

TEST(a_perfect_feature_is_first_and_a_constant_one_last)
{
    const fsp_model *model = fitted("fisher_score(k=4)", four_kinds());
    const int32_t order[] = {3, 2, 1, 0};
    assert_memory_equal(fitted_array(model, 0, "indices")->values, order, sizeof order);
    const double *scores = fitted_array(model, 0, "scores")->values;
    assert_true(isfinite(scores[0]) && scores[0] > scores[1]);
    assert_near(scores[1], 4, 1e-15);
    assert_near(scores[2], 0, 0);
    assert_near(scores[3], 0, 0);
}

TEST(half_the_features_are_kept_by_default)
{
    const fsp_data *kept = transformed(fitted("fisher_score", four_kinds()), four_kinds());
    const double expected[] = {0.7, 0, 0.7, 2, 0.9, 4, 0.9, 6};
    assert_int_equal(kept->features, 2);
    assert_memory_equal(kept->reals, expected, sizeof expected);
}

TEST(scale_and_shift_leave_the_ranking)
{
    fsp_data *data = blob_data(60, 30, 4, 1, 1);
    const char *pipeline = "fisher_score(fraction=1)";
    const void *plain = fitted_array(fitted(pipeline, data), 0, "indices")->values;
    const fsp_data *moved[] = {moved_data(data, 1e-7, 0), moved_data(data, 1, 1e9)};
    for (size_t m = 0; m < COUNT_OF(moved); m++)
        assert_memory_equal(fitted_array(fitted(pipeline, moved[m]), 0, "indices")->values, plain,
                            data->features * sizeof(int32_t));
}

TEST(too_many_features_and_one_class_are_refused)
{
    fsp_model *model;
    assert_fails(try_fit("fisher_score(k=5)", blob_data(6, 3, 2, 1, 1), &model), FSP_ERROR_DATA,
                 "5 features, but there are only 3");
    assert_fails(try_fit("fisher_score", blob_data(6, 3, 1, 1, 1), &model), FSP_ERROR_DATA,
                 "one class");
}

RUN_TESTS(TEST_CASE(a_perfect_feature_is_first_and_a_constant_one_last),
          TEST_CASE(half_the_features_are_kept_by_default),
          TEST_CASE(scale_and_shift_leave_the_ranking),
          TEST_CASE(too_many_features_and_one_class_are_refused))
