#include "support/sparse_pairs.h"

#include "pipeline/fit/step.h"
#include "support/contract.h"

static fsp_prediction answer(const char *pipeline, const fsp_data *train, double query)
{
    return predicted(fitted(pipeline, train), real_data(1, 1, &query, NULL))[0];
}

TEST(a_tie_goes_to_the_nearest_member_whatever_the_classes_are_called)
{
    const double values[] = {0, 10};
    for (int32_t first = 0; first < 2; first++) {
        const int32_t labels[] = {first, 1 - first};
        fsp_data *train = real_data(2, 1, values, labels);
        assert_int_equal(answer("knn(k=2)", train, 1).label, first);
        assert_near(answer("knn(k=2)", train, 1).confidence, 0.5, 1e-15);
        assert_int_equal(answer("knn(k=2, vote=distance)", train, 5).label, first);
        assert_int_equal(answer("knn", train, 5).label, first);
    }
}

TEST(labels_alone_are_those_of_a_full_prediction)
{
    const char *pipelines[] = {"knn", "standardize | knn(k=4)", "vote([knn], [lda | knn])"};
    const fsp_data *train = blob_data(3000, 2, 6, 1, 1), *probes = blob_data(300, 2, 6, 1, 2);
    for (size_t p = 0; p < COUNT_OF(pipelines); p++) {
        const fsp_model *model = fitted(pipelines[p], train);
        const fsp_prediction *full = predicted(model, probes);
        int32_t labels[300];
        assert_ok(fsp_model_classify(test_context(), model, probes, labels));
        for (size_t i = 0; i < probes->rows; i++)
            assert_int_equal(labels[i], full[i].label);
    }
}

TEST(confidence_is_the_share_of_the_vote)
{
    const double values[] = {1, 4, -4, 50};
    const int32_t labels[] = {0, 1, 1, 0};
    fsp_data *train = real_data(4, 1, values, labels);
    fsp_prediction equal = answer("knn(k=3)", train, 0);
    assert_int_equal(equal.label, 1);
    assert_near(equal.confidence, 2.0 / 3, 1e-15);
    fsp_prediction weighted = answer("knn(k=3, vote=distance)", train, 0);
    assert_int_equal(weighted.label, 0);
    assert_near(weighted.confidence, 1 / (1 + 0.25 + 0.25), 1e-15);
}

TEST(one_neighbour_scores_by_margin_and_ranks_the_other_classes)
{
    const double values[] = {6, 1, 2, -3}, query = 0;
    const int32_t labels[] = {0, 1, 1, 3};
    const double *scores =
        class_scores(fitted("knn", real_data(4, 1, values, labels)), real_data(1, 1, &query, NULL));
    const double expected[] = {0.25 / 3, 0.75, 0, 0.5 / 3};
    for (size_t label = 0; label < COUNT_OF(expected); label++)
        assert_near(scores[label], expected[label], 1e-15);
}

TEST(neighbours_at_distance_zero_decide)
{
    const double values[] = {2, 2, 2, 3, 3};
    const int32_t labels[] = {1, 0, 0, 1, 1};
    fsp_data *train = real_data(5, 1, values, labels);
    assert_near(answer("knn(k=5, vote=distance)", train, 2).confidence, 2.0 / 3, 1e-15);
    assert_int_equal(answer("knn(k=5, vote=distance)", train, 2).label, 0);
    assert_near(answer("knn", train, 2).confidence, 0.5, 1e-15);
    assert_int_equal(answer("knn", train, 2).label, 1);
    assert_near(answer("knn", train, 3).confidence, 1, 0);
}

TEST(the_largest_values_still_give_scores)
{
    const double values[] = {-1e100, 1e100};
    const int32_t labels[] = {0, 1};
    fsp_data *train = real_data(2, 1, values, labels);
    assert_near(answer("knn", train, 0).confidence, 0.5, 1e-15);
    assert_int_equal(answer("knn(k=2, vote=distance)", train, 1e100).label, 1);
}

TEST(points_far_from_the_origin_are_their_own_neighbours)
{
    const double values[] = {1e9, 1e9 + 1};
    const int32_t labels[] = {0, 1};
    fsp_data *data = real_data(2, 1, values, labels);
    assert_near(accuracy_on(fitted("knn", data), data), 1, 0);
}

