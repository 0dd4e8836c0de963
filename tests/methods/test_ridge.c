#include "data/moments.h"
#include "methods/project/class_targets.h"
#include "support/support.h"

/* The objective's gradient, (W X' - H') X + r W, is zero. */
static void assert_optimal(const fsp_data *data)
{
    fsp_run *run = test_run();
    const state_array *stored =
        fitted_array(fitted("ridge(penalty=0.2, scale=none)", data), 0, "components");
    assert_int_equal(stored->rows, data->classes);
    matrix weights = matrix_of(stored->values, stored->rows, stored->columns), centred, errors;
    double *means, scatter = 0;
    assert_ok(column_means(run, data, &means));
    assert_ok(centred_matrix(run, data, means, &centred));
    for (size_t j = 0; j < data->rows * data->features; j++)
        scatter += centred.values[j] * centred.values[j];
    assert_ok(class_targets(run, data, &errors));
    matrix_multiply(run, 1, centred, transposed(weights), -1, errors);
    matrix_multiply(run, 1, transposed(errors), centred, 0.2 * scatter / (double)data->rows,
                    weights);
    for (size_t j = 0; j < weights.rows * weights.columns; j++)
        assert_near(weights.values[j], 0, 1e-9);
}

TEST(wide_data_reaches_the_optimum)
{
    assert_optimal(moved_data(blob_data(14, 40, 4, 1, 1), 3, 50));
}

TEST(tall_data_reaches_the_optimum)
{
    assert_optimal(moved_data(blob_data(61, 9, 4, 1, 1), 3, 50));
}

TEST(identical_samples_are_refused)
{
    assert_fails(try_fit("ridge", moved_data(blob_data(8, 3, 2, 1, 1), 0, 0.1), NULL),
                 FSP_ERROR_DATA, "are the same");
}

RUN_TESTS(TEST_CASE(wide_data_reaches_the_optimum), TEST_CASE(tall_data_reaches_the_optimum),
          TEST_CASE(identical_samples_are_refused))
