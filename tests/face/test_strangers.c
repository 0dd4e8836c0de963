#include "face/model/samples.h"
#include "support/support.h"
#include "synthetic_faces.h"

enum { SIDE = 48, PIXELS = SIDE * SIDE, STRANGERS = 200, FIRST_STRANGER = 1000 };

static uint8_t *drawn(size_t first_person, size_t people, size_t first_photo, size_t photos)
{
    uint8_t *pixels = test_zeros(people * photos, PIXELS);
    for (size_t i = 0; i < people * photos; i++)
        synthetic_face(first_person + i % people, first_photo + i / people, SIDE, SIDE, 1,
                       pixels + i * PIXELS);
    return pixels;
}

/* Row i has label i % people. */
static fsp_data *crops_of(const uint8_t *pixels, size_t people, size_t photos)
{
    int32_t *labels = test_zeros(people * photos, sizeof *labels);
    for (size_t i = 0; i < people * photos; i++)
        labels[i] = (int32_t)(i % people);
    return table_data((fsp_table){.rows = people * photos,
                                  .features = PIXELS,
                                  .bytes = pixels,
                                  .labels = labels,
                                  .classes = people,
                                  .width = SIDE,
                                  .height = SIDE});
}

static fsp_data *faces(size_t people, size_t photos)
{
    return crops_of(drawn(0, people, 0, photos), people, photos);
}

static fsp_model *model_of(const fsp_data *crops, double false_accept)
{
    fsp_model *model;
    fsp_face_options options = {.false_accept = false_accept};
    assert_ok(fsp_faces_fit(test_context(), NULL, crops, &options, &model));
    return keep_model(model);
}

static double share_named(const fsp_model *model, const uint8_t *pixels, size_t count)
{
    const fsp_prediction *predictions = predicted(model, crops_of(pixels, count, 1));
    size_t named = 0;
    for (size_t i = 0; i < count; i++)
        named += predictions[i].label >= 0;
    return (double)named / (double)count;
}

TEST(the_rate_asked_for_bounds_the_strangers_who_pass)
{
    const fsp_data *crops = faces(24, 4);
    const uint8_t *strangers = drawn(FIRST_STRANGER, STRANGERS, 0, 1);
    const fsp_model *strict = model_of(crops, 0.01);
    assert_true(share_named(strict, strangers, STRANGERS) <= 0.02);
    assert_true(share_named(strict, drawn(0, 24, 4, 2), 48) >= 0.7);
    const fsp_model *lenient = model_of(crops, 0.3);
    double passing = share_named(lenient, strangers, STRANGERS);
    assert_true(passing > 0.04 && passing < 0.35);
    assert_true(share_named(lenient, drawn(0, 24, 4, 2), 48) >= 0.85);
    assert_near(share_named(model_of(crops, 1), strangers, STRANGERS), 1, 0);
}

TEST(the_rate_holds_for_a_few_drawn_people)
{
    enum { DRAWS = 6, PHOTOS = 4, PROBES = 60 };
    const uint8_t *strangers = drawn(FIRST_STRANGER, PROBES, 0, 1);
    for (size_t people = 1; people <= 2; people++) {
        double passing = 0, named = 0;
        for (size_t first = 100; first < 100 + DRAWS * people; first += people) {
            const fsp_model *model =
                model_of(crops_of(drawn(first, people, 0, PHOTOS), people, PHOTOS), 0.01);
            passing += share_named(model, strangers, PROBES) / DRAWS;
            named += share_named(model, drawn(first, people, PHOTOS, 4), 4 * people) / DRAWS;
        }
        assert_true(passing <= 0.02 && named >= 0.7);
    }
}

static bool is_known(const fsp_data *data, size_t row, size_t first, size_t people)
{
    return ((size_t)data->labels[row] + data->classes - first) % data->classes < people;
}

/* Each person in turn starts a gallery of `people`. Even rows train, and odd rows are probes. */
static void check_galleries(const fsp_data *data, size_t people)
{
    double tried[2] = {0}, named[2] = {0}; /* of strangers, and of known people */
    size_t *rows = test_zeros(data->rows, sizeof *rows);
    fsp_data probes, gallery;
    for (size_t i = 0; i < data->rows / 2; i++)
        rows[i] = 2 * i + 1;
    assert_ok(data_take_rows(test_run(), data, rows, data->rows / 2, &probes));
    for (size_t first = 0; first < data->classes; first++) {
        size_t count = 0;
        for (size_t i = 0; i < data->rows; i += 2)
            if (is_known(data, i, first, people))
                rows[count++] = i;
        assert_ok(data_take_rows(test_run(), data, rows, count, &gallery));
        const fsp_prediction *found = predicted(model_of(&gallery, 0.01), &probes);
        for (size_t i = 0; i < probes.rows; i++) {
            bool known = is_known(&probes, i, first, people);
            tried[known]++;
            named[known] += known ? found[i].label == probes.labels[i] : found[i].label >= 0;
        }
    }
    assert_true(named[0] <= 0.02 * tried[0]);
    assert_true(named[1] >= 0.65 * tried[1]);
}

static fsp_data *yalefaces(fsp_detection detect)
{
    fsp_load_options options = {.width = SIDE, .height = SIDE, .detect = detect};
    fsp_data *data;
    assert_ok(fsp_data_load(test_context(), data_path("yalefaces"), &options, &data));
    return keep_data(data);
}

