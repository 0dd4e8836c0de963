#include "support/support.h"

TEST(the_output_is_the_members_outputs_side_by_side_also_from_a_file)
{
    const fsp_data *data = blob_data(30, 8, 3, 1, 1);
    const char *const members[] = {"standardize | lda", "fisher_score(k=3)", "pca(components=2)"};
    const char *path = temporary_path("joined.fsp");
    const char *nested =
        test_format("concat([%s], [concat([%s], [%s])])", members[0], members[1], members[2]);
    fsp_model *loaded;
    assert_ok(fsp_model_save(test_context(), fitted(nested, data), path));
    assert_ok(fsp_model_load(test_context(), path, &loaded));
    const fsp_data *joined = transformed(keep_model(loaded), data);
    assert_int_equal(joined->features, 7);
    for (size_t i = 0, first = 0; i < COUNT_OF(members); i++) {
        const fsp_data *part = transformed(fitted(members[i], data), data);
        for (size_t k = 0; k < part->rows * part->features; k++)
            assert_near(joined->reals[k / part->features * 7 + first + k % part->features],
                        part->reals[k], 1e-12);
        first += part->features;
    }
}

TEST(candidates_inside_brackets_join_the_search)
{
    const fsp_model *model =
        fitted("concat([pca(components={1,2})], [{unit, lda}]) | knn", blob_data(30, 8, 3, 1, 1));
    assert_int_equal(model->searched, 4);
    assert_string_equal(model->search[1].pipeline, "concat([pca(components=1)], [lda]) | knn");
}

TEST(wrong_brackets_are_refused)
{
    fsp_spec *spec;
    assert_fails(fsp_spec_parse(test_context(), "concat", &spec), FSP_ERROR_USAGE, "in brackets");
    assert_fails(fsp_spec_parse(test_context(), "pca([unit])", &spec), FSP_ERROR_USAGE, "takes no");
    assert_fails(fsp_spec_parse(test_context(), "concat([unit)", &spec), FSP_ERROR_USAGE, "']'");
    const char *deep = "unit";
    for (int i = 0; i < 9; i++)
        deep = test_format("concat([%s])", deep);
    assert_fails(fsp_spec_parse(test_context(), deep, &spec), FSP_ERROR_USAGE, "nest 8 deep");
}

RUN_TESTS(TEST_CASE(the_output_is_the_members_outputs_side_by_side_also_from_a_file),
          TEST_CASE(candidates_inside_brackets_join_the_search),
          TEST_CASE(wrong_brackets_are_refused))
