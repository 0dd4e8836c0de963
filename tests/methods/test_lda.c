#include "support/support.h"

#include "linalg/linalg.h"
#include "registry/registry.h"

static const char *const variants[] = {"lda", "lda(shrinkage=0)", "lda(method=fisherfaces)"};

typedef struct scatters {
    matrix within, between;
} scatters;

static matrix zero_matrix(size_t rows, size_t columns)
{
    return matrix_of(test_zeros(rows * columns, sizeof(double)), rows, columns);
}

/* Straight from their definitions. */
static scatters scatters_of(const double *values, size_t features, const fsp_data *labelled)
{
    matrix means = zero_matrix(labelled->classes + 1, features);
    double *sizes = test_zeros(labelled->classes, sizeof *sizes);
    double *overall = matrix_row(means, labelled->classes);
    for (size_t i = 0; i < labelled->rows; i++)
        sizes[labelled->labels[i]]++;
    for (size_t i = 0; i < labelled->rows * features; i++) {
        int32_t label = labelled->labels[i / features];
        matrix_row(means, label)[i % features] += values[i] / sizes[label];
        overall[i % features] += values[i] / (double)labelled->rows;
    }
    scatters result = {zero_matrix(features, features), zero_matrix(features, features)};
    for (size_t i = 0; i < labelled->rows; i++) {
        const double *row = values + i * features, *mean = matrix_row(means, labelled->labels[i]);
        for (size_t a = 0; a < features; a++)
            for (size_t b = 0; b < features; b++) {
                matrix_row(result.within, a)[b] += (row[a] - mean[a]) * (row[b] - mean[b]);
                matrix_row(result.between, a)[b] += (mean[a] - overall[a]) * (mean[b] - overall[b]);
            }
    }
    return result;
}

static matrix product_of(matrix a, matrix b)
{
    matrix product = zero_matrix(a.rows, b.transposed ? b.rows : b.columns);
    matrix_multiply(test_run(), 1, a, b, 0, product);
    return product;
}

static matrix directions_of(const char *pipeline, const fsp_data *data)
{
    const state_array *array = fitted_array(fitted(pipeline, data), 0, "components");
    return matrix_of(array->values, array->rows, array->columns);
}

/* Each direction solves Sb w = ratio Sw w, and the ratios fall. Returns W Sw W'. */
static matrix check_generalised_eigenvectors(matrix directions, scatters scatter)
{
    matrix between = product_of(directions, scatter.between);
    matrix within = product_of(directions, scatter.within);
    matrix above = product_of(between, transposed(directions));
    matrix below = product_of(within, transposed(directions));
    double previous = INFINITY;
    for (size_t k = 0; k < directions.rows; k++) {
        double ratio = matrix_row(above, k)[k] / matrix_row(below, k)[k];
        assert_true(ratio > 1e-6 && ratio < previous);
        previous = ratio;
        for (size_t j = 0; j < directions.columns; j++)
            assert_near(matrix_row(between, k)[j] / ratio, matrix_row(within, k)[j], 1e-4);
    }
    return below;
}

static void check_shrunk(const fsp_data *data, double shrinkage, size_t rank, size_t outputs)
{
    scatters scatter = scatters_of(data->reals, data->features, data);
    double trace = 0;
    for (size_t j = 0; j < data->features; j++)
        trace += matrix_row(scatter.within, j)[j];
    for (size_t j = 0; j < data->features; j++)
        matrix_row(scatter.within, j)[j] += shrinkage * trace / (double)rank;
    matrix directions =
        directions_of(test_format("lda(shrinkage=%g, scale=none)", shrinkage), data);
    assert_int_equal(directions.rows, outputs);
    matrix within = check_generalised_eigenvectors(directions, scatter);
    for (size_t i = 0; i < outputs * outputs; i++)
        assert_near(within.values[i] / (double)data->rows, i % (outputs + 1) == 0, 1e-7);
}

TEST(shrunk_directions_solve_the_generalised_eigenproblem)
{
    check_shrunk(blob_data(23, 60, 5, 1, 1), 0.3, 22, 4);
    check_shrunk(blob_data(103, 7, 4, 1, 2), 2, 7, 3);
    check_shrunk(blob_data(103, 7, 4, 1, 2), 0, 7, 3);
    check_shrunk(blob_data(200, 3, 30, 1, 3), 0.3, 3, 3);
    check_shrunk(blob_data(7000, 20, 3, 1, 4), 0.3, 20, 2);
}

TEST(the_ridge_follows_the_rank_under_constant_columns_and_repeated_rows)
{
    fsp_data *tall = blob_data(50, 6, 3, 1, 1), *wide = blob_data(18, 40, 3, 1, 2);
    for (size_t i = 0; i < tall->rows; i++)
        ((double *)tall->reals)[i * 6 + 2] = 0.1;
    check_shrunk(tall, 0.3, 5, 2);
    assert_near(directions_of("lda(shrinkage=0)", tall).values[2], 0, 0);
    memcpy((double *)wide->reals, wide->reals + 12 * 40, sizeof(double) * 6 * 40);
    check_shrunk(wide, 0.3, 11, 2);
}

TEST(fisherfaces_are_unit_directions_of_lda_on_the_principal_axes)
{
    const fsp_data *data = blob_data(23, 60, 5, 1, 1);
    matrix axes = directions_of("pca(components=18)", data);
    matrix reduced = product_of(matrix_of(data->reals, 23, 60), transposed(axes));
    matrix directions =
        product_of(directions_of("lda(method=fisherfaces)", data), transposed(axes));
    assert_int_equal(directions.rows, 4);
    check_generalised_eigenvectors(directions, scatters_of(reduced.values, 18, data));
    matrix lengths = product_of(directions, transposed(directions));
    for (size_t k = 0; k < lengths.rows; k++)
        assert_near(matrix_row(lengths, k)[k], 1, 1e-10);
}

