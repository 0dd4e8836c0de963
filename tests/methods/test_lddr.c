#include "support/support.h"

#include "registry/registry.h"

/* The problem written out plainly, with nothing of the stage's. */
typedef struct plain {
    size_t rows, features, classes;
    double *x, *h; /* centred data and targets */
    double mu, ridge;
} plain;

static double *zeros(size_t count)
{
    return test_zeros(count, sizeof(double));
}

static plain plain_problem(const fsp_data *data, double mu, double ridge)
{
    size_t n = data->rows, d = data->features, c = data->classes;
    plain p = {n, d, c, zeros(n * d), zeros(n * c), mu, ridge};
    double *means = zeros(d), *sizes = zeros(c);
    for (size_t i = 0; i < n; i++) {
        sizes[data->labels[i]]++;
        for (size_t j = 0; j < d; j++)
            means[j] += data->reals[i * d + j] / (double)n;
    }
    for (size_t i = 0; i < n; i++) {
        for (size_t j = 0; j < d; j++)
            p.x[i * d + j] = data->reals[i * d + j] - means[j];
        for (size_t k = 0; k < c; k++)
            p.h[i * c + k] = ((size_t)data->labels[i] == k ? sqrt((double)n / sizes[k]) : 0) -
                             sqrt(sizes[k] / (double)n);
    }
    return p;
}

/* Weights and gradients are classes x features, like the stage's components. */
static double feature_norm(const plain *p, const double *values, size_t j)
{
    double square = 0;
    for (size_t k = 0; k < p->classes; k++)
        square += values[k * p->features + j] * values[k * p->features + j];
    return sqrt(square);
}

typedef struct judged {
    double *downhill; /* minus the gradient of the smooth part */
    double largest;   /* of its norms per feature */
    double objective, gap;
} judged;

static judged judge(const plain *p, const double *w)
{
    size_t d = p->features;
    judged result = {.downhill = zeros(p->classes * d)};
    double square = 0, with_targets = 0;
    for (size_t k = 0; k < p->classes; k++) {
        for (size_t i = 0; i < p->rows; i++) {
            double residual = p->h[i * p->classes + k];
            for (size_t j = 0; j < d; j++)
                residual -= p->x[i * d + j] * w[k * d + j];
            for (size_t j = 0; j < d; j++)
                result.downhill[k * d + j] += p->x[i * d + j] * residual;
            square += residual * residual;
            with_targets += residual * p->h[i * p->classes + k];
        }
        for (size_t j = k * d; j < (k + 1) * d; j++) {
            result.downhill[j] -= p->ridge * w[j];
            square += p->ridge * w[j] * w[j];
        }
    }
    result.objective = square / 2;
    for (size_t j = 0; j < d; j++) {
        result.objective += p->mu * feature_norm(p, w, j);
        result.largest = fmax(result.largest, feature_norm(p, result.downhill, j));
    }
    double scale = fmin(1, p->mu / result.largest);
    result.gap = 1 - (scale * with_targets - scale * scale * square / 2) / result.objective;
    return result;
}

/* The paper's solver. */
static double *proximal_gradient(const plain *p, size_t steps)
{
    double *w = zeros(p->classes * p->features), lipschitz = p->ridge;
    for (size_t i = 0; i < p->rows * p->features; i++)
        lipschitz += p->x[i] * p->x[i];
    while (steps--) {
        const double *downhill = judge(p, w).downhill;
        for (size_t i = 0; i < p->classes * p->features; i++)
            w[i] += downhill[i] / lipschitz;
        for (size_t j = 0; j < p->features; j++) {
            double kept = fmax(0, 1 - p->mu / lipschitz / feature_norm(p, w, j));
            for (size_t k = 0; k < p->classes; k++)
                w[k * p->features + j] *= kept;
        }
    }
    return w;
}

static const double *weights_of(const fsp_model *model)
{
    return fitted_array(model, 0, "components")->values;
}

static size_t rows_in_use(const fsp_model *model)
{
    const state_array *w = fitted_array(model, 0, "components");
    plain shape = {.features = w->columns, .classes = w->rows};
    size_t count = 0;
    for (size_t j = 0; j < w->columns; j++)
        count += feature_norm(&shape, w->values, j) > 0;
    assert_near(fitted_number(model, 0, "selected"), (double)count, 0);
    return count;
}

static const char *description_of(const fsp_model *model)
{
    char *json;
    assert_ok(fsp_model_describe(test_context(), model, &json));
    const char *copy = test_format("%s", json);
    fsp_text_free(json);
    return copy;
}

