/* What every stage must do. Each stage in the registry is checked with its defaults, with each
 * other value of its choices and flags, and with each optional parameter given. An argument such
 * as 'pca*' picks tests by name. */
#include "pipeline/fit/step.h"
#include "registry/registry.h"
#include "support/contract.h"

#include <stdio.h>

#define CHECK(name) static void name(const fsp_stage *stage, const char *text)

/* Relative to the largest output. Kernels may work in single precision. */
static const double rounding = 1e-5;

/* Two solutions within a gap of 1e-4 of the optimum differ by about its square root. */
static double refit_tolerance(const fsp_stage *stage)
{
    for (size_t i = 0; i < params_count(stage->params); i++)
        if (strcmp(stage->params->entries[i].name, "tol") == 0)
            return 2e-2;
    return rounding;
}

static void assert_same(const fsp_data *actual, const fsp_data *expected, double tolerance)
{
    assert_int_equal(actual->rows, expected->rows);
    assert_int_equal(actual->features, expected->features);
    const double *got, *wanted;
    assert_ok(data_reals(test_run(), actual, &got));
    assert_ok(data_reals(test_run(), expected, &wanted));
    double largest = 0;
    for (size_t i = 0; i < expected->rows * expected->features; i++)
        largest = fmax(largest, fabs(wanted[i]));
    for (size_t i = 0; i < expected->rows * expected->features; i++)
        assert_near(got[i], wanted[i], tolerance * largest);
}

/* Class scores or features. Making them a data set checks that they are finite. */
static fsp_data *outputs(const fsp_model *model, const fsp_data *data)
{
    if (!chain_classifies(&model->fitted))
        return transformed(model, data);
    const double *scores = class_scores(model, data);
    for (size_t i = 0; i < data->rows; i++) {
        double sum = 0;
        for (size_t label = 0; label < model->classes; label++) {
            assert_true(scores[i * model->classes + label] >= 0);
            sum += scores[i * model->classes + label];
        }
        assert_near(sum, 1, 1e-9);
    }
    return real_data(data->rows, model->classes, scores, NULL);
}

static json_t *description(const fsp_model *model)
{
    char *json;
    assert_ok(fsp_model_describe(test_context(), model, &json));
    return keep_json(json);
}

static void assert_works_or_explains(const fsp_stage *stage, const char *text,
                                     const fsp_data *train)
{
    fsp_model *model;
    fsp_status status = try_fit(text, train, &model);
    if (status == FSP_OK)
        outputs(model, moved_data(train, 0.5, 3));
    else
        assert_fails(status, status == FSP_ERROR_USAGE ? status : FSP_ERROR_DATA, stage->name);
}

CHECK(describes_itself)
{
    assert_ptr_equal(stage_named(stage->name), stage);
    assert_true(stage->summary && *stage->summary);
    assert_false(stage->fit && stage->fit_many);
    assert_int_equal(!!stage->apply + !!stage->apply_many + !!stage->add_rows, 1);
    assert_true(stage->validate || !(stage->fit || stage->fit_many));
    assert_in_range(params_count(stage->params), 0, MOST_PARAMS);
    const step *given = step_of(text), *again = step_of(given->text);
    assert_string_equal(again->text, given->text);
    for (size_t i = 0; i < params_count(stage->params); i++) {
        const param *entry = &stage->params->entries[i];
        void *values = test_zeros(1, stage->params->size);
        assert_true(entry->help && *entry->help);
        assert_int_equal(entry->type == PARAM_CHOICE, entry->choices != NULL);
        if (entry->default_text)
            assert_ok(param_read(test_run(), entry, entry->default_text, values));
        else
            assert_fails(param_read(test_run(), entry, "0", values), FSP_ERROR_USAGE, entry->name);
        assert_near(param_number(entry, again->params), param_number(entry, given->params), 0);
    }
}

