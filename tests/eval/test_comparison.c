/* What an evaluation concludes, against the definitions. */
#include "support/support.h"

#include "metrics/metrics.h"

static json_t *compare(const fsp_data *data, fsp_evaluate_options options, const char *first,
                       const char *second, const char *third)
{
    const fsp_spec *specs[] = {spec_of(first), spec_of(second), spec_of(third)};
    char *json;
    assert_ok(fsp_evaluate(test_context(), specs, 3, data, &options, &json));
    return keep_json(json);
}

static json_t *item(const json_t *object, const char *key, size_t index)
{
    return json_array_get(json_object_get(object, key), index);
}

static double number(const json_t *object, const char *key)
{
    assert_true(json_is_number(json_object_get(object, key)));
    return json_number_value(json_object_get(object, key));
}

static json_t *accuracy(const json_t *result)
{
    return json_object_get(result, "accuracy");
}

TEST(overlapping_splits_widen_the_test)
{
    json_t *document = compare(blob_data(100, 20, 4, 0.4, 1), (fsp_evaluate_options){.repeats = 2},
                               "lda | knn(k=5)", "fisher_score(k=1) | knn", "knn");
    double differences[10];
    for (size_t i = 0; i < 10; i++)
        differences[i] =
            json_number_value(item(accuracy(item(document, "results", 0)), "trials", i)) -
            json_number_value(item(accuracy(item(document, "results", 1)), "trials", i));
    estimate plain = estimate_mean(differences, 10);
    double error = plain.std * sqrt(1.0 / 10 + 20.0 / 80);
    json_t *pair = item(document, "comparisons", 0);
    assert_near(number(pair, "difference"), plain.mean, 1e-12);
    assert_near(number(pair, "ci95"), 2.2621572 * error, 1e-6);
    assert_near(number(pair, "p"), student_two_sided(plain.mean / error, 9), 1e-12);

    double least = 1, least_adjusted = 1;
    for (size_t i = 0; i < 3; i++) {
        least = fmin(least, number(item(document, "comparisons", i), "p"));
        least_adjusted =
            fmin(least_adjusted, number(item(document, "comparisons", i), "p_adjusted"));
    }
    assert_near(least_adjusted, 3 * least, 1e-12);
}

TEST(one_test_set_gets_mcnemar_s_test_and_its_errors_are_listed)
{
    /* 3-NN always says class 1, and 1-NN says class 0 below 5. */
    const fsp_data *train = real_data(3, 1, (double[]){0, 10, 11}, (int32_t[]){0, 1, 1});
    const fsp_data *test =
        real_data(8, 1, (double[]){1, 1, 2, 2, 3, 3, 4, 9}, (int32_t[]){0, 0, 0, 0, 0, 0, 1, 1});
    json_t *document =
        compare(train, (fsp_evaluate_options){.test = test}, "knn", "knn(k=3)", "knn");
    assert_near(number(item(document, "comparisons", 0), "difference"), 5.0 / 8, 1e-12);
    assert_near(number(item(document, "comparisons", 0), "p"), 2 * (1 + 7) / 128.0, 1e-12);
    assert_near(number(item(document, "comparisons", 1), "p"), 1, 0);

    json_t *result = item(document, "results", 0);
    assert_near(number(item(result, "per_class", 0), "precision"), 6.0 / 7, 1e-12);
    assert_near(number(item(result, "per_class", 1), "recall"), 0.5, 0);
    assert_true(json_equal(json_object_get(result, "confusion"),
                           keep_json(strdup("[[0,0,6],[1,1,1],[1,0,1]]"))));
    assert_int_equal(json_array_size(json_object_get(result, "mistakes")), 1);
    assert_near(number(item(result, "mistakes", 0), "row"), 6, 0);
}

TEST(shuffled_labels_give_chance)
{
    json_t *document = compare(blob_data(120, 10, 3, 3, 2), (fsp_evaluate_options){.shuffles = 10},
                               "lda | knn", "knn", "fisher_score(k=2) | knn");
    for (size_t i = 0; i < 3; i++) {
        json_t *result = item(document, "results", i);
        assert_true(number(accuracy(result), "mean") > 0.9);
        assert_near(number(accuracy(json_object_get(result, "shuffled")), "mean"), 1.0 / 3, 0.05);
    }
}

TEST(the_best_candidate_on_the_test_side_is_reported_apart)
{
    const fsp_data *data = blob_data(60, 10, 3, 0.4, 3);
    const char *searched = "knn(k={1,9})";
    json_t *plain = compare(data, (fsp_evaluate_options){0}, searched, "knn(k=1)", "knn(k=9)");
    json_t *result =
        item(compare(data, (fsp_evaluate_options){.test_candidates = true}, searched, "knn", "knn"),
             "results", 0);
    assert_true(json_equal(accuracy(result), accuracy(item(plain, "results", 0))));
    assert_null(json_object_get(item(plain, "results", 0), "best_on_test"));
    double best = 0;
    for (size_t i = 0; i < 2; i++) {
        double alone = number(accuracy(item(plain, "results", i + 1)), "mean");
        assert_near(number(json_object_get(item(result, "candidates", i), "test"), "mean"), alone,
                    0);
        best = fmax(best, alone);
    }
    assert_near(number(accuracy(json_object_get(result, "best_on_test")), "mean"), best, 0);
}

RUN_TESTS(TEST_CASE(overlapping_splits_widen_the_test),
          TEST_CASE(one_test_set_gets_mcnemar_s_test_and_its_errors_are_listed),
          TEST_CASE(shuffled_labels_give_chance),
          TEST_CASE(the_best_candidate_on_the_test_side_is_reported_apart))
