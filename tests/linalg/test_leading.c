#include "support/support.h"

#include "kernels/kernels.h"
#include "linalg/lanczos.h"

enum { SIZE = 420 };

static double falling(size_t k)
{
    return 1 / (double)((k + 1) * (k + 1));
}

static double flat(size_t k)
{
    return 2 - (double)k / SIZE;
}

static double repeated(size_t k)
{
    return k < 11 ? 5 : falling(k);
}

static double rank_three(size_t k)
{
    return k < 3 ? falling(k) : 0;
}

/* A diagonal matrix between two copies of a reflection. */
static matrix with_spectrum(double (*eigenvalue)(size_t))
{
    const double *normal = blob_data(1, SIZE, 1, 0, 1)->reals;
    double square = kernels()->vector->dot(normal, normal, SIZE);
    matrix root, a;
    assert_ok(matrix_new(test_run(), SIZE, SIZE, &root));
    assert_ok(matrix_new(test_run(), SIZE, SIZE, &a));
    for (size_t i = 0; i < SIZE; i++)
        for (size_t k = 0; k < SIZE; k++)
            matrix_row(root, i)[k] =
                ((i == k) - 2 * normal[i] * normal[k] / square) * sqrt(eigenvalue(k));
    matrix_gram(test_run(), root, 0, a);
    return a;
}

static void check_pairs(double (*eigenvalue)(size_t), eigenpairs pairs, size_t count)
{
    matrix a = with_spectrum(eigenvalue);
    assert_int_equal(pairs.vectors.rows, count);
    for (size_t k = 0; k < count; k++) {
        const double *vector = matrix_row(pairs.vectors, k);
        assert_near(pairs.values[k], eigenvalue(k), 1e-12);
        for (size_t i = 0; i < SIZE; i++)
            assert_near(kernels()->vector->dot(matrix_row(a, i), vector, SIZE),
                        pairs.values[k] * vector[i], 1e-7);
        for (size_t other = 0; other <= k; other++)
            assert_near(kernels()->vector->dot(matrix_row(pairs.vectors, other), vector, SIZE),
                        other == k, 1e-12);
    }
}

TEST(leading_pairs_are_found_whatever_the_spectrum)
{
    double (*const spectra[])(size_t) = {falling, flat, repeated, rank_three};
    for (size_t s = 0; s < COUNT_OF(spectra); s++)
        for (size_t count = 12; count < SIZE; count *= 8) {
            eigenpairs pairs;
            assert_ok(leading_eigen(test_run(), with_spectrum(spectra[s]),
                                    (eigen_request){count, 0}, &pairs));
            check_pairs(spectra[s], pairs, count);
        }
}

static fsp_status add_product(fsp_run *run, const void *self, const double *block, double *sum)
{
    (void)run;
    add_block_product(transposed(*(const matrix *)self), block, sum);
    return FSP_OK;
}

TEST(lanczos_reaches_a_sum_and_declines_what_its_budget_cannot_meet)
{
    matrix a = with_spectrum(falling);
    symmetric_operator product = {SIZE, &a, add_product, false};
    eigenpairs pairs;
    assert_ok(lanczos_eigen(test_run(), product, (eigen_request){1, 1.5}, 140, &pairs));
    check_pairs(falling, pairs, 7); /* six add up to 1.491 */
    assert_ok(lanczos_eigen(test_run(), product, (eigen_request){1, 1.64}, 140, &pairs));
    assert_null(pairs.values);
}

TEST(rank_counts_the_eigenvalues_that_are_not_negligible)
{
    size_t rank;
    assert_ok(semidefinite_rank(test_run(), with_spectrum(rank_three), 1e-13, &rank));
    assert_int_equal(rank, 3);
    assert_ok(semidefinite_rank(test_run(), with_spectrum(falling), 1e-13, &rank));
    assert_int_equal(rank, SIZE);
}

RUN_TESTS(TEST_CASE(leading_pairs_are_found_whatever_the_spectrum),
          TEST_CASE(lanczos_reaches_a_sum_and_declines_what_its_budget_cannot_meet),
          TEST_CASE(rank_counts_the_eigenvalues_that_are_not_negligible))
