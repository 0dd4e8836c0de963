/* Projections of data that is large and sparse enough to be solved by scans, against the same
 * values held dense, which go through Gram matrices and Newton's method. */
#include "support/support.h"

#include "data/values.h"

#include <math.h>

/* Words of falling frequency, some of which go with a class. The first column is a measurement at
 * `offset`, the last is empty, and so is row 5. */
static fsp_data *words(size_t rows, size_t features, double offset)
{
    double *values = test_zeros(rows * features, sizeof *values);
    int32_t *labels = test_zeros(rows, sizeof *labels);
    random_stream stream = {rows};
    for (size_t i = 0; i < rows; i++) {
        labels[i] = (int32_t)(i % 3);
        for (size_t word = 0; i != 5 && word < 10; word++) {
            size_t j = (size_t)(pow(random_uniform(&stream), 3) * (double)(features - 5));
            values[i * features + 1 + j + (word < 3 ? i % 3 : 0)]++;
        }
        values[i * features] =
            offset ? offset + round(4 * random_normal(&stream)) / 4 + labels[i] : 0;
    }
    return real_data(rows, features, values, labels);
}

static void check_same_outputs(const char *pipeline, const fsp_data *dense, const fsp_data *other,
                               double tolerance)
{
    const fsp_data *expected = transformed(fitted(pipeline, dense), dense);
    const fsp_data *actual = transformed(fitted(pipeline, other), other);
    assert_int_equal(actual->features, expected->features);
    double largest = 0;
    for (size_t k = 0; k < expected->rows * expected->features; k++)
        largest = fmax(largest, fabs(expected->reals[k]));
    assert_true(largest > 0);
    for (size_t k = 0; k < expected->rows * expected->features; k++)
        assert_near(data_value_at(actual, k), expected->reals[k], tolerance * largest);
}

static void check_sparse(const char *pipeline, size_t rows, size_t features, double tolerance)
{
    const fsp_data *counts = words(rows, features, 0), *far = words(rows, features, 1e6);
    check_same_outputs(pipeline, counts, in_form(counts, VALUES_BYTES, true), tolerance);
    check_same_outputs(test_format("standardize | %s", pipeline), counts,
                       in_form(counts, VALUES_REALS, true), tolerance);
    check_same_outputs(pipeline, far, in_form(far, VALUES_FLOATS, true), tolerance);
}

TEST(pca_by_lanczos_and_by_a_gram_matrix_of_products)
{
    check_sparse("pca(components=4)", 600, 800, 1e-5);
    check_sparse("pca(components=4)", 900, 600, 1e-5);
    check_sparse("pca(variance=0.3)", 300, 1700, 1e-5);
    check_sparse("pca(variance=0.3)", 2500, 300, 1e-5);
}

TEST(ridge_by_conjugate_gradients)
{
    check_sparse("ridge", 1300, 1400, 1e-6);
    check_sparse("ridge", 1500, 1400, 1e-6);
}

TEST(lda_by_conjugate_gradients_where_the_rank_is_the_distinct_rows)
{
    enum { ROWS = 2100, FEATURES = 2300 };
    const fsp_data *data = words(ROWS, FEATURES, 0);
    double *values = (double *)data->reals;
    for (size_t i = 0; i < ROWS; i++)
        values[i * FEATURES + FEATURES - 2 - i] += 1;
    memcpy(values, values + 300 * FEATURES, 300 * FEATURES * sizeof *values);
    check_same_outputs("lda", data, in_form(data, VALUES_REALS, true), 1e-6);
}

TEST(lassos_by_coordinate_descent)
{
    check_sparse("lddr(share=0.2, tol=1e-9)", 900, 600, 1e-5);
    check_sparse("lddr(share=0.2, ridge=3, tol=1e-9)", 600, 900, 1e-5);
    check_sparse("slda(share=0.2, tol=1e-9)", 900, 600, 1e-5);
    const fsp_data *data = words(900, 600, 0);
    check_same_outputs("lddr(features=25, tol=1e-9)", data, in_form(data, VALUES_REALS, true),
                       1e-5);
}

