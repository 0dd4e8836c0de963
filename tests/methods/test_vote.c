#include "metrics/metrics.h"
#include "support/support.h"

#include <math.h>

enum { ROWS = 300, FEATURES = 4, CLASSES = 5, MEMBERS = 3 };

static const char *const members[MEMBERS] = {"fisher_score(k=1) | naive_bayes", "unit | knn",
                                             "pca(components=2) | naive_bayes"};

static const fsp_model *committee(const char *rule, const fsp_data *train)
{
    return fitted(
        test_format("vote([%s], [%s], [%s], rule=%s)", members[0], members[1], members[2], rule),
        train);
}

TEST(counts_the_votes_of_members_fitted_alone)
{
    const fsp_data *train = blob_data(ROWS, FEATURES, CLASSES, 0.7, 1);
    const fsp_data *test = blob_data(ROWS, FEATURES, CLASSES, 0.7, 2);
    const double *alone[MEMBERS], *mean = class_scores(committee("confidence", train), test);
    const fsp_prediction *majority = predicted(committee("majority", train), test);
    for (size_t i = 0; i < MEMBERS; i++)
        alone[i] = class_scores(fitted(members[i], train), test);

    size_t ties = 0, outvoted = 0;
    for (size_t row = 0; row < ROWS; row++) {
        double votes[CLASSES] = {0}, sums[CLASSES] = {0};
        for (size_t i = 0; i < MEMBERS; i++) {
            votes[best_class(alone[i] + row * CLASSES, CLASSES).nearest]++;
            for (size_t label = 0; label < CLASSES; label++)
                sums[label] += alone[i][row * CLASSES + label];
        }
        size_t winner = 0;
        for (size_t label = 0; label < CLASSES; label++) {
            assert_near(mean[row * CLASSES + label], sums[label] / MEMBERS, 1e-12);
            if (votes[label] > votes[winner] ||
                (votes[label] == votes[winner] && sums[label] > sums[winner]))
                winner = label;
        }
        assert_int_equal(majority[row].nearest, winner);
        ties += votes[winner] == 1;
        outvoted += (size_t)best_class(sums, CLASSES).nearest != winner;
    }
    assert_true(ties > 0 && outvoted > 0);
}

TEST(points_at_a_member_without_a_classifier)
{
    fsp_spec *spec;
    assert_fails(fsp_spec_parse(test_context(), "vote([knn], [pca], [tree])", &spec),
                 FSP_ERROR_USAGE,
                 "must end with a classifier, such as '| knn'\n"
                 "  vote([knn], [pca], [tree])\n"
                 "                  ^");
}

TEST(leaves_missing_values_and_images_to_its_members)
{
    const char *filling = "vote([impute | knn], [impute | tree])";
    const char *partly = "vote([impute | knn], [tree])";
    fsp_data *data = blob_data(40, 16, 2, 3, 1);
    data->width = data->height = 4;
    assert_true(accuracy_on(fitted("vote([resize(width=2, height=2) | knn], [knn])", data), data) >
                0.9);
    ((double *)data->reals)[5] = NAN;
    data->missing = true;
    assert_true(fsp_spec_takes_missing(spec_of(filling)));
    assert_true(accuracy_on(fitted(filling, data), data) > 0.9);
    assert_false(fsp_spec_takes_missing(spec_of(partly)));
    assert_fails(try_fit(partly, data, NULL), FSP_ERROR_DATA, "vote: tree: the data has missing");
}

TEST(describes_its_members_and_passes_their_notes_on)
{
    const fsp_model *model = fitted("vote([tree], [unit | knn(k=99)])", blob_data(20, 3, 2, 1, 1));
    char *json;
    assert_ok(fsp_model_describe(test_context(), model, &json));
    const char *note, *first, *last;
    assert_int_equal(json_unpack(keep_json(json), "{s[{ss s[{ss} {s[{} {ss}]}]}]}", "stages",
                                 "note", &note, "members", "pipeline", &first, "stages", "name",
                                 &last),
                     0);
    assert_contains(note, "knn in member 2: k=99 is more than");
    assert_contains(first, "tree(");
    assert_string_equal(last, "knn");
}

RUN_TESTS(TEST_CASE(counts_the_votes_of_members_fitted_alone),
          TEST_CASE(points_at_a_member_without_a_classifier),
          TEST_CASE(leaves_missing_values_and_images_to_its_members),
          TEST_CASE(describes_its_members_and_passes_their_notes_on))
