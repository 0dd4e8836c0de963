/* Whichever allocation fails on the way to a file, the earlier one stays, and no other appears. */
#include "support/contract.h"
#include "support/files.h"

#include "registry/registry.h"

static const fsp_data *data;
static const fsp_model *model;
static char *results;

static void prepare(void)
{
    fsp_context_set_threads(test_context(), 1);
    data = as_bytes(stage_data(stage_named("lbp"), 9, 16, 3, 1));
    model = fitted("fisher_score(k=8) | pca(components={2,3}) | knn", data);
}

static void assert_whole_or_untouched(fsp_status (*write)(const char *path), const char *name)
{
    const char *path = temporary_file(name, "earlier", 7);
    size_t files = temporary_file_count();
    for (long successes = 0;; successes++) {
        fail_allocation_after(successes);
        fsp_status status = write(path);
        bool failed = fail_allocation_after(-1);
        assert_int_equal(temporary_file_count(), files);
        if (!failed) {
            assert_ok(status);
            assert_true(successes > 0);
            return;
        }
        assert_fails(status, FSP_ERROR_MEMORY, "memory");
        assert_string_equal(file_content(path, NULL), "earlier");
    }
}

static fsp_status save_model(const char *path)
{
    return fsp_model_save(test_context(), model, path);
}

static fsp_status save_data(const char *path)
{
    return fsp_data_save(test_context(), data, path);
}

static fsp_status report_model(const char *path)
{
    return fsp_report_model(test_context(), model, data, "A model", path);
}

static fsp_status report_results(const char *path)
{
    return fsp_report_results(test_context(), results, data, "Results", path);
}

TEST(saving_leaves_the_earlier_file)
{
    prepare();
    assert_whole_or_untouched(save_model, "model.fsp");
    assert_whole_or_untouched(save_data, "rows.csv");
    assert_whole_or_untouched(save_data, "rows.npy");
}

TEST(reporting_leaves_the_earlier_page)
{
    prepare();
    assert_whole_or_untouched(report_model, "model.html");
    const fsp_spec *specs[] = {spec_of("knn"), spec_of("pca(components={1,2}) | knn")};
    assert_ok(fsp_evaluate(test_context(), specs, 2, data,
                           &(fsp_evaluate_options){.split = "kfold:3"}, &results));
    assert_whole_or_untouched(report_results, "results.html");
    fsp_text_free(results);
}

static fsp_status enroll(fsp_context *context, const fsp_model *old, void *photo,
                         fsp_model **result)
{
    fsp_data *probes;
    FSP_TRY(fsp_data_load_probes(context, old, (const char *[]){photo}, 1, NULL, &probes));
    fsp_status status = fsp_faces_enroll(context, old, "ada", probes, result);
    fsp_data_free(probes);
    return status;
}

TEST(enrolling_leaves_the_earlier_model)
{
    prepare();
    char content[13 + 256] = "P5 16 16 255\n";
    for (size_t j = 0; j < 256; j++) /* turned around, as a copy would be refused */
        content[13 + j] = (char)data->bytes[255 - j];
    const char *photo = temporary_file("ada.pgm", content, sizeof content);
    const char *path = temporary_path("faces.fsp");
    fsp_model *faces;
    assert_ok(fsp_faces_fit(test_context(), spec_of("unit | knn"), data, NULL, &faces));
    assert_ok(fsp_model_save(test_context(), keep_model(faces), path));
    size_t size, size_now;
    const char *earlier = file_content(path, &size);
    for (long successes = 0;; successes++) {
        fail_allocation_after(successes);
        fsp_status status = fsp_model_update(test_context(), path, enroll, (void *)photo);
        if (!fail_allocation_after(-1)) {
            assert_ok(status);
            return;
        }
        assert_fails(status, FSP_ERROR_MEMORY, "memory");
        const char *now = file_content(path, &size_now);
        assert_int_equal(size_now, size);
        assert_memory_equal(now, earlier, size);
        assert_int_equal(temporary_file_count(), 2);
    }
}

RUN_TESTS(TEST_CASE(saving_leaves_the_earlier_file), TEST_CASE(reporting_leaves_the_earlier_page),
          TEST_CASE(enrolling_leaves_the_earlier_model))