TEST(candidates_fitted_together_equal_those_fitted_alone)
{
    const fsp_data *data = blob_data(23, 60, 5, 1, 1);
    const char *const texts[][MOST_PARAMS] = {
        {"1", "2"}, {NULL, NULL, "fisherfaces"}, {"0.1"}, {"1", "3"}, {"0.1", "1"}};
    const fsp_stage *stage = stage_named("lda");
    stage_candidate candidates[COUNT_OF(texts)];
    fsp_state states[COUNT_OF(texts)];
    for (size_t i = 0; i < COUNT_OF(texts); i++) {
        void *params = test_zeros(1, stage->params->size);
        assert_ok(params_read(test_run(), stage->params, texts[i], params));
        states[i] = (fsp_state){.input = data_form_of(data), .classes = data->classes};
        candidates[i] = (stage_candidate){params, &states[i]};
    }
    assert_ok(stage->fit_many(test_run(), candidates, COUNT_OF(texts), data));
    for (size_t i = 0; i < COUNT_OF(texts); i++) {
        text_builder text = text_in(&test_run()->scratch);
        assert_ok(params_write(test_run(), stage->params, candidates[i].params, &text));
        matrix alone = directions_of(test_format("lda(%s)", text.characters), data);
        const state_array *together = state_find(&states[i], "components");
        assert_int_equal(together->rows, alone.rows);
        for (size_t j = 0; j < alone.rows * alone.columns; j++)
            assert_near(((const double *)together->values)[j], alone.values[j], 1e-10);
        arena_free(&states[i].memory);
    }
}

static void check_all_recognised(const fsp_data *train, const fsp_data *test)
{
    for (size_t v = 0; v < COUNT_OF(variants); v++)
        assert_near(accuracy_on(fitted(test_format("%s | knn(k=1)", variants[v]), train), test), 1,
                    0);
}

TEST(five_people_with_six_photos_or_one_each_are_recognised)
{
    for (size_t photos = 5; photos <= 6; photos++)
        check_all_recognised(blob_data(photos, 100, 5, 3, 1), blob_data(20, 100, 5, 3, 2));
}

TEST(classes_without_scatter_are_told_apart)
{
    const fsp_data *data = real_data(3, 1, (const double[]){0, 1, 1}, (const int32_t[]){0, 1, 1});
    check_all_recognised(data, data);
}

TEST(classes_without_rows_are_ignored)
{
    const double values[] = {0, 1, 1, 3, 8, 2, 9, 0};
    const fsp_data *data = real_data(4, 2, values, (const int32_t[]){1, 1, 4, 4});
    check_shrunk(data, 0.3, 2, 1);
    check_shrunk(real_data(4, 9, blob_data(4, 9, 1, 0, 1)->reals, data->labels), 0.3, 3, 1);
    check_all_recognised(data, data);
}

TEST(scale_and_shift_change_nothing)
{
    for (size_t features = 8; features < 100; features *= 8) {
        const fsp_data *data = blob_data(30, features, 4, 1, 1);
        const double *expected = transformed(fitted("lda", data), data)->reals;
        const fsp_data *moved[] = {moved_data(data, 1e-7, 0), moved_data(data, 1, 1e9)};
        for (size_t m = 0; m < COUNT_OF(moved); m++) {
            const double *actual = transformed(fitted("lda", moved[m]), moved[m])->reals;
            for (size_t i = 0; i < 3 * data->rows; i++)
                assert_near(actual[i], expected[i], 1e-4);
        }
    }
}

TEST(constant_data_gives_zero)
{
    for (size_t features = 2; features < 100; features *= 10)
        for (size_t v = 0; v < COUNT_OF(variants); v++) {
            const fsp_data *data = blob_data(9, features, 3, 1, 1);
            const fsp_model *model = fitted(variants[v], moved_data(data, 0, 0.1));
            assert_contains(model->fitted.links[0].state.note, "means are equal");
            assert_near(transformed(model, data)->reals[0], 0, 0);
        }
}

TEST(too_many_components_and_one_class_are_explained)
{
    const fsp_data *data = blob_data(20, 6, 3, 1, 1);
    assert_contains(fitted("lda(components=4)", data)->fitted.links[0].state.note,
                    "fewer components");
    fsp_model *model;
    assert_fails(try_fit("lda(components=7)", data, &model), FSP_ERROR_DATA,
                 "7 components, but there are only 6");
    assert_fails(try_fit("lda", blob_data(20, 6, 1, 1, 1), &model), FSP_ERROR_DATA, "class");
}

RUN_TESTS(TEST_CASE(shrunk_directions_solve_the_generalised_eigenproblem),
          TEST_CASE(the_ridge_follows_the_rank_under_constant_columns_and_repeated_rows),
          TEST_CASE(fisherfaces_are_unit_directions_of_lda_on_the_principal_axes),
          TEST_CASE(candidates_fitted_together_equal_those_fitted_alone),
          TEST_CASE(five_people_with_six_photos_or_one_each_are_recognised),
          TEST_CASE(classes_without_scatter_are_told_apart),
          TEST_CASE(classes_without_rows_are_ignored), TEST_CASE(scale_and_shift_change_nothing),
          TEST_CASE(constant_data_gives_zero),
          TEST_CASE(too_many_components_and_one_class_are_explained))
