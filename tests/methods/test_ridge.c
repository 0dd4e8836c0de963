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

/* Repeated columns and the least penalty leave floats too little to refine. */
TEST(large_floats_give_the_weights_of_the_same_values_as_doubles)
{
    const size_t shapes[][2] = {{700, 520}, {520, 700}};
    const char *pipelines[] = {"ridge", "ridge(penalty=1e-3)", "ridge(penalty=1e-8)"};
    for (size_t s = 0; s < COUNT_OF(shapes); s++) {
        fsp_data *data = blob_data(shapes[s][0], shapes[s][1], 3, 1, 1);
        double *values = (double *)data->reals;
        for (size_t k = 0; k < data->rows * data->features; k++)
            values[k] = k % 2 ? values[k - 1] : (float)(values[k] * (double)(1 + k % 10));
        const fsp_data *floats = in_form(data, VALUES_FLOATS, false);
        for (size_t p = 0; p < COUNT_OF(pipelines); p++) {
            const double *found =
                fitted_array(fitted(pipelines[p], floats), 0, "components")->values;
            const double *exact = fitted_array(fitted(pipelines[p], data), 0, "components")->values;
            double error = 0, size = 0;
            for (size_t k = 0; k < 3 * data->features; k++) {
                error += (found[k] - exact[k]) * (found[k] - exact[k]);
                size += exact[k] * exact[k];
            }
            assert_near(sqrt(error / size), 0, 1e-7);
        }
    }
}

RUN_TESTS(TEST_CASE(large_floats_give_the_weights_of_the_same_values_as_doubles),
          TEST_CASE(wide_data_reaches_the_optimum), TEST_CASE(tall_data_reaches_the_optimum),
          TEST_CASE(identical_samples_are_refused))
