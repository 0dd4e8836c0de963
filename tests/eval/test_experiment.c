#include "support/support.h"

/* Tests write JSON with single quotes. */
static fsp_status try_open(const char *text, fsp_experiment **experiment)
{
    char *json = test_format("%s", text);
    for (char *quote = json; (quote = strchr(quote, '\''));)
        *quote = '"';
    const char *path = temporary_file("mine.json", json, strlen(json));
    return fsp_experiment_open(test_context(), path, experiment);
}

static json_t *reproduced(const char *text, const fsp_data *data)
{
    fsp_experiment *experiment;
    char *json;
    assert_ok(try_open(text, &experiment));
    fsp_status status = fsp_reproduce(test_context(), experiment, data, NULL, &json);
    fsp_experiment_free(experiment);
    assert_ok(status);
    return keep_json(json);
}

static json_t *item(const json_t *object, const char *key, size_t index)
{
    return json_array_get(json_object_get(object, key), index);
}

static void assert_as_evaluated(const json_t *cell, const char *pipeline, const char *split,
                                const fsp_data *data)
{
    const fsp_spec *spec = spec_of(pipeline);
    fsp_evaluate_options options = {.split = split, .repeats = 3};
    char *json;
    assert_ok(fsp_evaluate(test_context(), &spec, 1, data, &options, &json));
    const json_t *expected = item(keep_json(json), "results", 0);
    const json_t *result = json_object_get(cell, "result");
    assert_string_equal(json_string_value(json_object_get(result, "pipeline")), pipeline);
    assert_true(
        json_equal(json_object_get(result, "accuracy"), json_object_get(expected, "accuracy")));
}

TEST(cells_are_evaluations_of_their_row_and_column)
{
    const fsp_data *data = blob_data(90, 8, 3, 0.5, 1);
    json_t *result = reproduced(
        "\xEF\xBB\xBF{'title': 't', 'split': 'holdout:30', 'repeats': 3, 'data': {'samples': 91},"
        " 'columns': [{'name': 'a', 'pipeline': 'knn(k={1,5})'},"
        "             {'name': 'b', 'pipeline': 'naive_bayes', 'split': 'per-class:5'},"
        "             {'name': 'c', 'pipeline': 'tree'}],"
        " 'rows': [{'name': 'x', 'pipeline': 'lda', 'published': [null, [0.5, 0.1, 2], null]},"
        "          {'name': 'y', 'pipeline': [null, null, 'unit']}]}",
        data);
    assert_int_equal(json_array_size(json_object_get(result, "cells")), 4);
    assert_as_evaluated(item(result, "cells", 0), "lda | knn(k={1,5})", "holdout:30", data);
    assert_as_evaluated(item(result, "cells", 1), "lda | naive_bayes", "per-class:5", data);
    assert_as_evaluated(item(result, "cells", 2), "lda | tree", "holdout:30", data);
    assert_as_evaluated(item(result, "cells", 3), "unit | tree", "holdout:30", data);
    const json_t *published = json_object_get(item(result, "cells", 1), "published");
    assert_near(json_number_value(json_object_get(published, "spread")), 0.1, 0);
    assert_contains(test_warnings(), "made for 91 samples");
}

TEST(whole_pipelines_take_the_columns_that_have_none)
{
    const fsp_data *data = blob_data(90, 8, 3, 0.5, 1);
    json_t *result = reproduced(
        "{'title': 't', 'split': 'holdout:30', 'repeats': 3,"
        " 'columns': [{'name': 'a', 'pipeline': 'knn'}, {'name': 'b'}],"
        " 'rows': [{'name': 'x', 'pipeline': 'pca | tree'}, {'name': 'y', 'pipeline': 'lda'}]}",
        data);
    assert_int_equal(json_array_size(json_object_get(result, "cells")), 2);
    assert_as_evaluated(item(result, "cells", 0), "lda | knn", "holdout:30", data);
    assert_as_evaluated(item(result, "cells", 1), "pca | tree", "holdout:30", data);
}