TEST(the_rate_holds_for_a_few_people_of_yalefaces)
{
    check_galleries(yalefaces(FSP_DETECT_NEVER), 1);
    check_galleries(yalefaces(FSP_DETECT_ALWAYS), 5);
}

TEST(own_photos_pass_and_blanks_and_noise_do_not)
{
    enum { IMAGES = 8 };
    uint8_t *junk = test_zeros(IMAGES, PIXELS);
    random_stream stream = {1};
    for (size_t j = 0; j < (size_t)IMAGES * PIXELS; j++)
        junk[j] = (uint8_t)(j / PIXELS < 3 ? j / PIXELS * 127 : random_bits(&stream));
    const size_t sizes[][2] = {{1, 1}, {2, 1}, {2, 5}, {12, 1}, {12, 3}};
    for (size_t i = 0; i < COUNT_OF(sizes); i++) {
        const fsp_model *model = model_of(faces(sizes[i][0], sizes[i][1]), 0.01);
        assert_near(share_named(model, drawn(0, 1, 0, 1), 1), 1, 0);
        assert_near(share_named(model, junk, IMAGES), 0, 0);
    }
}

TEST(one_person_under_two_names_does_not_lock_everyone_out)
{
    uint8_t *pixels = drawn(0, 7, 0, 2);
    double before = face_model_threshold(model_of(crops_of(pixels, 7, 2), 0.01));
    memcpy(pixels + PIXELS, pixels, PIXELS);
    /* Training refuses the copy, but the fit must still bear one that it is given. */
    fsp_model *model;
    const fsp_data *crops = crops_of(pixels, 7, 2);
    assert_fails(fsp_faces_fit(test_context(), NULL, crops, NULL, &model), FSP_ERROR_DATA,
                 "two names");
    assert_ok(model_in_scratch(test_run(), &model));
    assert_ok(face_model_fit(test_run(), NULL, crops, &(fsp_face_options){0}, model));
    /* About one deviation of a stranger's best score. */
    assert_near(face_model_threshold(model), before, 0.2);
}

TEST(with_a_pipeline_the_score_is_for_the_person_that_it_names)
{
    const fsp_data *crops = faces(6, 2), *probes = crops_of(drawn(0, 40, 2, 1), 40, 1);
    fsp_model *model;
    assert_ok(fsp_faces_fit(test_context(), spec_of("tree(max_depth=1)"), crops, NULL, &model));
    const fsp_prediction *judged = predicted(keep_model(model), probes);
    const fsp_prediction *best = predicted(model_of(crops, 0.01), probes);
    size_t others = 0;
    for (size_t i = 0; i < probes->rows; i++) {
        bool same = judged[i].nearest == best[i].nearest;
        assert_true(same ? judged[i].score == best[i].score : judged[i].score < best[i].score);
        assert_int_equal(judged[i].label >= 0, judged[i].score > face_model_threshold(model));
        others += !same;
    }
    assert_true(others > 0);
}

TEST(matching_photo_by_photo_survives_its_file_and_finds_a_moved_photo)
{
    fsp_data *faces;
    fsp_load_options options = {.width = SIDE, .height = SIDE};
    assert_ok(fsp_data_load(test_context(), data_path("att_faces"), &options, &faces));
    fsp_model *model;
    assert_ok(
        fsp_model_save(test_context(), model_of(keep_data(faces), 0.01), temporary_path("model")));
    assert_ok(fsp_model_load(test_context(), temporary_path("model"), &model));
    assert_non_null(state_find(gallery_state(keep_model(model)), "owners"));
    uint8_t *lower = test_zeros(faces->rows, PIXELS);
    for (size_t j = 0; j < faces->rows * PIXELS; j++)
        lower[j] = faces->bytes[j % PIXELS < (size_t)2 * SIDE ? j : j - (size_t)2 * SIDE];
    const fsp_prediction *found = predicted(model, crops_of(lower, faces->rows, 1));
    /* Moved back, it is the stored photo but for two lines. */
    for (size_t i = 0; i < faces->rows; i++)
        assert_true(found[i].label == faces->labels[i] && found[i].score > 1.5);
}

TEST(another_rate_needs_no_training)
{
    const fsp_data *crops = faces(6, 2);
    fsp_model *lenient;
    const fsp_model *strict = model_of(crops, 0.01);
    assert_ok(fsp_faces_at_rate(test_context(), strict, 0.2, &lenient));
    assert_near(face_model_threshold(keep_model(lenient)),
                face_model_threshold(model_of(crops, 0.2)), 0);
    assert_true(face_model_threshold(strict) > face_model_threshold(lenient));
    assert_fails(fsp_faces_at_rate(test_context(), strict, 2, &lenient), FSP_ERROR_USAGE,
                 "between");
}

RUN_TESTS(TEST_CASE(the_rate_asked_for_bounds_the_strangers_who_pass),
          TEST_CASE(the_rate_holds_for_a_few_drawn_people),
          TEST_CASE(the_rate_holds_for_a_few_people_of_yalefaces),
          TEST_CASE(own_photos_pass_and_blanks_and_noise_do_not),
          TEST_CASE(one_person_under_two_names_does_not_lock_everyone_out),
          TEST_CASE(with_a_pipeline_the_score_is_for_the_person_that_it_names),
          TEST_CASE(matching_photo_by_photo_survives_its_file_and_finds_a_moved_photo),
          TEST_CASE(another_rate_needs_no_training))
