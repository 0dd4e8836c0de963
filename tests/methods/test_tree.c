#include "trees.h"

#include "registry/registry.h"

enum { ROWS = 160, FEATURES = 6, CLASSES = 4 };

/* Columns that are smooth, coarse, spread over many magnitudes, constant and mostly zero. */
static fsp_data *mixed_data(uint64_t seed)
{
    const fsp_data *blobs = blob_data(ROWS, FEATURES, CLASSES, 0.7, seed);
    double *values = test_zeros(ROWS * FEATURES, sizeof *values);
    for (size_t i = 0; i < ROWS * FEATURES; i++) {
        double x = blobs->reals[i];
        values[i] = (double[FEATURES]){x, round(x), exp(40 * x), 3, fmax(x, 1), x}[i % FEATURES];
    }
    return real_data(ROWS, FEATURES, values, blobs->labels);
}

/* A set of rows is given by weights that are 0 outside it. */
typedef struct row_set {
    double weights[ROWS], classes[CLASSES], total, impurity;
    size_t size;
} row_set;

static row_set side_of(const fsp_data *data, const double *weights, size_t feature,
                       double threshold, bool left)
{
    row_set set = {0};
    for (size_t i = 0; i < ROWS; i++) {
        set.weights[i] = (value_at(data, i, feature) <= threshold) == left ? weights[i] : 0;
        set.classes[data->labels[i]] += set.weights[i];
        set.total += set.weights[i];
        set.size += set.weights[i] > 0;
    }
    set.impurity = set.total;
    for (size_t label = 0; set.size > 0 && label < CLASSES; label++)
        set.impurity -= set.classes[label] * set.classes[label] / set.total;
    return set;
}

static double least_impurity(const fsp_data *data, const row_set *set, size_t min_leaf)
{
    double least = INFINITY;
    for (size_t i = 0; i < ROWS * FEATURES; i++) {
        if (set->weights[i / FEATURES] == 0)
            continue;
        row_set left = side_of(data, set->weights, i % FEATURES, data->reals[i], true);
        row_set right = side_of(data, set->weights, i % FEATURES, data->reals[i], false);
        if (left.size >= min_leaf && right.size >= min_leaf)
            least = fmin(least, left.impurity + right.impurity);
    }
    return least;
}

typedef struct audit {
    const fsp_data *data;
    stored_trees tree;
    const double *scores;
    tree_limits limits;
} audit;

static void check_node(const audit *job, int32_t node, const row_set *set, size_t depth)
{
    double least = least_impurity(job->data, set, job->limits.min_leaf);
    bool splits = set->impurity > 1e-9 && set->size >= job->limits.min_split &&
                  depth < job->limits.max_depth && isfinite(least);
    assert_int_equal(job->tree.features[node] != TREE_LEAF, splits);
    if (!splits) {
        for (size_t i = 0; i < ROWS * CLASSES; i++)
            if (set->weights[i / CLASSES] > 0)
                assert_near(job->scores[i], set->classes[i % CLASSES] / set->total, 1e-12);
        return;
    }
    for (int side = 0; side < 2; side++) {
        row_set child = side_of(job->data, set->weights, (size_t)job->tree.features[node],
                                job->tree.thresholds[node], side == 0);
        assert_true(child.size >= job->limits.min_leaf);
        check_node(job, job->tree.children[node] + side, &child, depth + 1);
        least -= child.impurity;
    }
    assert_near(least, 0, 1e-7 * set->total);
}

TEST(every_split_is_the_best_and_leaves_give_their_shares)
{
    const tree_limits limits[] = {
        {2, 1, 99, 0, 0}, {12, 1, 99, 0, 0}, {2, 5, 99, 0, 0}, {2, 1, 3, 0, 0}};
    random_stream stream = {1};
    for (size_t trial = 0; trial < 2 * COUNT_OF(limits); trial++) {
        double weights[ROWS];
        for (size_t i = 0; i < ROWS; i++)
            weights[i] = trial % 2 ? (i % 7 > 0) * exp(random_normal(&stream)) : 1;
        const fsp_data *data = weighted_data(mixed_data(trial), weights);
        tree_limits limit = limits[trial / 2];
        fsp_model *model = fitted(test_format("tree(min_split=%zu, min_leaf=%zu, max_depth=%zu)",
                                              limit.min_split, limit.min_leaf, limit.max_depth),
                                  data);
        audit job = {data, fitted_trees(model), class_scores(model, data), limit};
        row_set all = side_of(data, weights, 0, INFINITY, true);
        check_node(&job, 0, &all, 0);
    }
}

