/* Products, and the exponential, against their definitions. */
#include "support/support.h"

#include "linalg/sums.h"

#include <math.h>

/* With a stride beyond its columns. */
static matrix noise(size_t rows, size_t columns, uint64_t seed)
{
    const double *values = blob_data(rows, columns + 1, 1, 0, seed)->reals;
    return matrix_columns(matrix_of(values, rows, columns + 1), 1, columns);
}

static void check_gram(size_t rows, size_t size, double keep)
{
    matrix a = noise(rows, size, 1), before = noise(size, size, 2), sum = noise(size, size, 2);
    matrix_gram_lower(test_run(), 1, transposed(a), keep, sum);
    for (size_t i = 0; i < size; i++)
        for (size_t j = 0; j < size; j++) {
            double expected = matrix_row(before, i)[j] * (j <= i ? keep : 1);
            for (size_t k = 0; j <= i && k < rows; k++)
                expected += matrix_row(a, k)[i] * matrix_row(a, k)[j];
            assert_near(matrix_row(sum, i)[j], expected, 1e-11);
        }
}

TEST(a_gram_sum_changes_only_the_lower_triangle)
{
    for (size_t size = 11; size <= 37; size++)
        check_gram(size % 2 ? 131 : 3, size, (double)(size % 3) / 2);
}

TEST(products_with_one_column_honour_strides_and_transposes)
{
    matrix a = noise(9, 9, 1), b = noise(9, 9, 2);
    for (int form = 0; form < 4; form++) {
        matrix left = form & 1 ? transposed(a) : a, result = noise(9, 1, 3);
        matrix right = form & 2 ? transposed(matrix_rows(b, 0, 1)) : matrix_columns(b, 0, 1);
        *result.values = NAN;
        matrix_multiply(test_run(), 2, left, right, 0, result);
        for (size_t i = 0; i < 9; i++) {
            double sum = 0;
            for (size_t k = 0; k < 9; k++)
                sum += (form & 1 ? matrix_row(a, k)[i] : matrix_row(a, i)[k]) *
                       (form & 2 ? b.values[k] : *matrix_row(b, k));
            assert_near(*matrix_row(result, i), 2 * sum, 1e-12);
        }
    }
}

static fsp_status add_numbers(fsp_run *run, const void *shared, size_t begin, size_t end,
                              matrix sum)
{
    (void)run, (void)shared;
    for (size_t i = begin; i < end; i++)
        matrix_row(sum, i % 2)[0] += (double)i;
    return FSP_OK;
}

TEST(a_sum_takes_every_term_once)
{
    for (size_t pairs = 1; pairs < 90; pairs++) {
        matrix result = noise(2, 1, 1);
        assert_ok(matrix_sum(test_run(), 2 * pairs, 1 + pairs % 5, add_numbers, NULL, result));
        assert_near(*matrix_row(result, 0), (double)(pairs * (pairs - 1)), 0);
        assert_near(*matrix_row(result, 1), (double)(pairs * pairs), 0);
    }
}

RUN_TESTS(TEST_CASE(a_gram_sum_changes_only_the_lower_triangle),
          TEST_CASE(products_with_one_column_honour_strides_and_transposes),
          TEST_CASE(a_sum_takes_every_term_once))
