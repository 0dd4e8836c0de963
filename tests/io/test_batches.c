/* Probes in batches are the probes of one load, and fail as it does. */
#include "base/text.h"
#include "data/npy.h"
#include "support/support.h"

#include <math.h>

enum { ROWS = 301, BATCH = 100 };

typedef struct comparison {
    const fsp_data *whole;
    size_t rows, batches;
    bool ended;
} comparison;

static fsp_status compare_batch(void *user, const fsp_batch *batch)
{
    comparison *seen = user;
    const fsp_data *data = batch->data;
    assert_non_null(seen->whole);
    assert_false(seen->ended);
    assert_in_range(seen->rows + data->rows, 1, seen->whole->rows);
    fsp_data expected = data_slice(seen->whole, seen->rows, data->rows);
    assert_int_equal(data->features, expected.features);
    assert_int_equal(data->width, expected.width);
    assert_int_equal(!data->bytes, !expected.bytes);
    size_t count = data->rows * data->features;
    if (data->bytes)
        assert_memory_equal(data->bytes, expected.bytes, count);
    else
        assert_memory_equal(data->reals, expected.reals, count * sizeof *data->reals);
    for (size_t i = 0; i < data->rows; i++) {
        assert_string_equal(data->row_names[i], expected.row_names[i]);
        assert_int_equal(!fsp_data_face(data, i).problem,
                         !fsp_data_face(seen->whole, seen->rows + i).problem);
    }
    seen->rows += data->rows;
    seen->batches++;
    seen->ended = batch->last;
    return FSP_OK;
}

static void assert_batches(const fsp_model *model, const char *path, size_t size, size_t batches)
{
    fsp_data *whole;
    assert_ok(fsp_data_load_probes(test_context(), model, &path, 1, NULL, &whole));
    comparison seen = {.whole = keep_data(whole)};
    assert_ok(
        fsp_data_stream_probes(test_context(), model, &path, 1, NULL, size, compare_batch, &seen));
    assert_int_equal(seen.rows, whole->rows);
    assert_int_equal(seen.batches, batches);
    assert_true(seen.ended);
}

/* Without a whole to compare with, any batch fails the test. */
static void assert_refused_alike(const fsp_model *model, const char *path, const char *words)
{
    assert_fails(fsp_data_load_probes(test_context(), model, &path, 1, NULL, &(fsp_data *){NULL}),
                 FSP_ERROR_DATA, words);
    const char *message = test_format("%s", fsp_context_message(test_context()));
    assert_fails(fsp_data_stream_probes(test_context(), model, &path, 1, NULL, BATCH, compare_batch,
                                        &(comparison){0}),
                 FSP_ERROR_DATA, message);
}

static const fsp_model *model_of_pairs(void)
{
    return fitted("knn", blob_data(20, 2, 2, 3, 1));
}

/* Rows "sN;N mod 7;value", and then one of the test's own. */
static const char *table_ending(const char *value, const char *last_row)
{
    text_builder text = text_in(&test_run()->scratch);
    assert_ok(text_append(test_run(), &text, "id;a;b\n"));
    for (size_t i = 1; i < ROWS; i++)
        assert_ok(text_append(test_run(), &text, "s%zu;%zu;%s\n", i, i % 7, value));
    assert_ok(text_append(test_run(), &text, "%s\n;;\n", last_row));
    return temporary_file("probes.csv", text.characters, strlen(text.characters));
}

TEST(text_has_the_same_rows)
{
    const fsp_model *model = model_of_pairs();
    assert_batches(model, table_ending("3", "z;1;2"), BATCH, 4);
    assert_batches(model, table_ending("3", "z;1;2"), ROWS, 1);
    assert_batches(model, table_ending("3", "\"z\nz\";1;2,5"), BATCH, 4);
    assert_batches(model, table_ending("1.234", "z;1;2.5"), BATCH, 4);
}

TEST(a_late_fault_comes_before_any_batch)
{
    const fsp_model *model = model_of_pairs();
    assert_refused_alike(model, table_ending("3", "z;1;oops"), "row 301 (line 302)");
    assert_refused_alike(model, table_ending("3", "z"), "row 301 (line 302)");
    assert_refused_alike(model, table_ending("3", "z;1;1e300"), "row 301, column 2");
    assert_refused_alike(model, table_ending("1,234", "z;1;2.5"), "one decimal mark");
    assert_refused_alike(model, table_ending("1.234", "z;1;2"), "row 1 (line 2)");
    assert_refused_alike(model, table_ending("3", "Total;903;900"), "sample 301");
}

static const char *array_ending(bool fortran_order, size_t rows, double last)
{
    size_t count = (size_t)2 * ROWS;
    npy_text header =
        npy_format(&(npy_header){'f', sizeof last, false, fortran_order, 2, {rows, count / rows}});
    char *bytes = test_zeros(header.size + count * sizeof last, 1);
    char *next = mempcpy(bytes, header.bytes, header.size);
    for (size_t i = 0; i < count; i++)
        next = mempcpy(next, &(double){i + 1 < count ? (double)(i % 251) : last}, sizeof last);
    return temporary_file("probes.npy", bytes, (size_t)(next - bytes));
}

TEST(arrays_have_the_same_rows)
{
    const fsp_model *model = model_of_pairs();
    assert_batches(model, array_ending(false, ROWS, 0.5), BATCH, 4);
    assert_batches(model, array_ending(true, ROWS, 7), BATCH, 4);
    assert_batches(model, array_ending(false, 2, 7), 1, 1);
    assert_refused_alike(model, array_ending(false, ROWS, NAN), "row 301, column 2");
}

TEST(images_have_the_same_rows)
{
    for (size_t i = 0; i < 7; i++) {
        const char *image = i == 4 ? "P2 2 1" : test_format("P2 2 1 255 %zu 200\n", i);
        temporary_file(test_format("inbox/%zu.pgm", i), image, strlen(image));
    }
    fsp_table pixels = fsp_data_table(blob_data(20, 2, 2, 3, 1));
    pixels.width = 2;
    pixels.height = 1;
    assert_batches(fitted("knn", table_data(pixels)), temporary_path("inbox"), 3, 3);
}

RUN_TESTS(TEST_CASE(text_has_the_same_rows), TEST_CASE(a_late_fault_comes_before_any_batch),
          TEST_CASE(arrays_have_the_same_rows), TEST_CASE(images_have_the_same_rows))
