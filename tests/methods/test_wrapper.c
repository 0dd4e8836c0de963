#include "support/support.h"

#include <math.h>

static const char *const searches[] = {"forward", "backward", "exhaustive", "annealing", "genetic"};

/* The kept features of the stage at `position`, a bit each. */
static unsigned kept(const fsp_model *model, size_t position)
{
    const state_array *indices = fitted_array(model, position, "indices");
    unsigned mask = 0;
    for (size_t i = 0; i < indices->rows; i++)
        mask |= 1U << ((const int32_t *)indices->values)[i];
    return mask;
}

/* Noise, but for features 2 and 5: the label is whether their signs differ, or are both positive.
 */
static fsp_data *planted(size_t rows, size_t features, bool exclusive)
{
    fsp_data *data = blob_data(rows, features, 2, 0, 1);
    for (size_t i = 0; i < rows; i++) {
        double *row = (double *)data->reals + i * features;
        row[2] += copysign(2, row[2]);
        row[5] += copysign(2, row[5]);
        ((int32_t *)data->labels)[i] =
            exclusive ? (row[2] > 0) != (row[5] > 0) : row[2] > 0 && row[5] > 0;
    }
    return data;
}

enum { PLANTED = 1 << 2 | 1 << 5 };

/* Of the nearest neighbour outside each row's own group. */
static double left_out_accuracy(const fsp_data *data, unsigned mask)
{
    size_t right = 0;
    for (size_t probe = 0; probe < data->rows; probe++) {
        double least = INFINITY;
        int32_t label = -1;
        for (size_t row = 0; row < data->rows; row++) {
            double distance = 0;
            for (size_t j = 0; j < data->features; j++)
                distance += (mask >> j & 1) * pow(data->reals[probe * data->features + j] -
                                                      data->reals[row * data->features + j],
                                                  2);
            if (data_group(data, row) != data_group(data, probe) && distance < least) {
                least = distance;
                label = data->labels[row];
            }
        }
        right += label == data->labels[probe];
    }
    return (double)right / (double)data->rows;
}

/* With a fold for each group, the folds do not depend on chance. */
TEST(exhaustive_search_agrees_with_brute_force)
{
    enum { ROWS = 36, FEATURES = 6 };
    int32_t groups[ROWS];
    for (int32_t i = 0; i < ROWS; i++)
        groups[i] = i % 12;
    for (int most = 2; most <= FEATURES; most += 2) {
        fsp_data *data = blob_data(ROWS, FEATURES, 3, 0.7, (uint64_t)most);
        data->groups = groups;
        const fsp_model *model =
            fitted(test_format("wrapper([knn], search=exhaustive, folds=99, k=%d)", most), data);
        unsigned chosen = kept(model, 0);
        double best = left_out_accuracy(data, chosen), rivals[FEATURES] = {0}, subsets = 0;
        assert_near(fitted_number(model, 0, "inner_accuracy"), best, 1e-12);
        assert_in_range(__builtin_popcount(chosen), 1, most);
        for (unsigned mask = 1; mask < 1U << FEATURES; mask++) {
            if (__builtin_popcount(mask) > most)
                continue;
            double accuracy = left_out_accuracy(data, mask);
            assert_true(__builtin_popcount(mask) < __builtin_popcount(chosen) ? accuracy < best
                                                                              : accuracy <= best);
            for (size_t j = 0; j < FEATURES; j++)
                rivals[j] = fmax(rivals[j], mask >> j & 1 ? 0 : accuracy);
            subsets++;
        }
        assert_near(fitted_number(model, 0, "subsets"), subsets, 0);
        const int32_t *indices = fitted_array(model, 0, "indices")->values;
        const double *scores = fitted_array(model, 0, "scores")->values;
        for (int i = 0; i < __builtin_popcount(chosen); i++) {
            assert_near(scores[i], best - rivals[indices[i]], 1e-12);
            assert_true(i == 0 || scores[i] <= scores[i - 1]);
        }
    }
}

TEST(finds_a_planted_pair_and_nothing_more)
{
    assert_int_equal(kept(fitted("wrapper([knn])", planted(80, 12, false)), 0), PLANTED);
    const fsp_data *exclusive = planted(80, 12, true);
    const char *const settings[] = {"backward", "annealing, budget=400", "genetic, budget=400"};
    for (size_t i = 0; i < COUNT_OF(settings); i++) {
        const char *text = test_format("wrapper([knn], folds=3, search=%s)", settings[i]);
        assert_int_equal(kept(fitted(text, exclusive), 0), PLANTED);
    }
}

TEST(keeps_at_most_k_on_any_number_of_threads)
{
    const fsp_data *data = blob_data(30, 9, 3, 0.5, 1);
    for (size_t i = 0; i < COUNT_OF(searches); i++) {
        const char *text = test_format("wrapper([knn], k=3, budget=130, search=%s)", searches[i]);
        fsp_context_set_threads(test_context(), 1);
        const fsp_model *one = fitted(text, data);
        fsp_context_set_threads(test_context(), 3);
        const fsp_model *three = fitted(text, data);
        const state_array *scores = fitted_array(one, 0, "scores");
        assert_in_range(scores->rows, 1, 3);
        assert_int_equal(kept(three, 0), kept(one, 0));
        assert_memory_equal(fitted_array(three, 0, "scores")->values, scores->values,
                            scores->rows * sizeof(double));
        assert_near(fitted_number(three, 0, "subsets"), fitted_number(one, 0, "subsets"), 0);
    }
}