CHECK(never_sees_empty_or_nan_data)
{
    (void)text;
    fsp_table table = fsp_data_table(usual_data(stage, 1));
    fsp_data *data;
    ((double *)table.reals)[1] = NAN;
    assert_fails(fsp_data_new(test_context(), &table, &data), FSP_ERROR_DATA, "NaN");
    table.rows = 0;
    assert_fails(fsp_data_new(test_context(), &table, &data), FSP_ERROR_DATA, "empty");
}

CHECK(survives_constant_data)
{
    assert_works_or_explains(stage, text, moved_data(usual_data(stage, 1), 0, 0));
    assert_works_or_explains(stage, text, moved_data(usual_data(stage, 1), 0, 0.1));
    fsp_data *one_constant = usual_data(stage, 1);
    for (size_t i = 0; i < one_constant->rows; i++)
        ((double *)one_constant->reals)[i * one_constant->features] = 7;
    outputs(fitted(text, one_constant), usual_data(stage, 2));
}

CHECK(takes_one_class_unless_it_needs_labels)
{
    const fsp_data *train = stage_data(stage, 20, 3, 1, 1);
    if (stage->needs & FSP_NEEDS_LABELS)
        assert_fails(try_fit(text, train, NULL), FSP_ERROR_DATA, "one class");
    else
        outputs(fitted(text, train), train);
}

CHECK(never_predicts_a_class_without_rows)
{
    const fsp_data *train = usual_data(stage, 1);
    fsp_table table = fsp_data_table(train);
    for (size_t i = 0; i < table.rows; i++)
        ((int32_t *)table.labels)[i]++;
    table.classes += 2;
    table.class_names = NULL;
    const fsp_model *model = fitted(text, table_like(train, table));
    const fsp_data *test = usual_data(stage, 2);
    outputs(model, test);
    if (stage->role != STAGE_CLASSIFY)
        return;
    const fsp_prediction *predictions = predicted(model, test);
    for (size_t i = 0; i < test->rows; i++)
        assert_in_range(predictions[i].nearest, 1, table.classes - 2);
}

CHECK(takes_fewer_rows_than_features)
{
    outputs(fitted(text, stage_data(stage, 16, 7, 4, 1)), stage_data(stage, 8, 7, 4, 2));
    assert_works_or_explains(stage, text, stage_data(stage, 4, 7, 4, 1));
    assert_works_or_explains(stage, text, stage_data(stage, 1, 7, 1, 1));
}

CHECK(takes_one_feature)
{
    fsp_data *train = blob_data(24, 1, 3, 3, 1);
    if (stage->needs & FSP_NEEDS_NONNEGATIVE)
        train = moved_data(train, 1, 100);
    train->width = train->height = 1;
    train->embeddings = stage_data(stage, 24, 1, 3, 1)->embeddings;
    if (strcmp(text, stage->name) == 0 && !(stage->needs & FSP_NEEDS_IMAGES))
        outputs(fitted(text, train), train);
    else
        assert_works_or_explains(stage, text, train);
}

/* Most values are 0, some are negative unless they must be bytes or pixels, and one column and one
 * row are empty. */
static fsp_data *mostly_zeros(const fsp_stage *stage, uint64_t seed, bool signs)
{
    fsp_data *data = stage_data(stage, 60, 4, 3, seed);
    double *values = (double *)data->reals;
    for (size_t k = 0; k < data->rows * data->features; k++) {
        bool empty = k % data->features == 2 || k / data->features == 7;
        values[k] = empty || fabs(values[k] - 128) < 25 ? 0 : signs ? values[k] - 118 : values[k];
    }
    return data;
}

static void assert_forms_agree(const fsp_stage *stage, const char *text, const fsp_data *train,
                               const fsp_data *test, value_type type, bool sparse)
{
    fsp_model *model;
    if (try_fit(text, train, &model) != FSP_OK) {
        assert_true(sparse); /* such as counts that are negative */
        assert_int_not_equal(try_fit(text, in_form(train, type, sparse), NULL), FSP_OK);
        return;
    }
    const fsp_data *expected = outputs(model, test);
    assert_same(outputs(model, in_form(test, type, sparse)), expected, rounding);
    assert_same(outputs(fitted(text, in_form(train, type, sparse)), test), expected,
                refit_tolerance(stage));
}

