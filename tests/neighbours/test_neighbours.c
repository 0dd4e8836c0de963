#include "support/sparse_pairs.h"

#include "neighbours/kd_tree.h"

#include <stdlib.h>

typedef struct recording {
    size_t room; /* per probe and list */
    neighbour *rows, *classes;
} recording;

static void record(void *user, size_t probe, const neighbourhood *nearest)
{
    const recording *into = user;
    memcpy(into->rows + probe * into->room, nearest->rows.items,
           nearest->rows.count * sizeof(neighbour));
    memcpy(into->classes + probe * into->room, nearest->classes.items,
           nearest->classes.count * sizeof(neighbour));
}

static recording new_recording(const neighbour_query *query)
{
    size_t room = max_size(query->rows, query->classes), count = query->probes->rows * room;
    return (recording){room, test_zeros(count, sizeof(neighbour)),
                       test_zeros(count, sizeof(neighbour))};
}

typedef fsp_status (*search_method)(fsp_run *run, const neighbour_query *query);

static fsp_status kd_tree_search(fsp_run *run, const neighbour_query *query)
{
    kd_forest forest;
    FSP_TRY(kd_forest_of(run, query, &forest));
    return kd_forest_search(run, query, forest);
}

static recording searched(search_method search, neighbour_query query)
{
    recording result = new_recording(&query);
    query.found = record;
    query.user = &result;
    assert_ok(search(test_run(), &query));
    return result;
}

static int compare_neighbours(const void *left, const void *right)
{
    const neighbour *a = left, *b = right;
    if (a->distance != b->distance)
        return a->distance < b->distance ? -1 : 1;
    return a->row < b->row ? -1 : 1;
}

/* Sorts every row for each probe. */
static recording sorted(neighbour_query query)
{
    const fsp_data *known = query.known;
    recording result = new_recording(&query);
    neighbour *all = test_zeros(known->rows, sizeof *all);
    double *buffers = test_zeros(2 * known->features, sizeof *buffers);
    for (size_t i = 0; i < query.probes->rows; i++) {
        point probe = metric_point(query.metric, query.probes, i, buffers);
        for (size_t row = 0; row < known->rows; row++) {
            point other = metric_point(query.metric, known, row, buffers + known->features);
            all[row] = (neighbour){squared_separation(probe, other, known->features), row};
        }
        qsort(all, known->rows, sizeof *all, compare_neighbours);
        bool *seen = test_zeros(known->classes, sizeof *seen);
        for (size_t rank = 0, classes = 0; rank < known->rows; rank++) {
            neighbour next = {metric_distance(query.metric, all[rank].distance), all[rank].row};
            if (rank < query.rows)
                result.rows[i * result.room + rank] = next;
            if (classes < query.classes && !seen[known->labels[next.row]])
                result.classes[i * result.room + classes++] = next;
            seen[known->labels[next.row]] = true;
        }
    }
    return result;
}

/* The first search has no copy of the rows, the second makes one and the third finds it. */
static void check_with_cache(neighbour_query query, size_t probes, recording expected)
{
    fsp_data some = data_slice(query.probes, 0, min_size(probes, query.probes->rows));
    query.probes = &some;
    assert_ok(neighbour_cache_new(test_run(), &test_run()->scratch, &query.cache));
    for (int search = 0; search < 3; search++) {
        recording found = searched(find_neighbours, query);
        size_t size = some.rows * expected.room * sizeof(neighbour);
        assert_memory_equal(found.rows, expected.rows, size);
        assert_memory_equal(found.classes, expected.classes, size);
    }
}

static void check_against_sorting(const fsp_data *known, const fsp_data *probes)
{
    const search_method methods[] = {find_neighbours, kd_tree_search};
    const size_t wanted[][2] = {{1, 0}, {0, 5}, {7, 2}, {40, 0}};
    for (metric kind = METRIC_EUCLIDEAN; kind <= METRIC_COSINE; kind++)
        for (size_t w = 0; w < COUNT_OF(wanted); w++) {
            neighbour_query query = {known, probes, kind, .rows = wanted[w][0],
                                     .classes = wanted[w][1]};
            recording expected = sorted(query);
            size_t size = probes->rows * expected.room * sizeof(neighbour);
            check_with_cache(query, 8, expected);
            check_with_cache(query, SIZE_MAX, expected);
            for (size_t m = 0; m < (kind == METRIC_EUCLIDEAN ? 2 : 1); m++) {
                recording found = searched(methods[m], query);
                assert_memory_equal(found.rows, expected.rows, size);
                assert_memory_equal(found.classes, expected.classes, size);
            }
        }
}

