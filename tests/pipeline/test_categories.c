/* Categories from the data set to the model's answers, against tables encoded by hand. */
#include "data/conform.h"
#include "pipeline/fit/scoring.h"
#include "support/support.h"

#include <math.h>

enum { ROWS = 90 };
enum { RED, GREEN, BLUE, PINK };
static const fsp_levels colours = {4, (const char *const[]){"red", "green", "blue", "pink"}};
static const char *const names[] = {"size", "colour", "noise"};

static fsp_table mixed_table(size_t rows, const double *values, const int32_t *labels)
{
    fsp_levels *categories = test_zeros(3, sizeof *categories);
    categories[1] = colours;
    return (fsp_table){.rows = rows,
                       .features = 3,
                       .reals = values,
                       .labels = labels,
                       .classes = labels ? 2 : 0,
                       .feature_names = names,
                       .categories = categories};
}

/* Green, the level in the middle, is nearly the class, and size tells a little. No row is pink. */
static fsp_data *coloured(uint64_t seed)
{
    const fsp_data *noise = blob_data(ROWS, 3, 2, 0, seed);
    double *values = (double *)noise->reals;
    int32_t *labels = (int32_t *)noise->labels;
    for (size_t i = 0; i < ROWS; i++) {
        values[3 * i + 1] = i % 6 < 3 ? RED : i % 6 < 5 ? GREEN : BLUE;
        labels[i] = (values[3 * i + 1] == GREEN) != (i % 17 == 0);
        values[3 * i] += labels[i];
    }
    return table_data(mixed_table(ROWS, values, labels));
}

static fsp_data *encoded_by_hand(const fsp_data *data)
{
    double *values = test_zeros(5 * data->rows, sizeof *values);
    for (size_t i = 0; i < data->rows; i++) {
        values[5 * i] = data->reals[3 * i];
        for (int level = RED; level <= BLUE; level++)
            values[5 * i + 1 + level] = data->reals[3 * i + 1] == level;
        values[5 * i + 4] = data->reals[3 * i + 2];
    }
    return real_data(data->rows, 5, values, data->labels);
}

static json_t *selection(const char *pipeline, const fsp_data *data)
{
    char *json;
    assert_ok(fsp_model_selection(test_context(), fitted(pipeline, data), &json));
    return json_object_get(keep_json(json), "features");
}

static const char *name_at(const json_t *list, size_t rank)
{
    return json_string_value(json_object_get(json_array_get(list, rank), "name"));
}

static double score_at(const json_t *list, size_t rank)
{
    return json_number_value(json_object_get(json_array_get(list, rank), "score"));
}

TEST(refuses_values_and_levels_that_are_unsound)
{
    fsp_data *data;
    static const double wrong[] = {4, -1, 0.5, INFINITY};
    for (size_t i = 0; i < COUNT_OF(wrong); i++) {
        fsp_table table = mixed_table(1, (double[]){0, wrong[i], 0}, NULL);
        assert_fails(fsp_data_new(test_context(), &table, &data), FSP_ERROR_DATA, "from 0 to 3");
    }
    fsp_table table = mixed_table(1, (double[]){NAN, NAN, 0}, NULL);
    assert_fails(fsp_data_new(test_context(), &table, &data), FSP_ERROR_DATA,
                 "column 1 ('size') is NaN");
    ((fsp_levels *)table.categories)[1] = (fsp_levels){2, (const char *const[]){"a", "a"}};
    assert_fails(fsp_data_new(test_context(), &table, &data), FSP_ERROR_DATA, "two levels");
}

TEST(stages_for_numbers_get_one_hot_columns)
{
    const fsp_data *train = coloured(1), *test = coloured(2);
    static const char *const pipelines[] = {"logistic",
                                            "knn(k=5)",
                                            "unit | lda | knn",
                                            "tree",
                                            "concat([impute], [pca]) | svm",
                                            "vote([knn], [tree])"};
    for (size_t p = 0; p < COUNT_OF(pipelines); p++) {
        const double *got = class_scores(fitted(pipelines[p], train), test);
        const double *expected =
            class_scores(fitted(pipelines[p], encoded_by_hand(train)), encoded_by_hand(test));
        for (size_t k = 0; k < 2 * test->rows; k++)
            assert_near(got[k], expected[k], 1e-6);
    }
}

TEST(levels_stay_0_or_1_and_are_named)
{
    const fsp_data *train = coloured(1), *expected = encoded_by_hand(train);
    static const char *const pipelines[] = {"impute | standardize", "discretize(bins=2)",
                                            "discretize | log1p"};
    for (size_t p = 0; p < COUNT_OF(pipelines); p++) {
        const fsp_data *got = transformed(fitted(pipelines[p], train), train);
        assert_int_equal(got->features, 5);
        assert_string_equal(got->feature_names[2], "colour=green");
        assert_string_equal(got->feature_names[4], "noise");
        for (size_t k = 0; k < 5 * got->rows; k++)
            if (k % 5 >= 1 && k % 5 <= 3)
                assert_near(got->reals[k], expected->reals[k], 0);
    }
}

