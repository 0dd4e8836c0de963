/* The stages that count and scale give sparse data and floats what they give dense doubles, on
 * tables that are wider than a block and longer than a thread's piece. */
#include "pipeline/fit/step.h"
#include "support/contract.h"

#include <math.h>

enum { ROWS = 700, FEATURES = 203, CLASSES = 3, FAR_COLUMN = 3 };

/* Columns range from full to empty. One lies far from 0, and one is 0 in a single class. */
static fsp_data *words(uint64_t seed, double lowest, double offset)
{
    double *values = test_zeros(ROWS * FEATURES, sizeof *values);
    int32_t *labels = test_zeros(ROWS, sizeof *labels);
    random_stream stream = {seed};
    for (size_t i = 0; i < ROWS; i++) {
        labels[i] = (int32_t)random_below(&stream, CLASSES);
        double *row = values + i * FEATURES;
        for (size_t j = 0; j < FEATURES - 2; j++)
            if (random_below(&stream, 1 + j * j / 40 + (j + (size_t)labels[i]) % 3) == 0)
                row[j] = lowest + (double)random_below(&stream, j % 2 ? 3 : 40);
        row[FAR_COLUMN] += offset;
        row[9] = labels[i] && i % 50 ? 2 : 0;
    }
    return real_data(ROWS, FEATURES, values, labels);
}

static void assert_close(const double *got, const double *expected, size_t count, double tolerance)
{
    for (size_t k = 0; k < count; k++)
        assert_near(got[k], expected[k], tolerance * fmax(1, fabs(expected[k])));
}

static void assert_same_picks(const char *pipeline, size_t position, const fsp_data *dense,
                              value_type type, bool sparse)
{
    const fsp_model *expected = fitted(pipeline, dense);
    const fsp_model *got = fitted(pipeline, in_form(dense, type, sparse));
    const state_array *indices = fitted_array(expected, position, "indices");
    assert_memory_equal(fitted_array(got, position, "indices")->values, indices->values,
                        indices->rows * sizeof(int32_t));
    assert_close(fitted_array(got, position, "scores")->values,
                 fitted_array(expected, position, "scores")->values, indices->rows, 1e-12);
}

TEST(selectors_pick_alike_in_every_form)
{
    static const char *const selectors[] = {"fisher_score", "mi",   "jmi",  "mrmr", "cmim",
                                            "jmim",         "disr", "icap", "cife"};
    const fsp_data *with_signs = words(1, -1, 1e6), *counts = words(2, 1, 0);
    for (size_t i = 0; i < COUNT_OF(selectors); i++) {
        const char *all = test_format("%s(k=%d)", selectors[i], FEATURES);
        assert_same_picks(all, 0, with_signs, VALUES_REALS, true);
        assert_same_picks(all, 0, with_signs, VALUES_FLOATS, false);
        assert_same_picks(all, 0, counts, VALUES_BYTES, true);
        assert_same_picks(test_format("discretize(bins=40, strategy=width) | %s", all), 1,
                          with_signs, VALUES_FLOATS, true);
    }
    assert_same_picks("jmi(k=50, bins=64)", 0, counts, VALUES_BYTES, true);
    assert_same_picks("standardize | jmi(k=50)", 1, counts, VALUES_REALS, true);
}

static const double *values_of(const fsp_data *data)
{
    const double *values;
    assert_ok(data_reals(test_run(), data, &values));
    return values;
}

static void assert_same_output(const char *pipeline, const fsp_data *train, const fsp_data *test)
{
    const fsp_data *expected = transformed(fitted(pipeline, train), test);
    for (int form = 0; form < 3; form++) {
        value_type type = form ? VALUES_FLOATS : VALUES_REALS;
        bool sparse = form < 2;
        const fsp_model *model = fitted(pipeline, in_form(train, type, sparse));
        fsp_data rows = data_slice(in_form(test, type, sparse), 5, ROWS - 5), got;
        assert_ok(steps_apply(test_run(), &model->fitted.links[0].step,
                              &model->fitted.links[0].state, 1, &rows, &got));
        assert_int_equal(data_is_sparse(&got), sparse);
        assert_int_equal(data_type(&got), got.levels ? VALUES_BYTES : type);
        assert_int_equal(got.features, expected->features);
        assert_close(values_of(&got), values_of(expected) + 5 * got.features,
                     got.rows * got.features, form ? 2e-7 : 1e-12);
    }
}

