#include "methods/classify/trees/bagging.h"
#include "methods/classify/trees/shares.h"
#include "pipeline/fit/step.h"
#include "registry/registry.h"
#include "support/contract.h"
#include "trees.h"

enum { ROWS = 700, FEATURES = 20, CLASSES = 3 };

/* Smooth, coarse, sparse and constant columns. */
static fsp_data *mixed_data(size_t rows, uint64_t seed)
{
    const fsp_data *blobs = blob_data(rows, FEATURES, CLASSES, 0.7, seed);
    double *values = test_zeros(rows * FEATURES, sizeof *values);
    for (size_t i = 0; i < rows * FEATURES; i++) {
        double x = blobs->reals[i];
        values[i] = (double[]){x, round(x), fmax(x, 2), 3, fmin(x, -1)}[i % 5];
    }
    return real_data(rows, FEATURES, values, blobs->labels);
}

/* A forest, and the weights that each of its trees grew on. */
typedef struct audit {
    const fsp_data *data;
    fsp_state state;
    stored_trees trees;
    double *weights; /* trees x rows */
    size_t tried, min_leaf;
    double removed[FEATURES];
} audit;

static audit audit_of(const char *text, const fsp_data *data)
{
    audit job = {.data = data, .state = {.input = data_form_of(data), .classes = data->classes}};
    stage_candidate alone = {step_of(text)->params, &job.state};
    assert_ok(stage_named("forest")->fit_many(test_run(), &alone, 1, data));
    arena_move(&test_run()->scratch, &job.state.memory);
    job.trees = trees_of(&job.state);
    double *given = test_zeros(data->rows, sizeof *given);
    for (size_t i = 0; i < data->rows; i++)
        given[i] = data->weights ? data->weights[i] : 1;
    bagging bags;
    assert_ok(bagging_make(test_run(), data, given, &bags));
    job.weights = test_zeros(job.trees.trees * data->rows, sizeof *job.weights);
    for (size_t t = 0; t < job.trees.trees; t++)
        draw_bag(&bags, seed_mix(test_run()->seed, 2 * t), test_zeros(data->rows, sizeof(uint32_t)),
                 job.weights + t * data->rows, test_zeros(data->rows, sizeof(bool)));
    return job;
}

typedef struct side {
    double classes[CLASSES], total, impurity;
    size_t size;
} side;

/* Returns the impurity of the two sides. */
static double cut(const audit *job, const double *weights, const size_t *rows, size_t count,
                  size_t feature, double threshold, side sides[2])
{
    sides[0] = sides[1] = (side){0};
    for (size_t i = 0; i < count; i++) {
        side *one = &sides[value_at(job->data, rows[i], feature) > threshold];
        one->classes[job->data->labels[rows[i]]] += weights[rows[i]];
        one->total += weights[rows[i]];
        one->size++;
    }
    for (side *one = sides; one < sides + 2; one++)
        for (size_t c = 0; one->size > 0 && c < CLASSES; c++)
            one->impurity += one->classes[c] * (1 - one->classes[c] / one->total);
    return sides[0].impurity + sides[1].impurity;
}

static double least_impurity(const audit *job, const double *weights, const size_t *rows,
                             size_t count, size_t feature)
{
    double least = INFINITY;
    for (size_t i = 0; i < count; i++) {
        side sides[2];
        double threshold = value_at(job->data, rows[i], feature);
        double impurity = cut(job, weights, rows, count, feature, threshold, sides);
        if (min_size(sides[0].size, sides[1].size) >= job->min_leaf)
            least = fmin(least, impurity);
    }
    return least;
}

