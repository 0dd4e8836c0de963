/* Products of values in every form, against their definitions. */
#include "support/support.h"

#include "data/products.h"

#include <math.h>

/* With a stride beyond its columns. */
static matrix noise(size_t rows, size_t columns, uint64_t seed)
{
    const double *values = blob_data(rows, columns + 1, 1, 0, seed)->reals;
    return matrix_columns(matrix_of(values, rows, columns + 1), 1, columns);
}

static double entry(matrix a, size_t i, size_t j)
{
    return a.transposed ? matrix_row(a, j)[i] : matrix_row(a, i)[j];
}

static void check_product(matrix a, matrix b, matrix result, double tolerance)
{
    size_t inner = a.transposed ? a.rows : a.columns;
    for (size_t i = 0; i < result.rows; i++)
        for (size_t j = 0; j < result.columns; j++) {
            double sum = 0, size = 0;
            for (size_t k = 0; k < inner; k++) {
                sum += entry(a, i, k) * entry(b, k, j);
                size += fabs(entry(a, i, k) * entry(b, k, j));
            }
            assert_near(matrix_row(result, i)[j], sum, tolerance * size + 1e-13);
        }
}

static void check_products(const centred_data *x, size_t width, double tolerance)
{
    size_t rows = x->values.rows, features = x->values.features;
    matrix z = noise(rows, features, 1), block = noise(rows - 1, features - 2, 1);
    for (size_t i = 0; i < rows; i++) {
        const double *row = data_row(&x->values, i, matrix_row(z, i));
        for (size_t j = 0; j < features; j++)
            matrix_row(z, i)[j] = row[j] - (x->origin ? x->origin[j] : 0);
    }
    centred_block(x, 1, 1, block);
    for (size_t i = 0; i < block.rows; i++)
        assert_memory_equal(matrix_row(block, i), matrix_row(z, i + 1) + 1,
                            block.columns * sizeof(double));
    matrix r = noise(rows, width, 2), b = noise(features, width, 3);
    matrix c = noise(width, rows, 4), d = noise(width, features, 5);
    assert_ok(centred_times(test_run(), x, b, r));
    check_product(z, b, r, tolerance);
    assert_ok(centred_times(test_run(), x, transposed(d), r));
    check_product(z, transposed(d), r, tolerance);
    r = noise(rows, width, 2);
    assert_ok(centred_transposed_times(test_run(), x, r, b));
    check_product(transposed(z), r, b, tolerance);
    assert_ok(centred_combine_rows(test_run(), x, c, d));
    check_product(c, z, d, tolerance);
    assert_ok(centred_combine_rows(test_run(), x, transposed(r), d));
    check_product(transposed(r), z, d, tolerance);
}

static fsp_data *counts(size_t rows, size_t features)
{
    double *values = (double *)blob_data(rows, features, 1, 0, 7)->reals;
    for (size_t k = 0; k < rows * features; k++)
        values[k] = k / features == 4 ? 0 : fmax(0, floor(3 * values[k] - 2));
    return real_data(rows, features, values, NULL);
}

static void check_form(fsp_data data, size_t width)
{
    const double *origins[] = {NULL, noise(1, data.features, 8).values};
    double tolerance = data.floats && !data_is_sparse(&data) ? 1e-6 : 1e-13;
    for (size_t o = 0; o < COUNT_OF(origins); o++) {
        centred_data x;
        assert_ok(centred_prepare(test_run(), &data, origins[o], &x));
        check_products(&x, width, tolerance);
        x = centred_slice(&x, 2, data.rows - 3);
        x.in_doubles = true;
        check_products(&x, width, 1e-13);
    }
}

TEST(every_form_and_shape)
{
    const size_t shapes[][3] = {{9, 5, 1},   {20, 7, 2},  {12, 600, 31}, {900, 40, 9},
                                {30, 30, 6}, {15, 16, 1}, {41, 83, 7},   {801, 131, 11}};
    for (size_t s = 0; s < COUNT_OF(shapes); s++)
        for (value_type type = VALUES_REALS; type <= VALUES_BYTES; type++) {
            const fsp_data *table = counts(shapes[s][0], shapes[s][1]);
            check_form(*in_form(table, type, false), shapes[s][2]);
            fsp_data sparse = *in_form(table, type, true);
            check_form(sparse, shapes[s][2]);
            sparse.fill = noise(1, sparse.features, 9).values;
            check_form(sparse, shapes[s][2]);
        }
}

TEST(floats_keep_their_digits_far_from_zero_and_at_the_end_of_their_range)
{
    const double scales[] = {1, 2e37}, offsets[] = {1e5 + 0.3, 0};
    for (size_t s = 0; s < COUNT_OF(scales); s++) {
        const fsp_data *moved = moved_data(counts(300, 100), scales[s], offsets[s]);
        double origin[100];
        for (size_t j = 0; j < COUNT_OF(origin); j++)
            origin[j] = offsets[s];
        centred_data x;
        assert_ok(centred_view(test_run(), in_form(moved, VALUES_FLOATS, false), origin, &x));
        check_products(&x, 12, 1e-6);
        check_products(&x, 20, 1e-6);
    }
}

RUN_TESTS(TEST_CASE(every_form_and_shape),
          TEST_CASE(floats_keep_their_digits_far_from_zero_and_at_the_end_of_their_range))
