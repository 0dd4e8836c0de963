#include "methods/classify/svm/confidence.h"
#include "solvers/svm/coordinate_ascent.h"
#include "support/support.h"

static double plain_kernel(matrix rows, double gamma, size_t a, size_t b)
{
    double sum = 0;
    for (size_t j = 0; j < rows.columns; j++) {
        double x = matrix_row(rows, a)[j], z = matrix_row(rows, b)[j];
        sum += gamma > 0 ? (x - z) * (x - z) : x * z;
    }
    return gamma > 0 ? exp(-gamma * sum) : sum;
}

static svm_kernel kernel_on(const fsp_data *data, double gamma)
{
    svm_points *points = test_zeros(1, sizeof *points);
    assert_ok(svm_points_of(test_run(), data, points));
    return (svm_kernel){points, gamma};
}

/* The first `count` rows of two alternating classes, with unequal costs. */
static svm_problem problem_of(size_t count, double cost)
{
    svm_problem problem;
    assert_ok(svm_problem_new(test_run(), count, &problem));
    for (size_t i = 0; i < count; i++) {
        problem.rows[i] = i;
        problem.limits[i] = (i % 2 ? -cost : cost) * (double)(1 + i % 3);
    }
    return problem;
}

static double plain_decision(svm_kernel kernel, const svm_problem *problem, size_t row)
{
    double sum = 0;
    for (size_t j = 0; j < problem->count; j++)
        if (problem->coefficients[j] != 0)
            sum += problem->coefficients[j] *
                   plain_kernel(kernel.points->rows, kernel.gamma, row, problem->rows[j]);
    return sum;
}

static void check_optimal(size_t rows, size_t features, double spread, double gamma)
{
    const double tolerance = 1e-5;
    svm_kernel kernel = kernel_on(blob_data(rows, features, 2, spread, 1), gamma);
    svm_problem problem = problem_of(rows, 2);
    svm_outcome outcome;
    assert_ok(svm_solve(test_run(), kernel, tolerance, &problem, &outcome));
    assert_true(outcome.converged);
    double balance = 0, mass = 0, norm = 0, loss = 0;
    for (size_t i = 0; i < rows; i++) {
        double y = i % 2 ? -1 : 1, alpha = y * problem.coefficients[i];
        double cost = fabs(problem.limits[i]), decision = plain_decision(kernel, &problem, i);
        double margin = y * (decision + outcome.bias);
        assert_true(alpha >= 0 && alpha <= cost);
        assert_true(alpha == cost || margin >= 1 - tolerance);
        assert_true(alpha == 0 || margin <= 1 + tolerance);
        balance += y * alpha;
        mass += alpha;
        norm += y * alpha * decision;
        loss += cost * fmax(0, 1 - margin);
    }
    double dual = mass - norm / 2;
    assert_near(balance, 0, 1e-9);
    assert_near(outcome.objective, dual, 1e-8 * dual);
    assert_near(norm / 2 + loss, dual, 1e-4 * dual);
}

/* Whole, in parts with stored products, in parts without them, and in parts of parts. */
TEST(meets_the_optimality_conditions_and_closes_the_gap)
{
    for (int gamma = 0; gamma < 2; gamma++) {
        check_optimal(61, 5, 0.5, gamma);
        check_optimal(301, 80, 0.1, gamma);
        check_optimal(900, 6, 0.5, gamma);
        check_optimal(6200, 4, 2.5, gamma);
    }
}

/* Sequential minimal optimisation alone needs millions of moves for these. */
TEST(a_linear_machine_settles_on_overlapping_classes_of_large_scale)
{
    const size_t shapes[][2] = {{400, 60}, {200, 70}, {1500, 3}};
    for (size_t s = 0; s < COUNT_OF(shapes); s++) {
        svm_kernel kernel = kernel_on(blob_data(shapes[s][0], shapes[s][1], 2, 0.02, 1), 0);
        svm_problem problem = problem_of(shapes[s][0], 1e4);
        svm_outcome outcome;
        assert_ok(svm_solve(test_run(), kernel, 1e-6, &problem, &outcome));
        assert_true(outcome.converged);
        assert_true(outcome.iterations < 20 * problem.count);
        double balance = 0, primal = 0;
        for (size_t i = 0; i < problem.count; i++) {
            double decision = plain_decision(kernel, &problem, i), cost = fabs(problem.limits[i]);
            double y = svm_label(&problem, i), alpha = y * problem.coefficients[i];
            assert_true(alpha >= 0 && alpha <= cost);
            balance += y * alpha;
            primal += y * alpha * decision / 2 + cost * fmax(0, 1 - y * (decision + outcome.bias));
        }
        assert_near(balance, 0, 1e-6);
        assert_near(primal, outcome.objective, 1e-5 * primal);
    }
}

