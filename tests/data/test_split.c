#include "support/support.h"

#include "data/duplicates.h"
#include "data/split.h"
#include "metrics/metrics.h"

enum { CLASSES = 4, ROWS = 41 };
static const size_t class_sizes[CLASSES] = {20, 1, 13, 7};

static fsp_data *uneven_data(void)
{
    fsp_table table = fsp_data_table(blob_data(ROWS, 2, CLASSES, 1, 1));
    int32_t *labels = (int32_t *)table.labels;
    for (int32_t label = 0; label < CLASSES; label++)
        for (size_t i = 0; i < class_sizes[label]; i++)
            *labels++ = label;
    return table_data(table);
}

static fsp_status try_plan(const fsp_data *data, const char *text, size_t repeats, split_plan *plan)
{
    split_rule rule;
    *plan = (split_plan){0};
    FSP_TRY(split_rule_parse(test_run(), text, &rule));
    return split_plan_make(test_run(), data, rule, repeats, plan);
}

static const bool *test_rows(const split_plan *plan, size_t trial)
{
    bool *is_test = NULL;
    assert_ok(split_mark(test_run(), plan, trial, &is_test));
    return is_test;
}

static size_t held_out(const fsp_data *data, const bool *is_test, int32_t label)
{
    size_t count = 0;
    for (size_t row = 0; row < data->rows; row++)
        count += is_test[row] && data->labels[row] == label;
    return count;
}

TEST(folds_test_each_row_once_but_a_class_s_only_one)
{
    const fsp_data *data = uneven_data();
    split_plan plan;
    assert_ok(try_plan(data, "kfold:5", 2, &plan));
    size_t tested[ROWS] = {0};
    for (size_t trial = 0; trial < plan.trials; trial++) {
        const bool *is_test = test_rows(&plan, trial);
        for (size_t row = 0; row < ROWS; row++)
            tested[row] += is_test[row];
        for (int32_t label = 0; label < CLASSES; label++)
            assert_near((double)held_out(data, is_test, label), (double)class_sizes[label] / 5,
                        0.99);
    }
    for (size_t row = 0; row < ROWS; row++)
        assert_int_equal(tested[row], data->labels[row] == 1 ? 0 : 2);
    assert_memory_not_equal(test_rows(&plan, 0), test_rows(&plan, 5), ROWS);
}

TEST(a_holdout_has_its_size_and_is_stratified)
{
    const fsp_data *data = uneven_data();
    split_plan by_count, by_share;
    assert_ok(try_plan(data, "holdout:10", 20, &by_count));
    assert_ok(try_plan(data, "holdout:0.25", 20, &by_share));
    for (size_t trial = 0; trial < 20; trial++) {
        const bool *is_test = test_rows(&by_count, trial);
        size_t total = 0;
        for (int32_t label = 0; label < CLASSES; label++) {
            total += held_out(data, is_test, label);
            assert_near((double)held_out(data, is_test, label), (double)class_sizes[label] / 4,
                        1.3);
        }
        assert_int_equal(total, 10);
        assert_int_equal(held_out(data, is_test, 1), 0);
        assert_memory_equal(is_test, test_rows(&by_share, trial), ROWS);
    }
}

TEST(per_class_trains_on_that_many_and_the_seed_fixes_which)
{
    const fsp_data *data = blob_data(12, 2, 2, 1, 1);
    split_plan plan;
    assert_ok(try_plan(data, "per-class:2", 1, &plan));
    char marks[13] = {0};
    for (size_t row = 0; row < 12; row++)
        marks[row] = test_rows(&plan, 0)[row] ? '.' : 'T';
    assert_int_equal(held_out(data, test_rows(&plan, 0), 0), 4);
    assert_int_equal(held_out(data, test_rows(&plan, 0), 1), 4);
    /* Users' published figures depend on a seed's splits never changing. */
    assert_string_equal(marks, "...T..T.T..T");
}

TEST(impossible_splits_are_explained)
{
    const fsp_data *data = uneven_data();
    split_plan plan;
    assert_fails(try_plan(data, "per-class:2", 1, &plan), FSP_ERROR_DATA, "'1' has 1");
    assert_fails(try_plan(data, "holdout:38", 1, &plan), FSP_ERROR_DATA, "38 of 41");
    assert_fails(try_plan(data, "kfold:41", 1, &plan), FSP_ERROR_DATA, "only 40");
    assert_fails(try_plan(data, "kfold:1", 1, &plan), FSP_ERROR_USAGE, "not a split");
    assert_fails(try_plan(data, "kfold:5", 1000000, &plan), FSP_ERROR_USAGE, "at most");
    assert_fails(try_plan(blob_data(6, 2, 3, 1, 1), "per-class:2", 1, &plan), FSP_ERROR_DATA,
                 "nothing to test");
    assert_fails(try_plan(blob_data(3, 2, 3, 1, 1), "kfold:2", 1, &plan), FSP_ERROR_DATA,
                 "nothing can be held out");
}