/* Whole numbers below `levels`, so that many distances are equal. */
static fsp_data *lattice(size_t rows, size_t features, size_t levels, uint64_t seed)
{
    uint8_t *bytes = test_zeros(rows, features);
    int32_t *labels = test_zeros(rows, sizeof *labels);
    random_stream stream = {seed};
    for (size_t i = 0; i < rows * features; i++)
        bytes[i] = (uint8_t)random_below(&stream, levels);
    for (size_t i = 0; i < rows; i++)
        labels[i] = (int32_t)(2 * (i * 4 / rows));
    return table_data((fsp_table){
        .rows = rows, .features = features, .bytes = bytes, .labels = labels, .classes = 8});
}

TEST(distances_follow_their_definitions)
{
    const double values[] = {3, 4, 0, 0, -2, 0}, probe[] = {1, 0};
    neighbour_query query = {
        .known = real_data(3, 2, values, NULL), .probes = real_data(1, 2, probe, NULL), .rows = 3};
    const neighbour expected[][3] = {[METRIC_EUCLIDEAN] = {{1, 1}, {3, 2}, {sqrt(20), 0}},
                                     [METRIC_COSINE] = {{0.4, 0}, {1, 1}, {2, 2}}};
    for (query.metric = METRIC_EUCLIDEAN; query.metric <= METRIC_COSINE; query.metric++) {
        const neighbour *found = searched(find_neighbours, query).rows;
        for (size_t i = 0; i < query.rows; i++) {
            assert_int_equal(found[i].row, expected[query.metric][i].row);
            assert_near(found[i].distance, expected[query.metric][i].distance, 1e-15);
        }
    }
}

TEST(any_shape_gives_what_sorting_gives)
{
    const size_t shapes[][3] = {{2, 1, 5},     {150, 4, 1},  {500, 2, 60},   {151, 37, 35},
                                {90, 701, 17}, {4500, 9, 9}, {1030, 1, 260}, {1500, 701, 2}};
    for (size_t s = 0; s < COUNT_OF(shapes); s++)
        check_against_sorting(blob_data(shapes[s][0], shapes[s][1], 50, 1, 1),
                              blob_data(shapes[s][2], shapes[s][1], 50, 1, 2));
}

TEST(ties_zero_rows_and_empty_classes_give_what_sorting_gives)
{
    check_against_sorting(lattice(300, 3, 3, 1), lattice(60, 3, 3, 2));
    check_against_sorting(lattice(200, 41, 2, 1), lattice(40, 41, 2, 2));
    check_against_sorting(lattice(100, 5, 1, 1), lattice(20, 5, 2, 2));
}

TEST(a_tree_for_each_class_gives_what_sorting_gives)
{
    check_against_sorting(blob_data(2000, 3, 7, 2, 1), blob_data(30, 3, 7, 2, 2));
    check_against_sorting(lattice(2500, 2, 9, 1), lattice(30, 2, 9, 2));
}

TEST(probes_that_have_overflowed_still_get_neighbours)
{
    const fsp_data *known = blob_data(600, 2, 3, 1, 1);
    const double values[] = {NAN, 0, INFINITY, 1, -INFINITY, INFINITY, 1e300, 0};
    check_against_sorting(known, &(fsp_data){.rows = 4, .features = 2, .reals = values});
}

TEST(extreme_scales_give_what_sorting_gives)
{
    fsp_data *known = blob_data(120, 11, 6, 1, 1), *probes = blob_data(20, 11, 6, 1, 2);
    const double moves[][2] = {{1e-7, 0}, {1e-60, 0}, {1e-150, 0}, {1e90, 0}, {1, 1e9}};
    for (size_t m = 0; m < COUNT_OF(moves); m++) {
        fsp_data *moved_known = moved_data(known, moves[m][0], moves[m][1]);
        fsp_data *moved_probes = moved_data(probes, moves[m][0], moves[m][1]);
        check_against_sorting(moved_known, moved_probes);
        check_against_sorting(known, moved_probes);
        check_against_sorting(moved_known, probes);
    }
}

TEST(differences_finer_than_the_estimates_give_what_sorting_gives)
{
    enum { ROWS = 240, PROBES = 40, FEATURES = 24, CLUSTERS = 3 };
    const fsp_data *noise = blob_data(ROWS + PROBES, FEATURES, 7, 0, 1);
    double *values = test_zeros((ROWS + PROBES) * FEATURES, sizeof *values);
    for (int digits = 1; digits < 8; digits++) {
        for (size_t i = 0; i < (ROWS + PROBES) * FEATURES; i++)
            values[i] = noise->reals[i] + pow(10, digits) * noise->reals[i % (CLUSTERS * FEATURES)];
        check_against_sorting(real_data(ROWS, FEATURES, values, noise->labels),
                              real_data(PROBES, FEATURES, values + ROWS * FEATURES, NULL));
    }
}

