/* Data on which other tools go wrong, given to every stage that it can reach. */
#include "registry/registry.h"
#include "support/contract.h"

#include <math.h>

static const char *const classifiers[] = {
    "knn", "naive_bayes",        "tree", "adaboost",
    "svm", "svm(kernel=linear)", "mlp",  "standardize | logistic(c=100)"};
static const char *const informed[] = {"mi", "jmi", "mrmr", "cmim", "jmim", "disr", "icap", "cife"};

static fsp_data *whole_numbers(size_t rows, size_t side, uint64_t seed)
{
    return stage_data(stage_named("knn"), rows, side, 3, seed);
}

static json_t *ranking(const char *pipeline, const fsp_data *data)
{
    char *text;
    assert_ok(fsp_model_selection(test_context(), fitted(pipeline, data), &text));
    return json_object_get(keep_json(text), "features");
}

static json_int_t pick(const json_t *ranked, size_t rank)
{
    assert_true(rank < json_array_size(ranked));
    return json_integer_value(json_object_get(json_array_get(ranked, rank), "index"));
}

static const char *selecting(const fsp_stage *stage, int count)
{
    bool sparse = strcmp(stage->name, "lddr") == 0;
    bool has_no_count = strcmp(stage->name, "variance_threshold") == 0;
    if (!sparse && (stage->role != STAGE_SELECT || has_no_count))
        return NULL;
    return test_format("%s(%s%s=%d)", stage->name, stage->tries_member ? "[knn], " : "",
                       sparse ? "features" : "k", count);
}

/* A wrapper may keep fewer than it is allowed. */
static size_t kept(const fsp_stage *stage, const json_t *ranked, size_t count)
{
    return stage->tries_member ? max_size(json_array_size(ranked), 1) : count;
}

static void assert_invariant(const char *pipeline, size_t rows, size_t side)
{
    const fsp_data *train = whole_numbers(rows, side, 1), *test = whole_numbers(60, side, 2);
    const fsp_prediction *expected = predicted(fitted(pipeline, train), test);
    const double moves[][2] = {{1e-7, 0}, {1, 1e9}};
    for (size_t m = 0; m < COUNT_OF(moves); m++) {
        const fsp_model *model = fitted(pipeline, moved_data(train, moves[m][0], moves[m][1]));
        const fsp_prediction *got = predicted(model, moved_data(test, moves[m][0], moves[m][1]));
        for (size_t i = 0; i < test->rows; i++)
            if (got[i].label != expected[i].label)
                fail_msg("%s, times %g plus %g: row %zu", pipeline, moves[m][0], moves[m][1], i);
    }
}

TEST(units_and_origin_change_no_prediction)
{
    static const char *const pipelines[] = {"knn",
                                            "naive_bayes",
                                            "tree",
                                            "adaboost",
                                            "forest",
                                            "boost",
                                            "mlp",
                                            "standardize | svm",
                                            "standardize | logistic",
                                            "standardize | knn",
                                            "discretize | naive_bayes",
                                            "pca | knn",
                                            "pca(whiten=true, components=5) | knn",
                                            "lda | knn",
                                            "lpp | knn",
                                            "ridge | knn",
                                            "lddr | knn",
                                            "slda | knn",
                                            "ldfs | knn"};
    for (size_t i = 0; i < COUNT_OF(pipelines); i++) {
        assert_invariant(pipelines[i], 60, 3);
        assert_invariant(pipelines[i], 18, 6);
    }
}

TEST(units_and_origin_change_no_ranking)
{
    const fsp_data *data = whole_numbers(60, 4, 1);
    for (const fsp_stage *const *stage = stage_registry; *stage; stage++) {
        const char *pipeline = selecting(*stage, 6);
        if (!pipeline)
            continue;
        const json_t *expected = ranking(pipeline, data);
        const json_t *small = ranking(pipeline, moved_data(data, 1e-7, 0));
        const json_t *far = ranking(pipeline, moved_data(data, 1, 1e9));
        for (size_t rank = 0; rank < kept(*stage, expected, 6); rank++)
            if (pick(small, rank) != pick(expected, rank) ||
                pick(far, rank) != pick(expected, rank))
                fail_msg("%s: rank %zu", pipeline, rank);
    }
}