TEST(groups_and_copies_stay_on_one_side)
{
    enum { IMAGES = 30, PIXELS = 4 };
    fsp_table table = fsp_data_table(blob_data(IMAGES, PIXELS, 3, 1, 1));
    int32_t groups[IMAGES];
    for (int32_t row = 0; row < IMAGES; row++)
        groups[row] = row == 3 ? 0 : row;
    memcpy((double *)table.reals + 27 * PIXELS, table.reals + 3 * PIXELS, PIXELS * sizeof(double));
    table.groups = groups;
    table.width = table.height = 2;

    fsp_data grouped;
    size_t copies;
    assert_ok(group_duplicates(test_run(), table_data(table), &grouped, &copies));
    assert_int_equal(copies, 1);
    const char *const rules[] = {"kfold:3", "per-class:4", "holdout:0.5"};
    for (size_t rule = 0; rule < COUNT_OF(rules); rule++) {
        split_plan plan;
        assert_ok(try_plan(&grouped, rules[rule], 10, &plan));
        for (size_t trial = 0; trial < plan.trials; trial++) {
            const bool *is_test = test_rows(&plan, trial);
            assert_true(is_test[0] == is_test[3] && is_test[3] == is_test[27]);
        }
    }
}

TEST(copies_are_found_in_every_form_but_short_rows_are_none)
{
    enum { TEXTS = 7, WORDS = 64 };
    /* Two empty rows, two short ones, two long ones, and a long one with other words. */
    const size_t lengths[TEXTS] = {0, 0, 7, 7, 8, 8, 8};
    double counts[TEXTS][WORDS] = {0};
    for (size_t row = 0; row < TEXTS; row++)
        for (size_t j = 0; j < lengths[row]; j++)
            counts[row][2 * j + (row == 6)] = 1;
    const fsp_data *data = real_data(TEXTS, WORDS, counts[0], NULL);
    const fsp_data *tested = in_form(data, VALUES_FLOATS, true);
    for (int form = 0; form < 6; form++) {
        const fsp_data *train = in_form(data, (value_type)(form % 3), form >= 3);
        fsp_data grouped, six = data_slice(train, 0, 6);
        size_t copies;
        assert_ok(group_duplicates(test_run(), train, &grouped, &copies));
        assert_int_equal(copies, 1);
        assert_memory_equal(grouped.groups, ((int32_t[]){0, 1, 2, 3, 4, 4, 6}),
                            sizeof(int32_t[TEXTS]));
        assert_ok(count_copied_rows(test_run(), &six, tested, &copies));
        assert_int_equal(copies, 2);
    }
}

TEST(groups_of_several_classes_are_tested_once_and_spread_evenly)
{
    /* Only the first rows of groups 0 and 1 have classes 1 and 2. Groups 0 to 4 have class 2. */
    enum { GROUPS = 10, SIZE = 6, ALL = GROUPS * SIZE };
    int32_t labels[ALL], groups[ALL];
    for (int reversed = 0; reversed < 2; reversed++) {
        for (int32_t i = 0; i < ALL; i++) {
            int32_t row = reversed ? ALL - 1 - i : i, group = groups[row] = i / SIZE;
            int32_t label = (i + (group < 2 ? group + 1 : 0)) % 3;
            labels[row] = label == 2 && group >= 5 ? 0 : label;
        }
        fsp_data data = {.rows = ALL, .classes = 3, .labels = labels, .groups = groups};
        split_plan plan;
        assert_ok(try_plan(&data, "kfold:5", 4, &plan));
        size_t tested[ALL] = {0};
        for (size_t trial = 0; trial < plan.trials; trial++) {
            const bool *is_test = test_rows(&plan, trial);
            for (size_t row = 0; row < ALL; row++) {
                tested[row] += is_test[row];
                assert_true(is_test[row] == is_test[row - row % SIZE]);
            }
            assert_int_equal(held_out(&data, is_test, 1), 4);
            assert_int_equal(held_out(&data, is_test, 2), 2);
        }
        for (size_t row = 0; row < ALL; row++)
            assert_int_equal(tested[row], 4);

        assert_ok(try_plan(&data, "per-class:5", 1, &plan));
        assert_int_equal(held_out(&data, test_rows(&plan, 0), 0), 5 * 4);
        assert_ok(try_plan(&data, "holdout:0.2", 1, &plan));
        assert_int_equal(held_out(&data, test_rows(&plan, 0), 1), 4);

        const char *text;
        data.rows = 3 * SIZE;
        assert_ok(split_default(test_run(), &data, &text));
        assert_string_equal(text, "kfold:3");
    }
}

