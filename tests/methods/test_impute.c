#include "support/support.h"

/* Columns with four values, three, and none. */
static const double gaps[] = {1, NAN, NAN, 9, 5, NAN, NAN, -1, NAN, 2, NAN, NAN, 4, 20, NAN};

static fsp_data *with_gaps(size_t rows, const double *values)
{
    return table_data((fsp_table){.rows = rows, .features = 3, .reals = values, .missing = true});
}

static void check_filled(const char *pipeline, size_t rows, const double *values,
                         const double *fill)
{
    const fsp_data *filled =
        transformed(fitted(pipeline, with_gaps(5, gaps)), with_gaps(rows, values));
    assert_false(filled->missing);
    for (size_t i = 0; i < 3 * rows; i++)
        assert_near(filled->reals[i], isnan(values[i]) ? fill[i % 3] : values[i], 1e-14);
}

TEST(gaps_get_the_median_or_the_mean)
{
    check_filled("impute", 5, gaps, (double[]){3, 5, 0});
    check_filled("impute(strategy=mean)", 5, gaps, (double[]){4, 8, 0});
}

TEST(new_rows_do_not_change_the_fill)
{
    static const double probes[] = {NAN, NAN, NAN, 1000, 2000, 3000};
    check_filled("impute", 2, probes, (double[]){3, 5, 0});
}

TEST(no_other_stage_is_given_gaps)
{
    fsp_model *model;
    fsp_data *data;
    assert_fails(try_fit("unit | impute", with_gaps(5, gaps), &model), FSP_ERROR_DATA,
                 "start the pipeline with impute");
    model = fitted("unit", with_gaps(1, (double[]){1, 2, 3}));
    assert_fails(fsp_model_transform(test_context(), model, with_gaps(5, gaps), &data),
                 FSP_ERROR_DATA, "start the pipeline with impute");
}

TEST(infinity_is_no_gap)
{
    fsp_data *data;
    fsp_table table = {
        .rows = 2, .features = 1, .reals = (double[]){NAN, INFINITY}, .missing = true};
    assert_fails(fsp_data_new(test_context(), &table, &data), FSP_ERROR_DATA, "row 2");
}

RUN_TESTS(TEST_CASE(gaps_get_the_median_or_the_mean), TEST_CASE(new_rows_do_not_change_the_fill),
          TEST_CASE(no_other_stage_is_given_gaps), TEST_CASE(infinity_is_no_gap))