CHECK(treats_every_form_alike)
{
    for (value_type type = VALUES_REALS; type <= VALUES_BYTES; type++) {
        if (type != VALUES_REALS)
            assert_forms_agree(stage, text, usual_data(stage, 1), usual_data(stage, 2), type,
                               false);
        bool signs =
            type == VALUES_REALS && !(stage->needs & (FSP_NEEDS_IMAGES | FSP_NEEDS_NONNEGATIVE));
        assert_forms_agree(stage, text, mostly_zeros(stage, 1, signs),
                           mostly_zeros(stage, 2, signs), type, true);
    }
}

CHECK(takes_sparse_data_that_is_centred)
{
    const char *pipeline = test_format("standardize | %s", text);
    assert_forms_agree(stage, pipeline, mostly_zeros(stage, 1, false),
                       mostly_zeros(stage, 2, false), VALUES_REALS, true);
}

CHECK(refuses_negative_values_only_if_it_says_so)
{
    const fsp_data *counts = usual_data(stage, 1);
    fsp_data *one_negative = usual_data(stage, 1);
    ((double *)one_negative->reals)[counts->rows * counts->features - 1] = -0.5;
    const fsp_model *model = fitted(text, counts);
    for (int sparse = 0; sparse < 2; sparse++) {
        const fsp_data *data = in_form(one_negative, VALUES_FLOATS, sparse);
        if (stage->needs & FSP_NEEDS_NONNEGATIVE) {
            assert_fails(try_fit(text, data, NULL), FSP_ERROR_DATA, "no negative values");
            assert_fails(try_using(model, data), FSP_ERROR_DATA, "has -0.5");
        } else {
            assert_ok(try_using(model, data));
        }
    }
}

/* Features 0 and 2 become categories whose values are a, b, c, d or missing. `spelling` gives the
 * order of the levels, a letter each. */
static fsp_data *with_categories(const fsp_stage *stage, uint64_t seed, const char *spelling)
{
    const fsp_data *numbers = usual_data(stage, seed);
    fsp_table table = fsp_data_table(numbers);
    const char **names = test_zeros(strlen(spelling), sizeof *names);
    for (size_t k = 0; spelling[k]; k++)
        names[k] = test_format("%c", spelling[k]);
    fsp_levels *categories = test_zeros(table.features, sizeof *categories);
    for (size_t j = 0; j <= 2; j += 2) {
        categories[j] = (fsp_levels){strlen(spelling), names};
        for (size_t i = 0; i < table.rows; i++) {
            double *value = (double *)table.reals + i * table.features + j;
            const char *level = strchr(spelling, 'a' + (int)*value / 16 % 4);
            *value = i % 9 == j ? NAN : (double)(level - spelling);
        }
    }
    table.categories = categories;
    table.width = table.height = 0;
    return table_like(numbers, table);
}

CHECK(takes_categories_by_their_names)
{
    const fsp_data *train = with_categories(stage, 1, "abcd"),
                   *test = with_categories(stage, 2, "abcd");
    if (stage->needs & FSP_NEEDS_IMAGES) {
        assert_fails(try_fit(text, train, NULL), FSP_ERROR_DATA, "must be images");
        return;
    }
    fsp_model *model = fitted(text, train), *loaded;
    const fsp_data *expected = outputs(model, test);
    assert_null(expected->categories);
    assert_same(outputs(model, with_categories(stage, 2, "cadb")), expected, 0);
    assert_ok(fsp_model_save(test_context(), model, temporary_path("model")));
    assert_ok(fsp_model_load(test_context(), temporary_path("model"), &loaded));
    assert_same(outputs(keep_model(loaded), test), expected, 0);
    assert_true(json_equal(description(loaded), description(model)));
}

CHECK(learns_nothing_from_a_level_without_rows)
{
    if (stage->needs & FSP_NEEDS_IMAGES)
        return;
    const fsp_data *test = with_categories(stage, 2, "abcd");
    assert_same(outputs(fitted(text, with_categories(stage, 1, "xdbyac")), test),
                outputs(fitted(text, with_categories(stage, 1, "abcd")), test), 0);
}

