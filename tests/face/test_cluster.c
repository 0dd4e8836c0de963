/* Clustering, against the plain definition of average linkage. */
#include "support/support.h"

#include "face/cluster/linkage.h"
#include "face/gallery/population.h"

#include <math.h>
#include <stdlib.h>

enum { SIZE = 24 };

/* Row i is of person i % people. */
static float_matrix unit_vectors(size_t rows, size_t people, double spread, uint64_t seed)
{
    const fsp_data *blobs = blob_data(rows, SIZE, people, spread, seed);
    vector_rows source = {SIZE, .floats = test_zeros(rows * SIZE, sizeof(float))};
    float_matrix vectors = floats_of(source.floats, rows, SIZE);
    for (size_t j = 0; j < rows * SIZE; j++)
        vectors.values[j] = (float)blobs->reals[j];
    for (size_t i = 0; i < rows; i++)
        space_load(&(space){0}, source, i, floats_row(vectors, i));
    return vectors;
}

/* From every pair of their faces. */
static double defined_score(const linkage_input *input, const double *distances,
                            const size_t *owners, size_t a, size_t b)
{
    size_t rows = input->vectors.rows;
    double distance = 0, offset = 0, pairs = 0;
    for (size_t i = a; i < rows; i++)
        for (size_t j = b; owners[i] == a && j < rows; j++) {
            if (owners[j] != b)
                continue;
            if (input->photos && input->photos[i] == input->photos[j])
                return -INFINITY;
            distance += distances[i * rows + j];
            offset += input->offsets[i] + input->offsets[j];
            pairs++;
        }
    return offset / pairs - log(distance / pairs);
}

/* Each face's owner is the first face of its cluster. */
static size_t *defined_owners(const linkage_input *input, size_t *count)
{
    size_t rows = input->vectors.rows, *owners = test_zeros(rows, sizeof *owners);
    double *distances = test_zeros(rows * rows, sizeof *distances);
    for (size_t i = 0; i < rows; i++) {
        owners[i] = i;
        for (size_t j = 0; j < rows; j++) {
            distances[i * rows + j] = 1;
            for (size_t k = 0; k < SIZE; k++)
                distances[i * rows + j] -=
                    (double)floats_row(input->vectors, i)[k] * floats_row(input->vectors, j)[k];
        }
    }
    for (*count = rows;; --*count) {
        double best = linkage_threshold(input, *count);
        size_t into = 0, from = 0;
        for (size_t a = 0; a < rows; a++)
            for (size_t b = a + 1; owners[a] == a && b < rows; b++) {
                double score =
                    owners[b] == b ? defined_score(input, distances, owners, a, b) : best;
                if (score > best)
                    best = score, into = a, from = b;
            }
        if (!from)
            return owners;
        for (size_t i = 0; i < rows; i++)
            owners[i] = owners[i] == from ? into : owners[i];
    }
}

static size_t check_definition(linkage_input input)
{
    size_t rows = input.vectors.rows, count;
    input.offsets = test_zeros(rows, sizeof(float));
    for (size_t i = 0; i < rows; i++)
        input.offsets[i] = 0.1F * sinf((float)i);
    const size_t *expected = defined_owners(&input, &count);
    uint32_t *owners;
    assert_ok(linkage_run(test_run(), &input, &owners));
    for (size_t i = 0; i < rows; i++)
        for (size_t j = 0; j < i; j++)
            assert_int_equal(owners[i] == owners[j], expected[i] == expected[j]);
    return count;
}

TEST(overlapping_people_merge_as_defined)
{
    for (uint64_t seed = 0; seed < 4; seed++) {
        linkage_input input = {unit_vectors(90, 12, 0.9, seed), .threshold = 0.4};
        assert_in_range(check_definition(input), 13, 45);
    }
}

TEST(the_threshold_follows_the_clusters_that_are_left)
{
    linkage_input input = {unit_vectors(330, 300, 1, 1), .strangers = {0, 0.3}};
    assert_true(linkage_threshold(&input, 330) > linkage_threshold(&input, 290) + 0.005);
    assert_in_range(check_definition(input), 260, 325);
}

TEST(people_with_more_faces_than_links_merge_as_defined)
{
    linkage_input input = {unit_vectors(5 * LINKS, 2, 1.5, 2), .threshold = 0.5};
    assert_in_range(check_definition(input), 2, 6);
}

/* Each photo has four faces of three people, so one person is in it twice. */
TEST(faces_of_one_photo_stay_apart)
{
    size_t photos[80];
    for (size_t i = 0; i < COUNT_OF(photos); i++)
        photos[i] = i / 4;
    linkage_input input = {unit_vectors(80, 3, 3, 3), .photos = photos, .threshold = 0.5};
    assert_in_range(check_definition(input), 6, 20);
}

