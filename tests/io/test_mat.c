#include "support/files.h"
#include "tables.h"

#include <math.h>
#include <matio.h>
#include <sys/stat.h>
#include <unistd.h>
#include <zlib.h>

static const double by_rows[] = {1, 2, 3, 4, 5, 6}, by_columns[] = {1, 3, 5, 2, 4, 6};
static const double numbers[] = {10, 2, 10};

static matvar_t *array(const char *name, enum matio_classes class, enum matio_types type,
                       size_t rows, size_t columns, const void *values)
{
    return Mat_VarCreate(name, class, type, 2, (size_t[]){rows, columns}, (void *)values, 0);
}

static matvar_t *reals(const char *name, size_t rows, size_t columns, const double *values)
{
    return array(name, MAT_C_DOUBLE, MAT_T_DOUBLE, rows, columns, values);
}

static const char *save(enum mat_ft version, bool compressed, matvar_t **variables)
{
    const char *path = temporary_path("table.mat");
    mat_t *file = Mat_CreateVer(path, NULL, version);
    assert_non_null(file);
    for (; *variables; variables++) {
        Mat_VarWrite(file, *variables, compressed ? MAT_COMPRESSION_ZLIB : MAT_COMPRESSION_NONE);
        Mat_VarFree(*variables);
    }
    Mat_Close(file);
    return path;
}

#define SAVED(...) save(MAT_FT_MAT5, true, (matvar_t *[]){__VA_ARGS__, NULL})
#define SAMPLES reals("X", 3, 2, by_columns)
#define LABELS reals("Y", 3, 1, numbers)

static void assert_is_the_sample(const fsp_data *data)
{
    assert_int_equal(data->rows, 3);
    assert_int_equal(data->features, 2);
    assert_memory_equal(data->bytes, "\1\2\3\4\5\6", 6);
    assert_memory_equal(data->labels, ((int32_t[]){1, 0, 1}), 3 * sizeof(int32_t));
}

TEST(any_names_classes_and_orientation)
{
    fsp_data *data = loaded(SAVED(LABELS, SAMPLES), DEFAULTS, NULL);
    assert_is_the_sample(data);
    assert_string_equal(data->class_names[1], "10");
    assert_contains(data->summary, "rows of 'X'; labels from 'Y'");

    const char *path = SAVED(reals("a", 2, 3, by_rows), reals("b", 1, 3, numbers));
    assert_is_the_sample(loaded(path, DEFAULTS, NULL));
    path = SAVED(array("a", MAT_C_INT16, MAT_T_INT16, 3, 2, (int16_t[]){1, 3, 5, 2, 4, 6}),
                 array("b", MAT_C_SINGLE, MAT_T_SINGLE, 3, 1, (float[]){1, -1, 1}));
    assert_is_the_sample(loaded(path, DEFAULTS, NULL));

    path = SAVED(reals("X", 3, 2, (double[]){1, 3, 5, 2, 4, 256}), LABELS);
    assert_near(loaded(path, DEFAULTS, NULL)->reals[5], 256, 0);
}

TEST(groups_are_neither_labels_nor_samples)
{
    const char *path =
        SAVED(SAMPLES, reals("who", 3, 1, numbers), reals("Class", 1, 3, (double[]){7, 7, 500}),
              reals("few", 1, 1, numbers));
    fsp_data *data = loaded(path, (fsp_load_options){.group = "class"}, NULL);
    assert_is_the_sample(data);
    assert_memory_equal(data->groups, ((int32_t[]){0, 0, 1}), 3 * sizeof(int32_t));
    assert_contains(data->summary, "labels from 'who'; groups from 'Class'");
    assert_refused(path, (fsp_load_options){.group = "few"}, "a value for each of the 3 samples");
    assert_refused(path, (fsp_load_options){.group = "site"}, "--group names no variable");
}

TEST(weights_gaps_and_ignored_features)
{
    mat_sparse_t sparse = {2, (uint32_t[]){0, 2}, 2, (uint32_t[]){0, 1, 2}, 3,
                           2, (double[]){7, .5}};
    const char *path = SAVED(array("X", MAT_C_SPARSE, MAT_T_DOUBLE, 3, 2, &sparse),
                             reals("y", 3, 1, (double[]){1, NAN, 2}), reals("w", 1, 3, by_rows));
    fsp_load_options options = {
        .weight = "w", .ignore = (const char *[]){"1", "3"}, .ignore_count = 1};
    assert_refused(path, options, "sample 2 has no label in 'y'");
    options.labelled_only = true;
    fsp_data *data = loaded(path, options, NULL);
    assert_values(data, (double[]){0, .5}, 2);
    assert_memory_equal(data->weights, ((double[]){1, 3}), 2 * sizeof(double));
    options.ignore_count = 2;
    assert_refused(path, options, "a number from 1 to 2");
}

