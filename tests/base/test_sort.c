#include "base/sort.h"
#include "support/support.h"

#include <math.h>
#include <stdlib.h>

enum { COUNT = 3000, SHAPES = 6 };

static double drawn(random_stream *stream, int shape)
{
    static const double extremes[] = {-INFINITY, -1e308, -5e-324, -0.0, 0, 5e-324, 1e308, INFINITY};
    switch (shape) {
    case 0:
        return random_normal(stream);
    case 1:
        return (double)random_below(stream, 5);
    case 2:
        return ldexp(random_normal(stream), (int)random_below(stream, 2000) - 1000);
    case 3:
        return 1 + ldexp(random_normal(stream), -(int)random_below(stream, 56));
    case 4:
        return extremes[random_below(stream, COUNT_OF(extremes))];
    default:
        return 7;
    }
}

static int compare_reals(const void *left, const void *right)
{
    double a = *(const double *)left, b = *(const double *)right;
    return (a > b) - (a < b);
}

static void check_against_qsort(const double *given, size_t count)
{
    static double expected[COUNT], values[COUNT];
    static uint32_t order[COUNT];
    size_t size = count * sizeof *given;
    sort_buffer buffer;
    assert_ok(sort_buffer_new(test_run(), count, &buffer));
    qsort(memcpy(expected, given, size), count, sizeof *given, compare_reals);

    sort_values(&buffer, memcpy(values, given, size), count);
    for (size_t i = 0; i < count; i++)
        assert_true(values[i] == expected[i]);

    sort_indices(&buffer, memcpy(values, given, size), count, order);
    for (size_t i = 0; i < count; i++) {
        assert_true(values[i] == expected[i] && given[order[i]] == expected[i]);
        assert_true(i == 0 || values[i - 1] < values[i] || order[i - 1] < order[i]);
    }

    for (size_t place = 0; place < count; place += 1 + count / 7) {
        assert_true(select_value(memcpy(values, given, size), count, place) == expected[place]);
        for (size_t i = 0; i < count; i++)
            assert_true((i > place || values[i] <= expected[place]) &&
                        (i < place || values[i] >= expected[place]));
    }
}

TEST(sorting_and_selection_agree_with_qsort)
{
    static double given[COUNT];
    const size_t counts[] = {0, 1, 2, 25, 26, 200, COUNT};
    random_stream stream = {1};
    for (int shape = 0; shape < SHAPES; shape++)
        for (size_t c = 0; c < COUNT_OF(counts); c++) {
            for (size_t i = 0; i < counts[c]; i++)
                given[i] = drawn(&stream, shape);
            check_against_qsort(given, counts[c]);
        }
}

TEST(the_median_of_an_even_count_is_between_the_middle_two)
{
    assert_true(median_of((double[]){9, 1, 4}, 3) == 4);
    assert_true(median_of((double[]){9, 1, 4, 2}, 4) == 3);
}

TEST(ranks_fall_with_ties_by_index_and_nan_last)
{
    const double scores[] = {NAN, -0.0, 2, 0, INFINITY, 2, -1};
    const int32_t expected[] = {4, 2, 5, 1, 3, 6, 0};
    ranked *ranking;
    assert_ok(rank_by_score(test_run(), scores, COUNT_OF(scores), &ranking));
    for (size_t i = 0; i < COUNT_OF(scores); i++)
        assert_int_equal(ranking[i].index, expected[i]);
}

RUN_TESTS(TEST_CASE(sorting_and_selection_agree_with_qsort),
          TEST_CASE(the_median_of_an_even_count_is_between_the_middle_two),
          TEST_CASE(ranks_fall_with_ties_by_index_and_nan_last))