TEST(a_new_level_is_none_of_the_known_and_is_warned_of)
{
    const fsp_model *model = fitted("standardize", coloured(1));
    transformed(model, coloured(2));
    assert_string_equal(test_warnings(), "");
    const fsp_data *got =
        transformed(model, table_data(mixed_table(2, (double[]){0, PINK, 0, 0, NAN, 0}, NULL)));
    for (size_t j = 1; j <= 3; j++)
        assert_near(got->reals[j] + got->reals[5 + j], 0, 0);
    assert_contains(test_warnings(),
                    "'colour' has values that the training data did not, such as 'pink'");
}

TEST(a_missing_category_is_a_level_and_needs_no_impute)
{
    fsp_table table = fsp_data_table(coloured(1));
    for (size_t i = 0; i < ROWS; i++)
        ((double *)table.reals)[3 * i + 1] = table.labels[i] ? NAN : RED;
    table.missing = true;
    const fsp_data *data = table_data(table);
    assert_false(data->missing);
    assert_near(accuracy_on(fitted("tree(max_depth=1)", data), data), 1, 0);

    ((double *)table.reals)[0] = NAN;
    data = table_data(table);
    assert_fails(try_fit("tree", data, NULL), FSP_ERROR_DATA, "impute");
    assert_near(accuracy_on(fitted(fsp_default_pipeline(data), data), data), 1, 0.02);
}

TEST(a_number_is_never_taken_for_a_level_or_the_reverse)
{
    const fsp_data *mixed = coloured(1);
    fsp_table table = fsp_data_table(mixed);
    table.categories = NULL;
    const fsp_data *numbers = table_data(table);
    fsp_prediction found[ROWS];
    assert_fails(fsp_model_predict(test_context(), fitted("knn", mixed), numbers, found, NULL),
                 FSP_ERROR_DATA, "'colour' has the number 0");
    assert_fails(fsp_model_predict(test_context(), fitted("knn", numbers), mixed, found, NULL),
                 FSP_ERROR_DATA, "'colour' is a category");

    table.categories = (fsp_levels[]){{0}, {3, (const char *const[]){"2", "0", "1"}}, {0}};
    const fsp_data *got = transformed(fitted("impute", table_data(table)), numbers);
    assert_string_equal(got->feature_names[2], "colour=0");
    assert_near(got->reals[2], 1, 0);
}

TEST(a_level_of_held_out_rows_changes_no_fit)
{
    const fsp_data *all = coloured(1);
    ((double *)all->reals)[3 * (ROWS - 1) + 1] = PINK;
    fsp_data train = data_slice(all, 0, 60), test = data_slice(all, 60, ROWS - 60);
    step_list steps;
    assert_ok(spec_candidate(test_run(), spec_of("forest(trees=9)"), 0, &steps));
    fsp_prediction got[ROWS], expected[ROWS];
    assert_ok(
        score_on_split(test_run(), &steps, 1, &train, &test, &(split_score){.predictions = got}));
    assert_ok(score_on_split(test_run(), &steps, 1, encoded_by_hand(&train), encoded_by_hand(&test),
                             &(split_score){.predictions = expected}));
    for (size_t i = 0; i < test.rows; i++) {
        assert_int_equal(got[i].nearest, expected[i].nearest);
        assert_near(got[i].confidence, expected[i].confidence, 0);
    }
}

TEST(only_the_100_most_frequent_levels_get_columns)
{
    enum { LEVELS = 3000, MANY = LEVELS + 200 };
    const char **levels = test_zeros(LEVELS, sizeof *levels);
    double *values = test_zeros(MANY, sizeof *values);
    int32_t *labels = test_zeros(MANY, sizeof *labels);
    for (size_t i = 0; i < MANY; i++) {
        if (i < LEVELS)
            levels[i] = test_format("v%zu", i);
        values[i] = (double)(i < LEVELS ? i : LEVELS - 1 - i % 100);
        labels[i] = values[i] >= LEVELS - 100;
    }
    const fsp_data *data = table_data((fsp_table){.rows = MANY,
                                                  .features = 1,
                                                  .reals = values,
                                                  .labels = labels,
                                                  .classes = 2,
                                                  .categories = &(fsp_levels){LEVELS, levels}});
    assert_int_equal(transformed(fitted("standardize", data), data)->features, 100);
    static const char *const pipelines[] = {"logistic(c=100)", "mi | tree",
                                            "unit | knn",      "discretize | tree",
                                            "lda | knn",       "naive_bayes(alpha=0.01)"};
    for (size_t p = 0; p < COUNT_OF(pipelines); p++)
        assert_near(accuracy_on(fitted(pipelines[p], data), data), 1, 0);
    assert_string_equal(test_warnings(), "");
}

