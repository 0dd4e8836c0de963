#include "data/npy.h"
#include "io/tables/source.h"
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
    const char *path = temporary_path("packed"), *unpacked;
    gzFile file = gzopen(path, "wb");
    gzputs(file, clean);
    gzclose(file);
    assert_is_the_sample(path);
    assert_fails(run_end(test_run(), source_copy(test_run(), path, 10, &unpacked)), FSP_ERROR_DATA,
                 "limit of 10 bytes");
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
    assert_refused(text_file("7 1:1\n8 2:1 2:3\n"), DEFAULTS, "line 2: '2:3' is out of order");
    assert_refused(text_file("7 1:1\n8 2:nan\n"), DEFAULTS, "finite");
    assert_refused(text_file("7 1:1\n2:1\n"), DEFAULTS, "start with a label");
    assert_refused(text_file("7 1:1\n8 99999999999999999999:1\n"), DEFAULTS, "limit");
}

TEST(libsvm_probes_follow_the_model)
{
    fsp_model *model = fitted("knn", loaded(text_file("7 0:1 2:2\n8 1:3\n"), DEFAULTS, NULL));
    fsp_data *probes = loaded(text_file("1:4\n"), DEFAULTS, model);
    assert_int_equal(probes->features, 3);
    assert_memory_equal(probes->reals, ((double[]){0, 4, 0}), 3 * sizeof(double));
    assert_fails(try_load(text_file("3:4\n"), DEFAULTS, model, &probes), FSP_ERROR_DATA, "outside");
}

RUN_TESTS(TEST_CASE(gzip_is_unpacked_whole_and_within_a_limit),
          TEST_CASE(numpy_arrays_of_any_type_and_order), TEST_CASE(stacks_of_images_stand_upright),
          TEST_CASE(libsvm_text_from_either_index), TEST_CASE(libsvm_probes_follow_the_model))
