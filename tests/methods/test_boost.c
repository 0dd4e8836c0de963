#include "trees.h"

#include <math.h>

enum { ROWS = 400, FEATURES = 19, LEVELS = 12 };

/* Every feature has at most LEVELS values, so each gets a bin. A third are mostly 0. */
static fsp_data *coarse_data(size_t rows, size_t features, size_t classes, uint64_t seed)
{
    const fsp_data *blobs = blob_data(rows, features, classes, 0.5, seed);
    double *values = test_zeros(rows * features, sizeof *values);
    for (size_t i = 0; i < rows * features; i++) {
        double x = fmax(-5, fmin(round(2 * blobs->reals[i]), LEVELS - 6));
        values[i] = i % features % 3 == 0 && fabs(x) < 3 ? 0 : x;
    }
    return real_data(rows, features, values, blobs->labels);
}

static const double rate = 0.3, l2 = 2;

/* One tree of a model, and the exact gradients that it should have grown on. */
typedef struct audit {
    const fsp_data *data;
    stored_trees trees;
    double gradients[ROWS], hessians[ROWS];
    int32_t nodes[ROWS]; /* at which each row stands */
} audit;

typedef struct sums {
    double gradient, hessian;
} sums;

static sums sums_between(const audit *job, int32_t node, size_t feature, double low, double high)
{
    sums total = {0};
    for (size_t i = 0; i < ROWS; i++) {
        double value = value_at(job->data, i, feature);
        if (job->nodes[i] == node && low < value && value <= high) {
            total.gradient += job->gradients[i];
            total.hessian += job->hessians[i];
        }
    }
    return total;
}

static double score(sums side)
{
    return side.gradient * side.gradient / (side.hessian + l2);
}

/* With min_leaf=5, a side needs the hessian of four and a half of the node's average rows. */
static double gain_at(const audit *job, int32_t node, size_t feature, double threshold)
{
    sums all = sums_between(job, node, 0, -INFINITY, INFINITY);
    sums left = sums_between(job, node, feature, -INFINITY, threshold);
    sums right = sums_between(job, node, feature, threshold, INFINITY);
    double count = 0;
    for (size_t i = 0; i < ROWS; i++)
        count += job->nodes[i] == node;
    if (fmin(left.hessian, right.hessian) < 4.5 * all.hessian / count)
        return 0;
    return score(left) + score(right) - score(all);
}

static double best_gain_of_any_leaf(const audit *job, int32_t root, int32_t end)
{
    double best = 0;
    for (int32_t node = root; node < end; node++)
        for (size_t feature = 0; feature < FEATURES; feature++)
            for (int value = -5; value < LEVELS - 6; value++)
                best = fmax(best, gain_at(job, node, feature, value));
    return best;
}

/* Children are stored in the order in which they were made. */
static void check_splits(audit *job, int32_t root, double *gains)
{
    for (size_t i = 0; i < ROWS; i++)
        job->nodes[i] = root;
    for (int32_t left = root + 1; left < root + 11; left += 2) {
        int32_t node = root;
        while (job->trees.children[node] != left)
            assert_true(++node < left);
        size_t feature = (size_t)job->trees.features[node];
        double gain = gain_at(job, node, feature, job->trees.thresholds[node]);
        assert_true(gain > 0);
        assert_near(gain, best_gain_of_any_leaf(job, root, left), 1e-4);
        gains[feature] += gain;
        for (size_t i = 0; i < ROWS; i++)
            if (job->nodes[i] == node)
                job->nodes[i] = child_for(job->trees, node, job->data, i);
    }
}

static double probability(const double *margins, size_t classes, size_t label)
{
    double total = 0;
    for (size_t c = 0; c < classes; c++)
        total += exp(margins[c]);
    return exp(margins[label]) / total;
}

static void check_definition(size_t classes, bool sparse)
{
    enum { ROUNDS = 3 };
    double weights[ROWS], margins[ROWS][3], before[ROWS][3], shares[3] = {0};
    double gains[FEATURES] = {0}, total_gain = 0;
    const fsp_data *data = coarse_data(ROWS, FEATURES, classes, 1);
    for (size_t i = 0; i < ROWS; i++) {
        weights[i] = 0.5 + (double)(i % 5) / 4; /* their mean is 1 */
        shares[data->labels[i]] += weights[i] / ROWS;
    }
    const fsp_data *train = weighted_data(in_form(data, VALUES_REALS, sparse), weights);
    const fsp_model *model = fitted(
        "boost(rounds=3, rate=0.3, l2=2, leaves=6, min_leaf=5, features=1, samples=1, bins=16)",
        train);
    audit job = {.data = data, .trees = fitted_trees(model)};
    const double *values = fitted_array(model, 0, "values")->values;
    for (size_t i = 0; i < ROWS * classes; i++)
        margins[i / classes][i % classes] = log(shares[i % classes]);
    size_t tree = 0;
    for (size_t round = 0; round < ROUNDS; round++) {
        memcpy(before, margins, sizeof before);
        for (size_t c = classes == 2; c < classes; c++) {
            for (size_t i = 0; i < ROWS; i++) {
                double p = probability(before[i], classes, c);
                job.gradients[i] = weights[i] * (p - ((size_t)data->labels[i] == c));
                job.hessians[i] = weights[i] * p * (1 - p);
            }
            check_splits(&job, job.trees.roots[tree++], gains);
            for (size_t i = 0; i < ROWS; i++) {
                sums leaf = sums_between(&job, job.nodes[i], 0, -INFINITY, INFINITY);
                assert_near(values[job.nodes[i]], -rate * leaf.gradient / (leaf.hessian + l2),
                            1e-5);
                margins[i][c] += values[job.nodes[i]];
            }
        }
    }
    assert_int_equal(job.trees.trees, tree);
    const double *scores = class_scores(model, train);
    for (size_t i = 0; i < ROWS * classes; i++)
        assert_near(scores[i], probability(margins[i / classes], classes, i % classes), 1e-6);
    const double *importances = fitted_array(model, 0, "importances")->values;
    for (size_t j = 0; j < FEATURES; j++)
        total_gain += gains[j];
    for (size_t j = 0; j < FEATURES; j++)
        assert_near(importances[j], gains[j] / total_gain, 1e-5);
}