TEST(newton_finishes_what_coordinate_descent_finds_hard)
{
    const fsp_data *data = words(150, 4000, 0);
    const fsp_model *dense = fitted("lddr(share=1e-5, tol=1e-7)", data);
    const fsp_model *sparse =
        fitted("lddr(share=1e-5, tol=1e-7)", in_form(data, VALUES_REALS, true));
    assert_true(fitted_number(sparse, 0, "iterations") > 1000);
    assert_near(fitted_number(sparse, 0, "objective") / fitted_number(dense, 0, "objective"), 1,
                2e-7);
}

/* Each row stores one value, in one of the first `used` columns. */
static fsp_data *one_hot(size_t rows, size_t features, size_t used)
{
    int64_t *starts = test_zeros(rows + 1, sizeof *starts);
    int32_t *columns = test_zeros(rows, sizeof *columns);
    double *values = test_zeros(rows, sizeof *values);
    for (size_t i = 0; i < rows; i++) {
        starts[i + 1] = (int64_t)i + 1;
        columns[i] = (int32_t)(i % used);
        values[i] = 1 / sqrt(1 + (double)columns[i]);
    }
    return table_data((fsp_table){.rows = rows,
                                  .features = features,
                                  .reals = values,
                                  .row_starts = starts,
                                  .columns = columns});
}

TEST(a_variance_takes_a_bounded_number_of_axes_from_large_sparse_data)
{
    const fsp_model *model = fitted("pca", one_hot(4200, 4200, 4200));
    assert_int_equal(fitted_array(model, 0, "components")->rows, 100);
    assert_contains(model->fitted.links[0].state.note, "give components for more");
}

TEST(large_sparse_data_of_low_rank_needs_no_gram_matrix)
{
    const fsp_model *model = fitted("pca(components=20)", one_hot(9000, 9000, 6));
    assert_int_equal(fitted_array(model, 0, "components")->rows, 5);
    assert_near(fitted_number(model, 0, "explained"), 1, 1e-9);
}

TEST(too_many_axes_of_large_sparse_data_are_refused)
{
    fsp_model *model;
    assert_fails(try_fit("pca(components=2500)", one_hot(9000, 9000, 9000), &model), FSP_ERROR_DATA,
                 "ask for fewer");
}

TEST(floats_far_from_zero_agree_with_doubles)
{
    const char *const pipelines[] = {"pca(components=9)", "lda", "ridge", "lddr", "slda"};
    const size_t shapes[][2] = {{70, 1500}, {1500, 70}, {400, 300}};
    for (size_t s = 0; s < COUNT_OF(shapes); s++) {
        fsp_data *data = moved_data(blob_data(shapes[s][0], shapes[s][1], 10, 1, 1), 1, 1e5);
        for (size_t k = 0; k < data->rows * data->features; k++)
            ((double *)data->reals)[k] = (float)data->reals[k];
        for (size_t p = 0; p < COUNT_OF(pipelines); p++)
            check_same_outputs(pipelines[p], data, in_form(data, VALUES_FLOATS, false), 1e-5);
    }
}

TEST(floats_keep_axes_that_their_gram_matrix_would_blur)
{
    fsp_data *data = blob_data(500, 80, 2, 0, 1);
    double *values = (double *)data->reals;
    for (size_t k = 0; k < data->rows * data->features; k++) {
        size_t row = k / data->features;
        values[k] = (float)(values[k] * (double)(k % data->features) + 1e5 * sin((double)row));
    }
    check_same_outputs("pca(components=5, whiten=true)", data, in_form(data, VALUES_FLOATS, false),
                       1e-3);
}

RUN_TESTS(TEST_CASE(floats_keep_axes_that_their_gram_matrix_would_blur),
          TEST_CASE(pca_by_lanczos_and_by_a_gram_matrix_of_products),
          TEST_CASE(ridge_by_conjugate_gradients),
          TEST_CASE(lda_by_conjugate_gradients_where_the_rank_is_the_distinct_rows),
          TEST_CASE(lassos_by_coordinate_descent),
          TEST_CASE(newton_finishes_what_coordinate_descent_finds_hard),
          TEST_CASE(a_variance_takes_a_bounded_number_of_axes_from_large_sparse_data),
          TEST_CASE(large_sparse_data_of_low_rank_needs_no_gram_matrix),
          TEST_CASE(too_many_axes_of_large_sparse_data_are_refused),
          TEST_CASE(floats_far_from_zero_agree_with_doubles))