TEST(sparse_values)
{
    mat_sparse_t sparse = {2, (uint32_t[]){2, 0}, 2, (uint32_t[]){0, 1, 2}, 3,
                           2, (double[]){7, .5}};
    const char *path = SAVED(array("X", MAT_C_SPARSE, MAT_T_DOUBLE, 3, 2, &sparse), LABELS);
    fsp_data *data = loaded(path, DEFAULTS, NULL);
    assert_values(data, (double[]){0, .5, 0, 0, 7, 0}, 6);
    assert_int_equal(data_stored(data), 2);

    mat_sparse_t repeated = {3, (uint32_t[]){2, 0, 2},  3, (uint32_t[]){0, 3, 3}, 3,
                             3, (double[]){200, 1, 100}};
    path = SAVED(array("X", MAT_C_SPARSE, MAT_T_DOUBLE, 3, 2, &repeated), LABELS);
    assert_values(loaded(path, DEFAULTS, NULL), (double[]){1, 0, 0, 0, 300, 0}, 6);

    path =
        SAVED(array("X", MAT_C_SINGLE, MAT_T_SINGLE, 3, 2, (float[]){.5F, 0, 0, 0, 0, 7}), LABELS);
    data = loaded(path, DEFAULTS, NULL);
    assert_non_null(data->floats);
    assert_values(data, (double[]){.5, 0, 0, 0, 0, 7}, 6);
}

TEST(text_labels)
{
    const char *path = SAVED(SAMPLES, array("who", MAT_C_CHAR, MAT_T_UINT8, 3, 3, "sss1210 0"));
    fsp_data *data = loaded(path, DEFAULTS, NULL);
    assert_is_the_sample(data);
    assert_string_equal(data->class_names[0], "s2");

    matvar_t *cells[3];
    for (size_t i = 0; i < 3; i++)
        cells[i] = array(NULL, MAT_C_CHAR, MAT_T_UINT16, 1, 3, i == 1 ? u"Ann" : u"Zoë");
    data =
        loaded(SAVED(SAMPLES, array("who", MAT_C_CELL, MAT_T_CELL, 1, 3, cells)), DEFAULTS, NULL);
    assert_is_the_sample(data);
    assert_string_equal(data->class_names[1], "Zoë");
}

static void assert_pair_is_read(enum mat_ft version, bool compressed, matvar_t *values,
                                matvar_t *labels)
{
    const char *path = save(version, compressed, (matvar_t *[]){values, labels, NULL});
    assert_is_the_sample(loaded(path, DEFAULTS, NULL));
}

TEST(every_form_in_versions_5_and_7_3)
{
    mat_sparse_t sparse = {
        6, (uint32_t[]){0, 1, 2, 0, 1, 2}, 6, (uint32_t[]){0, 3, 6}, 3, 6, (void *)by_columns};
    for (int form = 0; form < 4; form++) {
        enum mat_ft version = form < 2 ? MAT_FT_MAT5 : MAT_FT_MAT73;
        bool packed = form % 2;
        assert_pair_is_read(version, packed, reals("a", 2, 3, by_rows), reals("b", 1, 3, numbers));
        assert_pair_is_read(version, packed, array("a", MAT_C_SPARSE, MAT_T_DOUBLE, 3, 2, &sparse),
                            LABELS);
        assert_pair_is_read(version, packed, SAMPLES,
                            array("who", MAT_C_CHAR, MAT_T_UINT16, 3, 3, u"sss1210 0"));
        matvar_t *cells[3];
        for (size_t i = 0; i < 3; i++)
            cells[i] = array(NULL, MAT_C_CHAR, MAT_T_UINT16, 1, 3, i == 1 ? u"Ann" : u"Zoë");
        assert_pair_is_read(version, packed, SAMPLES,
                            array("who", MAT_C_CELL, MAT_T_CELL, 3, 1, cells));
        assert_pair_is_read(version, packed,
                            Mat_VarCreate("faces", MAT_C_DOUBLE, MAT_T_DOUBLE, 3,
                                          (size_t[]){2, 1, 3}, (void *)by_rows, 0),
                            LABELS);
    }
}