TEST(splits_values_scores_and_importances_follow_their_definitions)
{
    for (size_t classes = 2; classes <= 3; classes++) {
        check_definition(classes, false);
        check_definition(classes, true);
    }
}

/* Large enough for threads to share a node's rows, its blocks of features, and the classes. */
TEST(is_the_same_on_any_number_of_threads)
{
    static const size_t shapes[][3] = {{20000, 20, 2}, {1500, 400, 2}, {2000, 20, 5}};
    for (size_t i = 0; i < 2 * COUNT_OF(shapes); i++) {
        const size_t *shape = shapes[i / 2];
        const fsp_data *data =
            in_form(coarse_data(shape[0], shape[1], shape[2], 2), VALUES_FLOATS, i % 2);
        fsp_context_set_threads(test_context(), 1);
        const fsp_model *alone = fitted("boost(rounds=3)", data);
        fsp_context_set_threads(test_context(), 3);
        const fsp_model *shared = fitted("boost(rounds=3)", data);
        assert_same_trees(shared, alone);
        assert_memory_equal(class_scores(shared, data), class_scores(alone, data),
                            shape[0] * shape[2] * sizeof(double));
    }
}

static void check_routes(const char *pipeline)
{
    const fsp_data *probes = coarse_data(77, FEATURES, 3, 4);
    const fsp_model *model = fitted(pipeline, coarse_data(ROWS, FEATURES, 3, 3));
    const double *together = class_scores(model, probes);
    assert_memory_equal(class_scores(model, in_form(probes, VALUES_FLOATS, true)), together,
                        probes->rows * 3 * sizeof *together);
    for (size_t i = 0; i < probes->rows; i++) {
        fsp_data row = data_slice(probes, i, 1);
        assert_memory_equal(class_scores(model, &row), together + 3 * i, 3 * sizeof *together);
    }
}

/* 64 leaves are the most for a tile. */
TEST(a_row_scores_the_same_alone_in_a_tile_and_when_sparse)
{
    check_routes("boost(rounds=20)");
    check_routes("boost(rounds=2, leaves=64, min_leaf=1, l2=0, samples=1)");
    check_routes("boost(rounds=2, leaves=65, min_leaf=1, l2=0, samples=1)");
}

TEST(a_node_tries_at_least_one_feature)
{
    const fsp_model *model =
        fitted("boost(rounds=9, leaves=2, features=1e-9)", blob_data(99, 3, 2, 1, 1));
    assert_int_equal(fitted_trees(model).nodes, 9 * 3);
}

TEST(rows_without_weight_change_nothing)
{
    const fsp_data *data = blob_data(300, 5, 3, 1, 5);
    double weights[300] = {0};
    for (size_t i = 0; i < 200; i++)
        weights[i] = 1e-200;
    fsp_data first = data_slice(data, 0, 200);
    const double *expected = class_scores(fitted("boost(rounds=5)", &first), data);
    const double *got = class_scores(fitted("boost(rounds=5)", weighted_data(data, weights)), data);
    for (size_t i = 0; i < 3 * data->rows; i++)
        assert_near(got[i], expected[i], 1e-5);
}

TEST(large_data_stops_when_held_out_rows_gain_nothing)
{
    const fsp_data *noise = blob_data(12000, 4, 2, 0, 6);
    assert_in_range(fitted_number(fitted("boost", noise), 0, "rounds"), 1, 10);
    assert_int_equal(fitted_number(fitted("boost(rounds=30)", noise), 0, "rounds"), 30);
    const fsp_model *model = fitted("boost", xor_data(12000, 0.9, 7));
    assert_true(fitted_number(model, 0, "rounds") > 30);
    assert_true(accuracy_on(model, xor_data(1000, 0.9, 8)) > 0.99);
}

/* Each row of noise comes ten times, so only a leak from its copies makes more rounds look good. */
TEST(a_group_is_held_out_whole)
{
    enum { GROUPS = 1200, COPIES = 10, WIDTH = 4 };
    fsp_data *data = blob_data((size_t)GROUPS * COPIES, WIDTH, 2, 0, 9);
    int32_t *groups = test_zeros(data->rows, sizeof *groups);
    for (size_t i = 0; i < data->rows * WIDTH; i++) {
        ((double *)data->reals)[i] = data->reals[i % ((size_t)GROUPS * WIDTH)];
        groups[i / WIDTH] = (int32_t)(i / WIDTH % GROUPS);
    }
    assert_true(fitted_number(fitted("boost", data), 0, "rounds") > 100);
    data->groups = groups;
    assert_true(fitted_number(fitted("boost", data), 0, "rounds") < 20);
}

RUN_TESTS(TEST_CASE(splits_values_scores_and_importances_follow_their_definitions),
          TEST_CASE(is_the_same_on_any_number_of_threads),
          TEST_CASE(a_row_scores_the_same_alone_in_a_tile_and_when_sparse),
          TEST_CASE(a_node_tries_at_least_one_feature),
          TEST_CASE(rows_without_weight_change_nothing),
          TEST_CASE(large_data_stops_when_held_out_rows_gain_nothing),
          TEST_CASE(a_group_is_held_out_whole))
