#include "methods/prepare/bins.h"
#include "support/contract.h"

#include <float.h>

static const char *const STRATEGIES[] = {"frequency", "width"};

static fsp_model *binning(const char *strategy, size_t bins, const fsp_data *train)
{
    return fitted(test_format("discretize(bins=%zu, strategy=%s)", bins, strategy), train);
}

static const uint8_t *coded(const fsp_model *model, const fsp_data *data)
{
    return as_bytes(transformed(model, data))->bytes;
}

static const uint8_t *codes_of(const char *strategy, size_t bins, const fsp_data *train)
{
    return coded(binning(strategy, bins, train), train);
}

static fsp_data *column(size_t rows, const double *values)
{
    return real_data(rows, 1, values, NULL);
}

static fsp_data *whole_numbers(size_t rows, size_t features, size_t bound, uint64_t seed)
{
    random_stream stream = {seed};
    double *values = test_zeros(rows * features, sizeof *values);
    for (size_t i = 0; i < rows * features; i++)
        values[i] = (double)random_below(&stream, 1 + random_below(&stream, bound));
    return real_data(rows, features, values, NULL);
}

TEST(frequency_codes_follow_the_ranks)
{
    const size_t rows = 301, features = 70, sizes[] = {2, 3, 20, 256};
    const fsp_data *data = blob_data(rows, features, 2, 1, 1);
    for (size_t b = 0; b < COUNT_OF(sizes); b++) {
        const uint8_t *codes = codes_of("frequency", sizes[b], data);
        for (size_t at = 0; at < rows * features; at++) {
            size_t rank = 0;
            for (size_t i = 0; i < rows; i++)
                rank += data->reals[i * features + at % features] < data->reals[at];
            assert_int_equal(codes[at], (2 * rank + 1) * sizes[b] / (2 * rows));
        }
    }
}

TEST(width_codes_cut_the_range_evenly)
{
    const fsp_data *data = blob_data(5001, 1, 2, 1, 2);
    double low = INFINITY, high = -INFINITY;
    for (size_t i = 0; i < data->rows; i++)
        low = fmin(low, data->reals[i]), high = fmax(high, data->reals[i]);
    const uint8_t *codes = codes_of("width", 7, data);
    for (size_t i = 0; i < data->rows; i++)
        assert_int_equal(codes[i], (int)fmin(7 * (data->reals[i] - low) / (high - low), 6));
}

TEST(few_values_stay_apart_and_outsiders_go_to_the_ends)
{
    const double values[] = {0, 0, 0, 0, 0, 0, 0, 0, 1, 2};
    const double extremes[] = {-1e100, 1, 1 + DBL_EPSILON, 1e100}, outside[] = {-1e99, 1e99};
    for (size_t s = 0; s < COUNT_OF(STRATEGIES); s++) {
        assert_memory_equal(codes_of(STRATEGIES[s], 3, column(10, values)) + 7, "\0\1\2", 3);
        assert_memory_equal(codes_of(STRATEGIES[s], 4, column(4, extremes)), "\0\1\2\3", 4);
        for (size_t bins = 3; bins < 6; bins++) {
            fsp_model *model = binning(STRATEGIES[s], bins, column(10, values));
            assert_memory_equal(coded(model, column(2, outside)), "\0\2", 2);
        }
        fsp_model *constant = binning(STRATEGIES[s], 5, column(8, values));
        assert_memory_equal(coded(constant, column(2, outside)), "\0\0", 2);
    }
}

TEST(a_heavy_tie_leaves_the_other_bins_to_the_other_values)
{
    for (int sign = -1; sign <= 1; sign += 2) {
        double values[1000] = {0};
        size_t sizes[10] = {0};
        for (int i = 0; i < 90; i++)
            values[i] = sign * (i + 1);
        const uint8_t *codes = codes_of("frequency", 10, column(1000, values));
        for (size_t i = 0; i < 1000; i++)
            sizes[codes[i]]++;
        for (size_t bin = 0; bin < 10; bin++)
            assert_int_equal(sizes[bin], bin == codes[999] ? 910 : 10);
    }
}

TEST(no_bin_is_empty_among_ties)
{
    const fsp_data *data = whole_numbers(400, 100, 14, 3);
    const uint8_t *codes = codes_of("frequency", 10, data);
    for (size_t j = 0; j < data->features; j++) {
        unsigned used = 0;
        for (size_t i = 0; i < data->rows; i++)
            used |= 1U << codes[i * data->features + j];
        assert_int_equal(used, (1U << 10) - 1);
    }
}

TEST(units_origins_and_bytes_change_nothing)
{
    const fsp_data *train = whole_numbers(60, 130, 256, 4),
                   *test = whole_numbers(2100, 130, 256, 5);
    const fsp_data *forms[][2] = {{moved_data(train, 1e-7, 0), moved_data(test, 1e-7, 0)},
                                  {moved_data(train, 1, 1e9), moved_data(test, 1, 1e9)},
                                  {as_bytes(train), as_bytes(test)}};
    for (size_t s = 0; s < COUNT_OF(STRATEGIES); s++) {
        const uint8_t *expected = coded(binning(STRATEGIES[s], 20, train), test);
        for (size_t f = 0; f < COUNT_OF(forms); f++) {
            fsp_model *model = binning(STRATEGIES[s], 20, forms[f][0]);
            assert_memory_equal(coded(model, forms[f][1]), expected, test->rows * test->features);
        }
    }
}

TEST(training_data_is_binned_as_by_the_stage)
{
    const fsp_data *data = blob_data(50, 9, 3, 1, 6);
    fsp_data codes;
    assert_ok(bin_training_data(test_run(), data, 6, &codes));
    assert_int_equal(codes.levels, 6);
    assert_ptr_equal(codes.labels, data->labels);
    assert_memory_equal(codes.bytes, codes_of("frequency", 6, data), data->rows * data->features);
}

RUN_TESTS(TEST_CASE(frequency_codes_follow_the_ranks), TEST_CASE(width_codes_cut_the_range_evenly),
          TEST_CASE(few_values_stay_apart_and_outsiders_go_to_the_ends),
          TEST_CASE(a_heavy_tie_leaves_the_other_bins_to_the_other_values),
          TEST_CASE(no_bin_is_empty_among_ties), TEST_CASE(units_origins_and_bytes_change_nothing),
          TEST_CASE(training_data_is_binned_as_by_the_stage))
