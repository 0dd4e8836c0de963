#include "support/support.h"

#include "data/split.h"

static json_t *stability_of(const char *pipeline, const fsp_data *data)
{
    char *json;
    assert_ok(fsp_selection_stability(test_context(), spec_of(pipeline), data, NULL, &json));
    return keep_json(json);
}

static double overlap(const fsp_model *a, const fsp_model *b, size_t count)
{
    const int32_t *left = fitted_array(a, 0, "indices")->values,
                  *right = fitted_array(b, 0, "indices")->values;
    double shared = 0;
    for (size_t i = 0; i < count * count; i++)
        shared += left[i / count] == right[i % count];
    return shared;
}

/* For selections of one size the index equals Kuncheva's, which is defined by pairs. */
TEST(the_index_is_the_mean_overlap_beyond_chance)
{
    enum { FEATURES = 40, KEPT = 8, FOLDS = 5 };
    const fsp_data *data = blob_data(50, FEATURES, 2, 0.2, 1);
    split_plan plan;
    assert_ok(split_plan_make(test_run(), data, (split_rule){SPLIT_KFOLD, FOLDS}, 1, &plan));
    const fsp_model *models[FOLDS];
    double mean = 0, chance = (double)KEPT * KEPT / FEATURES;
    for (size_t fold = 0; fold < FOLDS; fold++) {
        split_data parts;
        assert_ok(split_apply(test_run(), &plan, fold, data, &parts));
        models[fold] = fitted("fisher_score(k=8)", &parts.train);
        for (size_t other = 0; other < fold; other++)
            mean += overlap(models[fold], models[other], KEPT) / (FOLDS * (FOLDS - 1) / 2.0);
    }
    json_t *result = stability_of("fisher_score(k=8)", data);
    assert_true(mean < KEPT);
    assert_near(json_number_value(json_object_get(result, "stability")),
                (mean - chance) / (KEPT - chance), 1e-12);

    double total = 0;
    json_t *list = json_object_get(result, "frequencies");
    for (size_t i = 0; i < json_array_size(list); i++)
        total += json_number_value(json_object_get(json_array_get(list, i), "frequency"));
    assert_near(total, KEPT, 1e-12);
}

TEST(keeping_everything_has_no_index_and_searches_work_inside_trials)
{
    const fsp_data *data = blob_data(40, 70, 2, 1, 1);
    assert_true(
        json_is_null(json_object_get(stability_of("fisher_score(k=70)", data), "stability")));
    assert_true(json_is_number(
        json_object_get(stability_of("fisher_score(k={2,3}) | knn", data), "stability")));
}

TEST(the_reduced_table_has_the_original_values)
{
    const fsp_data *data = blob_data(30, 10, 2, 1, 1);
    const fsp_model *model = fitted("standardize | lddr(features=3)", data);
    fsp_data *reduced;
    assert_ok(fsp_model_reduce(test_context(), model, data, &reduced));
    assert_int_equal(keep_data(reduced)->features, 3);
    const int32_t *columns = fitted_array(model, 1, "indices")->values;
    for (size_t i = 0; i < 30 * 3; i++)
        assert_near(reduced->reals[i], data->reals[i / 3 * 10 + columns[i % 3]], 0);
    assert_fails(
        fsp_model_reduce(test_context(), fitted("pca | fisher_score", data), data, &reduced),
        FSP_ERROR_USAGE, "outputs of pca");
}

RUN_TESTS(TEST_CASE(the_index_is_the_mean_overlap_beyond_chance),
          TEST_CASE(keeping_everything_has_no_index_and_searches_work_inside_trials),
          TEST_CASE(the_reduced_table_has_the_original_values))