TEST(outputs_keep_their_form_and_their_values)
{
    static const char *const stages[] = {
        "unit",      "standardize", "discretize",      "discretize(strategy=width, bins=4)",
        "jmi(k=30)", "tfidf",       "normalize_total", "variance_threshold(min_samples=4)"};
    for (size_t i = 0; i < COUNT_OF(stages); i++)
        assert_same_output(stages[i], words(1, -1, 1e7), words(2, -1, 1e7));
    assert_same_output("log1p", words(1, 1, 1e7), words(2, 1, 1e7));
}

TEST(naive_bayes_scores_alike_in_every_form)
{
    static const char *const pipelines[] = {"naive_bayes", "standardize | naive_bayes",
                                            "discretize | naive_bayes"};
    const fsp_data *train = words(1, -1, 1e9), *test = words(2, -1, 1e9);
    for (size_t i = 0; i < COUNT_OF(pipelines); i++)
        assert_close(class_scores(fitted(pipelines[i], in_form(train, VALUES_REALS, true)),
                                  in_form(test, VALUES_REALS, true)),
                     class_scores(fitted(pipelines[i], train), test), ROWS * CLASSES, 1e-5);
}

TEST(a_fill_counts_as_the_values_that_it_stands_for)
{
    static const char *const pipelines[] = {
        "discretize | log1p",
        "discretize | tfidf",
        "discretize | normalize_total",
        "discretize | variance_threshold(min_samples=20)",
        "standardize | impute",
        "concat([standardize], [fisher_score(k=9) | pca(components=2)], [discretize])"};
    const fsp_data *dense = words(1, -1, 0), *sparse = in_form(dense, VALUES_REALS, true);
    for (size_t i = 0; i < COUNT_OF(pipelines); i++) {
        const fsp_data *expected = transformed(fitted(pipelines[i], dense), dense);
        const fsp_data *got = transformed(fitted(pipelines[i], sparse), sparse);
        assert_int_equal(got->features, expected->features);
        assert_close(values_of(got), values_of(expected), ROWS * got->features, 1e-6);
    }
}

TEST(impute_counts_the_zeros_that_are_not_stored)
{
    const double values[] = {NAN, 0, -4, 0, 3, NAN, -2, 0, 0, 0, NAN, 0, 7, 5, 0, NAN, 0, 0, -9, 0};
    fsp_data *data = in_form(
        real_data(5, 4, (double[20]){1, 0, 1, 0, 1, 1, 1, 0, 0, 0, 1, 0, 1, 1, 0, 1, 0, 0, 1, 0},
                  NULL),
        VALUES_REALS, true);
    for (size_t k = 0, place = 0; k < COUNT_OF(values); k++)
        if (values[k] != 0)
            ((double *)data->reals)[place++] = values[k];
    data->missing = true;
    assert_close(fitted_array(fitted("impute", data), 0, "fill")->values, (double[]){1.5, 0, -3, 0},
                 4, 0);
    const fsp_model *by_mean = fitted("impute(strategy=mean)", data);
    assert_close(values_of(transformed(by_mean, data)),
                 (double[]){2.5, 0, -4, 0, 3, 1.25, -2, 0, 0, 0, -3.75, 0}, 12, 1e-15);
}

TEST(column_indices_must_rise_within_rows_alone)
{
    int32_t columns[] = {1, 2, 0, 2, 2};
    fsp_table table = {.rows = 5,
                       .features = 3,
                       .reals = (double[]){1, 2, 3, 4, 5},
                       .row_starts = (int64_t[]){0, 0, 2, 2, 4, 5},
                       .columns = columns};
    table_data(table);
    static const int32_t faults[][2] = {{0, -1}, {1, 1}, {1, 0}, {3, 0}, {4, 3}, {2, -1}};
    for (size_t i = 0; i < COUNT_OF(faults); i++) {
        int32_t sound = columns[faults[i][0]];
        columns[faults[i][0]] = faults[i][1];
        fsp_data *data;
        assert_fails(fsp_data_new(test_context(), &table, &data), FSP_ERROR_DATA, "must rise");
        columns[faults[i][0]] = sound;
    }
}

RUN_TESTS(TEST_CASE(column_indices_must_rise_within_rows_alone),
          TEST_CASE(a_fill_counts_as_the_values_that_it_stands_for),
          TEST_CASE(impute_counts_the_zeros_that_are_not_stored),
          TEST_CASE(selectors_pick_alike_in_every_form),
          TEST_CASE(outputs_keep_their_form_and_their_values),
          TEST_CASE(naive_bayes_scores_alike_in_every_form))