/* Replaces every occurrence in a small file. */
static const char *patched(const char *path, const void *old, const void *new, size_t length)
{
    char content[16384];
    FILE *file = fopen(path, "rb");
    size_t size = fread(content, 1, sizeof content, file), count = 0;
    fclose(file);
    for (char *place; (place = memmem(content, size, old, length)); count++)
        memcpy(place, new, length);
    assert_true(count && size < sizeof content);
    return temporary_file("patched.mat", content, size);
}

TEST(version_7_3_without_known_classes)
{
    const char *path = save(MAT_FT_MAT73, false, (matvar_t *[]){SAMPLES, LABELS, NULL});
    assert_is_the_sample(loaded(patched(path, "double", "doubl", 6), DEFAULTS, NULL));
}

TEST(declared_sizes_past_a_limit_are_refused)
{
    mat_sparse_t sparse = {1, (uint32_t[]){0}, 1, (uint32_t[]){0, 1, 1}, 3, 1, (double[]){7}};
    matvar_t *matrices[] = {SAMPLES, array("X", MAT_C_SPARSE, MAT_T_DOUBLE, 3, 2, &sparse)};
    for (size_t i = 0; i < COUNT_OF(matrices); i++) {
        const char *path = save(MAT_FT_MAT5, false, (matvar_t *[]){matrices[i], LABELS, NULL});
        path = patched(path, (int32_t[]){3, 2}, (int32_t[]){3, INT32_MAX}, 2 * sizeof(int32_t));
        assert_refused(path, DEFAULTS, "past the limit");
    }
}

TEST(variables_that_cannot_be_read_are_named)
{
    const char *fields[] = {"a", NULL};
    matvar_t *structs[2];
    for (size_t i = 0; i < COUNT_OF(structs); i++) {
        structs[i] = Mat_VarCreateStruct("data", 2, (size_t[]){1, 1}, fields, 1);
        Mat_VarSetStructFieldByName(structs[i], "a", 0, SAMPLES);
    }
    assert_refused(SAVED(structs[0]), DEFAULTS, "'data': it is a struct");
    assert_is_the_sample(loaded(SAVED(structs[1], SAMPLES, LABELS), DEFAULTS, NULL));
    mat_sparse_t sparse = {1, (uint32_t[]){0}, 1, (uint32_t[]){0, 1, 1}, 3, 1, (double[]){7}};
    matvar_t *old[] = {array("X", MAT_C_SPARSE, MAT_T_DOUBLE, 3, 2, &sparse), LABELS, NULL};
    assert_refused(save(MAT_FT_MAT4, false, old), DEFAULTS, "sparse matrix of version 4");
}

TEST(doubt_and_missing_values_are_refused)
{
    const char *path = SAVED(SAMPLES, reals("age", 3, 1, by_rows), reals("who", 3, 1, numbers));
    assert_refused(path, DEFAULTS, "'age' (3x1), 'who' (3x1); name one with --label");
    assert_refused(path, LABEL("nobody"), "--label names no list");
    assert_is_the_sample(loaded(path, LABEL("who"), NULL));
    assert_refused(SAVED(SAMPLES), DEFAULTS, "found no matrix with a list of its labels");
    assert_refused(SAVED(reals("a", 3, 2, by_rows), reals("b", 3, 2, by_rows), LABELS), DEFAULTS,
                   "several matrices");
    assert_refused(SAVED(reals("X", 3, 2, (double[]){1, 2, 3, 4, 5, NAN}), LABELS), DEFAULTS,
                   "row 3, column 2 of 'X' is missing");
}

TEST(a_file_cut_anywhere_is_refused)
{
    const enum mat_ft versions[] = {MAT_FT_MAT5, MAT_FT_MAT5, MAT_FT_MAT4, MAT_FT_MAT73};
    for (size_t v = 0; v < COUNT_OF(versions); v++) {
        const char *path = save(versions[v], v == 0, (matvar_t *[]){LABELS, SAMPLES, NULL});
        assert_is_the_sample(loaded(path, DEFAULTS, NULL));
        struct stat facts;
        assert_int_equal(stat(path, &facts), 0);
        for (off_t size = facts.st_size - 1; size >= 0; size -= 1 + size / 400) {
            assert_int_equal(truncate(path, size), 0);
            assert_refused(path, DEFAULTS, "");
        }
    }
}

