#include "trees.h"

static int32_t label_from(stored_trees trees, size_t tree, const fsp_data *data, size_t row)
{
    int32_t node = trees.roots[tree];
    while (trees.features[node] != TREE_LEAF)
        node = child_for(trees, node, data, row);
    return trees.labels[node];
}

static const char *description_of(const fsp_model *model)
{
    char *text;
    assert_ok(fsp_model_describe(test_context(), model, &text));
    const char *copy = test_format("%s", text);
    fsp_text_free(text);
    return copy;
}

TEST(votes_and_weights_follow_samme)
{
    enum { ROWS = 200, CLASSES = 5, ROUNDS = 8 };
    double weights[ROWS], scores[ROWS * CLASSES] = {0}, all_votes = 0;
    for (size_t i = 0; i < ROWS; i++)
        weights[i] = 1 + sin((double)i) / 2;
    const fsp_data *data = weighted_data(blob_data(ROWS, 4, CLASSES, 1, 1), weights);
    fsp_model *model = fitted("adaboost(rounds=8, max_depth=2)", data);
    stored_trees trees = fitted_trees(model);
    assert_int_equal(trees.trees, ROUNDS);
    const double *votes = fitted_array(model, 0, "votes")->values;
    for (size_t round = 0; round < ROUNDS; round++) {
        const fsp_prediction *alone = predicted(fitted("tree(max_depth=2)", data), data);
        double total = 0, error = 0;
        for (size_t i = 0; i < ROWS; i++) {
            assert_int_equal(label_from(trees, round, data, i), alone[i].nearest);
            total += weights[i];
            error += weights[i] * (alone[i].nearest != data->labels[i]);
        }
        double vote = log((total - error) / error) + log(CLASSES - 1);
        assert_near(votes[round], vote, 1e-10);
        all_votes += vote;
        for (size_t i = 0; i < ROWS; i++) {
            weights[i] *= exp(vote * (alone[i].nearest != data->labels[i]));
            scores[i * CLASSES + (size_t)alone[i].nearest] += vote;
        }
    }
    const double *actual = class_scores(model, data);
    for (size_t i = 0; i < ROWS * CLASSES; i++)
        assert_near(actual[i], scores[i] / all_votes, 1e-10);
}

TEST(a_perfect_tree_ends_it)
{
    const fsp_data *data = blob_data(60, 3, 2, 50, 1);
    fsp_model *model = fitted("adaboost", data);
    assert_near(fitted_number(model, 0, "trees"), 1, 0);
    assert_contains(description_of(model), "no training error");
    assert_near(accuracy_on(model, data), 1, 0);
    assert_near(predicted(model, data)[0].confidence, 1, 0);
}

TEST(a_tree_no_better_than_chance_ends_it)
{
    const fsp_data *data = xor_data(40, 0, 0);
    fsp_model *model = fitted("adaboost(max_depth=1)", data);
    assert_near(fitted_number(model, 0, "trees"), 1, 0);
    assert_contains(description_of(model), "no better than chance");
    assert_near(accuracy_on(model, data), 0.5, 0);

    /* After one round on a constant feature the classes weigh the same. */
    model = fitted("adaboost", real_data(3, 1, (double[]){1, 1, 1}, (int32_t[]){0, 1, 1}));
    assert_near(fitted_number(model, 0, "trees"), 1, 0);
    assert_contains(description_of(model), "no better than chance");
}

TEST(the_defaults_learn_xor)
{
    assert_near(accuracy_on(fitted("adaboost", xor_data(4, 0, 0)), xor_data(4, 0, 0)), 1, 0);
    assert_true(accuracy_on(fitted("adaboost", xor_data(400, 1, 1)), xor_data(400, 1, 2)) > 0.95);
}

TEST(the_defaults_learn_forty_classes)
{
    const fsp_data *probes = blob_data(400, 40, 40, 2, 2);
    assert_true(accuracy_on(fitted("adaboost", blob_data(400, 40, 40, 2, 1)), probes) > 0.9);
    assert_true(accuracy_on(fitted("adaboost", blob_data(120, 40, 40, 2, 1)), probes) > 0.8);
}

TEST(threads_change_nothing)
{
    const fsp_data *data = blob_data(200, 400, 10, 0.3, 1);
    fsp_context_set_threads(test_context(), 1);
    fsp_model *model = fitted("adaboost(rounds=5)", data);
    fsp_context_set_threads(test_context(), 2);
    assert_same_trees(model, fitted("adaboost(rounds=5)", data));
}

RUN_TESTS(TEST_CASE(votes_and_weights_follow_samme), TEST_CASE(a_perfect_tree_ends_it),
          TEST_CASE(a_tree_no_better_than_chance_ends_it), TEST_CASE(the_defaults_learn_xor),
          TEST_CASE(the_defaults_learn_forty_classes), TEST_CASE(threads_change_nothing))
