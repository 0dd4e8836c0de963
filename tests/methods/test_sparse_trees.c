#include "support/sparse_pairs.h"
#include "trees.h"

static void check_forms_agree(const char *pipeline, table_pair train, table_pair test)
{
    const fsp_model *dense = fitted(pipeline, &train.dense);
    const fsp_model *sparse = fitted(pipeline, &train.sparse);
    assert_true(fitted_trees(dense).nodes > 20);
    assert_same_trees(dense, sparse);
    assert_memory_equal(class_scores(dense, &test.dense), class_scores(sparse, &test.sparse),
                        test.dense.rows * train.dense.classes * sizeof(double));
    if (strstr(pipeline, "forest"))
        assert_near(fitted_number(dense, 0, "oob_accuracy"),
                    fitted_number(sparse, 0, "oob_accuracy"), 0);
}

static void check_learners(table_pair train, table_pair test)
{
    const char *pipelines[] = {"tree",
                               "tree(min_leaf=7)",
                               "adaboost(rounds=4, max_depth=4)",
                               "forest(trees=5)",
                               "forest(trees=5, features=1)",
                               "forest(trees=5, min_leaf=4)"};
    for (size_t i = 0; i < COUNT_OF(pipelines); i++)
        check_forms_agree(pipelines[i], train, test);
}

TEST(sparse_data_gives_the_trees_of_its_dense_form)
{
    check_learners(sparse_pair(700, 300, NULL, 1), sparse_pair(150, 300, NULL, 2));
    check_learners(sparse_pair(500, 6, NULL, 1), sparse_pair(64, 6, NULL, 2));
}

TEST(so_it_does_with_a_fill_and_weights)
{
    enum { ROWS = 600, FEATURES = 90 };
    const double *fill = blob_data(2, FEATURES, 2, 3, 5)->reals;
    table_pair train = sparse_pair(ROWS, FEATURES, fill, 1);
    double weights[ROWS];
    for (size_t i = 0; i < ROWS; i++)
        weights[i] = (double)(i % 5) / 3;
    train.dense.weights = train.sparse.weights = weights;
    check_learners(train, sparse_pair(130, FEATURES, fill, 2));
}

TEST(data_that_stores_nothing_gives_a_leaf)
{
    const double zeros[8] = {0};
    fsp_data *data = in_form(real_data(4, 2, zeros, (int32_t[]){0, 1, 1, 1}), VALUES_REALS, true);
    assert_int_equal(fitted_trees(fitted("tree", data)).nodes, 1);
    assert_int_equal(fitted_trees(fitted("forest(trees=3)", data)).nodes, 3);
    assert_near(accuracy_on(fitted("tree", data), data), 0.75, 0);
}

RUN_TESTS(TEST_CASE(sparse_data_gives_the_trees_of_its_dense_form),
          TEST_CASE(so_it_does_with_a_fill_and_weights),
          TEST_CASE(data_that_stores_nothing_gives_a_leaf))