/* A split is the best of its feature, and no worse than that of as many features as were drawn. */
static void check_node(audit *job, const double *weights, int32_t node, const size_t *rows,
                       size_t count)
{
    side whole[2], sides[2];
    double before = cut(job, weights, rows, count, 0, INFINITY, whole);
    size_t feature = (size_t)job->trees.features[node], no_better = 0, sizes[2] = {0};
    if (job->trees.features[node] == TREE_LEAF) {
        double scores[CLASSES] = {0};
        leaf_shares leaves = shares_of(&job->state);
        vote_by_share(&leaves, 0, (size_t)node, scores);
        for (size_t c = 0; c < CLASSES; c++)
            assert_near(scores[c], whole->classes[c] / whole->total, 1e-12);
        assert_true(job->min_leaf > 1 || before < 1e-9);
        return;
    }
    double after = cut(job, weights, rows, count, feature, job->trees.thresholds[node], sides);
    assert_true(min_size(sides[0].size, sides[1].size) >= job->min_leaf);
    assert_near(after, least_impurity(job, weights, rows, count, feature), 1e-7 * whole->total);
    for (size_t j = 0; j < FEATURES; j++)
        no_better += least_impurity(job, weights, rows, count, j) > after - 3e-6 * whole->total;
    assert_true(no_better >= job->tried);
    job->removed[feature] += before - after;

    size_t *children = test_zeros(2 * count, sizeof *children);
    for (size_t i = 0; i < count; i++) {
        size_t right =
            (size_t)(child_for(job->trees, node, job->data, rows[i]) - job->trees.children[node]);
        children[right * count + sizes[right]++] = rows[i];
    }
    check_node(job, weights, job->trees.children[node], children, sizes[0]);
    check_node(job, weights, job->trees.children[node] + 1, children + count, sizes[1]);
}

static void check_forest(const fsp_data *data, size_t trees, size_t tried, size_t min_leaf)
{
    audit job = audit_of(
        test_format("forest(trees=%zu, features=%zu, min_leaf=%zu)", trees, tried, min_leaf), data);
    job.tried = tried;
    job.min_leaf = min_leaf;
    double importances[FEATURES] = {0};
    for (size_t t = 0; t < trees; t++) {
        size_t rows[ROWS], count = 0;
        for (size_t i = 0; i < data->rows; i++)
            if (job.weights[t * data->rows + i] > 0)
                rows[count++] = i;
        memset(job.removed, 0, sizeof job.removed);
        check_node(&job, job.weights + t * data->rows, job.trees.roots[t], rows, count);
        double total = 0;
        for (size_t j = 0; j < FEATURES; j++)
            total += job.removed[j];
        for (size_t j = 0; j < FEATURES; j++)
            importances[j] += job.removed[j] / total / (double)trees;
    }
    const double *stored = state_values(&job.state, "importances");
    for (size_t j = 0; j < FEATURES; j++)
        assert_near(stored[j], importances[j], 1e-9);
}

static fsp_data *with_uneven_weights(const fsp_data *data)
{
    random_stream stream = {1};
    double *weights = test_zeros(data->rows, sizeof *weights);
    for (size_t i = 0; i < data->rows; i++)
        weights[i] = (i % 7 > 0) * exp(random_normal(&stream));
    return weighted_data(data, weights);
}

TEST(splits_shares_and_importances_follow_their_definitions)
{
    check_forest(mixed_data(ROWS, 1), 1, FEATURES, 1);
    check_forest(mixed_data(ROWS, 2), 1, 1, 1);
    check_forest(with_uneven_weights(mixed_data(300, 3)), 2, FEATURES, 4);
    check_forest(with_uneven_weights(mixed_data(200, 4)), 3, 12, 1);
}

/* Of 9 features 3 are drawn, so the only one that separates the classes is in a third of draws. */
TEST(a_node_draws_the_square_root_of_the_features)
{
    fsp_data *data = blob_data(60, 9, 2, 0, 1);
    for (size_t i = 0; i < data->rows; i++)
        ((double *)data->reals)[i * 9 + 4] = data->labels[i];
    stored_trees trees = fitted_trees(fitted("forest(trees=2000, max_depth=1)", data));
    double found = 0;
    for (size_t t = 0; t < trees.trees; t++)
        found += trees.features[trees.roots[t]] == 4;
    assert_near(found / 2000, 1.0 / 3, 0.04);
}

static void add_vote(const audit *job, size_t tree, size_t row, double *scores)
{
    leaf_shares leaves = shares_of(&job->state);
    int32_t node = job->trees.roots[tree];
    while (job->trees.features[node] != TREE_LEAF)
        node = child_for(job->trees, node, job->data, row);
    vote_by_share(&leaves, tree, (size_t)node, scores);
}