TEST(weights_act_as_repeated_rows)
{
    const fsp_data *data = blob_data(ROWS, 20, CLASSES, 1, 2);
    double weights[ROWS];
    size_t rows[3 * ROWS], count = 0;
    for (size_t i = 0; i < ROWS; i++) {
        weights[i] = (double)(i % 5 % 4);
        for (size_t copy = 0; copy < i % 5 % 4; copy++)
            rows[count++] = i;
    }
    fsp_data repeated;
    assert_ok(data_take_rows(test_run(), data, rows, count, &repeated));
    assert_same_trees(fitted("tree", weighted_data(data, weights)), fitted("tree", &repeated));
    fsp_model *model;
    assert_fails(try_fit("tree", weighted_data(data, test_zeros(ROWS, sizeof(double))), &model),
                 FSP_ERROR_DATA, "weight zero");
}

/* Entry k is the least impurity of any subtree with k leaves. */
static double *impurity_by_leaves(const fsp_data *data, stored_trees tree, int32_t node,
                                  const row_set *set)
{
    double *least = test_zeros(ROWS + 1, sizeof *least), *below[2];
    for (size_t k = 0; k <= ROWS; k++)
        least[k] = k == 1 ? set->impurity : INFINITY;
    if (tree.features[node] == TREE_LEAF)
        return least;
    for (int side = 0; side < 2; side++) {
        row_set child = side_of(data, set->weights, (size_t)tree.features[node],
                                tree.thresholds[node], side == 0);
        below[side] = impurity_by_leaves(data, tree, tree.children[node] + side, &child);
    }
    for (size_t k = 2; k <= ROWS; k++)
        for (size_t left = 1; left < k; left++)
            least[k] = fmin(least[k], below[0][left] + below[1][k - left]);
    return least;
}

TEST(pruning_minimises_impurity_plus_the_cost_of_leaves)
{
    const fsp_data *data = mixed_data(3);
    double ones[ROWS];
    for (size_t i = 0; i < ROWS; i++)
        ones[i] = 1;
    row_set all = side_of(data, ones, 0, INFINITY, true);
    const double *least = impurity_by_leaves(data, fitted_trees(fitted("tree", data)), 0, &all);
    const double costs[] = {0.0031, 0.0071, 0.013, 0.031, 0.9};
    for (size_t i = 0; i < COUNT_OF(costs); i++) {
        size_t best = 1;
        for (size_t k = 2; k <= ROWS; k++)
            if ((least[best] - least[k]) / ROWS > costs[i] * (double)(k - best))
                best = k;
        fsp_model *model = fitted(test_format("tree(prune=%g)", costs[i]), data);
        assert_near(fitted_number(model, 0, "leaves"), (double)best, 0);
        assert_near(impurity_by_leaves(data, fitted_trees(model), 0, &all)[best], least[best],
                    1e-9);
    }
}

TEST(a_split_that_gains_nothing_is_made_for_xor)
{
    const fsp_data *data = xor_data(4, 0, 0);
    assert_near(accuracy_on(fitted("tree", data), data), 1, 0);
}

TEST(a_tie_goes_to_the_widest_margin)
{
    /* Below the root, both features part the first two rows. In the second, the others lie between.
     */
    const double values[] = {0, 0, 1, 9, 5, 4, 6, 5};
    const fsp_data *data = real_data(4, 2, values, (int32_t[]){0, 1, 2, 2});
    for (uint64_t seed = 0; seed < 8; seed++) {
        fsp_context_set_seed(test_context(), seed);
        stored_trees tree = fitted_trees(fitted("tree", data));
        assert_int_equal(tree.features[1], 1);
        assert_near(tree.thresholds[1], 4.5, 0);
    }
}

TEST(neighbouring_numbers_are_told_apart)
{
    const double values[] = {0, 5e-324, 1e-323, 1, nextafter(1, 2), nextafter(nextafter(1, 2), 2)};
    const fsp_data *data = real_data(6, 1, values, (int32_t[]){0, 1, 0, 1, 0, 1});
    assert_near(accuracy_on(fitted("tree", data), data), 1, 0);
}

