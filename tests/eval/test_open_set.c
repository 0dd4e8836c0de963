#include "support/support.h"
#include "synthetic_faces.h"

enum { PEOPLE = 10, PHOTOS = 4, ROWS = PEOPLE * PHOTOS, SIDE = 32, PIXELS = SIDE * SIDE };

/* With `alike`, every label stands for the same person. */
static fsp_data *faces(uint64_t seed, bool alike)
{
    uint8_t *pixels = test_zeros(ROWS, PIXELS);
    int32_t *labels = test_zeros(ROWS, sizeof *labels);
    for (size_t i = 0; i < ROWS; i++) {
        labels[i] = (int32_t)(i / PHOTOS);
        synthetic_face(alike ? 0 : i / PHOTOS, i + seed * ROWS, SIDE, SIDE, 1, pixels + i * PIXELS);
    }
    return table_data((fsp_table){.rows = ROWS,
                                  .features = PIXELS,
                                  .bytes = pixels,
                                  .labels = labels,
                                  .classes = PEOPLE,
                                  .width = SIDE,
                                  .height = SIDE});
}

static fsp_status try_evaluate(const fsp_data *data, fsp_evaluate_options options, char **json)
{
    const fsp_spec *spec = spec_of("unit | knn");
    return fsp_evaluate(test_context(), &spec, 1, data, &options, json);
}

static json_t *open_set_of(const fsp_data *data, fsp_evaluate_options options)
{
    char *json;
    assert_ok(try_evaluate(data, options, &json));
    return json_object_get(json_array_get(json_object_get(keep_json(json), "results"), 0),
                           "open_set");
}

static double number(const json_t *object, const char *key)
{
    assert_true(json_is_number(json_object_get(object, key)));
    return json_number_value(json_object_get(object, key));
}

static double mean(const json_t *open_set, const char *key)
{
    return number(json_object_get(open_set, key), "mean");
}

/* Through the public calls: the shares of known and of strange probes that get a name that counts.
 */
static void leave_out(const fsp_data *data, const fsp_data *test, int32_t stranger, double *shares)
{
    size_t rows[ROWS], count = 0;
    for (size_t i = 0; i < ROWS; i++)
        if (data->labels[i] != stranger)
            rows[count++] = i;
    fsp_data train;
    fsp_model *model;
    assert_ok(data_take_rows(test_run(), data, rows, count, &train));
    assert_ok(fsp_faces_fit(test_context(), spec_of("unit | knn"), &train,
                            &(fsp_face_options){.false_accept = 0.3}, &model));
    const fsp_prediction *answers = predicted(keep_model(model), test);
    for (size_t i = 0; i < ROWS; i++)
        if (test->labels[i] == stranger)
            shares[1] += (answers[i].label >= 0) / (double)PHOTOS;
        else
            shares[0] += (answers[i].label == test->labels[i]) / (double)count;
}

TEST(a_trial_is_a_face_model_without_one_person)
{
    const fsp_data *data = faces(0, false), *test = faces(1, false);
    const json_t *result = open_set_of(
        data, (fsp_evaluate_options){.test = test, .strangers = 1, .false_accept = 0.3});
    assert_true(mean(result, "identified") > 0);
    bool found = false;
    for (int32_t stranger = 0; stranger < PEOPLE && !found; stranger++) {
        double shares[2] = {0};
        leave_out(data, test, stranger, shares);
        found = fabs(shares[0] - mean(result, "identified")) +
                    fabs(shares[1] - mean(result, "false_accepts")) <
                1e-9;
    }
    assert_true(found);
}

TEST(the_curve_rises_to_the_rate_without_a_threshold)
{
    const json_t *result =
        open_set_of(faces(0, false),
                    (fsp_evaluate_options){.split = "kfold:4", .strangers = 3, .false_accept = 1});
    assert_near(mean(result, "false_accepts"), 1, 0);
    assert_true(number(json_object_get(result, "false_accepts"), "ci95") > 0);
    const json_t *curve = json_object_get(result, "curve"), *point;
    /* 4 trials of 3 strangers with 4 photos resolve no rate below 1 in 48. */
    assert_near(number(json_array_get(curve, 0), "false_accepts"), 0.05, 0);
    double identified = 0;
    for (size_t i = 0; (point = json_array_get(curve, i)); i++) {
        assert_true(number(point, "identified") >= identified);
        identified = number(point, "identified");
    }
    assert_near(identified, mean(result, "identified"), 1e-12);
}

TEST(a_wrong_name_is_no_identification)
{
    fsp_evaluate_options options = {.split = "kfold:4", .strangers = 2, .false_accept = 1};
    assert_true(mean(open_set_of(faces(0, true), options), "identified") < 0.4);
}

TEST(threads_change_nothing)
{
    fsp_evaluate_options options = {.split = "kfold:4", .strangers = 3, .false_accept = 0.2};
    fsp_context_set_threads(test_context(), 1);
    const json_t *alone = open_set_of(faces(0, false), options);
    fsp_context_set_threads(test_context(), 2);
    assert_true(json_equal(alone, open_set_of(faces(0, false), options)));
}

TEST(wrong_requests_are_explained)
{
    const fsp_data *data = faces(0, false);
    char *json;
    assert_null(open_set_of(data, (fsp_evaluate_options){.split = "kfold:4"}));
    assert_fails(
        try_evaluate(data, (fsp_evaluate_options){.split = "kfold:4", .strangers = PEOPLE}, &json),
        FSP_ERROR_USAGE, "leaves none");
    assert_fails(
        try_evaluate(data, (fsp_evaluate_options){.split = "kfold:4", .false_accept = 0.1}, &json),
        FSP_ERROR_USAGE, "--strangers");
}

TEST(tables_have_strangers_too)
{
    const json_t *open_set = open_set_of(blob_data(40, 4, 4, 1, 0),
                                         (fsp_evaluate_options){.strangers = 1, .false_accept = 1});
    const json_t *named = json_object_get(json_object_get(open_set, "false_accepts"), "mean");
    assert_true(json_number_value(named) == 1);
}

RUN_TESTS(TEST_CASE(a_trial_is_a_face_model_without_one_person),
          TEST_CASE(the_curve_rises_to_the_rate_without_a_threshold),
          TEST_CASE(a_wrong_name_is_no_identification), TEST_CASE(threads_change_nothing),
          TEST_CASE(wrong_requests_are_explained), TEST_CASE(tables_have_strangers_too))