/* Most links go to exact copies, and the two sittings must meet all the same. */
TEST(many_copies_do_not_hide_a_near_cluster)
{
    enum { COPIES = 2 * LINKS, ROWS = 2 * COPIES };
    float *values = test_zeros((size_t)2 * ROWS, sizeof *values), offsets[ROWS] = {0};
    size_t photos[ROWS];
    for (size_t i = 0; i < ROWS; i++) {
        values[2 * i] = cosf(i < COPIES ? 0 : 0.5F);
        values[2 * i + 1] = sinf(i < COPIES ? 0 : 0.5F);
        photos[i] = i;
    }
    linkage_input input = {floats_of(values, ROWS, 2), offsets, photos, .threshold = 1};
    uint32_t *owners;
    assert_ok(linkage_run(test_run(), &input, &owners));
    for (size_t i = 0; i < ROWS; i++)
        assert_int_equal(owners[i], owners[0]);
}

static int32_t *clustered(const fsp_data *data, int threads)
{
    int32_t *clusters = test_zeros(data->rows, sizeof *clusters);
    fsp_context_set_threads(test_context(), threads);
    assert_ok(fsp_faces_cluster(test_context(), data, NULL, clusters, NULL));
    return clusters;
}

TEST(clusters_count_by_size_and_then_by_first_row)
{
    enum { PEOPLE = 200, ROWS = 500 };
    const fsp_data *blobs = blob_data(ROWS, 128, PEOPLE, 3, 0);
    /* From row 150 on, the first 150 people have two rows each and the others one. */
    const int32_t *clusters =
        clustered(real_data(350, 128, blobs->reals + (size_t)150 * 128, NULL), 1);
    for (size_t i = 0; i < 350; i++)
        assert_int_equal(clusters[i], i % PEOPLE);
    clusters = clustered(real_data(3, 2, (double[]){0, 1, 1, 0, 1, 0.01}, NULL), 1);
    assert_memory_equal(clusters, ((int32_t[]){1, 0, 0}), 3 * sizeof *clusters);
    assert_contains(test_warnings(), "3 vectors are too few");
}

/* Two rows that lie 0.05 apart, about the mean of the first so many of the population's points. */
static const int32_t *clustered_pair_about(size_t points)
{
    const uint8_t *population = population_for(DLIB_NETWORK, 128);
    double *rows = test_zeros(256, sizeof *rows), squares = 0;
    for (size_t j = 0; j < points * 128; j++)
        rows[j % 128] += population[j] - 128;
    for (size_t j = 0; j < 128; j++)
        squares += rows[j] * rows[j];
    for (size_t j = 0; j < 128; j++) {
        double mean = rows[j] / sqrt(squares), apart = j % 2 ? 0.0142 : -0.0142;
        rows[j] = mean + apart;
        rows[128 + j] = mean - apart;
    }
    return clustered(real_data(2, 128, rows, NULL), 1);
}

TEST(a_table_of_dlibs_vectors_is_judged_by_its_population)
{
    assert_int_equal(clustered_pair_about(1)[1], 0);
    assert_int_equal(clustered_pair_about(POPULATION_POINTS)[1], 1); /* featureless */
    assert_string_equal(test_warnings(), "");
}

TEST(threads_change_nothing)
{
    const fsp_data *data = blob_data(1500, 64, 30, 0.9, 0);
    const int32_t *alone = clustered(data, 1);
    assert_memory_equal(alone, clustered(data, 3), 1500 * sizeof *alone);
}

TEST(bad_requests_are_refused)
{
    int32_t clusters[4] = {0};
    const fsp_data *table = blob_data(4, 8, 2, 3, 0);
    fsp_context *context = test_context();
    assert_fails(
        fsp_faces_cluster(context, table, &(fsp_cluster_options){.threshold = NAN}, clusters, NULL),
        FSP_ERROR_USAGE, "threshold");
    assert_fails(fsp_clusters_save_crops(context, table, clusters, temporary_path("crops")),
                 FSP_ERROR_USAGE, "not a table");
    fsp_table many = {.rows = 500001, .features = 2, .bytes = test_zeros(500001, 2)};
    assert_fails(fsp_faces_cluster(context, table_data(many), NULL, clusters, NULL), FSP_ERROR_DATA,
                 "more than the 500000");
}

RUN_TESTS(TEST_CASE(overlapping_people_merge_as_defined),
          TEST_CASE(the_threshold_follows_the_clusters_that_are_left),
          TEST_CASE(people_with_more_faces_than_links_merge_as_defined),
          TEST_CASE(faces_of_one_photo_stay_apart),
          TEST_CASE(many_copies_do_not_hide_a_near_cluster),
          TEST_CASE(clusters_count_by_size_and_then_by_first_row),
          TEST_CASE(a_table_of_dlibs_vectors_is_judged_by_its_population),
          TEST_CASE(threads_change_nothing), TEST_CASE(bad_requests_are_refused))
