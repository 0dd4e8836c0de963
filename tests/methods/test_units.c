/* The projections do not depend on the units of a table's columns. */
#include "support/support.h"

#include <math.h>

static const char *const stages[] = {
    "lda", "ridge", "lpp", "lddr(tol=1e-10)", "slda(tol=1e-10)", "lddr(features=5, tol=1e-10)"};
enum { STAGES = sizeof stages / sizeof *stages };

/* With many zeros, and if `mixed` in units from 0.001 to 1000. */
static fsp_data *measured(size_t rows, size_t features, bool mixed)
{
    const fsp_data *blobs = blob_data(rows, features, 3, 1, 1);
    double *values = test_zeros(rows * features, sizeof *values);
    for (size_t k = 0; k < rows * features; k++)
        values[k] =
            fmax(blobs->reals[k], 0) * (mixed ? pow(10, (double)(k % features % 7) - 3) : 1);
    return real_data(rows, features, values, blobs->labels);
}

/* The signs of the outputs are free. */
static double largest_difference(const fsp_data *a, const fsp_data *b)
{
    assert_int_equal(a->features, b->features);
    double largest = 0;
    for (size_t k = 0; k < a->rows * a->features; k++)
        largest = fmax(largest, fabs(fabs(a->reals[k]) - fabs(b->reals[k])));
    return largest;
}

static fsp_data *projected(const char *pipeline, const fsp_data *data)
{
    return transformed(fitted(pipeline, data), data);
}

TEST(a_table_is_projected_as_if_standardized)
{
    const size_t shapes[][2] = {{90, 8}, {24, 60}};
    for (size_t s = 0; s < 2; s++)
        for (size_t i = 0; i < STAGES; i++) {
            fsp_data *mixed = measured(shapes[s][0], shapes[s][1], true);
            fsp_data *expected = projected(test_format("standardize | %s", stages[i]),
                                           measured(shapes[s][0], shapes[s][1], false));
            assert_near(largest_difference(projected(stages[i], mixed), expected), 0, 1e-3);
            fsp_data *sparse = in_form(mixed, VALUES_REALS, true);
            assert_near(largest_difference(projected(stages[i], sparse), expected), 0, 1e-3);
        }
}

static double difference_of(const char *pipeline, const char *other, const fsp_data *data)
{
    return largest_difference(projected(pipeline, data), projected(other, data));
}

TEST(only_a_tables_own_columns_are_scaled)
{
    fsp_data *table = measured(60, 16, true);
    assert_true(difference_of("lda", "lda(scale=none)", table) > 0.1);
    assert_true(difference_of("impute | fisher_score | lda",
                              "impute | fisher_score | lda(scale=columns)", table) == 0);
    assert_true(difference_of("pca | lda", "pca | lda(scale=none)", table) == 0);
    assert_true(difference_of("unit | ridge", "unit | ridge(scale=none)", table) == 0);
    assert_true(difference_of("lddr(mu=1)", "lddr(mu=1, scale=none)", table) == 0);

    fsp_data images = data_slice(table, 0, table->rows);
    images.width = images.height = 4;
    assert_true(difference_of("fisher_score | lda", "fisher_score | lda(scale=none)", &images) ==
                0);
}

TEST(features_rank_the_same_in_any_units)
{
    const state_array *plain = fitted_array(fitted("lddr", measured(90, 8, false)), 0, "indices");
    const state_array *mixed = fitted_array(fitted("lddr", measured(90, 8, true)), 0, "indices");
    assert_int_equal(plain->rows, mixed->rows);
    assert_memory_equal(plain->values, mixed->values, plain->rows * sizeof(int32_t));
}

RUN_TESTS(TEST_CASE(a_table_is_projected_as_if_standardized),
          TEST_CASE(only_a_tables_own_columns_are_scaled),
          TEST_CASE(features_rank_the_same_in_any_units))
