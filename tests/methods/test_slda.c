#include "support/support.h"

#include "registry/registry.h"

static double *zeros(size_t count)
{
    return test_zeros(count, sizeof(double));
}

static double dot(const double *a, const double *b, size_t count)
{
    double sum = 0;
    while (count--)
        sum += a[count] * b[count];
    return sum;
}

static void remove_part(double *from, const double *along, size_t count)
{
    double part = dot(from, along, count) / dot(along, along, count);
    while (count--)
        from[count] -= part * along[count];
}

/* Gram-Schmidt on a constant and the class indicators. Contrast k is row k + 1. */
static double *plain_contrasts(const fsp_data *data)
{
    size_t n = data->rows;
    double *basis = zeros(data->classes * n);
    for (size_t k = 0; k < data->classes; k++) {
        double *h = basis + k * n;
        for (size_t i = 0; i < n; i++)
            h[i] = k == 0 || (size_t)data->labels[i] == k - 1;
        for (size_t before = 0; before < k; before++)
            remove_part(h, basis + before * n, n);
        double scale = sqrt((double)n / dot(h, h, n));
        for (size_t i = 0; i < n; i++)
            h[i] *= scale;
    }
    return basis;
}

static double *centred_columns(const fsp_data *data)
{
    const double *constant = plain_contrasts(data);
    double *x = zeros(data->rows * data->features);
    for (size_t j = 0; j < data->features; j++) {
        for (size_t i = 0; i < data->rows; i++)
            x[j * data->rows + i] = data->reals[i * data->features + j];
        remove_part(x + j * data->rows, constant, data->rows);
    }
    return x;
}

static const double *weights_of(const fsp_model *model)
{
    return fitted_array(model, 0, "components")->values;
}

/* Jacobi's rotations, until the two targets' correlations with the features are orthogonal. */
static void rotate_pair(const fsp_data *data, const double *x, double *a, double *b)
{
    size_t n = data->rows;
    double difference = 0, product = 0;
    for (size_t j = 0; j < data->features; j++) {
        double with_a = dot(x + j * n, a, n), with_b = dot(x + j * n, b, n);
        difference += with_a * with_a - with_b * with_b;
        product += with_a * with_b;
    }
    double angle = atan2(2 * product, difference) / 2;
    for (size_t i = 0; i < n; i++) {
        double old = a[i];
        a[i] = cos(angle) * old + sin(angle) * b[i];
        b[i] = cos(angle) * b[i] - sin(angle) * old;
    }
}

/* The principal contrasts, one a row. Their signs are free, and are taken from the weights. */
static double *plain_targets(const fsp_data *data, const double *x, const double *w)
{
    size_t n = data->rows, d = data->features, count = data->classes - 1;
    double *h = plain_contrasts(data) + n;
    for (int sweep = 0; sweep < 10; sweep++)
        for (size_t a = 0; a < count; a++)
            for (size_t b = a + 1; b < count; b++)
                rotate_pair(data, x, h + a * n, h + b * n);
    for (size_t k = 0; k < count; k++) {
        double agreement = 0;
        for (size_t j = 0; j < d; j++)
            agreement += w[k * d + j] * dot(x + j * n, h + k * n, n);
        for (size_t i = 0; i < n; i++)
            h[k * n + i] *= copysign(1, agreement);
    }
    return h;
}

TEST(agrees_with_coordinate_descent)
{
    enum { N = 23, D = 9, CLASSES = 4, MU = 3 };
    fsp_data *data = blob_data(N, D, CLASSES, 1, 2);
    const double *x = centred_columns(data),
                 *found = weights_of(fitted("slda(mu=3, tol=1e-12)", data));
    for (size_t k = 0; k + 1 < CLASSES; k++) {
        double w[D] = {0}, *residual = plain_targets(data, x, found) + k * N;
        for (size_t turn = 0; turn < 2000 * D; turn++) {
            const double *column = x + turn % D * N;
            double square = dot(column, column, N), old = w[turn % D];
            double pull = dot(column, residual, N) + square * old;
            w[turn % D] = copysign(fmax(0, fabs(pull) - MU), pull) / square;
            for (size_t i = 0; i < N; i++)
                residual[i] -= (w[turn % D] - old) * column[i];
        }
        for (size_t j = 0; j < D; j++)
            assert_near(found[k * D + j], w[j], 1e-8);
    }
}

