#include "support/support.h"

#include <math.h>

enum { ROWS = 31, FEATURES = 5, NEAREST = 3 };

static double squared_distance(const fsp_data *data, size_t a, size_t b)
{
    double sum = 0;
    for (size_t j = 0; j < FEATURES; j++)
        sum += pow(data->reals[a * FEATURES + j] - data->reals[b * FEATURES + j], 2);
    return sum;
}

static bool is_near(const fsp_data *data, size_t from, size_t to)
{
    size_t nearer = 0; /* with `from` itself */
    for (size_t i = 0; i < ROWS; i++)
        nearer += squared_distance(data, from, i) < squared_distance(data, from, to);
    return nearer <= NEAREST;
}

static bool joined(const fsp_data *data, size_t a, size_t b)
{
    return data->labels ? data->labels[a] == data->labels[b]
                        : is_near(data, a, b) || is_near(data, b, a);
}

static double *plain_weights(const fsp_data *data)
{
    double *weights = test_zeros(ROWS, ROWS * sizeof(double)), sum = 0, edges = 0;
    for (size_t a = 0; a < ROWS; a++)
        for (size_t b = 0; b < a; b++)
            if (joined(data, a, b)) {
                sum += squared_distance(data, a, b);
                edges++;
            }
    for (size_t a = 0; a < ROWS; a++)
        for (size_t b = 0; b < ROWS; b++)
            weights[a * ROWS + b] =
                joined(data, a, b) * exp(-squared_distance(data, a, b) * edges / sum);
    return weights;
}

/* y'Lz and y'Dz, the second about the weighted means, for columns of two tables. */
typedef struct forms {
    double local, total;
} forms;

static forms forms_of(const double *weights, const double *y, const double *z)
{
    forms result = {0};
    double sum_y = 0, sum_z = 0, volume = 0;
    for (size_t a = 0; a < ROWS; a++)
        for (size_t b = 0; b < ROWS; b++) {
            double weight = weights[a * ROWS + b], ya = y[a * FEATURES], za = z[a * FEATURES];
            result.local += weight * (ya - y[b * FEATURES]) * za;
            result.total += weight * ya * za;
            sum_y += weight * ya;
            sum_z += weight * za;
            volume += weight;
        }
    result.total -= sum_y * sum_z / volume;
    return result;
}

static void check_eigenvectors(const char *pipeline, const fsp_data *data)
{
    const double *weights = plain_weights(data);
    const double *outputs = transformed(fitted(pipeline, data), data)->reals;
    double previous = 0;
    for (size_t k = 0; k < FEATURES; k++) {
        forms own = forms_of(weights, outputs + k, outputs + k);
        double eigenvalue = own.local / own.total;
        assert_true(eigenvalue > previous);
        previous = eigenvalue;
        for (size_t j = 0; j < FEATURES; j++) {
            forms mixed = forms_of(weights, outputs + k, data->reals + j);
            assert_near(mixed.local, eigenvalue * mixed.total, 1e-4);
        }
    }
}

TEST(a_class_graph_gives_the_generalised_eigenvectors_smallest_first)
{
    check_eigenvectors("lpp(components=5, variance=1, scale=none)",
                       blob_data(ROWS, FEATURES, 3, 1, 1));
}

TEST(so_does_a_neighbour_graph_without_labels)
{
    const double *values = blob_data(ROWS, FEATURES, 3, 1, 2)->reals;
    check_eigenvectors("lpp(components=5, variance=1, neighbours=3, scale=none)",
                       real_data(ROWS, FEATURES, values, NULL));
}

TEST(wide_data_is_classified_in_one_dimension_fewer_than_the_classes)
{
    const fsp_model *model = fitted("lpp(variance=0.6) | knn", blob_data(40, 100, 4, 1, 1));
    assert_int_equal(fitted_array(model, 0, "components")->rows, 3);
    assert_true(accuracy_on(model, blob_data(100, 100, 4, 1, 2)) > 0.95);
}

TEST(rounding_does_not_choose_among_tied_directions)
{
    const fsp_data *data = blob_data(12, 30, 4, 1, 1), *moved = moved_data(data, 1, 0.1);
    const double *first = transformed(fitted("lpp(variance=1)", data), data)->reals;
    const double *second = transformed(fitted("lpp(variance=1)", moved), moved)->reals;
    for (size_t i = 0; i < data->rows * 3; i++)
        assert_near(first[i], second[i], 1e-5);
}

RUN_TESTS(TEST_CASE(rounding_does_not_choose_among_tied_directions),
          TEST_CASE(a_class_graph_gives_the_generalised_eigenvectors_smallest_first),
          TEST_CASE(so_does_a_neighbour_graph_without_labels),
          TEST_CASE(wide_data_is_classified_in_one_dimension_fewer_than_the_classes))
