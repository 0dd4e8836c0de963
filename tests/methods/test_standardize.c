#include "support/support.h"

TEST(columns_get_mean_zero_and_variance_one_at_any_scale_and_shift)
{
    const double moves[][2] = {{1, 0}, {1e-7, 0}, {1, 1e9}};
    for (size_t m = 0; m < COUNT_OF(moves); m++) {
        fsp_data *data = moved_data(blob_data(50, 7, 3, 2, 1), moves[m][0], moves[m][1]);
        const double *values = transformed(fitted("standardize", data), data)->reals;
        for (size_t j = 0; j < data->features; j++) {
            double sum = 0, squares = 0;
            for (size_t i = 0; i < data->rows; i++) {
                sum += values[i * data->features + j];
                squares += pow(values[i * data->features + j], 2);
            }
            assert_near(sum / (double)data->rows, 0, 1e-6);
            assert_near(squares / (double)data->rows, 1, 1e-12);
        }
    }
}

TEST(new_rows_use_the_training_moments_and_constant_columns_give_zero)
{
    const double train[] = {1, 0.1, 0.3, 5, 0.1, 0.1 + 0.2}, probe[] = {9, -7, 7};
    const fsp_model *model = fitted("standardize", real_data(2, 3, train, NULL));
    const double expected[] = {3, 0, 0};
    assert_memory_equal(transformed(model, real_data(1, 3, probe, NULL))->reals, expected,
                        sizeof expected);
}

RUN_TESTS(TEST_CASE(columns_get_mean_zero_and_variance_one_at_any_scale_and_shift),
          TEST_CASE(new_rows_use_the_training_moments_and_constant_columns_give_zero))