static void assert_optimal(const fsp_data *data, double share)
{
    fsp_model *model = fitted(test_format("slda(share=%g, tol=1e-8, scale=none)", share), data);
    size_t n = data->rows, d = data->features;
    const double *x = centred_columns(data), *w = weights_of(model);
    double mu = fitted_number(model, 0, "mu"), objective = 0, largest = 0;
    double *residual = plain_targets(data, x, w);
    for (size_t k = 1; k < data->classes; k++, w += d, residual += n) {
        for (size_t j = 0; j < d; j++)
            largest = fmax(largest, fabs(dot(x + j * n, residual, n)));
        for (size_t i = 0; i < n * d; i++)
            residual[i % n] -= x[i] * w[i / n];
        objective += dot(residual, residual, n) / 2;
        for (size_t j = 0; j < d; j++) {
            double pull = dot(x + j * n, residual, n) / mu;
            assert_near(pull, w[j] == 0 ? 0 : copysign(1, w[j]), (w[j] == 0) + 1e-4);
            objective += mu * fabs(w[j]);
        }
    }
    assert_near(mu / largest, share, 1e-9);
    assert_near(fitted_number(model, 0, "objective") / objective, 1, 1e-8);
    assert_near(fitted_number(model, 0, "gap"), 0, 1e-8);
}

TEST(is_optimal_with_correlated_repeated_and_constant_features)
{
    const size_t shapes[][3] = {{61, 12, 3}, {30, 50, 5}, {42, 250, 9}, {25, 900, 2}, {4, 9, 4}};
    for (size_t s = 0; s < COUNT_OF(shapes); s++) {
        size_t n = shapes[s][0], d = shapes[s][1];
        const fsp_data *blobs = blob_data(n, d, shapes[s][2], 0.5, 1);
        double *values = zeros(n * d);
        for (size_t i = 0; i < n * d; i++)
            if (i % d)
                values[i] = i % d == 2 ? values[i - 1] : 0.9 * values[i - 1] + blobs->reals[i];
        fsp_data *data = real_data(n, d, values, blobs->labels);
        assert_optimal(data, 0.6);
        assert_optimal(data, 0.03);
        assert_optimal(data, 1e-5);
    }
}

TEST(is_optimal_with_more_classes_than_features)
{
    fsp_data *data = blob_data(90, 4, 9, 1, 3);
    assert_optimal(data, 0.3);
    assert_optimal(data, 0.01);
}

TEST(is_optimal_on_dense_values_that_are_nearly_all_zero)
{
    enum { N = 600, D = 900 };
    const fsp_data *blobs = blob_data(N, D, 3, 1, 4);
    double *values = zeros((size_t)N * D);
    for (size_t i = 0; i < (size_t)N * D; i += 61)
        values[i] = blobs->reals[i];
    assert_optimal(real_data(N, D, values, blobs->labels), 0.3);
}

TEST(candidates_on_one_path_equal_those_fitted_alone)
{
    fsp_data *data = blob_data(24, 70, 4, 1, 3);
    const char *texts[][MOST_PARAMS] = {
        {"0.5", NULL, "1e-10"}, {"8", NULL, "1e-10"}, {"2", NULL, "1e-10"}};
    const fsp_stage *stage = stage_named("slda");
    fsp_state states[COUNT_OF(texts)];
    stage_candidate candidates[COUNT_OF(texts)];
    for (size_t i = 0; i < COUNT_OF(texts); i++) {
        void *params = test_zeros(1, stage->params->size);
        assert_ok(params_read(test_run(), stage->params, texts[i], params));
        states[i] = (fsp_state){.input = data_form_of(data)};
        candidates[i] = (stage_candidate){params, &states[i]};
    }
    assert_ok(stage->fit_many(test_run(), candidates, COUNT_OF(texts), data));
    for (size_t i = 0; i < COUNT_OF(texts); i++) {
        const double *together = state_values(&states[i], "components");
        const double *alone =
            weights_of(fitted(test_format("slda(mu=%s, tol=1e-10)", texts[i][0]), data));
        for (size_t j = 0; j < 3 * data->features; j++)
            assert_near(together[j], alone[j], 1e-7);
        arena_free(&states[i].memory);
    }
}

TEST(refuses_a_penalty_that_leaves_nothing)
{
    fsp_model *model;
    fsp_data *data = blob_data(20, 5, 3, 1, 6);
    assert_fails(try_fit("slda(mu=1e6)", data, &model), FSP_ERROR_DATA, "discards every feature");
    assert_near(fitted_number(fitted("slda(share=0.9999)", data), 0, "weights"), 1, 0);
}

RUN_TESTS(TEST_CASE(agrees_with_coordinate_descent),
          TEST_CASE(is_optimal_with_correlated_repeated_and_constant_features),
          TEST_CASE(is_optimal_with_more_classes_than_features),
          TEST_CASE(is_optimal_on_dense_values_that_are_nearly_all_zero),
          TEST_CASE(candidates_on_one_path_equal_those_fitted_alone),
          TEST_CASE(refuses_a_penalty_that_leaves_nothing))
