#include "support/support.h"

TEST(rows_get_length_one_and_zeros_stay)
{
    const double values[] = {3, -4, 0, 0};
    fsp_data *data = real_data(2, 2, values, NULL);
    const double *scaled = transformed(fitted("unit", data), data)->reals;
    const double expected[] = {0.6, -0.8, 0, 0};
    for (size_t i = 0; i < COUNT_OF(expected); i++)
        assert_near(scaled[i], expected[i], 1e-15);
}

RUN_TESTS(TEST_CASE(rows_get_length_one_and_zeros_stay))
