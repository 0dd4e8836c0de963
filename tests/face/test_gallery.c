/* The gallery's mathematics, against plain definitions and on vectors whose truth is known. */
#include "face/embed/descriptors.h"
#include "face/gallery/population.h"
#include "face/gallery/whitening.h"
#include "face/model/samples.h"
#include "linalg/triangles.h"
#include "support/support.h"
#include "synthetic_faces.h"

#include <stdlib.h>

enum { SIZE = 128 };

#define DLIB "dlib:55533b28a95800a551ba546ba62fe69625c7e95a7061c338adffead08719da30"

/* Person p is a Gaussian draw, and each sample adds `noise` times another. Row i shows person
 * first + i % people. */
static fsp_data *vectors(size_t first, size_t people, size_t each, double noise, uint64_t seed)
{
    size_t rows = people * each;
    double *values = test_zeros(rows * SIZE, sizeof *values);
    int32_t *labels = test_zeros(rows, sizeof *labels);
    random_stream samples = {seed_mix(seed, first)};
    for (size_t i = 0; i < rows; i++) {
        random_stream person = {seed_mix(99, first + i % people)};
        labels[i] = (int32_t)(i % people);
        for (size_t j = 0; j < SIZE; j++)
            values[i * SIZE + j] = random_normal(&person) + noise * random_normal(&samples);
    }
    return real_data(rows, SIZE, values, labels);
}

static fsp_model *model_of(const fsp_data *data, double false_accept)
{
    fsp_model *model;
    fsp_face_options options = {.false_accept = false_accept};
    assert_ok(fsp_faces_fit(test_context(), NULL, data, &options, &model));
    return keep_model(model);
}

static double share_named(const fsp_model *model, const fsp_data *probes)
{
    const fsp_prediction *found = predicted(model, probes);
    double named = 0;
    for (size_t i = 0; i < probes->rows; i++)
        named += found[i].label >= 0;
    return named / (double)probes->rows;
}

static json_t *gallery_of(const fsp_model *model)
{
    char *text;
    assert_ok(fsp_model_describe(test_context(), model, &text));
    return json_object_get(keep_json(text), "gallery");
}

static double cosine(const double *a, const double *b)
{
    double ab = 0, aa = 0, bb = 0;
    for (size_t j = 0; j < SIZE; j++) {
        ab += a[j] * b[j];
        aa += a[j] * a[j];
        bb += b[j] * b[j];
    }
    return ab / sqrt(aa * bb);
}

static double *mean_direction(const fsp_data *data, int32_t label)
{
    double *sum = test_zeros(SIZE, sizeof *sum);
    for (size_t i = 0; i < data->rows; i++) {
        const double *row = data->reals + i * SIZE;
        double squares = 0;
        for (size_t j = 0; j < SIZE; j++)
            squares += row[j] * row[j];
        for (size_t j = 0; j < SIZE && data->labels[i] == label; j++)
            sum[j] += row[j] / sqrt(squares);
    }
    return sum;
}

static int by_value(const void *a, const void *b)
{
    return (*(const double *)a > *(const double *)b) - (*(const double *)a < *(const double *)b);
}

static double distance_to_population(const double *vector)
{
    const uint8_t *points = population_for(DLIB, SIZE);
    double distances[POPULATION_POINTS], point[SIZE], mean = 0;
    for (size_t k = 0; k < POPULATION_POINTS; k++) {
        double squares = 0;
        for (size_t j = 0; j < SIZE; j++) {
            point[j] = (points[k * SIZE + j] - 128) / 255.0;
            squares += point[j] * point[j];
        }
        assert_near(squares, 1, 0.02);
        distances[k] = 1 - cosine(vector, point) * sqrt(squares);
    }
    qsort(distances, POPULATION_POINTS, sizeof *distances, by_value);
    for (size_t k = 0; k < 20; k++)
        mean += distances[k] / 20;
    return mean;
}