static void assert_same_neighbours(const neighbour *found, const neighbour *expected, size_t count)
{
    for (size_t i = 0; i < count; i++) {
        assert_int_equal(found[i].row, expected[i].row);
        assert_near(found[i].distance, expected[i].distance, 1e-9 * expected[i].distance + 1e-24);
    }
}

static void check_forms(table_pair known, table_pair probes, metric kind)
{
    const size_t wanted[][2] = {{1, 0}, {0, 5}, {7, 2}};
    for (size_t w = 0; w < COUNT_OF(wanted); w++) {
        neighbour_query query = {&known.dense, &probes.dense, kind, .rows = wanted[w][0],
                                 .classes = wanted[w][1]};
        recording expected = sorted(query);
        for (int forms = 1; forms < 4; forms++) {
            query.known = forms & 1 ? &known.sparse : &known.dense;
            query.probes = forms & 2 ? &probes.sparse : &probes.dense;
            recording found = searched(find_neighbours, query);
            assert_same_neighbours(found.rows, expected.rows, probes.dense.rows * found.room);
            assert_same_neighbours(found.classes, expected.classes, probes.dense.rows * found.room);
        }
    }
}

TEST(sparse_rows_and_probes_give_what_sorting_gives)
{
    enum { FEATURES = 81 };
    const double *fills[] = {NULL, blob_data(2, FEATURES, 2, 1, 5)->reals};
    for (metric kind = METRIC_EUCLIDEAN; kind <= METRIC_COSINE; kind++)
        for (size_t i = 0; i < 2; i++) {
            table_pair known = sparse_pair(200, FEATURES, fills[i], 1);
            check_forms(known, known, kind);
            for (size_t k = 0; k < 2; k++)
                check_forms(known, sparse_pair(40, FEATURES, fills[k], 2), kind);
        }
}

static table_pair both_forms(const fsp_data *dense)
{
    return (table_pair){*dense, *in_form(dense, VALUES_REALS, true)};
}

TEST(sparse_rows_of_extreme_scale_give_what_sorting_gives)
{
    const double moves[][2] = {{1, 1e9}, {1e-150, 0}, {1e90, 0}};
    for (size_t m = 0; m < COUNT_OF(moves); m++)
        check_forms(both_forms(moved_data(blob_data(120, 11, 6, 1, 1), moves[m][0], moves[m][1])),
                    both_forms(moved_data(blob_data(20, 11, 6, 1, 2), moves[m][0], moves[m][1])),
                    METRIC_EUCLIDEAN);
}

/* As after centring columns that are far from 0 and stored in every row. */
TEST(a_large_fill_that_no_row_has_costs_no_precision)
{
    const double fill[] = {-1.1e7, 3.3e6, -7.7e6, 0.1};
    table_pair known = both_forms(blob_data(100, 4, 3, 1, 1));
    known.sparse.fill = fill;
    for (metric kind = METRIC_EUCLIDEAN; kind <= METRIC_COSINE; kind++)
        check_forms(known, both_forms(blob_data(20, 4, 3, 1, 2)), kind);
}

TEST(empty_sparse_rows_are_at_right_angles_to_all)
{
    const double values[] = {0, 0, 2, 0, -4, 0, 0, 0, 0, 1};
    table_pair rows = both_forms(real_data(5, 2, values, (int32_t[]){0, 1, 0, 1, 2}));
    for (metric kind = METRIC_EUCLIDEAN; kind <= METRIC_COSINE; kind++)
        check_forms(rows, rows, kind);
}

RUN_TESTS(TEST_CASE(sparse_rows_and_probes_give_what_sorting_gives),
          TEST_CASE(sparse_rows_of_extreme_scale_give_what_sorting_gives),
          TEST_CASE(a_large_fill_that_no_row_has_costs_no_precision),
          TEST_CASE(empty_sparse_rows_are_at_right_angles_to_all),
          TEST_CASE(distances_follow_their_definitions),
          TEST_CASE(any_shape_gives_what_sorting_gives),
          TEST_CASE(ties_zero_rows_and_empty_classes_give_what_sorting_gives),
          TEST_CASE(a_tree_for_each_class_gives_what_sorting_gives),
          TEST_CASE(probes_that_have_overflowed_still_get_neighbours),
          TEST_CASE(extreme_scales_give_what_sorting_gives),
          TEST_CASE(differences_finer_than_the_estimates_give_what_sorting_gives))
