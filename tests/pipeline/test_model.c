/* Choosing candidates, and using a model on new input. */
#include "support/support.h"

#include "data/split.h"
#include "pipeline/interface/selection.h"

#include <float.h>

TEST(the_search_matches_plain_cross_validation)
{
    fsp_data *data = blob_data(90, 12, 3, 0.4, 1);
    const fsp_model *model = fitted("fisher_score(k={2,6}) | knn(k={1,7})", data);
    assert_int_equal(model->searched, 4);

    split_plan plan;
    assert_ok(split_plan_make(test_run(), data, (split_rule){SPLIT_KFOLD, 5}, 1, &plan));
    size_t best = 0;
    for (size_t i = 0; i < model->searched; i++) {
        double sum = 0;
        for (size_t fold = 0; fold < 5; fold++) {
            split_data parts;
            assert_ok(split_apply(test_run(), &plan, fold, data, &parts));
            sum += accuracy_on(fitted(model->search[i].pipeline, &parts.train), &parts.test);
        }
        assert_near(model->search[i].accuracy, sum / 5, 1e-12);
        best = model->search[i].accuracy > model->search[best].accuracy ? i : best;
    }
    assert_string_equal(model->fitted.text,
                        fitted(model->search[best].pipeline, data)->fitted.text);
}

TEST(with_nothing_to_hold_out_the_first_candidate_is_used_and_it_says_so)
{
    const fsp_model *model = fitted("knn(k={2,1})", blob_data(4, 3, 4, 1, 1));
    assert_contains(model->fitted.text, "k=2");
    assert_contains(test_warnings(), "candidates cannot be compared");
}

TEST(candidates_need_a_classifier)
{
    assert_fails(try_fit("fisher_score(k={1,2})", blob_data(20, 3, 2, 1, 1), NULL), FSP_ERROR_USAGE,
                 "must end with a classifier");
}

static fsp_data *named_row(size_t features, const double *values, const char *const *names)
{
    return table_data(
        (fsp_table){.rows = 1, .features = features, .reals = values, .feature_names = names});
}

TEST(columns_are_matched_by_name)
{
    const double values[] = {0, 10, 10, 0};
    const fsp_model *model =
        fitted("knn", table_data((fsp_table){.rows = 2,
                                             .features = 2,
                                             .reals = values,
                                             .labels = (int32_t[]){0, 1},
                                             .classes = 2,
                                             .feature_names = (const char *[]){"a", "b"}}));
    const double probe[] = {1, 5, 9};
    assert_int_equal(predicted(model, named_row(3, probe, (const char *[]){"B", "x", "a"}))->label,
                     1);
    assert_int_equal(predicted(model, named_row(3, probe, (const char *[]){"a", "B", "b"}))->label,
                     0);

    fsp_prediction prediction;
    assert_fails(fsp_model_predict(test_context(), model,
                                   named_row(2, probe, (const char *[]){"a", "c"}), &prediction,
                                   NULL),
                 FSP_ERROR_DATA, "no column 'b'");
    assert_fails(
        fsp_model_predict(test_context(), model, named_row(3, probe, NULL), &prediction, NULL),
        FSP_ERROR_DATA, "has 3 columns, but the training data had 2");
}

TEST(a_selection_is_traced_back_to_the_input)
{
    enum { ROWS = 40, WIDTH = 3, HEIGHT = 2, TELLING = 4 };
    fsp_table table = fsp_data_table(blob_data(ROWS, WIDTH * HEIGHT, 2, 0, 1));
    for (size_t i = 0; i < ROWS; i++)
        ((double *)table.reals)[i * table.features + TELLING] += 10 * table.labels[i];
    table.width = WIDTH;
    table.height = HEIGHT;
    fsp_data *data = table_data(table);

    for (int column_major = 0; column_major < 2; column_major++) {
        data->column_major = column_major;
        const fsp_model *model =
            fitted("fisher_score(k=4) | standardize | fisher_score(k=1)", data);
        char *json;
        assert_ok(fsp_model_selection(test_context(), model, &json));
        json_t *best = json_array_get(json_object_get(keep_json(json), "features"), 0);
        assert_int_equal(json_integer_value(json_object_get(best, "index")),
                         column_major ? 3 : TELLING);
        assert_string_equal(json_string_value(json_object_get(best, "name")), "x1y1");
        assert_string_equal(transformed(model, data)->feature_names[0], "x1y1");
    }
}

TEST(the_last_link_writes_at_the_destination)
{
    fsp_data *data = blob_data(20, 6, 2, 1, 1), in_scratch, in_place;
    const chain *links = &fitted("standardize | pca", data)->fitted;
    double destination[20 * 6];
    assert_ok(chain_apply(test_run(), links, 2, data, NULL, &in_scratch));
    assert_ok(
        chain_apply(test_run(), links, 2, data, &(value_room){.reals = destination}, &in_place));
    assert_ptr_equal(in_place.reals, destination);
    assert_memory_equal(destination, in_scratch.reals, 20 * in_scratch.features * sizeof(double));
}

TEST(rows_past_the_first_batch_land_in_their_places)
{
    enum { ROWS = 1100, FEATURES = 1 << 14 };
    uint8_t *bytes = test_zeros(ROWS, FEATURES);
    int32_t *labels = test_zeros(ROWS, sizeof *labels);
    for (size_t i = 0; i < ROWS; i++)
        bytes[i * FEATURES] = labels[i] = i % 3 == 0;
    fsp_table table = {
        .rows = 6, .features = FEATURES, .bytes = bytes, .labels = labels, .classes = 2};
    const fsp_model *model = fitted("fisher_score(k=1) | knn(k=1)", table_data(table));
    table.rows = ROWS;
    const double *values = transformed(model, table_data(table))->reals;
    const double *scores = class_scores(model, table_data(table));
    for (size_t i = 0; i < ROWS; i++) {
        assert_near(values[i], labels[i], 0);
        assert_true(scores[2 * i + labels[i]] > 0.5);
    }
    assert_near(accuracy_on(model, table_data(table)), 1, 0);
}

/* The scale makes the values infinite, and `unit` then makes them NaN. */
TEST(values_that_overflow_on_the_way_get_an_unsure_answer)
{
    static const char *const classifiers[] = {"knn", "knn(k=3)", "knn(metric=cosine)"};
    for (size_t i = 0; i < 2 * COUNT_OF(classifiers); i++) {
        const fsp_data *data = blob_data(i % 2 ? 2100 : 200, 2, 2, 1, 1); /* with a tree or none */
        fsp_model *model = fitted(test_format("standardize | unit | %s", classifiers[i / 2]), data);
        double *scale = fitted_array(model, 0, "scale")->values;
        scale[0] = scale[1] = DBL_MAX;
        const double *scores = class_scores(model, blob_data(8, 2, 2, 1e6, 2));
        for (size_t j = 0; j < 16; j++)
            assert_near(scores[j], 0.5, 0.2);
    }
}

RUN_TESTS(TEST_CASE(values_that_overflow_on_the_way_get_an_unsure_answer),
          TEST_CASE(the_last_link_writes_at_the_destination),
          TEST_CASE(rows_past_the_first_batch_land_in_their_places),
          TEST_CASE(the_search_matches_plain_cross_validation),
          TEST_CASE(with_nothing_to_hold_out_the_first_candidate_is_used_and_it_says_so),
          TEST_CASE(candidates_need_a_classifier), TEST_CASE(columns_are_matched_by_name),
          TEST_CASE(a_selection_is_traced_back_to_the_input))
