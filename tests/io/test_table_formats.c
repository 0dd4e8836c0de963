#include "data/conform.h"
#include "data/npy.h"
#include "io/tables/stream.h"
#include "tables.h"

#include <matio.h>
#include <sys/stat.h>
#include <unistd.h>
#include <zip.h>
#include <zlib.h>

static const char clean[] = "a,b,label\n1,2,7\n3,0,8\n5,6,7\n";

static const char *text_file(const char *text)
{
    return temporary_file("text", text, strlen(text));
}

static void assert_is_the_sample(const char *path)
{
    fsp_data *data = loaded(path, DEFAULTS, NULL);
    assert_same_samples(data, loaded(text_file(clean), DEFAULTS, NULL));
}

static void assert_cuts_are_refused(const char *path, off_t shortest, const char *words)
{
    struct stat facts;
    assert_int_equal(stat(path, &facts), 0);
    for (off_t size = facts.st_size - 1; size >= shortest; size--) {
        assert_int_equal(truncate(path, size), 0);
        assert_refused(path, DEFAULTS, words);
    }
}

TEST(gzip_is_unpacked_whole_and_within_a_limit)
{
    const char *path = temporary_path("packed");
    gzFile file = gzopen(path, "wb");
    gzputs(file, clean);
    gzclose(file);
    assert_is_the_sample(path);
    assert_fails(run_end(test_run(), stream_copy(test_run(), &(table_request){.path = path}, 10)),
                 FSP_ERROR_DATA, "limit of 10 bytes");
    assert_cuts_are_refused(path, 2, "truncated");
}

static void add_array(zip_t *zip, const char *name, npy_header header, const void *values)
{
    npy_text text = npy_format(&header);
    size_t size = npy_count(&header) * header.item_size;
    char *bytes = test_zeros(text.size + size, 1);
    memcpy(bytes, text.bytes, text.size);
    memcpy(bytes + text.size, values, size);
    assert_true(zip_file_add(zip, name, zip_source_buffer(zip, bytes, text.size + size, 0), 0) >=
                0);
}

static const char *archive(npy_header header, const void *values)
{
    const char *path = temporary_path("arrays");
    zip_t *zip = zip_open(path, ZIP_CREATE | ZIP_TRUNCATE, NULL);
    add_array(zip, "arr_0.npy", header, values);
    add_array(zip, "arr_1.npy", (npy_header){'i', 8, false, false, 1, {3}}, (int64_t[]){7, 8, 7});
    assert_int_equal(zip_close(zip), 0);
    return path;
}

TEST(numpy_arrays_of_any_type_and_order)
{
    assert_is_the_sample(
        archive((npy_header){'f', 8, false, false, 2, {3, 2}}, (double[]){1, 2, 3, 0, 5, 6}));
    assert_is_the_sample(archive((npy_header){'f', 2, false, false, 2, {3, 2}},
                                 (uint16_t[]){0x3C00, 0x4000, 0x4200, 0, 0x4500, 0x4600}));
    const char *path = archive((npy_header){'i', 2, true, true, 2, {3, 2}},
                               (int16_t[]){0x100, 0x300, 0x500, 0x200, 0, 0x600});
    assert_is_the_sample(path);
    assert_cuts_are_refused(path, 4, "truncated");
}

typedef struct raw_array {
    const char *name, *type, *shape;
    const void *values;
    size_t size;
} raw_array;

static const raw_array samples = {"X.npy", "|u1", "3, 2", "\1\2\3\0\5\6", 6};
static const raw_array classes = {"y.npy", "|u1", "3,", "\7\10\7", 3};
static const raw_array words = {"y.npy", "<U3", "3,", U"ZoëBo\0Zoë", 36};

static table_request npy_of(raw_array array)
{
    enum { HEADER = 128 };
    char *bytes = test_zeros(HEADER + array.size, 1);
    sprintf(bytes, "\x93NUMPY\1%cv%c{'descr': '%s', 'fortran_order': False, 'shape': (%s)}", 0, 0,
            array.type, array.shape);
    if (array.size)
        memcpy(bytes + HEADER, array.values, array.size);
    return (table_request){.content = bytes, .size = HEADER + array.size};
}

