#include "support/support.h"

#include "eval/trials/evaluation.h"

static const char searched[] =
    "standardize | fisher_score(k={10,20}) | {pca(components=5), lda, lddr} | knn(k={1,5})";

static const evaluation *trials_of(const char *pipeline, const fsp_data *data)
{
    const fsp_spec **spec = test_zeros(1, sizeof *spec);
    *spec = spec_of(pipeline);
    evaluation *job;
    assert_ok(evaluation_plan(test_run(), spec, 1, data,
                              &(fsp_evaluate_options){.split = "holdout:20"}, &job));
    assert_ok(evaluation_run(test_run(), &job, 1));
    return job;
}

static fsp_status try_evaluate(const char *const *pipelines, size_t count, const fsp_data *data,
                               fsp_evaluate_options options, json_t **document)
{
    const fsp_spec **specs = test_zeros(count, sizeof *specs);
    for (size_t i = 0; i < count; i++)
        specs[i] = spec_of(pipelines[i]);
    char *json;
    FSP_TRY(fsp_evaluate(test_context(), specs, count, data, &options, &json));
    *document = keep_json(json);
    return FSP_OK;
}

static json_t *result_of(const char *pipeline, const fsp_data *data, fsp_evaluate_options options)
{
    json_t *document = NULL;
    assert_ok(try_evaluate(&pipeline, 1, data, options, &document));
    return json_array_get(json_object_get(document, "results"), 0);
}

static double mean_of(const json_t *result, const char *measure)
{
    return json_number_value(json_object_get(json_object_get(result, measure), "mean"));
}

TEST(changing_held_out_rows_changes_nothing_in_a_fold_s_model)
{
    const fsp_data *data = blob_data(80, 30, 4, 0.4, 1);
    const evaluation *before = trials_of(searched, data);
    split_data parts;
    assert_ok(split_apply(test_run(), &before->plan, 0, data, &parts));

    /* Half of the held-out rows become wild; the other half show the model. */
    fsp_data *changed = moved_data(data, 1, 0);
    for (size_t i = 10; i < 20; i++)
        for (size_t j = 0; j < data->features; j++)
            ((double *)changed->reals)[parts.test_rows[i] * data->features + j] =
                1e6 * (double)(i * j % 7 + i);
    const outcome *was = before->records->outcomes,
                  *is = trials_of(searched, changed)->records->outcomes;

    assert_int_equal(is->search.chosen, was->search.chosen);
    assert_memory_equal(is->search.candidates, was->search.candidates,
                        12 * sizeof(candidate_score));
    assert_memory_equal(is->test.predictions, was->test.predictions, 10 * sizeof(fsp_prediction));
    assert_memory_not_equal(is->test.predictions, was->test.predictions,
                            20 * sizeof(fsp_prediction));
}

TEST(a_trial_is_a_model_fitted_on_its_training_rows_alone)
{
    const char *pipeline = "standardize | fisher_score(k=20) | pca(components=9) | lda | knn";
    const fsp_data *data = blob_data(80, 30, 4, 0.4, 2);
    const evaluation *job = trials_of(pipeline, data);
    split_data parts;
    assert_ok(split_apply(test_run(), &job->plan, 0, data, &parts));
    assert_memory_equal(job->records->outcomes->test.predictions,
                        predicted(fitted(pipeline, &parts.train), &parts.test),
                        20 * sizeof(fsp_prediction));
}

TEST(sharing_work_and_threads_change_no_result)
{
    const char *const pipelines[] = {
        "unit | knn(k=3)", "unit | pca(components={2,8}) | knn",      "knn(k=3)",
        "unit | knn(k=3)", "unit | pca(components=8) | knn(k={1,9})", "unit | lda | knn"};
    const fsp_data *data = blob_data(90, 20, 3, 0.3, 3);
    fsp_evaluate_options options = {.split = "kfold:3", .repeats = 2};
    json_t *together = NULL;
    fsp_context_set_threads(test_context(), 2);
    assert_ok(try_evaluate(pipelines, COUNT_OF(pipelines), data, options, &together));
    fsp_context_set_threads(test_context(), 1);
    for (size_t i = 0; i < COUNT_OF(pipelines); i++) {
        json_t *shared = json_array_get(json_object_get(together, "results"), i);
        json_t *alone = result_of(pipelines[i], data, options);
        assert_int_equal(
            json_array_size(json_object_get(json_object_get(alone, "accuracy"), "trials")), 6);
        assert_true(
            json_equal(json_object_get(shared, "accuracy"), json_object_get(alone, "accuracy")));
    }
}

static fsp_data *points(size_t rows, const double *values, const int32_t *labels, size_t classes,
                        const char *const *names)
{
    return table_data((fsp_table){.rows = rows,
                                  .features = 1,
                                  .reals = values,
                                  .labels = labels,
                                  .classes = classes,
                                  .class_names = names});
}