/* Features correlated like pixels, of which the last is constant and the first two equal. */
static fsp_data *awkward_data(size_t rows, size_t features, size_t classes)
{
    const fsp_data *blobs = blob_data(rows, features, classes, 0.5, 1);
    double *values = zeros(rows * features);
    for (size_t i = 0; i < rows; i++) {
        double *row = values + i * features;
        row[0] = row[1] = blobs->reals[i * features];
        for (size_t j = 2; j + 1 < features; j++)
            row[j] = 0.9 * row[j - 1] + blobs->reals[i * features + j];
        row[features - 1] = 0.1;
    }
    return real_data(rows, features, values, blobs->labels);
}

/* Between them they reach each form of the linear system and of its cache. */
static const size_t shapes[][3] = {{61, 12, 3},   {700, 30, 4},  {30, 50, 5}, {42, 250, 9},
                                   {25, 2400, 2}, {140, 270, 2}, {4, 9, 4}};

TEST(agrees_with_proximal_gradient)
{
    for (int ridge = 0; ridge <= 4; ridge += 4) {
        fsp_data *data = blob_data(13, ridge ? 30 : 8, 3, 1, 2);
        plain p = plain_problem(data, 3, ridge);
        const double *expected = proximal_gradient(&p, 5000);
        fsp_model *model = fitted(test_format("lddr(mu=3, ridge=%d, tol=1e-10)", ridge), data);
        for (size_t i = 0; i < p.classes * p.features; i++)
            assert_near(weights_of(model)[i], expected[i], 1e-6);
        assert_in_range(rows_in_use(model), 2, p.features - 1);
    }
}

TEST(meets_the_optimality_conditions)
{
    for (size_t s = 0; s < 2 * COUNT_OF(shapes); s++) {
        fsp_data *data = awkward_data(shapes[s / 2][0], shapes[s / 2][1], shapes[s / 2][2]);
        double ridge = s % 2 ? 20 : 0;
        fsp_model *model =
            fitted(test_format("lddr(share=0.02, ridge=%g, tol=1e-9, scale=none)", ridge), data);
        plain p = plain_problem(data, fitted_number(model, 0, "mu"), ridge);
        const double *w = weights_of(model);
        judged found = judge(&p, w);
        assert_true(found.largest <= p.mu * (1 + 1e-4));
        for (size_t i = 0; i < p.classes * p.features; i++) {
            double norm = feature_norm(&p, w, i % p.features);
            if (norm > 0)
                assert_near(found.downhill[i], p.mu * w[i] / norm, 1e-4 * p.mu);
        }
        assert_near(feature_norm(&p, w, p.features - 1), 0, 0);
        assert_near(p.mu, 0.02 * judge(&p, zeros(p.classes * p.features)).largest, 1e-9 * p.mu);
    }
}

TEST(reports_its_true_objective_and_gap)
{
    const double settings[][3] = {{0.5, 0, 1e-4}, {0.05, 3, 0.1}, {1e-4, 0, 1e-4}};
    for (size_t s = 0; s < COUNT_OF(shapes); s++) {
        fsp_data *data = awkward_data(shapes[s][0], shapes[s][1], shapes[s][2]);
        for (size_t t = 0; t < COUNT_OF(settings); t++) {
            const double *set = settings[t];
            fsp_model *model = fitted(
                test_format("lddr(share=%g, ridge=%g, tol=%g, scale=none)", set[0], set[1], set[2]),
                data);
            plain p = plain_problem(data, fitted_number(model, 0, "mu"), set[1]);
            judged found = judge(&p, weights_of(model));
            assert_near(fitted_number(model, 0, "objective") / found.objective, 1, 1e-9);
            assert_near(fitted_number(model, 0, "gap"), found.gap, 1e-8);
            assert_true(found.gap <= set[2]);
        }
    }
}

TEST(converges_at_a_tiny_mu_when_equal_rows_differ_in_class)
{
    enum { ROWS = 20, FEATURES = 200 };
    const fsp_data *source = awkward_data(ROWS, FEATURES, 3);
    double *values = zeros(ROWS * FEATURES);
    for (size_t i = 0; i < ROWS * FEATURES; i++)
        values[i] = source->reals[i % (ROWS / 2 * FEATURES)];
    fsp_data *data = real_data(ROWS, FEATURES, values, source->labels);
    fsp_model *model = fitted("lddr(share=1e-8)", data);
    plain p = plain_problem(data, fitted_number(model, 0, "mu"), 0);
    assert_near(judge(&p, weights_of(model)).gap, 0, 1e-4);
}

