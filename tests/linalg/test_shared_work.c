/* Operations that are cut up for threads, against their definitions. */
#include "support/support.h"

#include "linalg/eigen.h"
#include "linalg/floats.h"
#include "linalg/triangles.h"

static const size_t sizes[] = {1, 2, 33, 97, 389};
static const int thread_counts[] = {1, 2, 7};

/* With a stride beyond its columns, and stored as the transpose if `turned`. */
static matrix noise(size_t rows, size_t columns, bool turned, uint64_t seed)
{
    if (turned)
        return transposed(noise(columns, rows, false, seed));
    const double *values = blob_data(rows, columns + 1, 1, 0, seed)->reals;
    return matrix_columns(matrix_of(values, rows, columns + 1), 1, columns);
}

static double entry(matrix a, size_t row, size_t column)
{
    return a.transposed ? matrix_row(a, column)[row] : matrix_row(a, row)[column];
}

static double product_entry(matrix a, matrix b, size_t row, size_t column)
{
    double sum = 0;
    for (size_t k = 0; k < (a.transposed ? a.rows : a.columns); k++)
        sum += entry(a, row, k) * entry(b, k, column);
    return sum;
}

static float_matrix as_floats(matrix a)
{
    float_matrix result =
        floats_of(test_zeros(a.rows * a.columns, sizeof(float)), a.rows, a.columns);
    for (size_t i = 0; i < a.rows; i++)
        for (size_t j = 0; j < a.columns; j++)
            floats_row(result, i)[j] = (float)matrix_row(a, i)[j];
    result.transposed = a.transposed;
    return result;
}

TEST(products_in_every_orientation)
{
    test_run()->threads = 3;
    for (unsigned form = 0; form < 8; form++) {
        size_t rows = form & 4 ? 301 : 75, columns = 376 - rows;
        matrix a = noise(rows, 150, form & 1, 1), b = noise(150, columns, form & 2, 2);
        matrix before = noise(rows, columns, false, 3), result = noise(rows, columns, false, 3);
        float_matrix single = as_floats(before);
        matrix_multiply(test_run(), 2, a, b, 3, result);
        floats_multiply(test_run(), 2, as_floats(a), as_floats(b), 3, single);
        for (size_t i = 0; i < rows; i++)
            for (size_t j = 0; j < columns; j++) {
                double expected = 2 * product_entry(a, b, i, j) + 3 * entry(before, i, j);
                assert_near(entry(result, i, j), expected, 1e-11);
                assert_near(floats_row(single, i)[j], expected, 1e-3);
            }
    }
}

/* Positive definite. */
static matrix gram_of_noise(size_t size, bool turned)
{
    matrix a = noise(size, size + 9, turned, 1), gram = noise(size, size, false, 2);
    matrix_gram(test_run(), a, 0, gram);
    for (size_t i = 0; i < size; i += 5)
        for (size_t j = 0; j < size; j++)
            assert_near(entry(gram, i, j), product_entry(a, transposed(a), i, j), 1e-10);
    return gram;
}

static void check_identity(matrix a, matrix b, size_t size)
{
    for (size_t i = 0; i < size; i += 5)
        for (size_t j = 0; j < size; j++)
            assert_near(product_entry(a, b, i, j), i == j, 1e-10);
}

static void check_cholesky(size_t size)
{
    matrix a = gram_of_noise(size, false), factor = gram_of_noise(size, false);
    assert_true(cholesky_factor(test_run(), factor));
    for (int by_rows = 0; by_rows < 2; by_rows++) {
        matrix solved = matrix_of(test_zeros(size * size, sizeof(double)), size, size);
        for (size_t i = 0; i < size; i++)
            matrix_row(solved, i)[i] = 1;
        (by_rows ? cholesky_solve_rows : cholesky_solve)(test_run(), factor, solved);
        check_identity(a, solved, size);
    }
    lower_invert_factored(test_run(), factor);
    mirror_lower_triangle(factor);
    check_identity(a, factor, size);
    matrix_row(a, size - 1)[size - 1] = -1;
    assert_false(cholesky_factor(test_run(), a));
}

static void check_eigenpairs(size_t size)
{
    matrix a = gram_of_noise(size, true), vectors = gram_of_noise(size, true);
    double *values = test_zeros(size, sizeof *values);
    assert_ok(symmetric_eigen(test_run(), vectors, values));
    check_identity(vectors, transposed(vectors), size);
    for (size_t i = 0; i < size; i += 4) {
        assert_true(i == 0 || values[i] <= values[i - 1]);
        for (size_t j = 0; j < size; j++)
            assert_near(product_entry(vectors, a, i, j), values[i] * entry(vectors, i, j), 1e-10);
    }
}

TEST(decompositions_of_every_size_on_any_threads)
{
    for (size_t t = 0; t < COUNT_OF(thread_counts); t++)
        for (size_t s = 0; s < COUNT_OF(sizes); s++) {
            test_run()->threads = thread_counts[t];
            check_cholesky(sizes[s]);
            check_eigenpairs(sizes[s]);
        }
}

RUN_TESTS(TEST_CASE(products_in_every_orientation),
          TEST_CASE(decompositions_of_every_size_on_any_threads))
