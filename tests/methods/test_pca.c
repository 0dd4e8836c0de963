#include "support/support.h"

#include "data/moments.h"
#include "linalg/eigen.h"

static matrix covariance_of(const fsp_data *data)
{
    double *means;
    matrix centred, covariance;
    assert_ok(column_means(test_run(), data, &means));
    assert_ok(centred_matrix(test_run(), data, means, &centred));
    assert_ok(matrix_new(test_run(), data->features, data->features, &covariance));
    matrix_multiply(test_run(), 1.0 / (double)(data->rows - 1), transposed(centred), centred, 0,
                    covariance);
    return covariance;
}

static size_t outputs_of(const char *pipeline, const fsp_data *data)
{
    return fitted_array(fitted(pipeline, data), 0, "components")->rows;
}

/* Column j has a spread that falls with j, so that the eigenvalues stand apart. */
static fsp_data *fading_data(size_t rows, size_t features)
{
    random_stream stream = {rows};
    double *values = test_zeros(rows * features, sizeof *values);
    for (size_t i = 0; i < rows * features; i++)
        values[i] = 3 + random_normal(&stream) / (double)(1 + i % features);
    return real_data(rows, features, values, NULL);
}

static void check_against_covariance(const fsp_data *data, size_t count)
{
    const fsp_model *model = fitted(test_format("pca(components=%zu)", count), data);
    const double *variances = fitted_array(model, 0, "variances")->values;
    const double *components = fitted_array(model, 0, "components")->values;
    matrix axes = covariance_of(data);
    double *expected = test_zeros(axes.rows, sizeof *expected), total = 0, kept = 0;
    assert_ok(symmetric_eigen(test_run(), axes, expected));
    for (size_t k = 0; k < axes.rows; k++)
        total += expected[k];
    for (size_t k = 0; k < count; k++) {
        const double *axis = matrix_row(axes, k);
        size_t largest = 0;
        for (size_t j = 0; j < axes.columns; j++)
            largest = fabs(axis[j]) > fabs(axis[largest]) ? j : largest;
        for (size_t j = 0; j < axes.columns; j++)
            assert_near(components[k * axes.columns + j], copysign(1, axis[largest]) * axis[j],
                        1e-6);
        assert_near(variances[k] / expected[k], 1, 1e-9);
        kept += expected[k];
    }
    assert_near(fitted_number(model, 0, "total_variance") / total, 1, 1e-10);
    assert_near(fitted_number(model, 0, "explained"), kept / total, 1e-10);
}

TEST(components_are_the_eigenvectors_of_the_covariance_in_every_shape)
{
    const size_t cases[][3] = {{150, 4, 4},    {2100, 9, 5},  {12, 600, 11},
                               {40, 40, 20},   {330, 400, 6}, {400, 330, 6},
                               {330, 400, 90}, {760, 700, 2}, {700, 760, 2}};
    for (size_t i = 0; i < COUNT_OF(cases); i++)
        check_against_covariance(fading_data(cases[i][0], cases[i][1]), cases[i][2]);
}

/* The last has one eigenvalue so large that products in floats would blur the rest. */
TEST(a_few_components_of_large_floats_are_those_of_the_same_values_as_doubles)
{
    const double first_spreads[] = {1, 1e5};
    for (size_t s = 0; s < COUNT_OF(first_spreads); s++) {
        fsp_data *data = fading_data(760, 700);
        double *values = (double *)data->reals;
        for (size_t k = 0; k < data->rows * data->features; k++)
            values[k] = (float)(values[k] * (k % data->features ? 1 : first_spreads[s]));
        const fsp_model *exact = fitted("pca(components=5)", data);
        const fsp_model *model = fitted("pca(components=5)", in_form(data, VALUES_FLOATS, false));
        const double *variances = fitted_array(model, 0, "variances")->values;
        const double *expected = fitted_array(exact, 0, "variances")->values;
        for (size_t k = 0; k < 5; k++)
            assert_near(variances[k] / expected[k], 1, 1e-6);
        const double *components = fitted_array(model, 0, "components")->values;
        expected = fitted_array(exact, 0, "components")->values;
        for (size_t k = 0; k < 5 * data->features; k++)
            assert_near(components[k], expected[k], 1e-4);
    }
}

TEST(bytes_are_read_as_their_values)
{
    uint8_t pixels[20 * 300];
    random_stream stream = {1};
    for (size_t i = 0; i < COUNT_OF(pixels); i++)
        pixels[i] = (uint8_t)random_bits(&stream);
    check_against_covariance(table_data((fsp_table){20, 300, .bytes = pixels}), 5);
    check_against_covariance(table_data((fsp_table){300, 20, .bytes = pixels}), 5);
}

/* Shares of the variance: 16, 4 and 1 in 21. */
static fsp_data *three_axes(void)
{
    static const double values[] = {4, 0, 0, -4, 0, 0, 0, 2, 0, 0, -2, 0, 0, 0, 1, 0, 0, -1};
    return real_data(6, 3, values, NULL);
}

