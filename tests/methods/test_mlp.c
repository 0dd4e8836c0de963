#include "kernels/kernels.h"
#include "methods/classify/mlp/batch.h"
#include "methods/classify/mlp/train.h"
#include "support/support.h"

#include <math.h>

static float *random_floats(size_t count, double size, uint64_t seed)
{
    random_stream random = {seed};
    float *values = test_zeros(count, sizeof *values);
    for (size_t i = 0; i < count; i++)
        values[i] = (float)(size * random_normal(&random));
    return values;
}

enum { ROWS = 53, FEATURES = 67, HIDDEN = 11, CLASSES = 3 };

/* The weighted mean cross-entropy, by its definition. */
static double plain_loss(const mlp_network *shape, const double *parameters, mlp_samples samples)
{
    double loss = 0;
    for (size_t i = 0; i < ROWS; i++) {
        double in[FEATURES] = {0}, out[FEATURES] = {0}, total = 0;
        for (size_t j = 0; j < FEATURES; j++)
            in[j] = floats_row(samples.inputs, i)[j];
        const double *next = parameters;
        for (size_t layer = 0; layer < shape->layers; layer++) {
            size_t inputs = shape->widths[layer], units = shape->widths[layer + 1];
            memset(out, 0, sizeof out);
            for (size_t j = 0; j <= inputs; j++)
                for (size_t u = 0; u < units; u++)
                    out[u] += (j < inputs ? in[j] : 1) * *next++;
            for (size_t u = 0; u < units; u++)
                in[u] = out[u] > 0 ? out[u] : 0;
        }
        for (size_t c = 0; c < CLASSES; c++)
            total += exp(out[c]);
        loss += samples.weights[i] * (log(total) - out[samples.labels[i]]);
    }
    return loss / ROWS;
}

static const size_t *start_training(mlp_network *network, size_t layers, mlp_trainer *trainer)
{
    int32_t *labels = test_zeros(ROWS, sizeof *labels);
    double *weights = test_zeros(ROWS, sizeof *weights);
    size_t *rows = test_zeros(ROWS, sizeof *rows);
    for (size_t i = 0; i < ROWS; i++) {
        labels[i] = (int32_t)(i % CLASSES);
        weights[i] = 0.5 + (double)(i % 4);
        rows[i] = i * 7 % ROWS;
    }
    *network = mlp_shape(FEATURES, HIDDEN, layers, CLASSES);
    network->parameters = random_floats(network->starts[network->layers], 0.2, 1);
    float_matrix inputs = floats_of(random_floats((size_t)ROWS * FEATURES, 1, 2), ROWS, FEATURES);
    mlp_samples samples = {inputs, labels, weights};
    assert_ok(mlp_trainer_new(test_run(), network, samples, ROWS + 5, trainer));
    return rows;
}

static double *widened_parameters(const mlp_network *network)
{
    double *wide = test_zeros(network->starts[network->layers], sizeof *wide);
    for (size_t i = 0; i < network->starts[network->layers]; i++)
        wide[i] = network->parameters[i];
    return wide;
}

TEST(gradient_equals_finite_differences)
{
    for (size_t layers = 1; layers <= 3; layers += 2) {
        mlp_network network;
        mlp_trainer trainer;
        const size_t *rows = start_training(&network, layers, &trainer);
        double *point = widened_parameters(&network), loss = 0, nudge = 1e-7;
        double centre = plain_loss(&network, point, trainer.samples);
        assert_ok(mlp_step(test_run(), &trainer, rows, ROWS, 0, 0.01, &loss));
        assert_near(loss / ROWS, centre, 1e-5);
        for (size_t i = 0; i < network.starts[network.layers]; i++) {
            point[i] += nudge;
            double slope = (plain_loss(&network, point, trainer.samples) - centre) / nudge;
            point[i] -= nudge;
            assert_near(trainer.adam.gradient[i], slope, 2e-6);
        }
    }
}

TEST(steps_follow_adam_with_a_penalty_on_weights_alone)
{
    mlp_network network;
    mlp_trainer trainer;
    const size_t *rows = start_training(&network, 1, &trainer), count = network.starts[2];
    double *point = widened_parameters(&network), loss = 0, alpha = 3, rate = 0.01;
    double *mean = test_zeros(count, sizeof *mean), *square = test_zeros(count, sizeof *square);
    for (int t = 1; t <= 5; t++) {
        assert_ok(mlp_step(test_run(), &trainer, rows, ROWS, alpha, rate, &loss));
        double size = rate * sqrt(1 - pow(0.999, t)) / (1 - pow(0.9, t));
        for (size_t i = 0; i < count; i++) {
            bool bias = i >= count - CLASSES || i / HIDDEN == FEATURES;
            double slope = trainer.adam.gradient[i] + (bias ? 0 : alpha / ROWS * point[i]);
            mean[i] = 0.9 * mean[i] + 0.1 * slope;
            square[i] = 0.999 * square[i] + 0.001 * slope * slope;
            point[i] -= size * mean[i] / (sqrt(square[i]) + 1e-8);
            assert_near(network.parameters[i], point[i], 1e-6);
        }
    }
}

