#include "data/npy.h"
#include "support/files.h"

#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>
#include <zip.h>

static fsp_data *faces(void)
{
    static const char *const people[] = {"Zoë", "Ann \"A\""}, *const pixels[] = {"a", "b", "c"};
    fsp_data *data = blob_data(10, 3, 2, 2, 1);
    data->class_names = people;
    data->feature_names = pixels;
    data->width = 3;
    data->height = 1;
    data->column_major = true;
    return data;
}

static fsp_model *example(void)
{
    return fitted("standardize | knn(k={1,3})", faces());
}

static const char *saved(const fsp_model *model, const char *name)
{
    assert_ok(fsp_model_save(test_context(), model, temporary_path(name)));
    return temporary_path(name);
}

static fsp_status try_load(const char *path, fsp_model **model)
{
    FSP_TRY(fsp_model_load(test_context(), path, model));
    keep_model(*model);
    return FSP_OK;
}

static void assert_refused(const char *path, const char *words)
{
    fsp_model *model;
    assert_fails(try_load(path, &model), FSP_ERROR_DATA, words);
    assert_contains(fsp_context_message(test_context()), path);
    assert_null(model);
}

static void assert_same_file(const char *path, const char *content, size_t size)
{
    size_t actual_size;
    const char *actual = file_content(path, &actual_size);
    assert_int_equal(actual_size, size);
    assert_memory_equal(actual, content, size);
}

/* A model file with right checksums, in which one entry is replaced or, for NULL, removed. */
static const char *with_entry(const char *name, const void *content, size_t size)
{
    const char *path = saved(example(), "edited");
    zip_t *zip = zip_open(path, 0, NULL);
    /* libzip 1.11 compresses an entry that is replaced in place, even when told not to. */
    assert_false(zip_delete(zip, zip_name_locate(zip, name, 0)));
    if (content) {
        zip_int64_t index = zip_file_add(zip, name, zip_source_buffer(zip, content, size, 0), 0);
        assert_false(zip_set_file_compression(zip, index, ZIP_CM_STORE, 0));
    }
    assert_false(zip_close(zip));
    return path;
}

static const char *with_manifest(const char *old, const char *replacement)
{
    size_t size;
    const char *file = file_content(saved(example(), "model"), &size);
    const char *start = memmem(file, size, "{\n", 2), *end = strstr(start, "\n}") + 2;
    const char *at = strstr(start, old), *rest = at + strlen(old);
    const char *text =
        test_format("%.*s%s%.*s", (int)(at - start), start, replacement, (int)(end - rest), rest);
    return with_entry("manifest.json", text, strlen(text));
}

static const char *with_mean(size_t claimed, size_t actual, double value)
{
    npy_text text =
        npy_format(&(npy_header){.kind = 'f', .item_size = 8, .dimensions = 1, .shape = {claimed}});
    size_t size = text.size + actual * sizeof value;
    char *content = memcpy(test_zeros(size, 1), text.bytes, text.size);
    memcpy(content + text.size, &value, sizeof value);
    return with_entry("0.standardize/mean.npy", content, size);
}

TEST(a_model_comes_back_whole)
{
    fsp_model *model = example(), *loaded;
    model->fitted.links[0].state.note = "a note";
    const char *path = saved(model, "model");
    assert_ok(try_load(path, &loaded));
    assert_true(loaded->column_major && loaded->input.width == 3 && loaded->samples == 10);
    assert_string_equal(loaded->class_names[0], "Zoë");
    assert_string_equal(loaded->feature_names[2], "c");
    assert_string_equal(loaded->fitted.links[0].state.note, "a note");
    assert_string_equal(loaded->search[1].pipeline, "standardize | knn(k=3)");
    size_t size;
    const char *content = file_content(path, &size);
    assert_same_file(saved(loaded, "again"), content, size);
}

TEST(only_a_model_of_images_is_private)
{
    umask(022);
    assert_int_equal(file_mode(saved(example(), "faces")), 0600);
    assert_int_equal(file_mode(saved(fitted("unit", blob_data(4, 2, 2, 1, 1)), "table")), 0644);
}

TEST(a_pipe_gets_the_same_bytes)
{
    size_t size;
    const char *content = file_content(saved(example(), "model"), &size);
    assert_int_equal(mkfifo(temporary_path("pipe"), 0600), 0);
    int reader = open(temporary_path("pipe"), O_RDONLY | O_NONBLOCK);
    saved(example(), "pipe");
    char *received = test_zeros(size + 1, 1);
    assert_int_equal(read(reader, received, size + 1), size);
    close(reader);
    assert_memory_equal(received, content, size);
}

TEST(a_file_cut_at_any_length_is_refused)
{
    size_t size;
    const char *path = saved(example(), "model");
    file_content(path, &size);
    while (size-- > 0) {
        assert_int_equal(truncate(path, (off_t)size), 0);
        assert_refused(path, size ? "truncated" : "empty");
    }
}