TEST(estimates_the_margin_of_a_row_left_out)
{
    enum { ROWS = 40 };
    svm_kernel kernel = kernel_on(blob_data(ROWS, 300, 2, 0.15, 1), 0.02);
    svm_problem all = problem_of(ROWS, 1000), others = problem_of(ROWS - 1, 1000);
    svm_outcome with, without;
    assert_ok(svm_solve(test_run(), kernel, 1e-8, &all, &with));
    assert_ok(svm_solve(test_run(), kernel, 1e-8, &others, &without));
    size_t last = ROWS - 1;
    double guess, margin = -(plain_decision(kernel, &others, last) + without.bias);
    assert_ok(
        svm_left_out_margins(test_run(), kernel, &all, with.bias, (row_list){&last, 1}, &guess));
    assert_true(margin < 0.8);
    assert_near(guess, margin, 0.01);
}

TEST(gives_confidences_near_the_accuracy_on_new_rows)
{
    const struct {
        size_t rows, features, classes;
        double spread;
    } shapes[] = {{200, 300, 2, 0.1}, {200, 100, 5, 0.25}, {900, 5, 3, 0.7}};
    for (size_t i = 0; i < 2 * COUNT_OF(shapes); i++) {
        size_t features = shapes[i / 2].features, classes = shapes[i / 2].classes;
        const fsp_model *model =
            fitted(i % 2 ? "svm" : "svm(kernel=linear)",
                   blob_data(shapes[i / 2].rows, features, classes, shapes[i / 2].spread, 1));
        const fsp_data *test = blob_data(1000, features, classes, shapes[i / 2].spread, 2);
        const fsp_prediction *predictions = predicted(model, test);
        double confidence = 0;
        for (size_t row = 0; row < test->rows; row++)
            confidence += predictions[row].confidence / (double)test->rows;
        assert_near(confidence, accuracy_on(model, test), 0.08);
    }
}

TEST(predicts_the_class_with_most_wins)
{
    size_t wins[3];
    double scores[3];
    svm_scores((double[]){0.01, 0.01, 5}, 3, 3, wins, scores);
    assert_true(scores[0] > scores[1] && scores[1] > scores[2]);
}

static void assert_same_scores(const fsp_model *a, const fsp_data *for_a, const fsp_model *b,
                               const fsp_data *for_b, double tolerance)
{
    const double *first = class_scores(a, for_a), *second = class_scores(b, for_b);
    for (size_t i = 0; i < for_a->rows * a->classes; i++)
        assert_near(first[i], second[i], tolerance);
}

TEST(takes_gamma_from_the_variance_of_all_values_at_any_scale)
{
    const fsp_data *data = blob_data(90, 4, 3, 1, 1);
    double sum = 0, squares = 0, count = 90 * 4;
    for (size_t i = 0; i < data->rows * data->features; i++) {
        sum += data->reals[i];
        squares += data->reals[i] * data->reals[i];
    }
    double gamma = 1 / (4 * (squares / count - sum * sum / count / count));
    const fsp_model *given = fitted(test_format("svm(gamma=%.17g, tol=1e-9)", gamma), data);
    const double scales[] = {1, 1e-200, 1e90};
    for (size_t i = 0; i < COUNT_OF(scales); i++) {
        const fsp_data *moved = moved_data(data, scales[i], 1000 * scales[i]);
        assert_same_scores(fitted("svm(tol=1e-9)", moved), moved, given, data, 1e-4);
    }
}

TEST(counts_a_weight_as_so_many_rows)
{
    const fsp_data *data = blob_data(60, 3, 3, 1, 1);
    fsp_table table = fsp_data_table(data);
    double weights[60];
    size_t rows[120], count = 0;
    for (size_t i = 0; i < 60; i++) {
        weights[i] = (double)(i % 4);
        for (size_t copy = 0; copy < i % 4; copy++)
            rows[count++] = i;
    }
    table.weights = weights;
    fsp_data repeated;
    assert_ok(data_take_rows(test_run(), data, rows, count, &repeated));
    const char *text = "svm(gamma=0.3, tol=1e-8)";
    assert_near(fitted_number(fitted(text, table_data(table)), 0, "objective"),
                fitted_number(fitted(text, &repeated), 0, "objective"), 1e-6);
}

/* Points at 0 and 4 give w = 1/2, unless the cost holds both multipliers below 1/8. */
TEST(speaks_of_the_data_in_its_own_units)
{
    const fsp_data *data = real_data(2, 1, (double[]){0, 4}, (int32_t[]){0, 1});
    assert_near(fitted_number(fitted("svm(kernel=linear)", data), 0, "objective"), 0.125, 1e-12);
    assert_near(fitted_number(fitted("svm(kernel=linear, c=0.1)", data), 0, "objective"),
                0.2 - 0.4 * 0.4 / 2, 1e-12);
}

