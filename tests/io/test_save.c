#include "data/npy.h"
#include "support/files.h"

#include <math.h>

static char *saved(const fsp_data *data, const char *name, size_t *size)
{
    assert_ok(fsp_data_save(test_context(), data, temporary_path(name)));
    return file_content(temporary_path(name), size);
}

TEST(names_are_quoted_and_stay_text)
{
    fsp_table table = {.rows = 3,
                       .features = 2,
                       .reals = (double[]){1, 0.1, -2.5, 300, 0, 1e-20},
                       .labels = (int32_t[]){0, 1, 2},
                       .classes = 3,
                       .class_names = (const char *[]){"-1", "-1+A1", "+"},
                       .feature_names = (const char *[]){"=A1", "Label"},
                       .row_names = (const char *[]){"a,\"b\"", " @c", "d\ne"}};
    assert_string_equal(saved(table_data(table), "out.CSV", NULL),
                        "\"name\",\"'=A1\",\"Label\",\"label_\"\n"
                        "\"a,\"\"b\"\"\",1,0.1,-1\n"
                        "\"' @c\",-2.5,300,\"'-1+A1\"\n"
                        "\"d\ne\",0,1e-20,\"+\"\n");
}

TEST(what_is_written_is_read_back_unchanged)
{
    const char *names[] = {"'+ve", "'tis", "+ve", "-ve"};
    fsp_table table = {.rows = 4,
                       .features = 1,
                       .reals = (double[]){1.5, 7, 2, 3},
                       .labels = (int32_t[]){0, 1, 2, 3},
                       .classes = 4,
                       .class_names = names,
                       .feature_names = (const char *[]){"=A1"}};
    assert_contains(saved(table_data(table), "out.csv", NULL), "\"'+ve\"");
    fsp_data *data;
    assert_ok(fsp_data_load(test_context(), temporary_path("out.csv"), NULL, &data));
    assert_string_equal(keep_data(data)->feature_names[0], "=A1");
    for (size_t i = 0; i < COUNT_OF(names); i++)
        assert_string_equal(data->class_names[data->labels[i]], names[i]);
}

TEST(categories_are_written_by_name)
{
    fsp_data data = {.rows = 3,
                     .features = 2,
                     .reals = (double[]){1, 0, 0, 2.5, NAN, NAN},
                     .categories = (fsp_levels[]){{2, (const char *[]){"a,b", "+ve"}}, {0}}};
    assert_string_equal(saved(&data, "out.csv", NULL),
                        "\"f0\",\"f1\"\n\"'+ve\",0\n\"a,b\",2.5\nNA,NA\n");
    assert_fails(fsp_data_save(test_context(), &data, temporary_path("out.npy")), FSP_ERROR_USAGE,
                 "end the name with .csv");
}

TEST(numbers_read_back_exactly_across_batches)
{
    const fsp_data *data = real_data(700, 200, blob_data(700, 200, 2, 1, 1)->reals, NULL);
    const char *next = strchr(saved(data, "out.csv", NULL), '\n');
    for (size_t i = 0; i < data->rows * data->features; i++) {
        assert_int_equal(*next, i % data->features ? ',' : '\n');
        assert_near(real_parse(next + 1, &next), data->reals[i], 0);
    }
    assert_string_equal(next, "\n");
}

TEST(npy_holds_the_values_alone)
{
    const fsp_data *data = blob_data(5, 3, 2, 1, 1);
    size_t size;
    const char *content = saved(data, "out.Npy", &size);
    npy_header header;
    assert_ok(npy_parse(test_run(), content, size, &header));
    assert_true(header.kind == 'f' && header.shape[0] == 5 && header.shape[1] == 3);
    assert_int_equal(size, 128 + 15 * sizeof(double));
    assert_memory_equal(content + 128, data->reals, 15 * sizeof(double));
}

TEST(a_failed_save_leaves_the_old_file)
{
    const fsp_data *data = blob_data(500, 30, 2, 1, 1);
    const char *path = temporary_file("out.csv", "old", 3);
    assert_fails(fsp_data_save(test_context(), data, temporary_path("out.xlsx")), FSP_ERROR_USAGE,
                 ".csv, .npy or .npz");
    limit_file_size(1000);
    fsp_status status = fsp_data_save(test_context(), data, path);
    limit_file_size(SIZE_MAX);
    assert_fails(status, FSP_ERROR_FILE, "out.csv': File too large");
    assert_string_equal(file_content(path, NULL), "old");
    assert_int_equal(temporary_file_count(), 1);
}

TEST(every_form_gives_the_same_text_and_the_same_reals)
{
    const double values[] = {0, 0, 0, 1, 0, 200, 0, 7, 0};
    const fsp_data *data = real_data(3, 3, values, (int32_t[]){0, 1, 0});
    for (int form = 0; form < 6; form++) {
        const fsp_data *other = in_form(data, (value_type)(form % 3), form >= 3);
        assert_string_equal(saved(other, "other.csv", NULL), saved(data, "out.csv", NULL));
        fsp_data *reals;
        assert_ok(fsp_data_as_reals(test_context(), other, &reals));
        fsp_table table = fsp_data_table(keep_data(reals));
        assert_true(!table.row_starts && !table.floats && !table.bytes && table.labels[1] == 1);
        assert_memory_equal(table.reals, values, sizeof values);
    }
}

TEST(sparse_data_too_large_to_be_dense_is_saved_as_npz_alone)
{
    enum { ROWS = 100000 };
    const fsp_data *data =
        table_data((fsp_table){.rows = ROWS,
                               .features = 10000000,
                               .reals = (double[]){0},
                               .row_starts = test_zeros(ROWS + 1, sizeof(int64_t)),
                               .columns = (int32_t[]){0}});
    fsp_data *reals;
    assert_fails(fsp_data_as_reals(test_context(), data, &reals), FSP_ERROR_MEMORY, "fewer");
    assert_fails(fsp_data_save(test_context(), data, temporary_path("out.npy")), FSP_ERROR_DATA,
                 ".npz");
    size_t size;
    saved(data, "out.npz", &size);
    assert_in_range(size, 8 * ROWS, 9 * ROWS);
}

RUN_TESTS(TEST_CASE(every_form_gives_the_same_text_and_the_same_reals),
          TEST_CASE(sparse_data_too_large_to_be_dense_is_saved_as_npz_alone),
          TEST_CASE(names_are_quoted_and_stay_text),
          TEST_CASE(what_is_written_is_read_back_unchanged),
          TEST_CASE(categories_are_written_by_name),
          TEST_CASE(numbers_read_back_exactly_across_batches),
          TEST_CASE(npy_holds_the_values_alone), TEST_CASE(a_failed_save_leaves_the_old_file))
