#include "face/model/samples.h"
#include "face/photo_facts.h"
#include "support/files.h"
#include "synthetic_faces.h"

#include <sys/stat.h>

enum { WIDTH = 32, HEIGHT = 40, SIZE = WIDTH * HEIGHT, PHOTOS = 4 };

/* A person per letter, who is named by it. */
static fsp_data *faces(const char *people, size_t first_photo, size_t photos)
{
    size_t classes = strlen(people), rows = classes * photos;
    uint8_t *pixels = test_zeros(rows, SIZE);
    int32_t *labels = test_zeros(rows, sizeof *labels);
    const char **names = test_zeros(classes, sizeof *names);
    for (size_t i = 0; i < rows; i++) {
        size_t label = i / photos;
        labels[i] = (int32_t)label;
        names[label] = test_format("%c", people[label]);
        synthetic_face((size_t)people[label], first_photo + i % photos, WIDTH, HEIGHT, 1,
                       pixels + i * SIZE);
    }
    return table_data((fsp_table){.rows = rows,
                                  .features = SIZE,
                                  .bytes = pixels,
                                  .labels = labels,
                                  .classes = classes,
                                  .class_names = names,
                                  .width = WIDTH,
                                  .height = HEIGHT});
}

static fsp_model *fit_with(const fsp_spec *spec, const fsp_data *data,
                           const fsp_face_options *options)
{
    fsp_model *model;
    assert_ok(fsp_faces_fit(test_context(), spec, data, options, &model));
    return keep_model(model);
}

static fsp_model *gallery_of(const char *people)
{
    return fit_with(NULL, faces(people, 0, PHOTOS), NULL);
}

static fsp_model *with(const fsp_model *model, const char *name, const fsp_data *photos)
{
    fsp_model *result;
    assert_ok(fsp_faces_enroll(test_context(), model, name, photos, &result));
    return keep_model(result);
}

static fsp_model *without(const fsp_model *model, const char *name)
{
    fsp_model *result;
    assert_ok(fsp_faces_forget(test_context(), model, name, &result));
    return keep_model(result);
}

static const char *saved(const fsp_model *model)
{
    assert_ok(fsp_model_save(test_context(), model, temporary_path("model")));
    return temporary_path("model");
}

static fsp_model *reloaded(const fsp_model *model)
{
    fsp_model *loaded;
    assert_ok(fsp_model_load(test_context(), saved(model), &loaded));
    return keep_model(loaded);
}

static void assert_same_model(const fsp_model *one, const fsp_model *other)
{
    size_t size, other_size;
    const char *file = file_content(saved(one), &size);
    const char *other_file = file_content(saved(other), &other_size);
    assert_int_equal(size, other_size);
    assert_true(memcmp(file, other_file, size) == 0);
}

static size_t count_named(const fsp_model *model, const fsp_data *probes)
{
    const fsp_prediction *found = predicted(model, probes);
    size_t named = 0;
    for (size_t i = 0; i < probes->rows; i++) {
        assert_true(found[i].label == found[i].nearest || found[i].confidence <= 0.5);
        named += found[i].label >= 0;
    }
    return named;
}

TEST(strangers_are_unknown_unless_all_are_accepted)
{
    const fsp_data *known = faces("abcdefghij", 0, PHOTOS), *strangers = faces("klmnopqrst", 0, 2);
    const fsp_model *model = reloaded(fit_with(NULL, known, NULL));
    assert_near(accuracy_on(model, known), 1, 0);
    assert_true(count_named(model, strangers) <= 3);
    assert_int_equal(
        count_named(fit_with(NULL, known, &(fsp_face_options){.false_accept = 1}), strangers),
        strangers->rows);
}

TEST(forgetting_and_enrolling_give_the_file_that_training_would)
{
    assert_same_model(without(reloaded(gallery_of("abc")), "b"), gallery_of("ac"));
    assert_same_model(without(gallery_of("ab"), "A"), gallery_of("b"));
    assert_same_model(with(reloaded(gallery_of("a")), "b", faces("b", 0, PHOTOS)),
                      gallery_of("ab"));
    const fsp_model *begun = with(gallery_of("a"), "b", faces("b", 0, 1));
    assert_same_model(with(begun, "b", faces("b", 1, PHOTOS - 1)), gallery_of("ab"));
}

TEST(a_refit_keeps_the_candidates_options_and_groups)
{
    static const int32_t groups[] = {0, 0, 1, 1, 2, 2, 3, 3, 4, 4, 5, 5};
    const fsp_spec *spec = spec_of("unit | knn(k={1,2})");
    fsp_face_options options = {.false_accept = 0.2, .search = {.folds = 2, .repeats = 2}};
    fsp_data *three = faces("abc", 0, PHOTOS), *two = faces("bc", 0, PHOTOS);
    three->groups = two->groups = groups;
    assert_same_model(without(reloaded(fit_with(spec, three, &options)), "a"),
                      fit_with(spec, two, &options));
}