TEST(scores_no_subset_twice)
{
    const fsp_data *data = blob_data(30, 3, 3, 0.5, 1);
    const fsp_model *model = fitted("wrapper([knn], search=genetic, budget=7)", data);
    assert_near(fitted_number(model, 0, "subsets"), 7, 0);
    assert_null(model->fitted.links[0].state.note);
}

TEST(keeps_to_its_budget_and_says_so)
{
    const fsp_data *data = blob_data(12, 20, 2, 1, 1);
    assert_fails(try_fit("wrapper([knn], search=exhaustive)", data, NULL), FSP_ERROR_DATA,
                 "needs 1048575 subsets, but the budget is 5000");
    assert_fails(try_fit("wrapper([knn], search=exhaustive)", blob_data(12, 2000, 2, 1, 1), NULL),
                 FSP_ERROR_DATA, "needs at least 1e+15 subsets");
    assert_fails(try_fit("wrapper([knn], budget=19)", data, NULL), FSP_ERROR_DATA, "needs 20 ");
    assert_fails(try_fit("wrapper([knn], search=backward, k=18, budget=39)", data, NULL),
                 FSP_ERROR_DATA, "needs 40 ");
    const char *const settings[] = {"forward", "backward", "backward, k=18", "genetic"};
    for (size_t i = 0; i < COUNT_OF(settings); i++) {
        const fsp_model *model =
            fitted(test_format("wrapper([knn], budget=40, search=%s)", settings[i]), data);
        assert_near(fitted_number(model, 0, "subsets"), 40, 0);
        assert_contains(model->fitted.links[0].state.note, "cut short by its budget of 40");
    }
}

TEST(passes_over_subsets_that_its_pipeline_refuses)
{
    const fsp_data *data = planted(60, 6, false);
    const fsp_model *model = fitted("wrapper([fisher_score(k=2) | knn], search=exhaustive)", data);
    assert_int_equal(kept(model, 0), PLANTED);
    assert_contains(model->fitted.links[0].state.note, "passed over");
    assert_fails(try_fit("wrapper([fisher_score(k=7) | knn])", data, NULL), FSP_ERROR_DATA,
                 "fails on every subset tried: fisher_score: asked for 7");
}

TEST(takes_one_pipeline_that_classifies)
{
    fsp_spec *spec;
    assert_fails(fsp_spec_parse(test_context(), "wrapper([knn], [tree])", &spec), FSP_ERROR_USAGE,
                 "takes one pipeline");
    assert_fails(fsp_spec_parse(test_context(), "wrapper([pca])", &spec), FSP_ERROR_USAGE,
                 "must end with a classifier");
}

TEST(names_the_inputs_after_another_selector)
{
    char *json;
    const fsp_model *model = fitted("fisher_score(k=4) | wrapper([knn])", planted(80, 12, false));
    assert_ok(fsp_model_selection(test_context(), model, &json));
    int first, second;
    assert_int_equal(json_unpack(keep_json(json), "{s[{si}{si}!]}", "features", "index", &first,
                                 "index", &second),
                     0);
    assert_int_equal(1 << first | 1 << second, PLANTED);
}

TEST(learns_nothing_from_shuffled_labels)
{
    fsp_data *data = blob_data(400, 16, 2, 3, 1);
    random_stream random = {1};
    size_t order[400];
    for (size_t i = 0; i < data->rows; i++)
        order[i] = i;
    random_shuffle(&random, order, data->rows);
    for (size_t i = 0; i < data->rows; i++)
        ((int32_t *)data->labels)[i] = (int32_t)(order[i] % 2);
    fsp_data train = data_slice(data, 0, 40), test = data_slice(data, 40, 360);
    const fsp_model *model = fitted("wrapper([knn], k=3) | knn", &train);
    /* The search flatters itself, though not as testing on training rows would. */
    assert_in_range(100 * fitted_number(model, 0, "inner_accuracy"), 60, 90);
    assert_near(accuracy_on(model, &test), 0.5, 0.08);
}

TEST(never_tests_on_a_copy_of_a_training_row)
{
    enum { DISTINCT = 40, FEATURES = 64 };
    fsp_data *data = blob_data(4 * (size_t)DISTINCT, FEATURES, 2, 0, 1);
    for (size_t i = DISTINCT; i < data->rows; i++)
        memcpy((double *)data->reals + i * FEATURES, data->reals + i % DISTINCT * FEATURES,
               FEATURES * sizeof(double));
    const fsp_model *model = fitted("fisher_score(k=3) | wrapper([knn])", data);
    assert_true(fitted_number(model, 1, "inner_accuracy") < 0.9);
}

RUN_TESTS(TEST_CASE(exhaustive_search_agrees_with_brute_force),
          TEST_CASE(finds_a_planted_pair_and_nothing_more),
          TEST_CASE(keeps_at_most_k_on_any_number_of_threads), TEST_CASE(scores_no_subset_twice),
          TEST_CASE(keeps_to_its_budget_and_says_so),
          TEST_CASE(passes_over_subsets_that_its_pipeline_refuses),
          TEST_CASE(takes_one_pipeline_that_classifies),
          TEST_CASE(names_the_inputs_after_another_selector),
          TEST_CASE(learns_nothing_from_shuffled_labels),
          TEST_CASE(never_tests_on_a_copy_of_a_training_row))