TEST(bytes_and_threads_change_nothing)
{
    enum { MANY = 300 };
    random_stream stream = {4};
    uint8_t *bytes = test_zeros(MANY * MANY, 1);
    double *reals = test_zeros(MANY * MANY, sizeof *reals);
    const int32_t *labels = blob_data(MANY, 1, 9, 1, 0)->labels;
    for (size_t i = 0; i < MANY * MANY; i++)
        reals[i] = bytes[i] = (uint8_t)random_below(&stream, 2 + i % MANY % 250);
    fsp_context_set_threads(test_context(), 1);
    fsp_model *model = fitted("tree", real_data(MANY, MANY, reals, labels));
    fsp_context_set_threads(test_context(), 2);
    fsp_table table = {
        .rows = MANY, .features = MANY, .bytes = bytes, .labels = labels, .classes = 9};
    assert_same_trees(model, fitted("tree", table_data(table)));
}

/* The last feature is constant among the rows that have weight. Giving it many values among the
 * others changes the search from histograms to sorted lists, and nothing else. */
TEST(histograms_and_lists_give_the_same_trees)
{
    enum { TALL = 400, WIDE = 70 };
    random_stream stream = {6};
    const fsp_data *blobs = blob_data(TALL, WIDE, 9, 1, 6);
    double *few = test_zeros(TALL * WIDE, sizeof *few),
           *many = test_zeros(TALL * WIDE, sizeof *many);
    for (size_t i = 0; i < TALL * WIDE; i++) {
        size_t row = i / WIDE, feature = i % WIDE, levels = 1 + feature % 32;
        if (feature < WIDE - 1)
            few[i] = many[i] =
                fmin(floor(fabs(blobs->reals[i]) * (double)levels / 2), (double)levels - 1);
        else if (row % 7 == 0)
            many[i] = (double)row;
    }
    const char *pipelines[] = {"tree", "tree(min_leaf=4)", "tree(min_split=10)"};
    for (size_t trial = 0; trial < 3 * COUNT_OF(pipelines); trial++) {
        double weights[TALL], spread = (double[]){0, 1, 8}[trial % 3];
        for (size_t row = 0; row < TALL; row++)
            weights[row] = (row % 7 > 0) * exp(spread * random_normal(&stream));
        assert_same_trees(
            fitted(pipelines[trial / 3],
                   weighted_data(real_data(TALL, WIDE, few, blobs->labels), weights)),
            fitted(pipelines[trial / 3],
                   weighted_data(real_data(TALL, WIDE, many, blobs->labels), weights)));
    }
}

TEST(a_damaged_tree_is_refused)
{
    fsp_model *model = fitted("tree(max_depth=1)", mixed_data(5));
    const char *names[] = {"roots",  "features",     "thresholds",   "children",
                           "labels", "share_starts", "share_labels", "shares"};
    fsp_state state = {.input.features = FEATURES, .classes = CLASSES};
    for (; state.array_count < COUNT_OF(names); state.array_count++)
        state.arrays[state.array_count] = *fitted_array(model, 0, names[state.array_count]);
    const struct {
        const char *array;
        size_t entry;
        int32_t value;
    } damages[] = {{"children", 0, 0},  {"children", 0, 2}, {"features", 0, FEATURES},
                   {"features", 0, -2}, {"roots", 0, 3},    {"share_starts", 2, 0}};
    for (size_t i = 0; i < COUNT_OF(damages); i++) {
        assert_ok(stage_named("tree")->validate(test_run(), NULL, &state));
        int32_t *entry = (int32_t *)state_values(&state, damages[i].array) + damages[i].entry;
        int32_t sound = *entry;
        *entry = damages[i].value;
        assert_int_equal(stage_named("tree")->validate(test_run(), NULL, &state), FSP_ERROR_DATA);
        *entry = sound;
    }
}

RUN_TESTS(TEST_CASE(every_split_is_the_best_and_leaves_give_their_shares),
          TEST_CASE(weights_act_as_repeated_rows),
          TEST_CASE(pruning_minimises_impurity_plus_the_cost_of_leaves),
          TEST_CASE(a_split_that_gains_nothing_is_made_for_xor),
          TEST_CASE(a_tie_goes_to_the_widest_margin),
          TEST_CASE(neighbouring_numbers_are_told_apart),
          TEST_CASE(bytes_and_threads_change_nothing),
          TEST_CASE(histograms_and_lists_give_the_same_trees), TEST_CASE(a_damaged_tree_is_refused))