CHECK(treats_a_row_as_in_a_batch)
{
    const fsp_data *test = usual_data(stage, 2);
    const fsp_model *model = fitted(text, usual_data(stage, 1));
    const fsp_data *batch = outputs(model, test);
    for (size_t i = 0; i < test->rows; i++) {
        fsp_data row = data_slice(test, i, 1), expected = data_slice(batch, i, 1);
        assert_same(outputs(model, &row), &expected, rounding);
    }
}

CHECK(fits_candidates_together_as_alone)
{
    const fsp_data *train = usual_data(stage, 1), *test = usual_data(stage, 2);
    settings all = settings_near(stage, text);
    const step **steps = test_zeros(all.count, sizeof *steps);
    fsp_state *states = test_zeros(all.count, sizeof *states);
    fsp_data *together = test_zeros(all.count, sizeof *together);
    const fsp_model **alone = test_zeros(all.count, sizeof *alone);
    size_t count = 0;
    for (size_t i = 0; i < all.count; i++)
        if (try_fit(all.texts[i], train, (fsp_model **)&alone[count]) == FSP_OK)
            steps[count++] = step_of(all.texts[i]);
    assert_true(count > 0);

    fsp_status status = steps_fit(test_run(), steps, count, 0, train, states);
    for (size_t i = 0; i < count; i++)
        arena_move(&test_run()->scratch, &states[i].memory);
    assert_ok(status);
    assert_ok(steps_apply(test_run(), steps, states, count, test, together));
    for (size_t i = 0; i < count; i++)
        assert_same(&together[i], outputs(alone[i], test), refit_tolerance(stage));
}

CHECK(is_the_same_after_save_and_load)
{
    const fsp_data *test = usual_data(stage, 2);
    fsp_model *model = fitted(text, usual_data(stage, 1)), *loaded;
    assert_ok(fsp_model_save(test_context(), model, temporary_path("model")));
    assert_ok(fsp_model_load(test_context(), temporary_path("model"), &loaded));
    assert_same(outputs(keep_model(loaded), test), outputs(model, test), 0);
    assert_true(json_equal(description(loaded), description(model)));
}

CHECK(is_the_same_on_two_threads)
{
    const fsp_data *train = stage_data(stage, 400, 16, 4, 1);
    const fsp_data *expected = outputs(fitted(text, train), train);
    fsp_context_set_threads(test_context(), 2);
    assert_same(outputs(fitted(text, train), train), expected, refit_tolerance(stage));
}

static fsp_status fit_and_use(const fsp_spec *spec, const fsp_data *data)
{
    fsp_model *model;
    fsp_status status = fsp_fit(test_context(), spec, data, NULL, &model);
    if (status == FSP_OK)
        status = try_using(model, data);
    fsp_model_free(model);
    return status;
}

CHECK(reports_each_failed_allocation)
{
    const fsp_spec *spec = spec_of(text);
    const fsp_data *shapes[] = {
        usual_data(stage, 1), as_bytes(stage_data(stage, 16, 5, 4, 1)),
        in_form(stage_data(stage, 16, 3, 4, 1), VALUES_FLOATS, stage->takes & TAKES_SPARSE),
        stage->needs & FSP_NEEDS_IMAGES ? NULL : with_categories(stage, 1, "abcd")};
    for (size_t i = 0; i < COUNT_OF(shapes) && shapes[i]; i++)
        for (long successes = 0;; successes++) {
            fail_allocation_after(successes);
            fsp_status status = fit_and_use(spec, shapes[i]);
            if (!fail_allocation_after(-1)) {
                assert_ok(status);
                break;
            }
            assert_fails(status, FSP_ERROR_MEMORY, "memory");
        }
}

static bool count_down(void *polls_left)
{
    return --*(long *)polls_left < 0;
}