static const char *npz_of(const raw_array *arrays)
{
    const char *path = temporary_path("arrays");
    zip_t *zip = zip_open(path, ZIP_CREATE | ZIP_TRUNCATE, NULL);
    for (; arrays->name; arrays++) {
        table_request npy = npy_of(*arrays);
        zip_source_t *source = zip_source_buffer(zip, npy.content, npy.size, 0);
        assert_true(zip_file_add(zip, arrays->name, source, 0) >= 0);
    }
    assert_int_equal(zip_close(zip), 0);
    return path;
}

#define NPZ(...) npz_of((raw_array[]){__VA_ARGS__, {0}})
#define HOLLOW(name, type, shape) ((raw_array){name, type, shape, NULL, 0})

TEST(numpy_labels_may_be_text_or_long_numbers)
{
    const struct {
        raw_array labels;
        const char *first, *second;
    } cases[] = {
        {words, "Zoë", "Bo"},
        {{"who.npy", "|S4", "1, 3", "ZoëBo\0\0Zoë", 12}, "Zoë", "Bo"},
        {{"y.npy", ">U1", "3, 1", "\0\0\0a\0\0\0b\0\0\0a", 12}, "a", "b"},
        {{"y.npy", "<i8", "3,", (int64_t[]){1LL << 60, (1LL << 60) + 1, 0}, 24},
         "1152921504606846976",
         "1152921504606846977"},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        fsp_data *data = loaded(NPZ(samples, cases[i].labels), DEFAULTS, NULL);
        assert_string_equal(label_at(data, 0), cases[i].first);
        assert_string_equal(label_at(data, 1), cases[i].second);

        table_request lone = npy_of(cases[i].labels);
        const char **labels;
        size_t count;
        assert_ok(numpy_read_labels(test_run(), &lone, &labels, &count));
        assert_int_equal(count, 3);
        assert_string_equal(labels[1], cases[i].second);
    }
}

TEST(numpy_arrays_that_cannot_be_read_are_named)
{
    raw_array other = samples;
    other.name = "other.npy";
    assert_refused(NPZ(samples, HOLLOW("y.npy", "|O", "3,")), DEFAULTS, "astype(str)");
    assert_refused(NPZ(HOLLOW("X.npy", "|O", "3, 2"), other, classes), DEFAULTS,
                   "'X': the array holds pickled");
    assert_is_the_sample(NPZ(samples, classes, HOLLOW("notes.npy", "|O", "")));
}