TEST(scale_and_shift_change_no_prediction)
{
    fsp_data *train = blob_data(200, 12, 7, 0.5, 1), *test = blob_data(60, 12, 7, 0.5, 2);
    const char *pipelines[] = {"knn", "knn(k=4)", "knn(k=4, vote=distance)"};
    const double moves[][2] = {{1e-7, 0}, {1, 1e9}};
    for (size_t p = 0; p < COUNT_OF(pipelines); p++) {
        const fsp_prediction *plain = predicted(fitted(pipelines[p], train), test);
        for (size_t m = 0; m < COUNT_OF(moves); m++) {
            const fsp_prediction *moved =
                predicted(fitted(pipelines[p], moved_data(train, moves[m][0], moves[m][1])),
                          moved_data(test, moves[m][0], moves[m][1]));
            for (size_t i = 0; i < test->rows; i++)
                assert_int_equal(moved[i].label, plain[i].label);
        }
    }
}

TEST(too_large_a_k_uses_every_row_and_says_so)
{
    const double values[] = {0, 5, 6};
    const int32_t labels[] = {0, 1, 1};
    fsp_data *train = real_data(3, 1, values, labels);
    assert_near(answer("knn(k=9)", train, 0).confidence, 2.0 / 3, 1e-15);
    assert_contains(fitted("knn(k=9)", train)->fitted.links[0].state.note, "all of them vote");
}

TEST(one_class_is_refused)
{
    fsp_model *model;
    assert_fails(try_fit("knn", blob_data(4, 2, 1, 1, 1), &model), FSP_ERROR_DATA, "one class");
}

TEST(bytes_stay_bytes)
{
    const uint8_t bytes[] = {0, 255, 255, 0};
    const int32_t labels[] = {0, 1};
    fsp_data *data = table_data(
        (fsp_table){.rows = 2, .features = 2, .bytes = bytes, .labels = labels, .classes = 2});
    fsp_model *model = fitted("knn(metric=cosine)", data);
    assert_int_equal(fitted_array(model, 0, "rows")->type, ARRAY_BYTES);
    assert_near(accuracy_on(model, data), 1, 0);
}

static void check_rows_against_batch(const char *pipeline, const fsp_data *train)
{
    const fsp_model *model = fitted(pipeline, train);
    const fsp_data *test = blob_data(40, train->features, train->classes, 1, 2);
    const double *batch = class_scores(model, test);
    for (size_t i = 0; i < test->rows; i++) {
        fsp_data row = data_slice(test, i, 1);
        assert_memory_equal(class_scores(model, &row), batch + i * train->classes,
                            train->classes * sizeof *batch);
    }
}

TEST(a_row_alone_scores_as_it_does_in_a_batch)
{
    check_rows_against_batch("knn(metric=cosine)", blob_data(200, 50, 8, 1, 1));
    check_rows_against_batch("knn(k=5, vote=distance)", blob_data(200, 50, 8, 1, 1));
}

TEST(tall_narrow_rows_are_their_own_neighbours)
{
    fsp_data *data = blob_data(9000, 2, 2, 1, 1);
    assert_near(accuracy_on(fitted("knn", data), data), 1, 0);
}

TEST(candidates_score_as_they_do_alone)
{
    fsp_data *train = blob_data(120, 9, 6, 1, 1), *test = blob_data(30, 9, 6, 1, 2);
    const char *texts[] = {"knn(k=5)", "knn", "knn(k=3, metric=cosine)", "knn(k=2, vote=distance)"};
    enum { COUNT = COUNT_OF(texts) };
    const fsp_model *alone[COUNT];
    const step *steps[COUNT];
    for (size_t i = 0; i < COUNT; i++) {
        alone[i] = fitted(texts[i], train);
        steps[i] = alone[i]->fitted.links[0].step;
    }
    fsp_state states[COUNT] = {0};
    fsp_data outputs[COUNT];
    assert_ok(steps_fit(test_run(), steps, COUNT, 0, train, states));
    assert_ok(steps_apply(test_run(), steps, states, COUNT, test, outputs));
    for (size_t i = 0; i < COUNT; i++) {
        assert_ptr_equal(state_values(&states[i], "rows"), state_values(states, "rows"));
        assert_memory_equal(outputs[i].reals, class_scores(alone[i], test),
                            test->rows * train->classes * sizeof(double));
        arena_move(&test_run()->scratch, &states[i].memory);
    }
}