TEST(a_test_set_s_classes_are_matched_by_name)
{
    const fsp_data *train =
        points(2, (double[]){0, 10}, (int32_t[]){0, 1}, 2, (const char *[]){"ann", "bob"});
    const fsp_data *test = points(5, (double[]){9, 8, 1, 5, 2}, (int32_t[]){0, 0, 0, 1, 2}, 3,
                                  (const char *[]){"bob", "cy", "ann"});
    json_t *result = result_of("knn", train, (fsp_evaluate_options){.test = test});
    assert_near(mean_of(result, "accuracy"), 3.0 / 5, 1e-12);
    assert_near(mean_of(result, "balanced_accuracy"), (2.0 / 3 + 0 + 1) / 3, 1e-12);
    assert_contains(test_warnings(), "'cy'");
}

TEST(copies_of_photos_are_reported_and_do_not_raise_accuracy)
{
    enum { ROWS = 200, COPIES = 40, SIDE = 6 };
    fsp_table table = fsp_data_table(blob_data(ROWS + COPIES, SIDE * SIDE, COPIES, 0.7, 4));
    memcpy((double *)table.reals + ROWS * table.features, table.reals,
           COPIES * table.features * sizeof(double));
    table.width = table.height = SIDE;
    const fsp_data *with_copies = table_data(table), without = data_slice(with_copies, 0, ROWS);
    fsp_evaluate_options options = {.split = "per-class:3", .repeats = 20};
    const char *pipeline = fsp_default_pipeline(with_copies);
    double plain = mean_of(result_of(pipeline, &without, options), "accuracy");
    assert_true(plain < 0.9);
    assert_near(mean_of(result_of(pipeline, with_copies, options), "accuracy"), plain, 0.02);
    assert_contains(test_warnings(), "40 samples are duplicates");
}

TEST(selection_on_shuffled_labels_is_at_chance)
{
    fsp_data *colon;
    assert_ok(fsp_data_load(test_context(), data_path("tables/colon.mat"), NULL, &colon));
    fsp_table table = fsp_data_table(keep_data(colon));
    int32_t *labels = test_zeros(table.rows, sizeof *labels);
    size_t *order = test_zeros(table.rows, sizeof *order);
    for (size_t row = 0; row < table.rows; row++)
        order[row] = row;
    table.labels = labels;

    const char *const pipelines[] = {"fisher_score(k=20) | knn(k=3)", "jmi(k=10) | tree",
                                     "lddr(features=10) | knn(k=3)"};
    for (size_t i = 0; i < COUNT_OF(pipelines); i++) {
        random_stream random = {1};
        double sum = 0;
        for (int shuffle = 0; shuffle < 20; shuffle++) {
            random_shuffle(&random, order, table.rows);
            for (size_t row = 0; row < table.rows; row++)
                labels[row] = colon->labels[order[row]];
            sum += mean_of(result_of(pipelines[i], table_data(table), (fsp_evaluate_options){0}),
                           "balanced_accuracy");
        }
        assert_near(sum / 20, 0.5, 0.05);
    }
}

typedef struct watcher {
    double done, stop_at;
} watcher;

static void watch_progress(void *user, const char *task, double done)
{
    (void)task;
    watcher *seen = user;
    seen->done = done >= seen->done ? done : NAN;
}

static bool watch_cancelled(void *user)
{
    const watcher *seen = user;
    return seen->done >= seen->stop_at;
}

TEST(progress_rises_to_one_and_work_can_be_cancelled)
{
    const fsp_data *data = blob_data(60, 30, 3, 1, 5);
    watcher seen = {.stop_at = 2};
    fsp_context_set_callbacks(
        test_context(),
        &(fsp_callbacks){.progress = watch_progress, .cancelled = watch_cancelled, .user = &seen});
    const char *pipeline = "unit | pca(components={2,3}) | knn";
    json_t *document;
    assert_ok(try_evaluate(&pipeline, 1, data, (fsp_evaluate_options){0}, &document));
    assert_near(seen.done, 1, 1e-9);

    seen = (watcher){.stop_at = 0.3};
    assert_fails(try_evaluate(&pipeline, 1, data, (fsp_evaluate_options){0}, &document),
                 FSP_CANCELLED, "cancelled");
    assert_true(seen.done < 0.6);
}

TEST(any_failed_allocation_is_reported)
{
    const fsp_data *data = blob_data(12, 4, 2, 1, 6);
    const fsp_spec *spec = spec_of("fisher_score(k={1,2}) | knn");
    fsp_evaluate_options options = {.split = "kfold:2", .search.folds = 2};
    for (long successes = 0;; successes++) {
        char *json = NULL;
        fail_allocation_after(successes);
        fsp_status status = fsp_evaluate(test_context(), &spec, 1, data, &options, &json);
        fsp_text_free(json);
        if (!fail_allocation_after(-1)) {
            assert_ok(status);
            return;
        }
        assert_fails(status, FSP_ERROR_MEMORY, "out of memory");
    }
}

RUN_TESTS(TEST_CASE(changing_held_out_rows_changes_nothing_in_a_fold_s_model),
          TEST_CASE(a_trial_is_a_model_fitted_on_its_training_rows_alone),
          TEST_CASE(sharing_work_and_threads_change_no_result),
          TEST_CASE(a_test_set_s_classes_are_matched_by_name),
          TEST_CASE(copies_of_photos_are_reported_and_do_not_raise_accuracy),
          TEST_CASE(selection_on_shuffled_labels_is_at_chance),
          TEST_CASE(progress_rises_to_one_and_work_can_be_cancelled),
          TEST_CASE(any_failed_allocation_is_reported))
