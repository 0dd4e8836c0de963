#include "data/npy.h"
#include "support/files.h"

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
                 ".csv or .npy");
    limit_file_size(1000);
    fsp_status status = fsp_data_save(test_context(), data, path);
    limit_file_size(SIZE_MAX);
    assert_fails(status, FSP_ERROR_FILE, "out.csv': File too large");
    assert_string_equal(file_content(path, NULL), "old");
    assert_int_equal(temporary_file_count(), 1);
}

RUN_TESTS(TEST_CASE(names_are_quoted_and_stay_text),
          TEST_CASE(numbers_read_back_exactly_across_batches),
          TEST_CASE(npy_holds_the_values_alone), TEST_CASE(a_failed_save_leaves_the_old_file))
