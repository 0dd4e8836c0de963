#include "support/support.h"

#include <math.h>

/* How far the inner accuracy is from a whole number of right answers among `scored` rows. */
static double off_grid(double accuracy, double scored)
{
    return fabs(accuracy * scored - round(accuracy * scored));
}

static double inner_accuracy(const fsp_data *data, size_t folds)
{
    fsp_model *model;
    assert_ok(fsp_fit(test_context(), spec_of("naive_bayes(variance_floor={0.001,0.01})"), data,
                      &(fsp_search_options){.folds = folds}, &model));
    return keep_model(model)->search[0].accuracy;
}

TEST(every_row_is_scored_up_to_the_limit)
{
    double accuracy = inner_accuracy(blob_data(24008, 2, 2, 1, 1), 2);
    assert_near(off_grid(accuracy, 24008), 0, 1e-6);
    assert_true(off_grid(accuracy, 10000) > 1e-6);
}

TEST(past_it_a_fair_sample_is_scored_whatever_the_threads)
{
    /* Only the later half of the rows can be told apart, so three quarters are right. */
    enum { ROWS = 70010 };
    double *values = test_zeros(ROWS, sizeof *values);
    int32_t *labels = test_zeros(ROWS, sizeof *labels);
    random_stream random = {1};
    for (size_t i = 0; i < ROWS; i++) {
        labels[i] = (int32_t)(i % 2);
        values[i] = random_normal(&random) + (i < ROWS / 2 ? 0 : 20 * labels[i] - 10);
    }
    const fsp_data *data = real_data(ROWS, 1, values, labels);
    fsp_context_set_threads(test_context(), 1);
    double accuracy = inner_accuracy(data, 5);
    assert_near(accuracy, 0.75, 0.01);
    assert_near(off_grid(accuracy, 25000), 0, 1e-6);
    fsp_context_set_threads(test_context(), 2);
    assert_near(inner_accuracy(data, 5), accuracy, 0);
}

TEST(the_sample_has_every_row_of_a_very_rare_class)
{
    /* Three of the ten rare rows look like the common ones. */
    enum { ROWS = 100000, APART = ROWS / 10 };
    double *values = test_zeros(ROWS, sizeof *values);
    int32_t *labels = test_zeros(ROWS, sizeof *labels);
    random_stream random = {1};
    for (size_t i = 0; i < ROWS; i++) {
        labels[i] = i % APART == 0;
        values[i] = random_uniform(&random) + (labels[i] && i / APART >= 3 ? 50 : 0);
    }
    fsp_model *model;
    assert_ok(fsp_fit(test_context(), spec_of("naive_bayes(variance_floor={0.001,0.01})"),
                      real_data(ROWS, 1, values, labels), NULL, &model));
    assert_near(keep_model(model)->search[0].score, (1 + 0.7) / 2, 1e-9);
    assert_near(model->search[0].accuracy, 1 - 3.0 / ROWS, 1e-8);
}

RUN_TESTS(TEST_CASE(the_sample_has_every_row_of_a_very_rare_class),
          TEST_CASE(every_row_is_scored_up_to_the_limit),
          TEST_CASE(past_it_a_fair_sample_is_scored_whatever_the_threads))
