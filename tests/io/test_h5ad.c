#include "base/text.h"
#include "hdf5_text.h"
#include "tables.h"

#include <pthread.h>
#include <sys/stat.h>
#include <unistd.h>

#define DENSE "X f4 3x3 0 .5 0 0 0 0 7 0 2\n"
#define CSR                                                                                        \
    "X/data f4 4 .5 2 3 4\nX/indices i4 4 1 2 0 0\nX/indptr i4 4 0 1 1 4\n"                        \
    "X@encoding-type varying 1 csr_matrix\nX@shape i8 2 3 3\n"
#define CSC                                                                                        \
    "X/data f8 3 7 .5 2\nX/indices i8 3 2 0 2\nX/indptr i8 4 0 1 2 3\n"                            \
    "X@h5sparse_format fixed 1 csc\nX@h5sparse_shape i8 2 3 3\n"
#define NAMES                                                                                      \
    "obs/cell varying 3 c1 c2 AAACCTGA\nobs@_index varying 1 cell\n"                               \
    "var/_index fixed 3 g1 g2 g3\nvar@_index fixed 1 _index\n"
#define CATEGORIES "obs/kind/categories varying 3 T B unused\n"
#define KINDS NAMES "obs/kind/codes i1 3 1 0 1\n" CATEGORIES
#define KINDS_0_7 NAMES "obs/kind i1 3 1 0 1\nobs/__categories/kind varying 2 T B\n"
#define KINDS_0_6                                                                                  \
    "obs records 3 c1 1 c2 0 AAACCTGA 1\nvar records 3 g1 0 g2 0 g3 0\n"                           \
    "uns/kind_categories fixed 2 T B\n"

static const char *h5ad(const char *arrays)
{
    const char *path = temporary_path("cells");
    hid_t file = H5Fcreate(path, H5F_ACC_TRUNC, H5P_DEFAULT, H5P_DEFAULT);
    write_arrays(file, text_format(test_run(), &test_run()->scratch, "%s", arrays));
    assert_true(H5Fclose(file) >= 0);
    return path;
}

TEST(every_matrix_in_every_layout)
{
    const char *const files[] = {DENSE KINDS, CSR KINDS_0_7, CSC KINDS_0_6};
    for (size_t i = 0; i < COUNT_OF(files); i++) {
        fsp_data *data = loaded(h5ad(files[i]), LABEL("kind"), NULL);
        assert_values(data, (double[]){0, .5, 0, 0, 0, 0, 7, 0, 2}, 9);
        assert_int_equal(data_is_sparse(data), i > 0);
        assert_int_equal(data_type(data), i < 2 ? VALUES_FLOATS : VALUES_REALS);
        assert_int_equal(data->classes, 2);
        assert_string_equal(label_at(data, 0), "B");
        assert_string_equal(label_at(data, 1), "T");
        assert_string_equal(data->row_names[2], "AAACCTGA");
        assert_string_equal(data->feature_names[1], "g2");
        assert_refused(h5ad(files[i]), DEFAULTS, "give --label a column of obs, such as 'kind'");
    }
}

TEST(any_column_gives_labels_or_groups)
{
    const char *path = h5ad(DENSE KINDS "obs/ill bool 3 1 0 1\nobs/donor i8 3 5 5 9\n"
                                        "obs/class/values i4 3 4 6 4\nobs/class/mask bool 3 0 0 0");
    fsp_data *data = loaded(path, (fsp_load_options){.label = "ILL", .group = "donor"}, NULL);
    assert_string_equal(label_at(data, 1), "False");
    assert_memory_equal(data->groups, ((int32_t[]){0, 0, 1}), 3 * sizeof(int32_t));
    assert_string_equal(label_at(loaded(path, DEFAULTS, NULL), 1), "6");
    assert_refused(path, LABEL("type"), "no column 'type'");
    assert_refused(path, (fsp_load_options){.group = "site"}, "give --group a column");

    fsp_load_options chosen = {
        .weight = "donor", .ignore = (const char *[]){"g1"}, .ignore_count = 1};
    data = loaded(path, chosen, NULL);
    assert_values(data, (double[]){.5, 0, 0, 0, 0, 2}, 6);
    assert_string_equal(data->feature_names[0], "g2");
    assert_memory_equal(data->weights, ((double[]){5, 5, 9}), 3 * sizeof(double));

    const char sheet[] = "AAACCTGA,x\nc2,y\nc1,y\n";
    fsp_load_options options = {.labels = temporary_file("sheet", sheet, strlen(sheet))};
    assert_string_equal(label_at(loaded(path, options, NULL), 2), "x");
}

TEST(only_probes_may_lack_labels)
{
    fsp_model *model = fitted("knn", loaded(h5ad(CSR KINDS), LABEL("kind"), NULL));
    const char *const gaps[] = {
        DENSE NAMES "obs/kind/codes i1 3 1 -1 1\n" CATEGORIES, DENSE NAMES "obs/kind f4 3 1 nan 2",
        DENSE NAMES "obs/kind/values i4 3 1 1 2\nobs/kind/mask bool 3 0 1 0"};
    for (size_t i = 0; i < COUNT_OF(gaps); i++) {
        assert_refused(h5ad(gaps[i]), LABEL("kind"), "'c2' has no label in 'kind' of obs");
        fsp_load_options some = {.label = "kind", .labelled_only = true};
        assert_values(loaded(h5ad(gaps[i]), some, NULL), (double[]){0, .5, 0, 7, 0, 2}, 6);
        assert_null(loaded(h5ad(gaps[i]), LABEL("kind"), model)->labels);
    }
    assert_string_equal(loaded(h5ad(DENSE NAMES), DEFAULTS, model)->row_names[0], "c1");
    assert_non_null(loaded(h5ad(DENSE KINDS), LABEL("kind"), model)->labels);
}