TEST(scores_and_out_of_bag_accuracy_count_the_right_trees)
{
    const fsp_data *data = with_uneven_weights(mixed_data(300, 5));
    audit job = audit_of("forest(trees=5, min_leaf=3)", data);
    fsp_data output = data_reshaped(data, (data_form){.features = CLASSES});
    assert_ok(stage_named("forest")->apply(test_run(), NULL, &job.state, data, &output));
    arena_move(&test_run()->scratch, &output.memory);
    double right = 0, total = 0;
    for (size_t i = 0; i < data->rows; i++) {
        double all[CLASSES] = {0}, unseen[CLASSES] = {0};
        for (size_t t = 0; t < 5; t++) {
            add_vote(&job, t, i, all);
            if (job.weights[t * data->rows + i] == 0)
                add_vote(&job, t, i, unseen);
        }
        int32_t top = 0;
        for (int32_t c = 0; c < CLASSES; c++) {
            assert_near(output.reals[i * CLASSES + (size_t)c], all[c] / 5, 1e-12);
            top = unseen[c] > unseen[top] ? c : top;
        }
        total += data->weights[i] * (unseen[top] > 0);
        right += data->weights[i] * (unseen[top] > 0 && top == data->labels[i]);
    }
    assert_near(*(const double *)state_values(&job.state, "oob_accuracy"), right / total, 1e-12);
}

/* The labels are noise, so only a leak from a row's twin can lift the accuracy above a half. */
static double accuracy_with_twins(double shift, bool grouped)
{
    fsp_data *data = blob_data(200, 64, 2, 0, 1);
    int32_t *groups = test_zeros(200, sizeof *groups);
    for (size_t i = 0; i < 100 * data->features; i++)
        ((double *)data->reals)[100 * data->features + i] = data->reals[i] + shift;
    for (int32_t i = 0; i < 200; i++)
        groups[i] = i % 100;
    data->groups = grouped ? groups : NULL;
    return fitted_number(fitted("forest(trees=50)", data), 0, "oob_accuracy");
}

TEST(copies_do_not_leak_into_the_out_of_bag_accuracy)
{
    assert_true(accuracy_with_twins(1e-6, false) > 0.9);
    assert_near(accuracy_with_twins(1e-6, true), 0.5, 0.15);
    assert_near(accuracy_with_twins(0, false), 0.5, 0.15);
}

TEST(one_group_leaves_nothing_out_of_the_bag)
{
    fsp_data *data = mixed_data(30, 1);
    data->groups = test_zeros(30, sizeof *data->groups);
    assert_contains(fitted("forest(trees=3)", data)->fitted.links->state.note, "no out-of-bag");
}

TEST(is_the_same_on_any_number_of_threads)
{
    const fsp_data *data = mixed_data(ROWS, 6);
    fsp_context_set_threads(test_context(), 1);
    const fsp_model *alone = fitted("forest(trees=7)", data);
    fsp_context_set_threads(test_context(), 3);
    assert_same_trees(fitted("forest(trees=7)", data), alone);
}

/* Zeros but for a few values of either sign, in columns that begin with a zero or not. */
TEST(sparse_columns_are_ranked_by_the_definition)
{
    enum { COUNT = 40, COLUMNS = 60 };
    random_stream stream = {1};
    double *values = test_zeros(COUNT * COLUMNS, sizeof *values);
    for (size_t i = 0; i < COUNT * COLUMNS; i++)
        if (random_below(&stream, 8) == 0)
            values[i] = (double)random_below(&stream, 4) - (double)(i % 2);
    feature_ranks ranked;
    assert_ok(rank_features(test_run(), real_data(COUNT, COLUMNS, values, NULL), &ranked));
    for (size_t i = 0; i < COUNT * COLUMNS; i++) {
        size_t column = i / COUNT, place = i % COUNT, row = ranked.order[i], below = 0, up_to = 0;
        for (size_t other = 0; other < COUNT; other++) {
            below += values[other * COLUMNS + column] < values[row * COLUMNS + column];
            up_to += values[other * COLUMNS + column] <= values[row * COLUMNS + column];
        }
        assert_in_range(place, below, up_to - 1);
        assert_int_equal(ranked.ranks[column * COUNT + row], below + up_to - 1);
    }
}

RUN_TESTS(TEST_CASE(splits_shares_and_importances_follow_their_definitions),
          TEST_CASE(a_node_draws_the_square_root_of_the_features),
          TEST_CASE(scores_and_out_of_bag_accuracy_count_the_right_trees),
          TEST_CASE(copies_do_not_leak_into_the_out_of_bag_accuracy),
          TEST_CASE(one_group_leaves_nothing_out_of_the_bag),
          TEST_CASE(is_the_same_on_any_number_of_threads),
          TEST_CASE(sparse_columns_are_ranked_by_the_definition))