TEST(stores_weights_or_vectors_whichever_are_fewer)
{
    const fsp_data *few = blob_data(90, 20, 3, 3, 1), *many = blob_data(36, 20, 12, 3, 1);
    const fsp_model *collapsed = fitted("svm(kernel=linear)", few);
    const fsp_model *shared = fitted("svm(kernel=linear)", many);
    assert_int_equal(fitted_array(collapsed, 0, "weights")->rows, 3);
    assert_in_range(fitted_array(shared, 0, "vectors")->rows, 12, 36);
    assert_near(accuracy_on(collapsed, blob_data(90, 20, 3, 3, 2)), 1, 0);
    assert_near(accuracy_on(shared, blob_data(90, 20, 12, 3, 2)), 1, 0);
}

/* About one value in ten is stored, and every row stores the first column, far from 0. */
static fsp_data *word_counts(size_t rows, size_t features, size_t classes)
{
    fsp_data *data = blob_data(rows, features, classes, 0.4, 1);
    double *values = (double *)data->reals, *weights = test_zeros(rows, sizeof *weights);
    for (size_t k = 0; k < rows * features; k++)
        values[k] = (values[k] > 1.3 ? floor(values[k]) : 0) + (k % features ? 0 : 1e6);
    for (size_t i = 0; i < rows; i++)
        weights[i] = (double)(i % 7) / 3;
    data->weights = weights;
    return data;
}

static void check_sparse_machine(const char *before, double c, const fsp_data *dense)
{
    const char *text = test_format("%ssvm(kernel=linear, c=%g, tol=1e-8)", before, c);
    const fsp_data *sparse = in_form(dense, VALUES_FLOATS, true);
    const fsp_model *expected = fitted(text, dense), *model = fitted(text, sparse);
    size_t last = model->fitted.length - 1;
    double objective = fitted_number(expected, last, "objective");
    assert_near(fitted_number(model, last, "objective"), objective, 1e-6 * objective);
    const state_array *weights = fitted_array(model, last, "weights");
    const double *known = fitted_array(expected, last, "weights")->values;
    for (size_t k = 0; k < weights->rows * weights->columns; k++)
        assert_near(((const double *)weights->values)[k], known[k], 1e-4);
    const double *scores = class_scores(model, sparse), *wanted = class_scores(expected, dense);
    for (size_t k = 0; k < dense->rows * dense->classes; k++)
        assert_near(scores[k], wanted[k], 1e-3);
    assert_null(model->fitted.links[last].state.note);
}

TEST(sparse_rows_give_the_machine_of_dense_ones)
{
    check_sparse_machine("", 1, word_counts(600, 900, 3));
    check_sparse_machine("", 0.3, word_counts(1200, 40, 2));
    check_sparse_machine("", 1e-4, word_counts(500, 100, 2));
    check_sparse_machine("standardize | ", 0.02, word_counts(700, 150, 3));
}

TEST(coordinate_ascent_alone_nearly_closes_the_gap)
{
    const fsp_data *dense = word_counts(800, 500, 2);
    svm_problem problem = problem_of(dense->rows, 2), exact = problem_of(dense->rows, 2);
    svm_outcome outcome;
    size_t moves = 0;
    memset(problem.coefficients, 0, problem.count * sizeof *problem.coefficients);
    assert_ok(svm_coordinate_ascent(test_run(),
                                    kernel_on(in_form(dense, VALUES_REALS, true), 0).points, 1e-4,
                                    &problem, &moves));
    assert_ok(svm_solve(test_run(), kernel_on(dense, 0), 1e-8, &exact, &outcome));
    double balance = 0, dual = 0;
    for (size_t i = 0; i < problem.count; i++) {
        balance += problem.coefficients[i];
        dual += problem.coefficients[i] * (svm_label(&problem, i) + problem.residuals[i]) / 2;
    }
    assert_near(balance, 0, 1e-10);
    assert_near(dual, outcome.objective, 1e-6 * dual);
}

RUN_TESTS(TEST_CASE(sparse_rows_give_the_machine_of_dense_ones),
          TEST_CASE(coordinate_ascent_alone_nearly_closes_the_gap),
          TEST_CASE(meets_the_optimality_conditions_and_closes_the_gap),
          TEST_CASE(a_linear_machine_settles_on_overlapping_classes_of_large_scale),
          TEST_CASE(estimates_the_margin_of_a_row_left_out),
          TEST_CASE(gives_confidences_near_the_accuracy_on_new_rows),
          TEST_CASE(predicts_the_class_with_most_wins),
          TEST_CASE(takes_gamma_from_the_variance_of_all_values_at_any_scale),
          TEST_CASE(counts_a_weight_as_so_many_rows),
          TEST_CASE(speaks_of_the_data_in_its_own_units),
          TEST_CASE(stores_weights_or_vectors_whichever_are_fewer))
