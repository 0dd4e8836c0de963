#include "support/support.h"

static const char *candidate_text(const fsp_spec *spec, size_t candidate, bool brief)
{
    step_list steps;
    const char *text;
    assert_ok(spec_candidate(test_run(), spec, candidate, &steps));
    assert_ok(step_list_text(test_run(), &test_run()->scratch, steps, brief, &text));
    return text;
}

static fsp_status try_parse(const char *text)
{
    fsp_spec *spec;
    fsp_status status = fsp_spec_parse(test_context(), text, &spec);
    fsp_spec_free(spec);
    return status;
}

TEST(spelling_does_not_change_a_pipeline)
{
    const char *plain = candidate_text(spec_of("unit | knn(k=3, metric=cosine)"), 0, false);
    assert_contains(plain, "vote=majority");
    assert_string_equal(
        candidate_text(spec_of(" UNIT()|\n Knn ( Metric = 'Cosine',k=3.0 ) "), 0, false), plain);
    assert_string_equal(candidate_text(spec_of(plain), 0, false), plain);
}

TEST(a_pipeline_of_several_lines_is_shown_on_one)
{
    assert_string_equal(spec_of("unit\r\n    | lda\n\t| knn")->text, "unit | lda | knn");
}

TEST(candidates_multiply_in_written_order)
{
    const fsp_spec *spec = spec_of("{unit, fisher_score(k={10..30:10})} | knn(k={1, 3..4})");
    assert_int_equal(spec->candidates, 12);
    assert_string_equal(candidate_text(spec, 0, true), "unit | knn(k=1)");
    assert_string_equal(candidate_text(spec, 2, true), "unit | knn(k=4)");
    assert_string_equal(candidate_text(spec, 10, true), "fisher_score(k=30) | knn(k=3)");
}

TEST(a_range_of_reals_reaches_its_end_without_noise)
{
    const fsp_spec *spec = spec_of("fisher_score(fraction={0.1..0.7:0.1})");
    assert_int_equal(spec->candidates, 7);
    assert_string_equal(candidate_text(spec, 2, false), "fisher_score(fraction=0.3)");
    assert_string_equal(candidate_text(spec, 6, false), "fisher_score(fraction=0.7)");
}

TEST(errors_point_at_their_place_and_list_the_choices)
{
    assert_fails(try_parse("unit | pac | knn"), FSP_ERROR_USAGE,
                 "\n  unit | pac | knn\n         ^");
    assert_fails(try_parse("pac"), FSP_ERROR_USAGE, "fisher_score");
    assert_fails(try_parse("knn(n=3)"), FSP_ERROR_USAGE, "k, vote, metric");
    assert_fails(try_parse("knn(k={1,0})"), FSP_ERROR_USAGE,
                 "at least 1, not 0\n  knn(k={1,0})\n           ^");
    assert_fails(try_parse("knn(metric=city)"), FSP_ERROR_USAGE, "euclidean, cosine");
}

TEST(malformed_pipelines_are_refused)
{
    const char *const cases[][2] = {
        {"", "expected a stage"},
        {"unit |", "expected a stage"},
        {"unit knn", "expected '|'"},
        {"knn(k=1", "expected ',' or ')'"},
        {"knn(k={1,2)", "expected ',' or '}'"},
        {"knn(k=1.5)", "whole number"},
        {"knn(k=nan)", "must be a number"},
        {"knn(k=1, k=2)", "twice"},
        {"knn(k=1..3)", "in braces"},
        {"knn(k={3..1})", "must rise"},
        {"knn(k={1..3:0})", "must rise"},
        {"knn(metric='cosine)", "quote"},
        {"unit(k=1)", "no parameters"},
        {"knn | unit", "nothing can follow"},
        {"{unit, knn}", "all classifiers"},
        {"fisher_score(k=3, fraction=0.5)", "not both"},
        {"fisher_score(fraction=3)", "at most 1"},
        {"knn(k={1..1e9})", "at most 10000 candidates"},
        {"fisher_score(k={1..200}) | knn(k={1..200})", "at most 10000 candidates"},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++)
        assert_fails(try_parse(cases[i][0]), FSP_ERROR_USAGE, cases[i][1]);
}

RUN_TESTS(TEST_CASE(spelling_does_not_change_a_pipeline),
          TEST_CASE(a_pipeline_of_several_lines_is_shown_on_one),
          TEST_CASE(candidates_multiply_in_written_order),
          TEST_CASE(a_range_of_reals_reaches_its_end_without_noise),
          TEST_CASE(errors_point_at_their_place_and_list_the_choices),
          TEST_CASE(malformed_pipelines_are_refused))
