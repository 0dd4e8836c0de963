#include "support/contract.h"

enum { CLASSES = 3 };

typedef double (*log_likelihood)(const fsp_data *train, size_t feature, int label, double value);

/* Of the class, or of all rows for a label of -1. */
static double mean_power(const fsp_data *train, size_t feature, int label, double about, int power)
{
    double sum = 0, count = 0;
    for (size_t i = 0; i < train->rows; i++)
        if (label < 0 || train->labels[i] == label)
            sum += pow(train->reals[i * train->features + feature] - about, power), count++;
    return sum / count;
}

static double plain_gaussian(const fsp_data *train, size_t feature, int label, double value)
{
    double mean = mean_power(train, feature, label, 0, 1);
    double total = mean_power(train, feature, -1, mean_power(train, feature, -1, 0, 1), 2);
    double variance = mean_power(train, feature, label, mean, 2) + 0.25 * total;
    return -(log(variance) + (value - mean) * (value - mean) / variance) / 2;
}

static double plain_counts(const fsp_data *train, size_t feature, int label, double value)
{
    double count = 0, size = 0, highest = 0;
    for (size_t i = 0; i < train->rows; i++) {
        double code = train->bytes[i * train->features + feature];
        size += train->labels[i] == label;
        count += train->labels[i] == label && code == value;
        highest = fmax(highest, code);
    }
    return log((count + 0.5) / (size + 0.5 * (highest + 1)));
}

static void check_posteriors(const double *scores, const fsp_data *train, const fsp_data *test,
                             log_likelihood plain, double tolerance)
{
    double *buffer = test_zeros(test->features, sizeof *buffer);
    for (size_t i = 0; i < test->rows; i++) {
        const double *row = data_row(test, i, buffer);
        double odds[CLASSES] = {0}, total = 0;
        for (size_t r = 0; r < train->rows; r++)
            odds[train->labels[r]]++;
        for (int c = 0; c < CLASSES; c++) {
            for (size_t j = 0; j < test->features; j++)
                odds[c] *= exp(plain(train, j, c, row[j]) - plain(train, j, 0, row[j]));
            total += odds[c];
        }
        for (size_t c = 0; c < CLASSES; c++)
            assert_near(scores[i * CLASSES + c], odds[c] / total, tolerance);
    }
}

TEST(gaussian_posteriors_match_the_definition)
{
    for (size_t features = 3; features < 600; features += 520) {
        const fsp_data *train = blob_data(31, features, CLASSES, 0.05, 1);
        const fsp_data *test = blob_data(features == 3 ? 37 : 5, features, CLASSES, 0.05, 2);
        const double *scores =
            class_scores(fitted("naive_bayes(variance_floor=0.25)", train), test);
        check_posteriors(scores, train, test, plain_gaussian, 1e-9);
    }
}

TEST(count_posteriors_match_the_definition)
{
    const fsp_data *train = blob_data(31, 70, CLASSES, 0.1, 1);
    const fsp_data *test = blob_data(37, 70, CLASSES, 0.1, 2);
    fsp_model *bins = fitted("discretize(bins=9, strategy=width)", train);
    fsp_model *model = fitted("discretize(bins=9, strategy=width) | naive_bayes(alpha=0.5)", train);
    fsp_data codes = *as_bytes(transformed(bins, train));
    codes.labels = train->labels;
    check_posteriors(class_scores(model, test), &codes, transformed(bins, test), plain_counts,
                     1e-6);
}

TEST(an_unseen_code_gets_a_smoothed_probability)
{
    fsp_data train = *as_bytes(real_data(4, 1, (double[]){0, 0, 1, 1}, (int32_t[]){0, 0, 0, 1}));
    const fsp_data *unseen = real_data(4, 1, (double[]){2, 200, -1, 0.5}, NULL);
    train.levels = 3;
    const double *scores = class_scores(fitted("naive_bayes", &train), unseen);
    for (size_t i = 0; i < unseen->rows; i++)
        assert_near(scores[2 * i], (0.75 / 5) / (0.75 / 5 + 0.25 / 3), 1e-12);
}

TEST(the_variance_floor_is_per_feature_and_constants_are_ignored)
{
    const double values[] = {0, 0, 7, 0.1, 1e6, 7, 1, 0, 7, 1.1, 1e6, 7};
    const fsp_data *data = real_data(4, 3, values, (int32_t[]){0, 0, 1, 1});
    fsp_model *model = fitted("naive_bayes", data);
    const double *scores = class_scores(model, data);
    for (size_t i = 0; i < 4; i++)
        assert_near(scores[2 * i + i / 2], 1, 1e-9);
    assert_near(class_scores(model, real_data(1, 3, (double[]){1, 0, 1e9}, NULL))[1], 1, 1e-9);
}

TEST(a_class_of_one_row_claims_its_surroundings)
{
    const fsp_data *probe = real_data(1, 1, (double[]){9}, NULL);
    const fsp_data *mixed = real_data(4, 1, (double[]){10, 0, 1, 2}, (int32_t[]){2, 0, 0, 0});
    const fsp_data *singles = real_data(2, 1, (double[]){10, 0}, (int32_t[]){2, 0});
    assert_near(class_scores(fitted("naive_bayes", mixed), probe)[2], 1, 1e-9);
    const double *scores = class_scores(fitted("naive_bayes", singles), probe);
    assert_near(scores[2], 1 / (1 + exp(-(81.0 - 1) / 50)), 1e-6);
    assert_near(scores[1], 0, 0);
}

TEST(a_row_beyond_all_likelihoods_gets_the_priors)
{
    const fsp_data *data = blob_data(10, 2, CLASSES, 1, 3);
    fsp_model *model = fitted("naive_bayes", moved_data(data, 1e-90, 0));
    assert_near(class_scores(model, moved_data(data, 1e90, 0))[0], 0.4, 1e-12);
}

TEST(units_and_origins_change_nothing)
{
    const fsp_data *data = usual_data(step_of("naive_bayes")->stage, 4);
    const fsp_data *forms[] = {moved_data(data, 1e-7, 0), moved_data(data, 1, 1e9)};
    const double *expected = class_scores(fitted("naive_bayes", data), data);
    for (size_t f = 0; f < COUNT_OF(forms); f++) {
        const double *scores = class_scores(fitted("naive_bayes", forms[f]), forms[f]);
        for (size_t i = 0; i < data->rows * data->classes; i++)
            assert_near(scores[i], expected[i], 1e-6);
    }
}

RUN_TESTS(TEST_CASE(gaussian_posteriors_match_the_definition),
          TEST_CASE(count_posteriors_match_the_definition),
          TEST_CASE(an_unseen_code_gets_a_smoothed_probability),
          TEST_CASE(the_variance_floor_is_per_feature_and_constants_are_ignored),
          TEST_CASE(a_class_of_one_row_claims_its_surroundings),
          TEST_CASE(a_row_beyond_all_likelihoods_gets_the_priors),
          TEST_CASE(units_and_origins_change_nothing))