static size_t copies_in(const fsp_data *data)
{
    fsp_data grouped;
    size_t copies = 0;
    assert_ok(group_duplicates(test_run(), data, &grouped, &copies));
    return copies;
}

TEST(a_narrow_table_has_copies_unless_chance_explains_them)
{
    enum { HALF = 100, MEASURES = 3, VOTES = 16 };
    double measures[2 * HALF][MEASURES], votes[2 * HALF][VOTES];
    random_stream random = {1};
    for (size_t row = 0; row < 2 * HALF; row++) {
        for (size_t j = 0; j < MEASURES; j++)
            measures[row][j] = row < HALF ? random_uniform(&random) : measures[row - HALF][j];
        /* Two parties, whose members seldom break ranks: the columns are far from independent. */
        for (size_t j = 0; j < VOTES; j++)
            votes[row][j] = (double)((row + j + (random_uniform(&random) < 0.1)) % 2);
    }
    const fsp_data *twice = real_data(2 * HALF, MEASURES, measures[0], NULL);
    assert_int_equal(copies_in(twice), HALF);
    assert_int_equal(copies_in(real_data(2 * HALF, VOTES, votes[0], NULL)), 0);
    fsp_data train = data_slice(twice, 0, HALF / 2), test = data_slice(twice, HALF, HALF);
    size_t copies;
    assert_ok(count_copied_rows(test_run(), &train, &test, &copies));
    assert_int_equal(copies, HALF / 2);
}

TEST(an_image_with_other_fine_detail_is_a_copy_but_one_in_other_light_is_not)
{
    enum { SIDE = 32, PIXELS = SIDE * SIDE };
    static double images[3][PIXELS];
    random_stream random = {1};
    for (size_t i = 0; i < PIXELS; i++) {
        images[0][i] = 200 * random_uniform(&random);
        images[1][i] = images[0][i] + (double)(i % SIDE) / 4;
        images[2][i] = images[0][i] + 8 * (random_uniform(&random) - 0.5);
    }
    fsp_data data = *real_data(3, PIXELS, images[0], NULL), grouped;
    assert_int_equal(copies_in(&data), 0);
    data.width = data.height = SIDE;
    size_t copies;
    assert_ok(group_duplicates(test_run(), &data, &grouped, &copies));
    assert_memory_equal(grouped.groups, ((int32_t[]){0, 1, 0}), sizeof(int32_t[3]));
    fsp_data train = data_slice(&data, 0, 1), test = data_slice(&data, 1, 2);
    assert_ok(count_copied_rows(test_run(), &train, &test, &copies));
    assert_int_equal(copies, 1);
}

TEST(intervals_match_the_tables)
{
    assert_near(student_critical(0.05, 1), 12.7062047, 1e-6);
    assert_near(student_critical(0.05, 4), 2.7764451, 1e-6);
    assert_near(student_critical(0.05, 19), 2.0930241, 1e-6);
    assert_near(student_two_sided(-2.2281389, 10), 0.05, 1e-7);
    estimate summary = estimate_mean((const double[]){1, 2, 3, 4, 5}, 5);
    assert_near(summary.std, sqrt(2.5), 1e-12);
    assert_near(summary.ci95, 2.7764451 * sqrt(0.5), 1e-6);
}

RUN_TESTS(TEST_CASE(folds_test_each_row_once_but_a_class_s_only_one),
          TEST_CASE(a_holdout_has_its_size_and_is_stratified),
          TEST_CASE(per_class_trains_on_that_many_and_the_seed_fixes_which),
          TEST_CASE(impossible_splits_are_explained), TEST_CASE(groups_and_copies_stay_on_one_side),
          TEST_CASE(copies_are_found_in_every_form_but_short_rows_are_none),
          TEST_CASE(groups_of_several_classes_are_tested_once_and_spread_evenly),
          TEST_CASE(a_narrow_table_has_copies_unless_chance_explains_them),
          TEST_CASE(an_image_with_other_fine_detail_is_a_copy_but_one_in_other_light_is_not),
          TEST_CASE(intervals_match_the_tables))