/* Blank images that carry the table's rows as the vectors of a network. */
static fsp_data *as_embeddings(const fsp_data *table, const char *network)
{
    fsp_table images = fsp_data_table(table);
    images.reals = NULL;
    images.bytes = test_zeros(table->rows, 4);
    images.features = 4;
    images.width = images.height = 2;
    float *values = test_zeros(table->rows * SIZE, sizeof *values);
    for (size_t j = 0; j < table->rows * SIZE; j++)
        values[j] = (float)table->reals[j];
    fsp_data *data = table_data(images);
    data->embeddings = (row_embeddings){values, SIZE, network, false};
    return data;
}

TEST(a_score_with_a_population_follows_its_definition)
{
    const fsp_data *known = vectors(0, 4, 3, 0.1, 1), *probes = vectors(0, 4, 1, 0.1, 2);
    const fsp_prediction *found =
        predicted(model_of(as_embeddings(known, DLIB), 0.01), as_embeddings(probes, DLIB));
    for (int32_t i = 0; i < 4; i++) {
        const double *probe = probes->reals + i * SIZE, *person = mean_direction(known, i);
        double reference = sqrt(distance_to_population(probe) * distance_to_population(person));
        assert_int_equal(found[i].label, i);
        assert_near(found[i].score, log(reference / (1 - cosine(probe, person))) - 0.095 * 2 / 3,
                    1e-3);
    }
}

TEST(a_score_without_one_follows_its_definition)
{
    enum { PEOPLE = 12 };
    const fsp_data *known = vectors(0, PEOPLE, 1, 0.5, 1), *probe = vectors(0, 1, 1, 0.5, 2);
    double among_people = 0, to_others = 0;
    for (size_t i = 0; i < PEOPLE; i++) {
        for (size_t k = 0; k < i; k++)
            among_people += (1 - cosine(known->reals + i * SIZE, known->reals + k * SIZE)) / 66;
        to_others += i ? (1 - cosine(probe->reals, known->reals + i * SIZE)) / 11 : 0;
    }
    double reference = (10 * log(to_others) + 2 * log(fmin(among_people, 1))) / 12;
    assert_near(predicted(model_of(known, 0.01), probe)->score,
                reference - log(1 - cosine(probe->reals, known->reals)), 1e-5);
}

TEST(vectors_of_another_network_are_refused)
{
    const fsp_data *table = vectors(0, 2, 2, 0.1, 1);
    const fsp_model *model = model_of(as_embeddings(table, "one:1"), 0.01);
    fsp_prediction found[4];
    fsp_model *grown;
    assert_fails(
        fsp_model_predict(test_context(), model, as_embeddings(table, "one:2"), found, NULL),
        FSP_ERROR_DATA, "cannot be compared");
    assert_fails(
        fsp_faces_enroll(test_context(), model, "c", as_embeddings(table, "one:2"), &grown),
        FSP_ERROR_DATA, "cannot be compared");
}