static fsp_model *saved_and_loaded(const fsp_model *model)
{
    const char *path = temporary_path("knn.fsp");
    fsp_model *loaded;
    assert_ok(fsp_model_save(test_context(), model, path));
    assert_ok(fsp_model_load(test_context(), path, &loaded));
    return loaded;
}

TEST(floats_stay_floats_and_sparse_rows_stay_sparse)
{
    table_pair pair = sparse_pair(60, 21, NULL, 1);
    const fsp_model *dense = fitted("knn", in_form(&pair.dense, VALUES_FLOATS, false));
    assert_int_equal(fitted_array(dense, 0, "rows")->type, ARRAY_FLOATS);
    const fsp_data *floats = in_form(&pair.dense, VALUES_FLOATS, true);
    const state_array *values = fitted_array(fitted("knn", floats), 0, "values");
    assert_int_equal(values->type, ARRAY_FLOATS);
    assert_int_equal(values->rows, data_stored(floats));
}

TEST(sparse_models_survive_saving_even_if_they_store_nothing)
{
    table_pair pair = sparse_pair(60, 21, blob_data(2, 21, 2, 1, 5)->reals, 1);
    const fsp_data *sets[] = {&pair.sparse,
                              in_form(moved_data(&pair.dense, 0, 0), VALUES_REALS, true)};
    for (size_t i = 0; i < COUNT_OF(sets); i++) {
        fsp_model *model = fitted("knn(k=3, vote=distance)", sets[i]),
                  *loaded = saved_and_loaded(model);
        assert_memory_equal(class_scores(loaded, &pair.dense), class_scores(model, &pair.dense),
                            pair.dense.rows * pair.dense.classes * sizeof(double));
        fsp_model_free(loaded);
    }
}

TEST(damaged_sparse_rows_are_refused_or_harmless)
{
    table_pair pair = sparse_pair(60, 21, blob_data(2, 21, 2, 1, 5)->reals, 1);
    const fsp_stage *stage = stage_named("knn");
    const fsp_state *sound = &fitted("knn", &pair.sparse)->fitted.links[0].state;
    for (size_t i = 0; i < sound->array_count * DAMAGES; i++) {
        fsp_state state = damaged_state(sound, i / DAMAGES, i % DAMAGES);
        fsp_status status = step_validate(test_run(), step_of("knn"), &state);
        arena_move(&test_run()->scratch, &state.memory);
        if (status != FSP_OK)
            continue;
        fsp_data output = data_reshaped(&pair.sparse, state.output);
        stage_candidate alone = {step_of("knn")->params, &state};
        assert_ok(stage->apply_many(test_run(), &alone, 1, &pair.sparse, &output));
        arena_move(&test_run()->scratch, &output.memory);
    }
    const char *rising[] = {"row_starts", "columns"};
    for (size_t i = 0; i < COUNT_OF(rising); i++) {
        fsp_state state = fitted("knn", &pair.sparse)->fitted.links[0].state;
        int32_t *values = state_find(&state, rising[i])->values;
        values[1] = i == 0 ? values[2] + 1 : values[0];
        assert_int_equal(stage->validate(test_run(), NULL, &state), FSP_ERROR_DATA);
    }
}

RUN_TESTS(TEST_CASE(floats_stay_floats_and_sparse_rows_stay_sparse),
          TEST_CASE(sparse_models_survive_saving_even_if_they_store_nothing),
          TEST_CASE(damaged_sparse_rows_are_refused_or_harmless),
          TEST_CASE(a_row_alone_scores_as_it_does_in_a_batch),
          TEST_CASE(tall_narrow_rows_are_their_own_neighbours),
          TEST_CASE(candidates_score_as_they_do_alone),
          TEST_CASE(a_tie_goes_to_the_nearest_member_whatever_the_classes_are_called),
          TEST_CASE(labels_alone_are_those_of_a_full_prediction),
          TEST_CASE(confidence_is_the_share_of_the_vote),
          TEST_CASE(one_neighbour_scores_by_margin_and_ranks_the_other_classes),
          TEST_CASE(neighbours_at_distance_zero_decide),
          TEST_CASE(the_largest_values_still_give_scores),
          TEST_CASE(points_far_from_the_origin_are_their_own_neighbours),
          TEST_CASE(scale_and_shift_change_no_prediction),
          TEST_CASE(too_large_a_k_uses_every_row_and_says_so), TEST_CASE(one_class_is_refused),
          TEST_CASE(bytes_stay_bytes))
