/* What a caller that was compiled against a later header gets from this library. */
#include "support/support.h"

#define LAST(array) (array)[COUNT_OF(array) - 1]
#define assert_unknown_field(call) assert_fails(call, FSP_ERROR_USAGE, "upgrade the library")

static fsp_data *images(void)
{
    fsp_table table = fsp_data_table(blob_data(20, 4, 2, 3, 1));
    table.width = table.height = 2;
    return table_data(table);
}

TEST(a_later_field_of_a_table_is_refused)
{
    fsp_table table = fsp_data_table(images());
    fsp_data *data;
    LAST(table.reserved) = 1;
    assert_unknown_field(fsp_data_new(test_context(), &table, &data));
    assert_null(data);
}

TEST(a_later_load_option_is_refused)
{
    const char text[] = "a,b,c,d,label\n1,2,3,4,x\n4,3,2,1,y\n";
    const char *path = temporary_file("rows.csv", text, strlen(text));
    const fsp_model *model = fitted("knn", images());
    fsp_load_options options = {0};
    fsp_data *data;
    assert_ok(fsp_data_load(test_context(), path, &options, &data));
    keep_data(data);
    options.reserved[0] = 1;
    assert_unknown_field(fsp_data_load(test_context(), path, &options, &data));
    assert_null(data);
    assert_unknown_field(fsp_data_load_probes(test_context(), model, &path, 1, &options, &data));
    assert_unknown_field(
        fsp_data_stream_probes(test_context(), model, &path, 1, &options, 0, NULL, NULL));
    assert_unknown_field(fsp_faces_detect(test_context(), &path, 1, &options, &data));
}

/* Each function that takes search options, alone or within its own. */
static void assert_all_refuse(uint64_t outer, uint64_t inner)
{
    fsp_context *context = test_context();
    const fsp_spec *spec = spec_of("fisher_score(k=2) | knn");
    fsp_data *data = images();
    fsp_model *model;
    char *json;
    fsp_search_options search = {.reserved = {inner}};
    if (inner)
        assert_unknown_field(fsp_fit(context, spec, data, &search, &model));

    fsp_face_options faces = {.search = search, .reserved = {outer}};
    assert_unknown_field(fsp_faces_fit(context, spec, data, &faces, &model));
    assert_null(model);

    fsp_evaluate_options evaluating = {.search = search, .reserved = {outer}};
    assert_unknown_field(fsp_evaluate(context, &spec, 1, data, &evaluating, &json));
    assert_unknown_field(fsp_selection_stability(context, spec, data, &evaluating, &json));

    fsp_reproduce_options reproducing = {.search = search, .reserved = {outer}};
    fsp_experiment *experiment;
    assert_ok(fsp_experiment_open(context, "nikolaou-extended", &experiment));
    fsp_status status = fsp_reproduce(context, experiment, data, &reproducing, &json);
    fsp_experiment_free(experiment);
    assert_unknown_field(status);
}

TEST(a_later_option_is_refused_at_either_depth)
{
    assert_all_refuse(1, 0);
    assert_all_refuse(0, 1);
}

TEST(later_fields_of_a_prediction_are_zero)
{
    fsp_data *data = images();
    fsp_model *models[2] = {fitted("knn", data)};
    assert_ok(fsp_faces_fit(test_context(), spec_of("knn"), data, NULL, &models[1]));
    keep_model(models[1]);
    for (size_t i = 0; i < COUNT_OF(models); i++) {
        fsp_prediction found[20], zero = {0};
        memset(found, 0xFF, sizeof found);
        assert_ok(fsp_model_predict(test_context(), models[i], data, found, NULL));
        assert_memory_equal(LAST(found).reserved, zero.reserved, sizeof zero.reserved);
    }
}

RUN_TESTS(TEST_CASE(a_later_field_of_a_table_is_refused), TEST_CASE(a_later_load_option_is_refused),
          TEST_CASE(a_later_option_is_refused_at_either_depth),
          TEST_CASE(later_fields_of_a_prediction_are_zero))
