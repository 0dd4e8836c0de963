#include "support/support.h"

#include "data/class_moments.h"

enum { ROWS = 300, FEATURES = 700, CLASSES = 4, EMPTY_CLASS = 2 };

static fsp_data *byte_data(void)
{
    uint8_t *bytes = test_zeros(ROWS, FEATURES);
    int32_t *labels = test_zeros(ROWS, sizeof *labels);
    random_stream stream = {1};
    for (size_t i = 0; i < ROWS * FEATURES; i++)
        bytes[i] = (uint8_t)random_below(&stream, 256);
    for (size_t i = 0; i < ROWS; i++)
        labels[i] = (const int32_t[]){0, 1, 3, 3}[random_below(&stream, 4)];
    return table_data((fsp_table){
        .rows = ROWS, .features = FEATURES, .bytes = bytes, .labels = labels, .classes = CLASSES});
}

static class_moments moments_on(const fsp_data *data, int threads)
{
    class_moments moments;
    test_run()->threads = threads;
    assert_ok(class_moments_of(test_run(), data, &moments));
    return moments;
}

/* The mean of (x - about)^power over a class, or over all rows if the label is negative. */
static double plain_moment(const fsp_data *data, int32_t label, size_t j, double about, int power)
{
    double sum = 0, count = 0;
    for (size_t i = 0; i < ROWS; i++)
        if (label < 0 || data->labels[i] == label) {
            sum += pow(data->bytes[i * FEATURES + j] - about, power);
            count++;
        }
    return count ? sum / count : 0;
}

TEST(moments_follow_their_definitions)
{
    fsp_data *data = byte_data();
    class_moments moments = moments_on(data, 2);
    assert_int_equal(moments.sizes[EMPTY_CLASS], 0);
    for (size_t j = 0; j < FEATURES; j++) {
        double within = 0;
        for (int32_t label = 0; label < CLASSES; label++) {
            double mean = plain_moment(data, label, j, 0, 1);
            double variance = plain_moment(data, label, j, mean, 2);
            assert_near(matrix_row(moments.means, label)[j], mean, 1e-11);
            assert_near(matrix_row(moments.variances, label)[j], variance, 1e-9);
            within += variance * (double)moments.sizes[label] / ROWS;
        }
        double total = plain_moment(data, -1, j, plain_moment(data, -1, j, 0, 1), 2);
        assert_near(moments.within[j], within, 1e-9);
        assert_near(moments.between[j], total - within, 1e-9);
    }
}

TEST(threads_and_a_whole_shift_change_no_variance)
{
    fsp_data *data = byte_data();
    double *values;
    assert_ok(data_reals(test_run(), data, (const double **)&values));
    class_moments one = moments_on(data, 1);
    class_moments other =
        moments_on(moved_data(real_data(ROWS, FEATURES, values, data->labels), 1, 1e9), 3);
    size_t row_size = FEATURES * sizeof(double);
    assert_memory_equal(one.variances.values, other.variances.values, CLASSES * row_size);
    assert_memory_equal(one.between, other.between, row_size);
    assert_memory_equal(one.within, other.within, row_size);
}

/* Whole numbers, so that no order of summing rounds. */
TEST(every_form_has_the_same_moments)
{
    fsp_data *bytes = byte_data();
    double *values;
    assert_ok(data_reals(test_run(), bytes, (const double **)&values));
    for (size_t k = 0; k < ROWS * FEATURES; k++)
        values[k] = k % FEATURES == 5 ? 1e6 + values[k] : values[k] < 200 ? 0 : values[k];
    fsp_data *dense = real_data(ROWS, FEATURES, values, bytes->labels);
    const fsp_data *forms[] = {in_form(dense, VALUES_FLOATS, false),
                               in_form(dense, VALUES_FLOATS, true),
                               in_form(dense, VALUES_REALS, true)};
    fsp_data rows = data_slice(dense, 7, ROWS - 7);
    class_moments expected = moments_on(&rows, 1);
    for (size_t i = 0; i < COUNT_OF(forms); i++) {
        rows = data_slice(forms[i], 7, ROWS - 7);
        class_moments moments = moments_on(&rows, (int)i + 1);
        size_t row_size = FEATURES * sizeof(double);
        assert_memory_equal(moments.means.values, expected.means.values, CLASSES * row_size);
        assert_memory_equal(moments.variances.values, expected.variances.values,
                            CLASSES * row_size);
        assert_memory_equal(moments.between, expected.between, row_size);
    }
}

RUN_TESTS(TEST_CASE(every_form_has_the_same_moments), TEST_CASE(moments_follow_their_definitions),
          TEST_CASE(threads_and_a_whole_shift_change_no_variance))