TEST(no_selector_takes_a_constant_column_before_noise)
{
    fsp_data *data = blob_data(30, 5, 3, 0, 1);
    for (size_t i = 0; i < data->rows; i++)
        ((double *)data->reals)[i * data->features] = 0.1;
    for (const fsp_stage *const *stage = stage_registry; *stage; stage++) {
        const char *pipeline = selecting(*stage, 4);
        if (!pipeline)
            continue;
        const json_t *ranked = ranking(pipeline, data);
        for (size_t rank = 0; rank < kept(*stage, ranked, 4); rank++)
            assert_int_not_equal(pick(ranked, rank), 0);
    }
}

TEST(five_features_of_three_are_refused_with_both_numbers)
{
    const fsp_data *data = blob_data(24, 3, 8, 1, 1);
    for (const fsp_stage *const *stage = stage_registry; *stage; stage++) {
        const char *pipeline = selecting(*stage, 5);
        if (!pipeline || (*stage)->tries_member) /* a wrapper's k is only a ceiling */
            continue;
        assert_fails(try_fit(pipeline, data, NULL), FSP_ERROR_DATA, "5");
        assert_contains(fsp_context_message(test_context()), "3");
    }
}

TEST(discriminants_need_no_scatter_within_a_class)
{
    static const char *const projections[] = {"",         "lda | ",          "lpp | ",
                                              "ridge | ", "lddr | ",         "slda | ",
                                              "ldfs | ",  "fisher_score | ", "jmi | "};
    const fsp_data *sets[] = {blob_data(5, 100, 5, 3, 1), blob_data(6, 100, 5, 3, 1),
                              real_data(3, 1, (double[]){0, 1, 1}, (int32_t[]){0, 1, 1})};
    for (size_t p = 0; p < COUNT_OF(projections); p++)
        for (size_t c = 0; c < COUNT_OF(classifiers); c++)
            for (size_t s = 0; s < COUNT_OF(sets); s++) {
                const char *pipeline = test_format("%s%s", projections[p], classifiers[c]);
                if (accuracy_on(fitted(pipeline, sets[s]), sets[s]) != 1)
                    fail_msg("%s misses a training row of %zu", pipeline, sets[s]->rows);
            }
}

TEST(every_classifier_tells_neighbours_far_from_the_origin_apart)
{
    const fsp_data *data = real_data(2, 1, (double[]){1e9, 1e9 + 1}, (int32_t[]){0, 1});
    for (size_t c = 0; c < COUNT_OF(classifiers); c++)
        assert_near(accuracy_on(fitted(classifiers[c], data), data), 1, 0);
}

TEST(every_information_criterion_bins_reals_and_says_so)
{
    enum { FLAG = 123 };
    fsp_data *data = blob_data(72, 500, 2, 0, 1);
    for (size_t i = 0; i < data->rows; i++)
        ((double *)data->reals)[i * data->features + FLAG] = data->labels[i] ^ (i < 12);
    for (size_t i = 0; i < COUNT_OF(informed); i++) {
        const char *pipeline = test_format("%s(k=2)", informed[i]);
        assert_int_equal(pick(ranking(pipeline, data), 0), FLAG);
        assert_near(fitted_number(fitted(pipeline, data), 0, "bins"), 4, 0);
    }
}

RUN_TESTS(TEST_CASE(units_and_origin_change_no_prediction),
          TEST_CASE(units_and_origin_change_no_ranking),
          TEST_CASE(no_selector_takes_a_constant_column_before_noise),
          TEST_CASE(five_features_of_three_are_refused_with_both_numbers),
          TEST_CASE(discriminants_need_no_scatter_within_a_class),
          TEST_CASE(every_classifier_tells_neighbours_far_from_the_origin_apart),
          TEST_CASE(every_information_criterion_bins_reals_and_says_so))
