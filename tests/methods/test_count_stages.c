/* The stages for counts, against their definitions on a table that can be worked by hand. */
#include "support/support.h"

#include <math.h>

enum { ROWS = 5, FEATURES = 4 };

/* clang-format off */
static const double counts[ROWS * FEATURES] = {
    3,   0, 1, 0,
    2,   0, 0, 0,
    0,   0, 0, 0,
    100, 0, 2, 0.5,
    4,   0, 4, 0,
};
/* clang-format on */
static const int32_t labels[ROWS] = {0, 0, 0, 1, 1};

static fsp_data *table(bool sparse)
{
    return in_form(real_data(ROWS, FEATURES, counts, labels), VALUES_REALS, sparse);
}

static void assert_gives(const char *pipeline, const double *expected, size_t features)
{
    for (int sparse = 0; sparse < 2; sparse++) {
        const fsp_data *output = transformed(fitted(pipeline, table(sparse)), table(sparse));
        const double *values;
        assert_ok(data_reals(test_run(), output, &values));
        assert_int_equal(output->features, features);
        for (size_t k = 0; k < ROWS * features; k++)
            assert_near(values[k], expected[k], 1e-12);
    }
}

TEST(log1p_is_the_logarithm_of_one_more)
{
    double expected[ROWS * FEATURES];
    for (size_t k = 0; k < COUNT_OF(expected); k++)
        expected[k] = log(1 + counts[k]);
    assert_gives("log1p", expected, FEATURES);
}

TEST(rows_get_the_given_total_or_the_median_of_those_that_have_one)
{
    const double totals[ROWS] = {4, 2, INFINITY, 102.5, 8};
    double median[ROWS * FEATURES], given[ROWS * FEATURES];
    for (size_t k = 0; k < COUNT_OF(counts); k++) {
        median[k] = 6 * counts[k] / totals[k / FEATURES];
        given[k] = 100 * counts[k] / totals[k / FEATURES];
    }
    assert_gives("normalize_total", median, FEATURES);
    assert_gives("normalize_total(total=100)", given, FEATURES);
}

TEST(tfidf_weighs_by_smoothed_rarity)
{
    const double idf[FEATURES] = {1 + log(6 / 5.0), 1 + log(6), 1 + log(6 / 4.0), 1 + log(3)};
    double expected[ROWS * FEATURES], lengths[ROWS] = {0};
    for (size_t k = 0; k < COUNT_OF(counts); k++) {
        expected[k] = counts[k] * idf[k % FEATURES];
        lengths[k / FEATURES] = hypot(lengths[k / FEATURES], expected[k]);
    }
    for (size_t k = 0; k < COUNT_OF(counts); k++)
        expected[k] = counts[k] > 0 ? expected[k] / lengths[k / FEATURES] : 0;
    assert_gives("tfidf", expected, FEATURES);
}

TEST(variance_threshold_keeps_what_varies_and_occurs_enough)
{
    assert_gives("variance_threshold", (double[]){3, 1, 0, 2, 0, 0, 0, 0, 0, 100, 2, 0.5, 4, 4, 0},
                 3);
    const double two[] = {3, 1, 2, 0, 0, 0, 100, 2, 4, 4}, one[] = {3, 2, 0, 100, 4};
    assert_gives("variance_threshold(min_samples=3)", two, 2);
    assert_gives("variance_threshold(min_samples=4)", one, 1);
    assert_gives("variance_threshold(threshold=2.23)", two, 2); /* the third column's is 2.24 */
    assert_gives("variance_threshold(threshold=2.25)", one, 1);
    assert_fails(try_fit("variance_threshold(min_samples=5)", table(true), NULL), FSP_ERROR_DATA,
                 "no feature");
}

TEST(multinomial_bayes_multiplies_smoothed_shares)
{
    /* With the first row counted twice, and 0.5 added. */
    const double first[FEATURES] = {8.5, 0.5, 2.5, 0.5}, second[FEATURES] = {104.5, 0.5, 6.5, 1};
    for (int sparse = 0; sparse < 2; sparse++) {
        fsp_data *data = table(sparse);
        data->weights = (const double[]){2, 1, 1, 1, 1};
        const double *scores = class_scores(fitted("multinomial_bayes(alpha=0.5)", data), data);
        for (size_t i = 0; i < ROWS; i++) {
            double odds = 4 / 2.0;
            for (size_t j = 0; j < FEATURES; j++)
                odds *= pow(first[j] / 12 / (second[j] / 112.5), counts[i * FEATURES + j]);
            assert_near(scores[2 * i] / scores[2 * i + 1], odds, 1e-10 * odds);
        }
    }
}

TEST(centred_counts_are_refused)
{
    assert_fails(try_fit("standardize | multinomial_bayes", table(true), NULL), FSP_ERROR_DATA,
                 "no negative values");
}

RUN_TESTS(TEST_CASE(log1p_is_the_logarithm_of_one_more),
          TEST_CASE(rows_get_the_given_total_or_the_median_of_those_that_have_one),
          TEST_CASE(tfidf_weighs_by_smoothed_rarity),
          TEST_CASE(variance_threshold_keeps_what_varies_and_occurs_enough),
          TEST_CASE(multinomial_bayes_multiplies_smoothed_shares),
          TEST_CASE(centred_counts_are_refused))