TEST(selectors_take_a_category_as_one_feature)
{
    const fsp_data *data = coloured(1);
    static const char *const selectors[] = {"fisher_score(k=2)",
                                            "mi(k=2)",
                                            "jmi(k=2)",
                                            "ldfs(k=2)",
                                            "wrapper([tree], k=1)",
                                            "lddr",
                                            "logistic(l1_ratio=1)",
                                            "unit | fisher_score(k=3)",
                                            "discretize | mrmr(k=2)"};
    for (size_t p = 0; p < COUNT_OF(selectors); p++) {
        const char *pipeline = test_format("impute | standardize | %s", selectors[p]);
        const json_t *kept = selection(pipeline, data);
        assert_string_equal(name_at(kept, 0), "colour");
        for (size_t rank = 1; rank < json_array_size(kept); rank++)
            assert_string_not_equal(name_at(kept, rank), "colour");
        fsp_data *reduced;
        assert_ok(fsp_model_reduce(test_context(), fitted(pipeline, data), data, &reduced));
        assert_int_equal(keep_data(reduced)->features, json_array_size(kept));
        assert_string_equal(
            reduced->categories[0].names[(int)reduced->reals[3 * reduced->features]], "green");
    }
}

TEST(scores_of_a_category_are_those_of_its_table_of_counts)
{
    const fsp_data *data = coloured(1);
    double joint[3][2] = {0}, level[3] = {0}, class[2] = {0};
    for (size_t i = 0; i < ROWS; i++) {
        int x = (int)data->reals[3 * i + 1], y = data->labels[i];
        joint[x][y] += 1.0 / ROWS, level[x] += 1.0 / ROWS, class[y] += 1.0 / ROWS;
    }
    double information = 0, impurity = 1, within = 1;
    for (int x = 0; x < 3; x++) {
        impurity -= level[x] * level[x];
        for (int y = 0; y < 2; y++) {
            information +=
                joint[x][y] > 0 ? joint[x][y] * log(joint[x][y] / level[x] / class[y]) : 0;
            within -= joint[x][y] * joint[x][y] / class[y];
        }
    }
    assert_near(score_at(selection("mi(k=1, bins=2)", data), 0), information, 1e-6);
    assert_near(score_at(selection("fisher_score(k=1)", data), 0), (impurity - within) / within,
                1e-9);
    assert_near(score_at(selection("variance_threshold", data), 1), impurity, 1e-9);

    const double *scores = class_scores(fitted("mi(k=1) | naive_bayes", data), data);
    double odds[2];
    for (int y = 0; y < 2; y++)
        odds[y] = class[y] * (ROWS * joint[RED][y] + 1) / (ROWS * class[y] + 3);
    assert_near(scores[0], odds[0] / (odds[0] + odds[1]), 1e-9);
}

TEST(a_category_is_as_important_as_its_levels_together)
{
    const fsp_model *model = fitted("impute | standardize | forest(trees=20)", coloured(1));
    char *json;
    assert_ok(fsp_model_describe(test_context(), model, &json));
    const json_t *important =
        json_object_get(json_array_get(json_object_get(keep_json(json), "stages"), 2), "important");
    const double *shares = fitted_array(model, 2, "importances")->values;
    assert_int_equal(json_array_size(important), 3);
    assert_string_equal(name_at(important, 0), "colour");
    assert_near(score_at(important, 0), shares[1] + shares[2] + shares[3], 1e-6);
}

#define NAMES(...) (const char *const[]){__VA_ARGS__}, COUNT_OF(((const char *[]){__VA_ARGS__}))

TEST(names_that_occur_twice_are_never_matched_by_guess)
{
    int32_t *found;
    fsp_run *run = test_run();
    assert_fails(match_names(run, NAMES("a", "b", "a"), NAMES("a", "a", "b"), &found),
                 FSP_ERROR_DATA, "'a' occurs more than once");
    assert_fails(match_names(run, NAMES("a", "b"), NAMES("a", "b", "b"), &found), FSP_ERROR_DATA,
                 "'b'");
    assert_fails(match_names(run, NAMES("a", "a"), NAMES("a", "b"), &found), FSP_ERROR_DATA, "'a'");
    assert_ok(match_names(run, NAMES("a", "b", "a"), NAMES("id", "a", "b", "a"), &found));
    assert_int_equal(found[2], 3);
    assert_ok(match_names(run, NAMES("b", "a"), NAMES("a", "x", "x", "b"), &found));
    assert_int_equal(found[0], 3);
}

RUN_TESTS(TEST_CASE(refuses_values_and_levels_that_are_unsound),
          TEST_CASE(stages_for_numbers_get_one_hot_columns),
          TEST_CASE(levels_stay_0_or_1_and_are_named),
          TEST_CASE(a_new_level_is_none_of_the_known_and_is_warned_of),
          TEST_CASE(a_missing_category_is_a_level_and_needs_no_impute),
          TEST_CASE(a_number_is_never_taken_for_a_level_or_the_reverse),
          TEST_CASE(a_level_of_held_out_rows_changes_no_fit),
          TEST_CASE(only_the_100_most_frequent_levels_get_columns),
          TEST_CASE(selectors_take_a_category_as_one_feature),
          TEST_CASE(scores_of_a_category_are_those_of_its_table_of_counts),
          TEST_CASE(a_category_is_as_important_as_its_levels_together),
          TEST_CASE(names_that_occur_twice_are_never_matched_by_guess))