/* Whitening twice is, up to a factor, dividing by the scatter within people plus the ridge. */
static void check_whitening(size_t people, size_t each)
{
    fsp_run *run = test_run();
    const fsp_data *data = vectors(0, people, each, 1, 1);
    gallery_vectors source;
    person_list all;
    gallery_sample sample;
    variation rows;
    float_matrix whitening;
    assert_ok(gallery_vectors_of(run, data, false, &source));
    assert_ok(people_of(run, data, &all));
    assert_ok(gallery_sample_of(run, all, &sample));
    assert_ok(variation_gather(run, &(space){0}, source.given, NULL, &sample, &rows));
    assert_ok(whitening_fit(run, &rows, NO_FOLD, &whitening));

    matrix residuals = matrix_of(test_zeros(data->rows * SIZE, sizeof(double)), data->rows, SIZE);
    for (size_t i = 0; i < data->rows; i++)
        for (size_t other = i / each * each; other < (i / each + 1) * each; other++)
            for (size_t j = 0; j < SIZE; j++)
                matrix_row(residuals, i)[j] +=
                    (floats_row(rows.vectors, i)[j] - floats_row(rows.vectors, other)[j]) /
                    (double)each;
    matrix scatter = matrix_of(test_zeros(SIZE, SIZE * sizeof(double)), SIZE, SIZE);
    matrix_gram(run, transposed(residuals), 0, scatter);
    double trace = 0, expected[SIZE], got[SIZE];
    for (size_t j = 0; j < SIZE; j++)
        trace += matrix_row(scatter, j)[j];
    float_matrix probe = floats_rows(rows.vectors, 0, 1);
    for (size_t j = 0; j < SIZE; j++) {
        matrix_row(scatter, j)[j] += 0.25 * trace / SIZE;
        expected[j] = probe.values[j];
    }
    assert_true(cholesky_factor(run, scatter));
    cholesky_solve_rows(run, scatter, matrix_of(expected, 1, SIZE));
    for (int pass = 0; pass < 2; pass++)
        assert_ok(space_whiten(run, &(space){.whitening = whitening}, probe));
    for (size_t j = 0; j < SIZE; j++)
        got[j] = probe.values[j];
    assert_near(cosine(got, expected), 1, 1e-6);
}

TEST(whitening_follows_its_definition)
{
    check_whitening(5, 4);
    check_whitening(40, 6);
}

TEST(a_descriptor_is_that_of_the_mirror_image_too)
{
    enum { SIDE = 48, PIXELS = SIDE * SIDE };
    uint8_t pixels[3][PIXELS], descriptors[3][DESCRIPTOR_SIZE];
    synthetic_face(1, 1, SIDE, SIDE, 1, pixels[0]);
    synthetic_face(2, 1, SIDE, SIDE, 1, pixels[2]);
    for (size_t j = 0; j < PIXELS; j++)
        pixels[1][j] = pixels[0][j + SIDE - 1 - 2 * (j % SIDE)];
    fsp_data images = {
        .rows = 3, .features = PIXELS, .width = SIDE, .height = SIDE, .bytes = *pixels};
    assert_ok(descriptors_compute(test_run(), &images, *descriptors));
    int from_another = 0;
    for (size_t j = 0; j < DESCRIPTOR_SIZE; j++) {
        assert_near(descriptors[1][j], descriptors[0][j], 1);
        from_another += abs(descriptors[2][j] - descriptors[0][j]);
    }
    assert_true(from_another > 5 * DESCRIPTOR_SIZE);
}

TEST(the_threshold_is_the_quantile_of_the_best_of_so_many_normals)
{
    stranger_scores normal = {2, 3};
    for (size_t people = 1; people <= 1000000; people *= 100) {
        double passes =
            normal_tail((threshold_at((calibration){normal, normal}, people, 0.01) - 2) / 3);
        double rate = 1 - pow(1 - passes, (double)people);
        assert_true(rate <= 0.01 && rate >= 0.009);
    }
}

TEST(a_table_keeps_strangers_out_at_every_size)
{
    const fsp_data *strangers = vectors(100000, 1000, 1, 0.6, 3);
    for (size_t people = 1; people <= 3000; people = people < 3 ? people + 1 : people * 10)
        for (size_t each = 1; each <= 3; each += 2) {
            const fsp_model *model = model_of(vectors(0, people, each, 0.6, 1), 0.01);
            assert_true(share_named(model, strangers) <= 0.02);
            size_t tried = min_size(people, 100);
            if (people > 1 || each > 1)
                assert_true(accuracy_on(model, vectors(0, tried, 100 / tried, 0.6, 2)) >= 0.95);
        }
}

TEST(one_row_of_one_person_admits_only_its_copy)
{
    const fsp_data *only = vectors(0, 1, 1, 0.1, 1);
    assert_near(share_named(model_of(only, 0.01), only), 1, 0);
    assert_near(share_named(model_of(only, 0.01), moved_data(vectors(1, 50, 1, 0.1, 1), 1, 2)), 0,
                0);
}