/* LDA's subspace is spanned by the solutions w of S_t w = a class's mean less the total mean. */
TEST(a_vanishing_mu_gives_the_subspace_of_lda)
{
    enum { ROWS = 50, FEATURES = 6, CLASSES = 3 };
    fsp_data *data = blob_data(ROWS, FEATURES, CLASSES, 1, 3);
    plain p = plain_problem(data, 0, 0);
    const double *w = weights_of(fitted("lddr(share=1e-9, tol=1e-12)", data));
    for (size_t k = 0; k < CLASSES; k++) {
        double scattered[FEATURES] = {0}, sum[FEATURES] = {0}, size = 0;
        for (size_t i = 0; i < ROWS; i++) {
            const double *x = p.x + i * FEATURES;
            bool member = (size_t)data->labels[i] == k;
            size += member;
            for (size_t a = 0; a < FEATURES; a++) {
                sum[a] += member * x[a];
                for (size_t b = 0; b < FEATURES; b++)
                    scattered[a] += x[a] * x[b] * w[k * FEATURES + b];
            }
        }
        for (size_t a = 0; a < FEATURES; a++)
            assert_near(scattered[a], sqrt(ROWS * size) * sum[a] / size, 1e-6);
    }
}

TEST(keeps_exactly_the_features_asked_for)
{
    const size_t counts[] = {1, 2, 7, 19, 60, 79};
    for (size_t classes = 2; classes <= 5; classes += 3) {
        fsp_data *data = awkward_data(20, 80, classes);
        for (size_t i = 0; i < COUNT_OF(counts); i++) {
            fsp_model *model = fitted(test_format("lddr(features=%zu)", counts[i]), data);
            assert_int_equal(rows_in_use(model), counts[i]);
        }
    }
    fsp_data *data = awkward_data(20, 3, 2);
    fsp_model *model = fitted("lddr(features=3)", data);
    assert_int_equal(rows_in_use(model), 2);
    assert_contains(description_of(model), "kept fewer than 3 features");
    assert_fails(try_fit("lddr(features=5)", data, &model), FSP_ERROR_DATA,
                 "5 features, but there are only 3");
}

TEST(finds_the_features_that_carry_the_classes)
{
    const fsp_data *noise = blob_data(90, 300, 3, 0, 4);
    double *values = memcpy(zeros(90 * 300), noise->reals, sizeof(double[90 * 300]));
    for (size_t i = 0; i < 90; i++)
        values[i * 300 + 100 + (size_t)noise->labels[i]] += 4;
    fsp_model *model = fitted("lddr(features=3)", real_data(90, 300, values, noise->labels));
    const int32_t *indices = fitted_array(model, 0, "indices")->values;
    for (size_t i = 0; i < 3; i++)
        assert_in_range(indices[i], 100, 102);
}

TEST(the_default_ignores_units_origin_and_storage)
{
    enum { ROWS = 30, FEATURES = 90, CLASSES = 3 };
    const fsp_data *blobs = blob_data(ROWS, FEATURES, CLASSES, 1, 5);
    uint8_t bytes[ROWS * FEATURES];
    double whole[ROWS * FEATURES];
    for (size_t i = 0; i < COUNT_OF(bytes); i++)
        whole[i] = bytes[i] = (uint8_t)(128 + 10 * blobs->reals[i]);
    fsp_data *data = real_data(ROWS, FEATURES, whole, blobs->labels);
    fsp_data *variants[] = {moved_data(data, 1e-7, 0), moved_data(data, 1, 1e9),
                            table_data((fsp_table){ROWS, FEATURES, .bytes = bytes,
                                                   .labels = blobs->labels, .classes = CLASSES})};
    fsp_model *model = fitted("lddr", data);
    const state_array *ranking = fitted_array(model, 0, "indices");
    const double *expected = transformed(model, data)->reals;
    for (size_t v = 0; v < COUNT_OF(variants); v++) {
        fsp_model *other = fitted("lddr", variants[v]);
        assert_int_equal(rows_in_use(other), ranking->rows);
        assert_memory_equal(fitted_array(other, 0, "indices")->values, ranking->values,
                            ranking->rows * sizeof(int32_t));
        const double *projected = transformed(other, variants[v])->reals;
        for (size_t i = 0; i < ROWS * CLASSES; i++)
            assert_near(projected[i], expected[i], 1e-6);
    }
}