TEST(a_search_fixes_its_parameter_for_the_table)
{
    const fsp_data *data = blob_data(200, 12, 10, 1.5, 2);
    json_t *result = reproduced(
        "{'title': 't', 'split': 'holdout:50', 'repeats': 3,"
        " 'searches': [{'parameter': 'kept', 'values': [1, 12, 2],"
        "               'curves': [{'name': 'c', 'pipeline': 'fisher_score(k=$kept) | knn'}]}],"
        " 'columns': [{'name': 'a'}],"
        " 'rows': [{'name': 'x', 'pipeline': 'pca(components=$kept) | knn'}]}",
        data);
    assert_int_equal(json_integer_value(json_object_get(item(result, "searches", 0), "value")), 12);
    assert_as_evaluated(item(result, "cells", 0), "pca(components=12) | knn", "holdout:50", data);
}

TEST(mistakes_in_a_file_are_named)
{
    static const char *const cases[][2] = {
        {"'rows': [{'name': 'x', 'pipeline': 'knn'}],", "line 1"},
        {"'title': 'again'", "duplicate"},
        {"'repaets': 3", "unknown key 'repaets'"},
        {"'repeats': 0", "'repeats' must be a whole number"},
        {"'data': {'size': '32x32'}", "data: 'size' must be"},
        {"'rows': []", "'rows' is missing or empty"},
        {"'rows': [{'name': 'x', 'pipe': 'knn'}]", "item 1 of 'rows': unknown key 'pipe'"},
        {"'rows': [{'name': 'x', 'pipeline': 'kmn'}]", "kmn"},
        {"'rows': [{'name': 'x', 'pipeline': 'pca'}]", "no classifier"},
        {"'rows': [{'name': 'x', 'pipeline': [null]}]", "null"},
        {"'rows': [{'name': 'x', 'pipeline': ['knn', 'knn']}]", "one item per column"},
        {"'rows': [{'name': 'x', 'pipeline': 'knn(k=$k)'}]", "parameter 'k'"},
        {"'rows': [{'name': 'x', 'pipeline': 'knn', 'published': [[71.4]]}]", "in fractions"},
        {"'rows': [{'name': 'x', 'pipeline': 'knn'}], 'searches': [{'parameter': 'k', "
         "'values': [1, 3], 'curves': [{'name': 'c', 'pipeline': 'knn'}]}]",
         "must use $k once"},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        fsp_experiment *experiment;
        const char *text = test_format(
            "{'title': 't', 'split': 'kfold:2', 'columns': [{'name': 'a'}], %s}", cases[i][0]);
        assert_fails(try_open(text, &experiment), FSP_ERROR_USAGE, cases[i][1]);
        assert_null(experiment);
    }
}

TEST(built_in_experiments_open)
{
    char *json;
    assert_ok(fsp_experiments_describe(test_context(), &json));
    const json_t *list = keep_json(json);
    assert_non_null(item(list, "experiments", 2));
    fsp_experiment *experiment;
    for (size_t i = 0; item(list, "experiments", i); i++) {
        const char *name = json_string_value(json_object_get(item(list, "experiments", i), "name"));
        assert_ok(fsp_experiment_open(test_context(), name, &experiment));
        fsp_experiment_free(experiment);
    }
    assert_fails(fsp_experiment_open(test_context(), "gu", &experiment), FSP_ERROR_USAGE,
                 "gu-orl, gu-yaleb");
}

RUN_TESTS(TEST_CASE(cells_are_evaluations_of_their_row_and_column),
          TEST_CASE(whole_pipelines_take_the_columns_that_have_none),
          TEST_CASE(a_search_fixes_its_parameter_for_the_table),
          TEST_CASE(mistakes_in_a_file_are_named), TEST_CASE(built_in_experiments_open))