TEST(one_photo_of_one_person_is_enough)
{
    const fsp_model *model = reloaded(fit_with(NULL, faces("a", 0, 1), NULL));
    assert_int_equal(predicted(model, faces("a", 0, 1))->label, 0);
    assert_near(*class_scores(model, faces("b", 0, 1)), 1, 0);
    assert_true(count_named(model, faces("bcdefghijk", 0, 1)) <= 2);
    fsp_data *upside_down = faces("a", 0, 1);
    uint8_t *pixels = test_zeros(SIZE, 1);
    for (size_t i = 0; i < SIZE; i++)
        pixels[i] = upside_down->bytes[SIZE - 1 - i];
    upside_down->bytes = pixels;
    assert_int_equal(count_named(model, upside_down), 0);
    assert_near(accuracy_on(with(model, "b", faces("b", 0, 1)), faces("ab", 0, 1)), 1, 0);
    fsp_model *result;
    assert_fails(fsp_faces_forget(test_context(), model, "a", &result), FSP_ERROR_USAGE,
                 "only person");
    assert_null(result);
}

TEST(reals_become_the_same_pixels_in_training_and_in_probes)
{
    fsp_data *bytes = faces("abc", 0, PHOTOS), *reals = faces("abc", 0, PHOTOS);
    double *values = test_zeros(reals->rows * SIZE, sizeof *values);
    for (size_t i = 0; i < reals->rows * SIZE; i++)
        values[i] = bytes->bytes[i] / 255.0;
    reals->bytes = NULL;
    reals->reals = values;
    const fsp_spec *spec = spec_of("knn");
    assert_same_model(fit_with(spec, reals, NULL), fit_with(spec, bytes, NULL));
    for (size_t i = 0; i < reals->rows * SIZE; i++)
        values[i] = values[i] * 1e-3 - 1e-4;
    assert_near(accuracy_on(fit_with(spec, reals, NULL), reals), 1, 0);
}

TEST(a_claim_holds_for_that_person_alone)
{
    const fsp_model *model = gallery_of("abc");
    fsp_prediction found[3];
    assert_ok(fsp_faces_verify(test_context(), model, "b", faces("abc", 0, 1), found));
    assert_true(found[0].label == -1 && found[1].label == 1 && found[2].label == -1);
    assert_fails(fsp_faces_verify(test_context(), model, "z", faces("a", 0, 1), found),
                 FSP_ERROR_USAGE, "nobody called 'z'");
    assert_fails(fsp_faces_verify(test_context(), fitted("knn", faces("ab", 0, 1)), "a",
                                  faces("a", 0, 1), found),
                 FSP_ERROR_USAGE, "not a face model");
}

TEST(a_row_with_a_problem_is_neither_named_nor_enrolled)
{
    const fsp_model *model = gallery_of("ab");
    fsp_data *photos = faces("a", 0, 2);
    photos->attachment =
        &(photo_facts){.faces = (const fsp_face[]){{0}, {.problem = "no face found"}}};
    const fsp_prediction *found = predicted(model, photos);
    assert_true(found[0].label == 0 && found[1].label == -1 && found[1].confidence == 0);
    fsp_model *result;
    assert_fails(fsp_faces_enroll(test_context(), model, "a", photos, &result), FSP_ERROR_DATA,
                 "no face found");
}

TEST(the_first_face_of_a_photo_is_enrolled)
{
    fsp_data *photo = faces("bxy", 0, 1);
    photo->row_names = (const char *const[]){"team.jpg", "team.jpg", "team.jpg"};
    photo->attachment =
        &(photo_facts){.standings = (const face_standing[]){{.rank = 0, .prominence = 9},
                                                            {.rank = 1, .prominence = 6},
                                                            {.rank = 2, .prominence = 5}}};
    const fsp_model *model = gallery_of("a");
    assert_same_model(with(model, "b", photo), with(model, "b", faces("b", 0, 1)));
    assert_contains(test_warnings(), "team.jpg");
}

TEST(a_face_model_is_private_even_in_place_of_a_shared_file)
{
    const char *path = temporary_file("model", "old", 3);
    assert_false(chmod(path, 0666));
    assert_int_equal(file_mode(saved(gallery_of("a"))), 0600);
}

static void assert_load_refuses(const fsp_model *model, const char *words)
{
    fsp_model *loaded;
    assert_fails(fsp_model_load(test_context(), saved(model), &loaded), FSP_ERROR_DATA, words);
}

TEST(a_gallery_that_does_not_fit_is_refused)
{
    fsp_model *model = gallery_of("ab");
    int32_t *labels = state_find(&model->gallery, "labels")->values;
    labels[0] = 2;
    assert_load_refuses(model, "labels");
    memset(labels, 0, model->samples * sizeof *labels);
    assert_load_refuses(model, "does not suit");
    model->samples++;
    assert_load_refuses(model, "crops");
    model = gallery_of("a");
    model->framing.width = -1;
    assert_load_refuses(model, "framing");
}

RUN_TESTS(TEST_CASE(strangers_are_unknown_unless_all_are_accepted),
          TEST_CASE(forgetting_and_enrolling_give_the_file_that_training_would),
          TEST_CASE(a_refit_keeps_the_candidates_options_and_groups),
          TEST_CASE(one_photo_of_one_person_is_enough),
          TEST_CASE(reals_become_the_same_pixels_in_training_and_in_probes),
          TEST_CASE(a_claim_holds_for_that_person_alone),
          TEST_CASE(a_row_with_a_problem_is_neither_named_nor_enrolled),
          TEST_CASE(the_first_face_of_a_photo_is_enrolled),
          TEST_CASE(a_face_model_is_private_even_in_place_of_a_shared_file),
          TEST_CASE(a_gallery_that_does_not_fit_is_refused))