TEST(zeros_pad_labels_as_spaces_do)
{
    const char *path = SAVED(SAMPLES, array("who", MAT_C_CHAR, MAT_T_UINT8, 3, 3, "sss111\00001"));
    fsp_data *data = loaded(path, DEFAULTS, NULL);
    assert_string_equal(label_at(data, 0), "s1");
    assert_string_equal(label_at(data, 1), "s10");
    assert_string_equal(label_at(data, 2), "s11");
}

TEST(every_version_is_read_from_gzip)
{
    const enum mat_ft versions[] = {MAT_FT_MAT4, MAT_FT_MAT5, MAT_FT_MAT73};
    assert_int_equal(setenv("TMPDIR", temporary_path(""), 1), 0);
    for (size_t v = 0; v < COUNT_OF(versions); v++) {
        size_t size;
        const char *content =
            file_content(save(versions[v], false, (matvar_t *[]){SAMPLES, LABELS, NULL}), &size);
        gzFile packed = gzopen(temporary_path("packed"), "wb");
        gzwrite(packed, content, (unsigned)size);
        gzclose(packed);
        assert_is_the_sample(loaded(temporary_path("packed"), DEFAULTS, NULL));
        assert_int_equal(temporary_file_count(), 2); /* the unpacked copy is gone */
    }
    unsetenv("TMPDIR");
}

TEST(images_are_stored_by_columns)
{
    const double pixels[] = {1, 4, 2, 5, 3, 6, 9, 9, 9, 9, 9, 9};
    const char *path = SAVED(reals("X", 6, 2, pixels), reals("Y", 2, 1, numbers));
    fsp_load_options options = {.shape_width = 3, .shape_height = 2};
    fsp_data *data = loaded(path, options, NULL);
    assert_memory_equal(data->bytes, "\1\2\3\4\5\6", 6);
    assert_true(data->column_major);

    options.width = options.height = 1;
    fsp_data *resized = loaded(path, options, NULL);
    assert_int_equal(resized->features, 1);
    assert_int_equal(resized->bytes[1], 9);
    options.shape_width = 4;
    assert_refused(path, options, "a row has 6 values, but a 4x2 image has 8");

    fsp_data *probe = loaded(SAVED(reals("face", 6, 1, pixels)), DEFAULTS, fitted("unit", data));
    assert_memory_equal(probe->bytes, data->bytes, 6);
    assert_null(probe->labels);
    assert_string_equal(probe->row_names[0], "row 1");
}

TEST(public_data_sets)
{
    const struct {
        const char *name;
        size_t rows, features, classes;
    } sets[] = {
        {"ORL_32x32.mat", 400, 1024, 40},       {"tables/colon.mat", 62, 2000, 2},
        {"tables/ALLAML.mat", 72, 7129, 2},     {"tables/Isolet.mat", 1560, 617, 26},
        {"tables/BASEHOCK.mat", 1993, 4862, 2}, {"tables/madelon.mat", 2600, 500, 2},
    };
    for (size_t i = 0; i < COUNT_OF(sets); i++) {
        fsp_data *data = loaded(data_path(sets[i].name), DEFAULTS, NULL);
        assert_int_equal(data->rows, sets[i].rows);
        assert_int_equal(data->features, sets[i].features);
        assert_int_equal(data->classes, sets[i].classes);
    }
    fsp_load_options faces = {.shape_width = 32, .shape_height = 32};
    assert_same_samples(loaded(data_path("YaleB_32x32_columns.mat"), faces, NULL),
                        loaded(data_path("YaleB_32x32.mat"), faces, NULL));
    assert_same_samples(loaded(data_path("YaleB_32x32_columns.mat"), DEFAULTS, NULL),
                        loaded(data_path("YaleB_32x32.mat"), DEFAULTS, NULL));
}

RUN_TESTS(TEST_CASE(any_names_classes_and_orientation),
          TEST_CASE(groups_are_neither_labels_nor_samples), TEST_CASE(sparse_values),
          TEST_CASE(weights_gaps_and_ignored_features), TEST_CASE(text_labels),
          TEST_CASE(zeros_pad_labels_as_spaces_do), TEST_CASE(every_version_is_read_from_gzip),
          TEST_CASE(doubt_and_missing_values_are_refused),
          TEST_CASE(a_file_cut_anywhere_is_refused), TEST_CASE(images_are_stored_by_columns),
          TEST_CASE(every_form_in_versions_5_and_7_3), TEST_CASE(version_7_3_without_known_classes),
          TEST_CASE(declared_sizes_past_a_limit_are_refused),
          TEST_CASE(variables_that_cannot_be_read_are_named), TEST_CASE(public_data_sets))