/* The class is whether two features agree in sign, which no plane can tell. */
static fsp_data *quadrants(size_t rows, uint64_t seed)
{
    random_stream random = {seed};
    double *values = test_zeros(2 * rows, sizeof *values);
    int32_t *labels = test_zeros(rows, sizeof *labels);
    for (size_t i = 0; i < rows; i++) {
        values[2 * i] = random_normal(&random);
        values[2 * i + 1] = random_normal(&random);
        labels[i] = values[2 * i] * values[2 * i + 1] > 0;
    }
    return real_data(rows, 2, values, labels);
}

TEST(learns_a_curved_boundary_at_any_scale)
{
    const double moves[][2] = {{1, 0}, {40, 128}, {1, 1e9}, {1e30, 0}, {1e-30, 0}};
    for (size_t i = 0; i < COUNT_OF(moves); i++) {
        const double *move = moves[i];
        fsp_model *model =
            fitted("mlp(epochs=40)", moved_data(quadrants(400, 1), move[0], move[1]));
        assert_true(accuracy_on(model, moved_data(quadrants(400, 2), move[0], move[1])) > 0.93);
    }
}

TEST(learns_from_two_rows_a_class)
{
    fsp_model *model = fitted("mlp", blob_data(20, 600, 10, 1, 1));
    assert_near(fitted_number(model, 0, "validation_rows"), 0, 0);
    assert_true(fitted_number(model, 0, "training_loss") < 0.01);
    assert_true(accuracy_on(model, blob_data(200, 600, 10, 1, 2)) > 0.95);
}

TEST(holds_out_whole_groups_of_the_classes_that_can_spare_them)
{
    enum { COUNT = 1236, LARGE = 1200 };
    fsp_data data = *blob_data(COUNT, 1, 3, 1, 1);
    int32_t labels[COUNT], groups[COUNT];
    for (int32_t i = 0; i < COUNT; i++) {
        groups[i] = i / 4;
        labels[i] = i < LARGE ? i >= 900 : 2;
    }
    data.labels = labels;
    data.groups = groups;
    bool *held_out;
    size_t held[3] = {0};
    assert_ok(mlp_hold_out(test_run(), &data, 0.2, &held_out));
    for (size_t i = 0; i < COUNT; i++) {
        assert_int_equal(held_out[i], held_out[i / 4 * 4]);
        held[labels[i]] += held_out[i];
    }
    assert_in_range(held[0], 176, 184);
    assert_in_range(held[1], 56, 64);
    assert_int_equal(held[2], 0);
}

TEST(stops_early_and_keeps_the_best_epoch)
{
    const fsp_data *noisy = blob_data(400, 30, 2, 0.15, 1);
    const fsp_model *stopped = fitted("mlp(patience=7)", noisy);
    double epochs = fitted_number(stopped, 0, "epochs");
    assert_near(fitted_number(stopped, 0, "validation_rows"), 40, 0);
    assert_in_range(epochs, 8, 100);
    /* Gains too small to prolong the training may still come in its last epochs. */
    bool kept_earlier = false;
    for (int back = 7; back > 0 && !kept_earlier; back--) {
        const fsp_model *earlier = fitted(test_format("mlp(epochs=%.0f)", epochs - back), noisy);
        kept_earlier = class_scores(earlier, noisy)[0] == class_scores(stopped, noisy)[0];
    }
    assert_true(kept_earlier);
}

TEST(weights_set_the_odds)
{
    fsp_table table = fsp_data_table(moved_data(blob_data(60, 1, 3, 1, 1), 0, 0));
    double weights[60];
    for (size_t i = 0; i < table.rows; i++)
        weights[i] = (double[]){1e20, 3e20, 0}[i % 3];
    table.weights = weights;
    const fsp_data *data = table_data(table);
    const double *scores = class_scores(fitted("mlp(batch=60, patience=200)", data), data);
    assert_near(scores[1], 0.75, 0.01);
    assert_near(scores[2], 0, 0);
}

TEST(shared_work_gives_the_same_bits)
{
    const fsp_data *data = blob_data(240, 600, 9, 0.2, 1);
    const state_array *found[2];
    for (int i = 0; i < 2; i++) {
        fsp_context_set_threads(test_context(), i + 1);
        found[i] =
            fitted_array(fitted("mlp(batch=120, epochs=3, layers=2)", data), 0, "parameters");
    }
    assert_memory_equal(found[0]->values, found[1]->values, found[0]->rows * sizeof(float));
}

RUN_TESTS(TEST_CASE(gradient_equals_finite_differences),
          TEST_CASE(steps_follow_adam_with_a_penalty_on_weights_alone),
          TEST_CASE(learns_a_curved_boundary_at_any_scale), TEST_CASE(learns_from_two_rows_a_class),
          TEST_CASE(holds_out_whole_groups_of_the_classes_that_can_spare_them),
          TEST_CASE(stops_early_and_keeps_the_best_epoch), TEST_CASE(weights_set_the_odds),
          TEST_CASE(shared_work_gives_the_same_bits))