TEST(columns_in_any_units_are_told_apart)
{
    fsp_data *sets[] = {vectors(0, 20, 5, 0.3, 1), vectors(0, 20, 5, 0.3, 2)};
    random_stream stream = {1};
    for (size_t set = 0; set < 2; set++)
        for (size_t i = 0; i < sets[set]->rows; i++)
            ((double *)sets[set]->reals)[i * SIZE] = 5000 + 1000 * random_normal(&stream);
    assert_true(accuracy_on(model_of(sets[0], 0.01), sets[1]) >= 0.95);
}

TEST(the_share_expected_is_the_share_that_comes)
{
    const fsp_model *model = model_of(vectors(0, 200, 4, 1.7, 1), 0.01);
    double named = accuracy_on(model, vectors(0, 200, 5, 1.7, 2));
    assert_true(named > 0.2 && named < 0.9);
    assert_near(json_real_value(json_object_get(gallery_of(model), "expected_named")), named, 0.1);
}

TEST(a_person_whose_samples_disagree_is_named_as_poor)
{
    fsp_data *data = vectors(0, 10, 4, 0.3, 1);
    const fsp_data *others = vectors(500, 4, 1, 0.3, 1);
    for (size_t k = 0; k < 4; k++)
        memcpy((double *)data->reals + (10 * k + 7) * SIZE, others->reals + k * SIZE,
               SIZE * sizeof(double));
    const fsp_model *model = model_of(data, 0.01);
    const json_t *poor = json_object_get(gallery_of(model), "poor");
    assert_int_equal(json_array_size(poor), 1);
    assert_string_equal(json_string_value(json_object_get(json_array_get(poor, 0), "name")),
                        model->class_names[7]);
}

static void assert_same_bytes(const fsp_model *one, const fsp_model *other)
{
    char *bytes[2];
    size_t sizes[2];
    assert_ok(fsp_model_to_bytes(test_context(), one, &bytes[0], &sizes[0]));
    assert_ok(fsp_model_to_bytes(test_context(), other, &bytes[1], &sizes[1]));
    bool same = sizes[0] == sizes[1] && memcmp(bytes[0], bytes[1], sizes[0]) == 0;
    fsp_text_free(bytes[0]);
    fsp_text_free(bytes[1]);
    assert_true(same);
}

TEST(nothing_is_left_of_someone_who_is_forgotten)
{
    const fsp_data *known = vectors(0, 1200, 2, 0.5, 1), *newcomer = vectors(5000, 1, 3, 0.5, 1);
    for (int images = 0; images < 2; images++) {
        const fsp_data *added = images ? as_embeddings(newcomer, DLIB) : newcomer;
        fsp_model *before = model_of(images ? as_embeddings(known, DLIB) : known, 0.01), *with,
                  *after;
        assert_ok(fsp_faces_enroll(test_context(), before, "new", added, &with));
        assert_int_equal(predicted(keep_model(with), added)->label, 1200);
        assert_ok(fsp_faces_forget(test_context(), with, "new", &after));
        assert_same_bytes(keep_model(after), before);
    }
}

RUN_TESTS(TEST_CASE(a_score_with_a_population_follows_its_definition),
          TEST_CASE(a_score_without_one_follows_its_definition),
          TEST_CASE(vectors_of_another_network_are_refused),
          TEST_CASE(whitening_follows_its_definition),
          TEST_CASE(a_descriptor_is_that_of_the_mirror_image_too),
          TEST_CASE(the_threshold_is_the_quantile_of_the_best_of_so_many_normals),
          TEST_CASE(a_table_keeps_strangers_out_at_every_size),
          TEST_CASE(one_row_of_one_person_admits_only_its_copy),
          TEST_CASE(columns_in_any_units_are_told_apart),
          TEST_CASE(the_share_expected_is_the_share_that_comes),
          TEST_CASE(a_person_whose_samples_disagree_is_named_as_poor),
          TEST_CASE(nothing_is_left_of_someone_who_is_forgotten))