TEST(missing_values_need_impute)
{
    const char *path = h5ad("X f4 3x3 0 nan 0 0 0 0 7 0 2\n" KINDS);
    assert_refused(path, LABEL("kind"), "impute");
    assert_true(loaded(path, (fsp_load_options){.label = "kind", .missing = true}, NULL)->missing);
}

TEST(faults_and_sizes_past_a_limit_are_refused)
{
    const char *const cases[][2] = {
        {KINDS, "no matrix X"},
        {"X varying 3x3 a\n" KINDS, "no real numbers"},
        {"X f4 3x10000001\n" KINDS, "limit"},
        {"X f4 100000x100000\n" KINDS, "limit"},
        {"X/data f4 9000000000\n" CSR KINDS, "limit"},
        {"X/data f4 7000000000\n" CSR KINDS, "do not fit together"},
        {"X/indptr i4 4 0 3 1 4\n" CSR KINDS, "do not fit together"},
        {"X/indices i4 4 1 2 -1 0\n" CSR KINDS, "beyond its size"},
        {"X/a i1 1\nX@shape i8 2 3 10000001\n" CSR KINDS, "limit"},
        {DENSE "obs/kind/codes i1 3 1 3 1\n" KINDS, "none of its 3 categories"},
        {DENSE "obs/kind/codes i1 2 1 0\n" KINDS, "it has 2 values, but needs 3"},
        {DENSE "obs/kind/categories fixed 100000001\n" KINDS, "limit"},
        {DENSE "var/_index fixed 3 a \xFF c\n" KINDS, "UTF-8"},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        const char *path;
        H5E_BEGIN_TRY /* the first array of a name stands */
            path = h5ad(cases[i][0]);
        H5E_END_TRY
        assert_refused(path, LABEL("kind"), cases[i][1]);
    }
}

TEST(other_files_are_not_read)
{
    const char *other = temporary_path("other");
    assert_int_equal(rename(h5ad(DENSE), other), 0);
    for (int way = 0; way < 3; way++) {
        const char *path = h5ad(KINDS);
        hid_t file = H5Fopen(path, H5F_ACC_RDWR, H5P_DEFAULT);
        hid_t space = H5Screate_simple(2, (hsize_t[]){3, 3}, NULL);
        hid_t storage = H5Pcreate(H5P_DATASET_CREATE);
        if (way == 0)
            H5Lcreate_external(other, "X", file, "X", H5P_DEFAULT, H5P_DEFAULT);
        else if (way == 1)
            H5Pset_external(storage, other, 0, H5F_UNLIMITED);
        else
            H5Pset_virtual(storage, space, other, "X", space);
        if (way)
            H5Dclose(
                H5Dcreate2(file, "X", H5T_NATIVE_FLOAT, space, H5P_DEFAULT, storage, H5P_DEFAULT));
        H5Pclose(storage);
        H5Sclose(space);
        H5Fclose(file);
        assert_refused(path, LABEL("kind"), way ? "stored in another file" : "is a link");
    }
}

static herr_t count_report(hid_t errors, void *count)
{
    (void)errors;
    ++*(int *)count;
    return 0;
}

TEST(a_cut_file_is_refused_without_a_word_from_hdf5)
{
    static int reports;
    const char *path = h5ad(CSR KINDS);
    H5Eset_auto2(H5E_DEFAULT, count_report, &reports);
    struct stat facts;
    assert_int_equal(stat(path, &facts), 0);
    for (off_t size = facts.st_size - 1; size >= 8; size -= 1 + size / 8) {
        assert_int_equal(truncate(path, size), 0);
        assert_refused(path, LABEL("kind"), "truncated");
    }
    assert_int_equal(reports, 0);
    H5Fclose(H5I_INVALID_HID);
    assert_int_equal(reports, 1); /* the program's own handler is back */
}

/* Returns NULL if it fails. */
static void *load_often(void *path)
{
    fsp_context *context = fsp_context_new();
    for (int i = 0; i < 10 && path; i++) {
        fsp_data *data = NULL;
        if (fsp_data_load(context, path, &LABEL("kind"), &data) != FSP_OK || data->rows != 3)
            path = NULL;
        fsp_data_free(data);
    }
    fsp_context_free(context);
    return path;
}

TEST(threads_take_turns)
{
    pthread_t threads[3];
    void *path = (void *)h5ad(CSR KINDS), *result;
    for (size_t i = 0; i < COUNT_OF(threads); i++)
        assert_int_equal(pthread_create(&threads[i], NULL, load_often, path), 0);
    for (size_t i = 0; i < COUNT_OF(threads); i++) {
        assert_int_equal(pthread_join(threads[i], &result), 0);
        assert_non_null(result);
    }
}

RUN_TESTS(TEST_CASE(every_matrix_in_every_layout), TEST_CASE(any_column_gives_labels_or_groups),
          TEST_CASE(only_probes_may_lack_labels), TEST_CASE(missing_values_need_impute),
          TEST_CASE(faults_and_sizes_past_a_limit_are_refused), TEST_CASE(other_files_are_not_read),
          TEST_CASE(a_cut_file_is_refused_without_a_word_from_hdf5), TEST_CASE(threads_take_turns))