TEST(variance_keeps_the_fewest_that_reach_the_share)
{
    assert_int_equal(outputs_of("pca(variance=0.7)", three_axes()), 1);
    assert_int_equal(outputs_of("pca", three_axes()), 2);
    assert_int_equal(outputs_of(test_format("pca(variance=%.17g)", 20.0 / 21), three_axes()), 2);
    assert_int_equal(outputs_of("pca(variance=0.96)", three_axes()), 3);
    assert_int_equal(outputs_of("pca(variance=1)", fading_data(9, 30)), 8);
}

TEST(skip_drops_the_first_components)
{
    const fsp_model *model = fitted("pca(components=2, skip=1)", three_axes());
    const double expected[] = {0, 1, 0, 0, 0, 1};
    const double *components = fitted_array(model, 0, "components")->values;
    for (size_t i = 0; i < COUNT_OF(expected); i++)
        assert_near(components[i], expected[i], 1e-12);
    assert_near(fitted_number(model, 0, "explained"), 5.0 / 21, 1e-12);
    assert_int_equal(outputs_of("pca(skip=1)", three_axes()), 1);
    fsp_model *none;
    assert_fails(try_fit("pca(skip=3)", three_axes(), &none), FSP_ERROR_DATA, "has only 3");
}

TEST(whitening_data_of_rank_two_gives_two_components_of_variance_one)
{
    const fsp_data *factors = blob_data(1000, 2, 1, 0, 1), *mixing = blob_data(2, 10, 1, 0, 2);
    matrix product;
    assert_ok(matrix_new(test_run(), 1000, 10, &product));
    matrix_multiply(test_run(), 1, matrix_of(factors->reals, 1000, 2),
                    matrix_of(mixing->reals, 2, 10), 0, product);
    const fsp_data *data = real_data(1000, 10, product.values, NULL);
    const fsp_model *model = fitted("pca(components=10, whiten=true)", data);
    assert_contains(model->fitted.links[0].state.note, "rank");
    matrix covariance = covariance_of(transformed(model, data));
    assert_int_equal(covariance.rows, 2);
    for (size_t i = 0; i < 4; i++)
        assert_near(covariance.values[i], i % 3 == 0, 1e-10);
    assert_int_equal(outputs_of("pca(variance=1, whiten=true)", moved_data(data, 1, 1e6)), 2);
}

TEST(scale_and_shift_change_nothing)
{
    for (size_t features = 8; features < 100; features *= 8) {
        const fsp_data *data = fading_data(30, features);
        const double *expected = transformed(fitted("pca(whiten=true)", data), data)->reals;
        const fsp_data *moved[] = {moved_data(data, 1e-7, 0), moved_data(data, 1000, 1e9)};
        for (size_t m = 0; m < COUNT_OF(moved); m++) {
            const fsp_data *actual = transformed(fitted("pca(whiten=true)", moved[m]), moved[m]);
            for (size_t i = 0; i < actual->rows * actual->features; i++)
                assert_near(actual->reals[i], expected[i], 1e-6);
        }
    }
}

TEST(constant_columns_get_no_weight_and_constant_data_gives_zero)
{
    const double values[] = {0.1, 1, 0.1, 2, 0.1, 6};
    const fsp_data *data = real_data(3, 2, values, NULL);
    const state_array *axes = fitted_array(fitted("pca(components=2)", data), 0, "components");
    assert_int_equal(axes->rows, 1);
    assert_near(((const double *)axes->values)[0], 0, 0);
    const fsp_data *constant[] = {moved_data(data, 0, 0.1), real_data(1, 2, values, NULL)};
    for (size_t i = 0; i < COUNT_OF(constant); i++) {
        const fsp_model *model = fitted("pca(whiten=true)", constant[i]);
        assert_contains(model->fitted.links[0].state.note, "constant");
        assert_near(transformed(model, data)->reals[2], 0, 0);
    }
}

TEST(more_components_than_features_are_refused)
{
    fsp_model *model;
    assert_fails(try_fit("pca(components=5)", three_axes(), &model), FSP_ERROR_DATA,
                 "5 components, but there are only 3 features");
}

RUN_TESTS(TEST_CASE(components_are_the_eigenvectors_of_the_covariance_in_every_shape),
          TEST_CASE(a_few_components_of_large_floats_are_those_of_the_same_values_as_doubles),
          TEST_CASE(bytes_are_read_as_their_values),
          TEST_CASE(variance_keeps_the_fewest_that_reach_the_share),
          TEST_CASE(skip_drops_the_first_components),
          TEST_CASE(whitening_data_of_rank_two_gives_two_components_of_variance_one),
          TEST_CASE(scale_and_shift_change_nothing),
          TEST_CASE(constant_columns_get_no_weight_and_constant_data_gives_zero),
          TEST_CASE(more_components_than_features_are_refused))
