#include "support/support.h"

#include <math.h>

/* With two equal classes the targets are t and -t, for t = +-sqrt(1/2), so the problem is twice
 * the lasso on t with penalty mu / 2. Coordinate descent solves that. */
static double *lasso_weights(const fsp_data *data, double penalty)
{
    size_t n = data->rows, d = data->features;
    double *x = test_zeros(n * d, sizeof *x), *w = test_zeros(d, sizeof *w);
    double *residuals = test_zeros(n, sizeof *residuals);
    for (size_t j = 0; j < d; j++) {
        double mean = 0, square = 0;
        for (size_t i = 0; i < n; i++)
            mean += data->reals[i * d + j] / (double)n;
        for (size_t i = 0; i < n; i++)
            square += pow(data->reals[i * d + j] - mean, 2);
        for (size_t i = 0; i < n; i++)
            x[j * n + i] = (data->reals[i * d + j] - mean) / sqrt(square);
    }
    for (size_t i = 0; i < n; i++)
        residuals[i] = data->labels[i] ? sqrt(0.5) : -sqrt(0.5);
    for (size_t turn = 0; turn < 2000 * d; turn++) {
        size_t j = turn % d;
        double best = w[j];
        for (size_t i = 0; i < n; i++)
            best += x[j * n + i] * residuals[i];
        best = copysign(fmax(fabs(best) - penalty, 0), best);
        for (size_t i = 0; i < n; i++)
            residuals[i] -= (best - w[j]) * x[j * n + i];
        w[j] = best;
    }
    return w;
}

TEST(two_classes_give_the_lasso_on_tall_and_wide_data)
{
    for (size_t features = 8; features <= 64; features *= 8) {
        const fsp_data *data = blob_data(20, features, 2, 0.5, 1);
        const fsp_model *model = fitted("ldfs(fraction=1, share=0.2, tol=1e-10)", data);
        const double *w = lasso_weights(data, fitted_number(model, 0, "mu") / 2);
        const int32_t *indices = fitted_array(model, 0, "indices")->values;
        const double *scores = fitted_array(model, 0, "scores")->values;
        assert_true(scores[1] > 0);
        for (size_t j = 0; j < features; j++)
            assert_near(fmax(scores[j], 0), fabs(w[indices[j]]), 1e-4);
    }
}

/* One feature: each weight is its correlation with a target, clipped so that mu is cut off. The
 * correlations are sqrt(3 / 14) (-3, 1, 2), and mu is 0.25 of their sizes' sum, 6. */
TEST(the_penalty_clips_the_largest_weights_to_one_level)
{
    const fsp_data *data = real_data(3, 1, (double[]){-3, 1, 2}, (int32_t[]){0, 1, 2});
    const fsp_model *model = fitted("ldfs(k=1, share=0.25, tol=1e-12)", data);
    const double *scores = fitted_array(model, 0, "scores")->values;
    assert_near(scores[0], 1.75 * sqrt(3.0 / 14), 1e-5);
}

RUN_TESTS(TEST_CASE(two_classes_give_the_lasso_on_tall_and_wide_data),
          TEST_CASE(the_penalty_clips_the_largest_weights_to_one_level))
