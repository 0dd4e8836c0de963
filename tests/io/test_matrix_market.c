#include "tables.h"

#include <sys/stat.h>
#include <zlib.h>

#define BANNER(words) "%%MatrixMarket matrix " words "\n"
#define GENERAL BANNER("coordinate real general")

static const char *file_of(const char *name, const char *text)
{
    return temporary_file(name, text, strlen(text));
}

static fsp_load_options three_labels(const char *samples)
{
    return (fsp_load_options){.labels = file_of("labels", "1\n2\n1\n"), .samples = samples};
}

static fsp_data *loaded_matrix(const char *text, const char *samples)
{
    return loaded(file_of("matrix", text), three_labels(samples), NULL);
}

TEST(entries_are_sorted_and_added)
{
    fsp_data *data =
        loaded_matrix(GENERAL "% note\r\n\r\n3 4 5\r\n3 4 1e1\n1 2 .5\n3 1 -2\n3 4 5\n2 3 0", NULL);
    assert_values(data, (double[]){0, .5, 0, 0, 0, 0, 0, 0, -2, 0, 0, 15}, 12);
    assert_int_equal(data_stored(data), 3);

    data = loaded_matrix(BANNER("coordinate integer general") "3 2 2\n1 1 200\n1 1 55\n", NULL);
    assert_int_equal(data->bytes[0], 255);
    data = loaded_matrix(BANNER("coordinate integer general") "3 2 2\n1 1 200\n1 1 56\n", NULL);
    assert_values(data, (double[]){256, 0, 0, 0, 0, 0}, 6);
}

TEST(patterns_symmetries_and_arrays)
{
    const struct {
        const char *text;
        double values[9];
    } cases[] = {
        {BANNER("coordinate pattern symmetric") "3 3 2\n2 2\n3 1\n", {0, 0, 1, 0, 1, 0, 1, 0, 0}},
        {BANNER("Coordinate Real Skew-Symmetric") "3 3 1\n2 1 4\n", {0, -4, 0, 4}},
        {BANNER("array real general") "3 3\n1\n2\n3\n4\n5\n6\n7\n8\n0", {1, 4, 7, 2, 5, 8, 3, 6}},
        {BANNER("array integer symmetric") "3 3\n1\n2\n3\n4\n5\n6\n", {1, 2, 3, 2, 4, 5, 3, 5, 6}},
        {BANNER("array real skew-symmetric") "3 3\n1\n2\n3\n", {0, -1, -2, 1, 0, -3, 2, 3, 0}},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++)
        assert_values(loaded_matrix(cases[i].text, "rows"), cases[i].values, 9);
}

TEST(the_samples_are_the_side_that_fits)
{
    fsp_data *data = loaded_matrix(GENERAL "2 3 2\n1 3 5\n2 1 6\n", NULL);
    assert_values(data, (double[]){0, 6, 0, 0, 5, 0}, 6);
    const char *square = GENERAL "3 3 1\n1 2 5\n";
    assert_refused(file_of("matrix", square), three_labels(NULL), "give --samples rows");
    assert_near(value_at(loaded_matrix(square, "rows"), 1), 5, 0);
    assert_near(value_at(loaded_matrix(square, "Columns"), 3), 5, 0);
    assert_refused(file_of("matrix", square), DEFAULTS, "--labels");

    fsp_model *model = fitted("knn", data);
    assert_int_equal(loaded(file_of("probes", GENERAL "2 5 0\n"), DEFAULTS, model)->rows, 5);
    assert_int_equal(loaded(file_of("probes", GENERAL "5 2 0\n"), DEFAULTS, model)->rows, 5);
    assert_fails(try_load(file_of("probes", GENERAL "2 2 0\n"), DEFAULTS, model, &data),
                 FSP_ERROR_DATA, "--samples");
}

TEST(faults_and_sizes_past_a_limit_are_refused)
{
    const char *const cases[][2] = {
        {BANNER("coordinate complex general") "3 2 0\n", "complex"},
        {"%%MatrixMarket,matrix,array,real,general\n3,2\n", "first line"},
        {BANNER("coordinate real") "3 2 0\n", "first line"},
        {BANNER("coordinate real symmetric") "3 2 0\n", "not square"},
        {GENERAL "3 2\n", "line 2 must have"},
        {GENERAL "3 0 0\n", "empty"},
        {GENERAL "3 2 1\n0 1 1\n", "line 3 must start with a row from 1 to 3"},
        {GENERAL "3 2 1\n1 3 1\n", "a column from 1 to 2"},
        {GENERAL "3 2 1\n1 1 1,5\n", "decimal point"},
        {GENERAL "3 2 1\n1 1 1 1\n", "more than an entry"},
        {GENERAL "3 2 2\n1 1 1\n", "truncated"},
        {GENERAL "3 2 7000000000\n1 1 1\n", "truncated"},
        {GENERAL "3 2 1\n1 1 1\n2 2 2\n", "line 4 is past"},
        {GENERAL "3 10000001 0\n", "limit"},
        {GENERAL "3 2 99999999999999999999999\n", "limit"},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++)
        assert_refused(file_of("matrix", cases[i][0]), three_labels(NULL), cases[i][1]);
}

static void pack(const char *name, const char *text)
{
    gzFile file = gzopen(temporary_path(name), "wb");
    gzputs(file, text);
    assert_int_equal(gzclose(file), Z_OK);
}

static void assert_are_the_cells(const char *path, fsp_load_options options)
{
    fsp_data *data;
    assert_ok(fsp_data_load(test_context(), path, &options, &data));
    assert_values(keep_data(data), (double[]){0, 6, 0, 0, 5, 0}, 6);
    assert_string_equal(data->feature_names[1], "CD4");
    assert_string_equal(data->row_names[2], "GG-1");
    assert_string_equal(label_at(data, 2), "B");
}

TEST(a_10x_folder)
{
    const char *folder = temporary_path("10x"), *counts = GENERAL "2 3 2\n2 1 6\n1 3 5\n";
    const char *barcodes = "AA-1\nCC-1\nGG-1\n";
    fsp_load_options options = {.labels = file_of("sheet", ",type\nGG-1,B\nAA-1,T\nCC-1,T\n")};
    assert_int_equal(mkdir(folder, 0700), 0);
    const char *plain = file_of("10x/matrix.mtx", counts);
    file_of("10x/genes.tsv", "E1\tCD3\nE2\tCD4\n");
    assert_refused(folder, options, "no barcodes.tsv");
    file_of("10x/barcodes.tsv", "AA-1\nCC-1\n");
    assert_refused(folder, options, "barcodes.tsv: it has 2 lines, but the matrix needs 3");
    file_of("10x/barcodes.tsv", barcodes);
    assert_are_the_cells(folder, options);
    assert_are_the_cells(plain, options);

    pack("10x/s1_matrix.mtx.gz", counts);
    pack("10x/s1_features.tsv.gz", "E1\tCD3\tGene Expression\nE2\tCD4\tGene Expression\n");
    pack("10x/s1_barcodes.tsv.gz", barcodes);
    assert_refused(folder, options, "2 matrices");
    assert_are_the_cells(temporary_path("10x/s1_matrix.mtx.gz"), options);
    assert_int_equal(remove(plain), 0);
    assert_are_the_cells(folder, options);
}

RUN_TESTS(TEST_CASE(entries_are_sorted_and_added), TEST_CASE(patterns_symmetries_and_arrays),
          TEST_CASE(the_samples_are_the_side_that_fits),
          TEST_CASE(faults_and_sizes_past_a_limit_are_refused), TEST_CASE(a_10x_folder))