TEST(a_changed_byte_is_refused_or_harmless)
{
    const fsp_data *data = faces();
    const double *expected = class_scores(example(), data);
    const char *path = saved(example(), "model");
    size_t size;
    const uint8_t *content = (uint8_t *)file_content(path, &size);
    int file = open(path, O_WRONLY);
    for (size_t at = 0; at < size; at++) {
        const uint8_t changes[] = {content[at] ^ 1, content[at] ^ 0xFF};
        for (size_t i = 0; i < COUNT_OF(changes); i++) {
            fsp_model *model;
            assert_int_equal(pwrite(file, &changes[i], 1, (off_t)at), 1);
            fsp_status status = try_load(path, &model);
            if (status != FSP_OK)
                assert_fails(status, FSP_ERROR_DATA, "the model file is ");
            else
                assert_memory_equal(class_scores(model, data), expected, 20 * sizeof *expected);
        }
        assert_int_equal(pwrite(file, &content[at], 1, (off_t)at), 1);
    }
    close(file);
}

TEST(other_files_and_newer_models_are_told_apart)
{
    fsp_model *model;
    assert_fails(try_load(temporary_path("none"), &model), FSP_ERROR_FILE, "No such file");
    assert_fails(try_load(temporary_path(""), &model), FSP_ERROR_FILE, "folder");
    assert_refused(temporary_file("table", "a,b\n1,2\n", 8), "not a facespace model");
    assert_refused(with_entry("manifest.json", NULL, 0), "not a facespace model");
    assert_refused(with_manifest("facespace-model", "other"), "not a facespace model");
    assert_refused(with_manifest("\"version\": 3", "\"version\": 4"), "format version 4");
    assert_refused(with_manifest("standardize", "future"), "newer facespace");
}

TEST(content_is_checked_behind_right_checksums)
{
    fsp_model *model;
    assert_ok(try_load(with_mean(3, 3, 0.5), &model));
    assert_refused(with_mean(3, 3, INFINITY), "altered: 0.standardize/mean.npy: it holds NaN");
    assert_refused(with_mean(2, 2, 0), "wrong type or shape");
    assert_refused(with_mean(7000000000, 3, 0), "does not match its shape");
    assert_refused(with_entry("0.standardize/mean.npy", NULL, 0), "missing");
    assert_refused(with_manifest("\"width\": 3", "\"width\": 4"), "'input'");
    assert_refused(with_manifest("\"features\": 3", "\"features\": -3"), "'features'");
    assert_refused(with_manifest("\"a\",", ""), "'feature_names'");
    assert_refused(with_manifest("\"categories\": []", "\"categories\": [{}]"), "'categories'");
    assert_refused(with_manifest("\"Zoë\",", ""), "knn");
    assert_refused(with_manifest("standardize", "unit | standardize"), "'stages'");
}

TEST(a_failed_save_leaves_the_old_file_and_no_other)
{
    const fsp_model *model = example();
    size_t size;
    file_content(saved(model, "model"), &size);
    const char *path = temporary_file("model", "old", 3);
    for (size_t room = 0; room < size; room += 97) {
        limit_file_size(room);
        fsp_status status = fsp_model_save(test_context(), model, path);
        limit_file_size(SIZE_MAX);
        assert_fails(status, FSP_ERROR_FILE, "File too large");
    }
    *(double *)fitted_array(model, 0, "mean")->values = NAN;
    assert_fails(fsp_model_save(test_context(), model, path), FSP_ERROR_DATA, "NaN");
    assert_same_file(path, "old", 3);
    assert_int_equal(temporary_file_count(), 1);
}

TEST(each_failed_allocation_is_reported)
{
    const fsp_model *model = example();
    const char *path = temporary_path("model");
    for (long successes = 0;; successes++) {
        fsp_model *loaded = NULL;
        fail_allocation_after(successes);
        fsp_status status = fsp_model_save(test_context(), model, path);
        if (status == FSP_OK)
            status = fsp_model_load(test_context(), path, &loaded);
        fsp_model_free(loaded);
        bool failed = fail_allocation_after(-1);
        assert_int_equal(status, failed ? FSP_ERROR_MEMORY : FSP_OK);
        if (!failed)
            break;
    }
    assert_int_equal(temporary_file_count(), 1);
}

RUN_TESTS(TEST_CASE(a_model_comes_back_whole), TEST_CASE(only_a_model_of_images_is_private),
          TEST_CASE(a_pipe_gets_the_same_bytes), TEST_CASE(a_file_cut_at_any_length_is_refused),
          TEST_CASE(a_changed_byte_is_refused_or_harmless),
          TEST_CASE(other_files_and_newer_models_are_told_apart),
          TEST_CASE(content_is_checked_behind_right_checksums),
          TEST_CASE(a_failed_save_leaves_the_old_file_and_no_other),
          TEST_CASE(each_failed_allocation_is_reported))