CHECK(stops_when_cancelled)
{
    const fsp_spec *spec = spec_of(text);
    const fsp_data *train = usual_data(stage, 1);
    static long polls_left;
    fsp_context_set_callbacks(test_context(),
                              &(fsp_callbacks){.cancelled = count_down, .user = &polls_left});
    for (long polls = 0;; polls += 1 + polls / 4) {
        polls_left = polls;
        fsp_status status = fit_and_use(spec, train);
        assert_int_equal(status, polls_left < 0 ? FSP_CANCELLED : FSP_OK);
        if (status == FSP_OK) {
            assert_true(polls > 0);
            return;
        }
    }
}

/* Under the sanitizers, a read outside an array ends the test. */
CHECK(refuses_or_survives_a_damaged_state)
{
    const fsp_data *data = usual_data(stage, 1);
    fsp_model model = *fitted(text, data);
    const chain_link sound = model.fitted.links[0];
    for (size_t array = 0; array < sound.state.array_count; array++)
        for (size_t damage = 0; damage < DAMAGES; damage++) {
            chain_link link = {sound.step, damaged_state(&sound.state, array, damage)};
            model.fitted.links = &link;
            fsp_status status = step_validate(test_run(), link.step, &link.state);
            arena_move(&test_run()->scratch, &link.state.memory);
            if (status != FSP_OK) {
                assert_fails(status, FSP_ERROR_DATA, stage->name);
                continue;
            }
            description(&model);
            status = try_using(&model, data);
            assert_true(status == FSP_OK || status == FSP_ERROR_DATA);
        }
}

typedef struct check {
    const char *name;
    void (*body)(const fsp_stage *stage, const char *text);
} check;

#define LISTED(name)                                                                               \
    {                                                                                              \
#name, name                                                                                \
    }
static const check checks[] = {
    LISTED(describes_itself),
    LISTED(never_sees_empty_or_nan_data),
    LISTED(survives_constant_data),
    LISTED(takes_one_class_unless_it_needs_labels),
    LISTED(never_predicts_a_class_without_rows),
    LISTED(takes_fewer_rows_than_features),
    LISTED(takes_one_feature),
    LISTED(treats_every_form_alike),
    LISTED(takes_sparse_data_that_is_centred),
    LISTED(refuses_negative_values_only_if_it_says_so),
    LISTED(takes_categories_by_their_names),
    LISTED(learns_nothing_from_a_level_without_rows),
    LISTED(treats_a_row_as_in_a_batch),
    LISTED(fits_candidates_together_as_alone),
    LISTED(is_the_same_after_save_and_load),
    LISTED(is_the_same_on_two_threads),
    LISTED(reports_each_failed_allocation),
    LISTED(stops_when_cancelled),
    LISTED(refuses_or_survives_a_damaged_state),
};

typedef struct trial {
    const check *which;
    const fsp_stage *stage;
    const char *text;
    char name[2 * SETTING_SIZE];
} trial;

static void run_trial(void **state)
{
    const trial *one = *state;
    fsp_context_set_threads(test_context(), 1);
    test_run()->threads = 1;
    one->which->body(one->stage, one->text);
}

static int check_setting(const fsp_stage *stage, const char *text)
{
    trial trials[COUNT_OF(checks)];
    struct CMUnitTest tests[COUNT_OF(checks)];
    for (size_t i = 0; i < COUNT_OF(checks); i++) {
        trials[i] = (trial){.which = &checks[i], .stage = stage, .text = text};
        snprintf(trials[i].name, sizeof trials[i].name, "%s %s", text, checks[i].name);
        tests[i] =
            (struct CMUnitTest){trials[i].name, run_trial, test_setup, test_teardown, &trials[i]};
    }
    return cmocka_run_group_tests_name(text, tests, NULL, NULL);
}

int main(int count, char **arguments)
{
    if (count > 1)
        cmocka_set_test_filter(arguments[1]);
    int failures = 0;
    for (const fsp_stage *const *stage = stage_registry; *stage; stage++) {
        settings all = settings_of(*stage);
        for (size_t i = 0; i < all.count; i++)
            failures += check_setting(*stage, all.texts[i]);
    }
    return failures != 0;
}