TEST(candidates_fitted_together_equal_those_fitted_alone)
{
    fsp_data *data = awkward_data(24, 70, 4);
    const char *texts[][MOST_PARAMS] = {
        {"0.5", NULL, NULL, NULL, "1e-10"}, {NULL, NULL, "30", NULL, "1e-10"},
        {"8", NULL, NULL, "2", "1e-10"},    {"8", NULL, NULL, NULL, "1e-10"},
        {NULL, NULL, "5", NULL, "1e-10"},   {"2", NULL, NULL, "2", "1e-10"}};
    const fsp_stage *stage = stage_named("lddr");
    stage_candidate candidates[2][COUNT_OF(texts)];
    for (size_t i = 0; i < 2 * COUNT_OF(texts); i++) {
        void *params = test_zeros(1, stage->params->size);
        assert_ok(params_read(test_run(), stage->params, texts[i / 2], params));
        fsp_state *state = test_zeros(1, sizeof *state);
        state->input = data_form_of(data);
        candidates[i % 2][i / 2] = (stage_candidate){params, state};
    }
    assert_ok(stage->fit_many(test_run(), candidates[0], COUNT_OF(texts), data));
    for (size_t i = 0; i < COUNT_OF(texts); i++) {
        assert_ok(stage->fit_many(test_run(), &candidates[1][i], 1, data));
        const double *together = state_values(candidates[0][i].state, "components");
        const double *alone = state_values(candidates[1][i].state, "components");
        for (size_t j = 0; j < data->classes * data->features; j++)
            assert_near(together[j], alone[j], 1e-6);
        arena_free(&candidates[0][i].state->memory);
        arena_free(&candidates[1][i].state->memory);
    }
}

TEST(says_why_nothing_would_be_left)
{
    fsp_model *model;
    fsp_data *data = blob_data(20, 5, 2, 1, 6);
    assert_fails(try_fit("lddr(mu=1e6)", data, &model), FSP_ERROR_DATA,
                 "mu = 1e+06 discards every feature; on this data mu must be below");
    assert_fails(try_fit("lddr(share=1)", data, &model), FSP_ERROR_DATA, "share below 1");
    assert_int_equal(rows_in_use(fitted("lddr(share=0.9999)", data)), 1);

    const double corners[] = {0, 0, 1, 1, 0, 1, 1, 0};
    const int32_t exclusive_or[] = {0, 0, 1, 1};
    assert_fails(try_fit("lddr", real_data(4, 2, corners, exclusive_or), &model), FSP_ERROR_DATA,
                 "same mean in all classes");
}

TEST(says_when_it_has_not_converged)
{
    fsp_model *model = fitted("lddr(share=1e-3, tol=1e-30)", awkward_data(30, 50, 5));
    assert_contains(description_of(model), "did not converge to a gap of 1e-30");
    assert_near(fitted_number(model, 0, "gap"), 0, 1e-9);
}

TEST(classifies_with_no_scatter_within_a_class)
{
    const double values[] = {0, 1, 1};
    const int32_t labels[] = {0, 1, 1};
    fsp_data *data = real_data(3, 1, values, labels);
    assert_near(accuracy_on(fitted("lddr | knn(k=1)", data), data), 1, 0);
}

static bool count_down(void *polls_left)
{
    return --*(long *)polls_left < 0;
}

TEST(can_be_cancelled_within_a_solve)
{
    const long plenty = 1000000;
    fsp_data *data = awkward_data(30, 50, 5);
    long left = plenty;
    fsp_context_set_callbacks(test_context(),
                              &(fsp_callbacks){.cancelled = count_down, .user = &left});
    fsp_model *model = fitted("lddr", data);
    assert_true(plenty - left > 5 * fitted_number(model, 0, "iterations"));
    left = (plenty - left) / 2;
    assert_fails(try_fit("lddr", data, &model), FSP_CANCELLED, "cancelled");
}

RUN_TESTS(TEST_CASE(agrees_with_proximal_gradient), TEST_CASE(meets_the_optimality_conditions),
          TEST_CASE(reports_its_true_objective_and_gap),
          TEST_CASE(converges_at_a_tiny_mu_when_equal_rows_differ_in_class),
          TEST_CASE(a_vanishing_mu_gives_the_subspace_of_lda),
          TEST_CASE(keeps_exactly_the_features_asked_for),
          TEST_CASE(finds_the_features_that_carry_the_classes),
          TEST_CASE(the_default_ignores_units_origin_and_storage),
          TEST_CASE(candidates_fitted_together_equal_those_fitted_alone),
          TEST_CASE(says_why_nothing_would_be_left), TEST_CASE(says_when_it_has_not_converged),
          TEST_CASE(classifies_with_no_scatter_within_a_class),
          TEST_CASE(can_be_cancelled_within_a_solve))