#define LIST(name, count, ...)                                                                     \
    ((raw_array){name, "<i4", #count ",", (int32_t[]){__VA_ARGS__}, sizeof(int32_t) * (count)})
#define FORMAT(name) ((raw_array){"format.npy", "|S3", "", name, 3})

TEST(sparse_matrices_of_scipy)
{
    const raw_array values = {"data.npy", "<f4", "3,", (float[]){.5F, 3, 4}, 12};
    const raw_array shape = LIST("shape.npy", 2, 3, 2), columns = LIST("indices.npy", 3, 1, 0, 0);
    const raw_array starts = LIST("indptr.npy", 4, 0, 1, 1, 3);
    const raw_array forms[][3] = {
        {FORMAT("csr"), columns, starts},
        {FORMAT("csc"), LIST("indices.npy", 3, 0, 2, 2), LIST("indptr.npy", 3, 0, 1, 3)},
        {FORMAT("coo"), LIST("col.npy", 3, 1, 0, 0), LIST("row.npy", 3, 2, 1, 1)},
    };
    const double expected[][6] = {{0, .5, 0, 0, 7, 0}, {.5, 0, 0, 0, 0, 7}, {0, 0, 7, 0, 0, .5}};
    for (size_t i = 0; i < COUNT_OF(forms); i++) {
        const char *path = NPZ(forms[i][0], forms[i][1], forms[i][2], values, shape, classes);
        fsp_data *data = loaded(path, DEFAULTS, NULL);
        assert_values(data, expected[i], 6);
        assert_true(data->floats && data_stored(data) == 2);
        assert_string_equal(label_at(data, 1), "8");
        assert_values(loaded(path, DEFAULTS, fitted("knn", data)), expected[i], 6);
    }
    assert_refused(NPZ(FORMAT("csr"), columns, starts, values, shape), DEFAULTS, "--labels");
    assert_refused(NPZ(FORMAT("bsr"), columns, starts, values, shape), DEFAULTS, "tocsr()");
    assert_refused(NPZ(FORMAT("csr"), starts, values, shape), DEFAULTS, "no sparse matrix");
    assert_refused(NPZ(FORMAT("csc"), columns, starts, values, shape, classes), DEFAULTS,
                   "do not fit");
    assert_refused(
        NPZ(FORMAT("csr"), columns, starts, values, LIST("shape.npy", 2, 3, 1 << 24), classes),
        DEFAULTS, "limit");
}

TEST(floats_stay_floats)
{
    fsp_data *data = loaded(
        archive((npy_header){'f', 4, false, false, 2, {3, 2}}, (float[]){.1F, 2, 3, 0, 5, 6}),
        DEFAULTS, NULL);
    assert_non_null(data->floats);
    assert_values(data, (double[]){.1F, 2, 3, 0, 5, 6}, 6);
}

TEST(declared_sizes_past_a_limit_are_refused)
{
    assert_refused(NPZ(HOLLOW("X.npy", "<f8", "3, 10000001"), classes), DEFAULTS, "limit");
    assert_refused(NPZ(HOLLOW("X.npy", "<f8", "3, 4000000000"), classes), DEFAULTS, "limit");
    assert_refused(NPZ(samples, HOLLOW("y.npy", "<U999999999", "3,")), DEFAULTS, "limit");
    table_request lone = npy_of(HOLLOW("", "<f8", "100000, 100000"));
    assert_refused(temporary_file("lone", lone.content, lone.size), DEFAULTS, "limit");
    assert_refused(text_file("7 1:1\n8 10000001:1\n"), DEFAULTS, "line 2: the index");
}

static void assert_is_the_stack(const char *path)
{
    fsp_data *data = loaded(path, DEFAULTS, NULL);
    assert_int_equal(data->width, 4);
    assert_int_equal(data->height, 2);
    assert_memory_equal(data->bytes, "abcdefghijklmnopqrstuvwx", 24);
    assert_refused(path, ((fsp_load_options){.shape_width = 2, .shape_height = 4}), "4x2");
}

TEST(stacks_of_images_stand_upright)
{
    assert_is_the_stack(
        archive((npy_header){'u', 1, false, false, 3, {3, 2, 4}}, "abcdefghijklmnopqrstuvwx"));
    assert_is_the_stack(
        archive((npy_header){'u', 1, false, true, 3, {3, 2, 4}}, "aiqemubjrfnvcksgowdlthpx"));
    assert_is_the_stack(
        archive((npy_header){'u', 1, false, false, 4, {3, 2, 4, 1}}, "abcdefghijklmnopqrstuvwx"));

    const char *path = temporary_path("stack.mat");
    mat_t *file = Mat_CreateVer(path, NULL, MAT_FT_MAT5);
    matvar_t *variables[] = {
        Mat_VarCreate("faces", MAT_C_UINT8, MAT_T_UINT8, 3, (size_t[]){2, 4, 3},
                      (char[]){"aebfcgdhimjnkolpqurvswtx"}, 0),
        Mat_VarCreate("who", MAT_C_UINT8, MAT_T_UINT8, 2, (size_t[]){3, 1}, (char[]){7, 8, 7}, 0)};
    for (size_t i = 0; i < COUNT_OF(variables); i++) {
        Mat_VarWrite(file, variables[i], MAT_COMPRESSION_NONE);
        Mat_VarFree(variables[i]);
    }
    Mat_Close(file);
    assert_is_the_stack(path);
}

TEST(libsvm_text_from_either_index)
{
    assert_is_the_sample(text_file("# note\r\n7 1:1 2:2 # one\r\n\r\n8\t1:3\r\n7 1:5.0 2:6e0"));
    assert_is_the_sample(text_file("7 0:1 1:2\n8 0:3\n7 0:5 1:6\n"));
    assert_int_equal(data_stored(loaded(text_file("7 1:1\n8 90000:2\n"), DEFAULTS, NULL)), 2);
    assert_refused(text_file("7 1:1\n8 2:1 2:3\n"), DEFAULTS, "line 2: '2:3' is out of order");
    assert_refused(text_file("7 1:1\n8 2:nan\n"), DEFAULTS, "finite");
    assert_refused(text_file("7 qid:1 1:1\n"), DEFAULTS, "query id");
    assert_refused(text_file("7,8 1:1\n"), DEFAULTS, "list of labels");
    assert_refused(text_file("7 1:1\n2:1\n"), DEFAULTS, "start with a label");
    assert_refused(text_file("7 1:1\n8 99999999999999999999:1\n"), DEFAULTS, "limit");
}

TEST(libsvm_probes_follow_the_model)
{
    fsp_model *model = fitted("knn", loaded(text_file("7 0:1 2:2\n8 1:3\n"), DEFAULTS, NULL));
    fsp_data *probes = loaded(text_file("1:4\n"), DEFAULTS, model);
    assert_int_equal(probes->features, 3);
    assert_values(probes, (double[]){0, 4, 0}, 3);
    assert_fails(try_load(text_file("3:4\n"), DEFAULTS, model, &probes), FSP_ERROR_DATA, "outside");
}

TEST(libsvm_probes_of_another_model_must_show_where_they_start)
{
    fsp_model *model = fitted("knn", loaded(text_file(clean), DEFAULTS, NULL));
    fsp_data *probes;
    assert_fails(try_load(text_file("1:4\n"), DEFAULTS, model, &probes), FSP_ERROR_DATA,
                 "from 0 or from 1");
    assert_near(value_at(loaded(text_file("0:0 1:4\n"), DEFAULTS, model), 1), 4, 0);
    assert_near(value_at(loaded(text_file("1:4 2:0\n"), DEFAULTS, model), 0), 4, 0);
}

static fsp_status conform_texts(const char *training, const char *test, fsp_data *result)
{
    fsp_data *train = loaded(text_file(training), DEFAULTS, NULL);
    return conform_columns(test_run(), loaded(text_file(test), DEFAULTS, NULL), data_form_of(train),
                           train->feature_names, result);
}

TEST(a_libsvm_test_set_is_padded)
{
    const char *const cases[][2] = {{"7 1:1 3:1\n", "7 2:4\n8 1:5\n"},
                                    {"7 0:1 2:1\n", "7 1:4\n8 0:5\n"},
                                    {"7 1:1 3:1\n", "7 2:4 9:1\n8 1:5\n"},
                                    {"1,2,3,a\n4,5,7,a\n", "7 1:4\n8 0:5\n"}};
    fsp_data test;
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        assert_ok(conform_texts(cases[i][0], cases[i][1], &test));
        assert_values(&test, (double[]){0, 4, 0, 5, 0, 0}, 6);
    }
    assert_ok(conform_texts("7 0:1 2:1\n", "7 1:4\n", &test));
    assert_values(&test, (double[]){0, 4, 0}, 3);
    assert_fails(conform_texts("7 1:1 3:1\n", "7 0:4\n", &test), FSP_ERROR_DATA, "count from 0");
    assert_fails(conform_texts(cases[3][0], "7 1:4\n", &test), FSP_ERROR_DATA, "from 0 or from 1");
    assert_fails(conform_texts("7 1:1 3:1\n", "1,2,label\n4,5,a\n6,8,a\n", &test), FSP_ERROR_DATA,
                 "no column '3'");
}

RUN_TESTS(TEST_CASE(sparse_matrices_of_scipy), TEST_CASE(floats_stay_floats),
          TEST_CASE(numpy_labels_may_be_text_or_long_numbers),
          TEST_CASE(numpy_arrays_that_cannot_be_read_are_named),
          TEST_CASE(declared_sizes_past_a_limit_are_refused),
          TEST_CASE(libsvm_probes_of_another_model_must_show_where_they_start),
          TEST_CASE(a_libsvm_test_set_is_padded),
          TEST_CASE(gzip_is_unpacked_whole_and_within_a_limit),
          TEST_CASE(numpy_arrays_of_any_type_and_order), TEST_CASE(stacks_of_images_stand_upright),
          TEST_CASE(libsvm_text_from_either_index), TEST_CASE(libsvm_probes_follow_the_model))
