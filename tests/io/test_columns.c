/* The types and roles of a table's columns. */
#include "tables.h"

#include "base/text.h"

#include <math.h>

static const char *file_of(const char *text)
{
    return temporary_file("table.csv", text, strlen(text));
}

#define ONE(name) ((const char *[]){name})
#define KEEP(name) ((fsp_load_options){.keep = ONE(name), .keep_count = 1})
#define IGNORE(name) ((fsp_load_options){.ignore = ONE(name), .ignore_count = 1})

/* A file of `count` rows, each formatted from expressions in `i`. */
#define TABLE(header, count, ...)                                                                  \
    ({                                                                                             \
        text_builder text_ = text_in(&test_run()->scratch);                                        \
        assert_ok(text_append(test_run(), &text_, "%s", header));                                  \
        for (int i = 0; i < (count); i++)                                                          \
            assert_ok(text_append(test_run(), &text_, __VA_ARGS__));                               \
        file_of(text_.characters);                                                                 \
    })
#define NOISE (i * 37 % 11 + 0.5)
#define SORTED (i < 20 ? "ill" : "well")
#define MIXED (i % 2 ? "ill" : "well")

static const data_note *note_on(const fsp_data *data, const char *column)
{
    for (size_t i = 0; i < data->note_count; i++)
        if (data->notes[i].column && strcmp(data->notes[i].column, column) == 0)
            return &data->notes[i];
    fail_msg("no note on %s", column);
    return NULL;
}

TEST(words_and_truth_values_are_categories)
{
    const char *path =
        file_of("sex,age,paid,label\nm,30,TRUE,p\nf,41,false,q\n,52,True,p\nm,9,false,q\n");
    const fsp_data *data = loaded(path, DEFAULTS, NULL);
    assert_int_equal(data->categories[0].count, 2);
    assert_string_equal(data->categories[0].names[0], "f");
    assert_int_equal(data->categories[1].count, 0);
    assert_string_equal(data->categories[2].names[1], "True");
    assert_memory_equal(data->reals, ((double[]){1, 30, 1, 0, 41, 0}), 6 * sizeof(double));
    assert_true(isnan(data->reals[6]));
    assert_near(data->reals[8], 1, 0);
    assert_contains(data->summary, "1 missing value");
    assert_string_equal(note_on(data, "paid")->role, "category");
}

TEST(a_table_may_have_no_numbers)
{
    const char *rows = "e,x,s\np,b,s\ne,x,y\np,b,y\ne,b,s\n";
    assert_int_equal(loaded(file_of(rows), LABEL("1"), NULL)->rows, 5);
    const char *mostly_numbers = "more,s,e\n2,b,p\n4,s,e\nmore,b,p\n2,s,e\n";
    fsp_load_options options = KEEP("1");
    options.label = "3";
    assert_int_equal(loaded(file_of(mostly_numbers), options, NULL)->rows, 5);
    const fsp_data *data =
        loaded(file_of(test_format("Fungi\nclass,cap,skin\n%s", rows)), DEFAULTS, NULL);
    assert_int_equal(data->rows, 5);
    assert_string_equal(data->feature_names[1], "skin");
}

TEST(stray_words_among_numbers_are_named)
{
    const char *const strays[] = {"12%", "<0.5", "n.d.", "1O.5", "5 kg"};
    for (size_t k = 0; k < COUNT_OF(strays); k++) {
        const char *path = TABLE("a,b,label\n", 9000, "%g,%s,%s\n", NOISE,
                                 i == 8999 ? strays[k]
                                 : i % 3   ? "1.5"
                                           : "7",
                                 MIXED);
        assert_refused(path, DEFAULTS,
                       test_format("row 9000 (line 9001), column 2 ('b'): '%s'", strays[k]));
        assert_int_equal(loaded(path, IGNORE("b"), NULL)->features, 1);
        assert_int_equal(loaded(path, KEEP("b"), NULL)->categories[1].count, 3);
    }
    assert_refused(TABLE("a,b,label\n", 40, "%g,%d%%,%s\n", NOISE, i, MIXED), DEFAULTS,
                   "'0%' is not");
    assert_refused(TABLE("a,b,label\n", 40, "%g,%s,%s\n", NOISE,
                         i < 36 ? "n.d." : test_format("%d", i), MIXED),
                   DEFAULTS, "'n.d.' is not");
}

TEST(bands_are_categories_and_names_lose_single_quotes)
{
    const fsp_data *data =
        loaded(file_of("'pay','label'\n<=50K,a\n>50K,b\n>50K,a\n<=50K,b\n"), DEFAULTS, NULL);
    assert_string_equal(data->feature_names[0], "pay");
    assert_int_equal(data->categories[0].count, 2);
}

TEST(text_and_dates_are_set_aside)
{
    const char *path = TABLE("a,ticket,seen,label\n", 40, "%g,%s%d,2024-03-%02d,%s\n", NOISE,
                             i % 3 ? "" : "PC ", 100 + i % 33, 1 + i / 5, SORTED);
    const fsp_data *data = loaded(path, DEFAULTS, NULL);
    assert_int_equal(data->features, 1);
    assert_contains(data->summary, "nearly all differs: column 2 ('ticket')");
    assert_string_equal(note_on(data, "seen")->reason, "dates or times");
    assert_int_equal(loaded(path, KEEP("seen"), NULL)->categories[1].count, 8);
    assert_refused(TABLE("a,town,label\n", 4000, "%g,t%d,%s\n", NOISE, i % 1001, MIXED), DEFAULTS,
                   "past the limit of 1000");
}

TEST(a_feature_is_not_taken_for_the_label)
{
    assert_refused(TABLE("state,died,size\n", 40, "%s,%d,%g\n", MIXED, i % 3 == 0, NOISE), DEFAULTS,
                   "('died') could hold the labels");
    assert_refused(TABLE("a,smokes,sick\n", 12, "%g,%s,%d\n", NOISE, i % 3 ? "no" : "yes", i % 2),
                   DEFAULTS, "('smokes') or column 3 ('sick')");
    assert_refused(TABLE("a,sex,y\n", 12, "%g,%s,%d\n", NOISE, i % 3 ? "F" : "M", i % 2), DEFAULTS,
                   "('sex') or column 3 ('y')");
    assert_refused(TABLE("Gene\ts1\ts2\n", 12, "G%d\t%g\t0.5\n", i / 2, NOISE), DEFAULTS,
                   "--samples columns");
}

TEST(what_may_give_the_labels_away_is_refused_at_once)
{
    const char *path =
        TABLE("day,a,code,label\n", 40, "%d,%g,%d,%s\n", 20240101 + i / 2, NOISE, i < 20, SORTED);
    assert_refused(path, DEFAULTS, "--ignore day, or --keep day");
    assert_refused(path, DEFAULTS, "--ignore code, or --keep code");
    fsp_load_options settled = {
        .keep = ONE("day"), .keep_count = 1, .ignore = ONE("3"), .ignore_count = 1};
    assert_string_equal(loaded(path, settled, NULL)->feature_names[0], "day");
    path = TABLE("day,a,label\n", 40, "%d,%g,%s\n", 20240101 + i / 2, NOISE, MIXED);
    assert_int_equal(loaded(path, DEFAULTS, NULL)->features, 2);
}

TEST(ids_are_judged_on_all_rows)
{
    assert_int_equal(
        loaded(TABLE("a,hour,label\n", 900, "%g,%d,%s\n", NOISE, i % 400, MIXED), DEFAULTS, NULL)
            ->features,
        2);
    assert_int_equal(
        loaded(TABLE("a,hour,label\n", 900, "%g,%d,%s\n", NOISE, i, MIXED), DEFAULTS, NULL)
            ->features,
        1);
    const fsp_data *data =
        loaded(TABLE("Vg,Id,label\n", 30, "1.5,%g,%s\n", NOISE, MIXED), DEFAULTS, NULL);
    assert_near(value_at(data, 3), 4.5, 0);

    const char *path = TABLE("", 30, "%d,%s,%g\n", 8000 + 7 * i % 30, MIXED, NOISE);
    assert_int_equal(loaded(path, DEFAULTS, NULL)->features, 2);
    assert_contains(test_warnings(), "--ignore 1");
    data = loaded(path, (fsp_load_options){.ids = ONE("1"), .id_count = 1}, NULL);
    assert_string_equal(data->row_names[1], "8007");
}

TEST(an_id_that_repeats_is_the_group)
{
    const fsp_data *data = loaded(
        TABLE("a,patient,label\n", 40, "%g,%d,%s\n", NOISE, 100 + i / 2, SORTED), DEFAULTS, NULL);
    assert_int_equal(data->features, 1);
    assert_int_equal(data->groups[39], 19);
    assert_contains(data->summary, "groups from an id that repeats");
    assert_refused(TABLE("a,site_id,label\n", 40, "%g,%d,%s\n", NOISE, i % 3, SORTED), DEFAULTS,
                   "--group site_id");
}

TEST(options_give_roles)
{
    const char *numbered = TABLE(",a,diet\n", 12, "%d,%g,%d\n", i + 1, NOISE, i % 2);
    assert_int_equal(loaded(numbered, (fsp_load_options){.label = "3"}, NULL)->rows, 12);
    const char *path = file_of("w,a,b,label\n2,1,5,p\n0.5,2,6,\n1,3,7,q\n");
    assert_refused(path, DEFAULTS, "--labelled-only");
    const fsp_data *data =
        loaded(path, (fsp_load_options){.weight = "w", .labelled_only = true}, NULL);
    assert_values(data, (double[]){1, 5, 3, 7}, 4);
    assert_memory_equal(data->weights, ((double[]){2, 1}), 2 * sizeof(double));
    assert_contains(data->summary, "left out 1 row");
    assert_refused(path, IGNORE("c"), "no column is called 'c'");
    fsp_load_options both = IGNORE("a");
    both.label = "2";
    assert_fails(try_load(path, both, NULL, &(fsp_data *){NULL}), FSP_ERROR_USAGE, "both name");
}

TEST(a_header_of_numbers_can_be_settled)
{
    const char *path = file_of("1,2,3,4,5,6,7,8,9\n5,1,4,1,5,9,2,6,0\n2,7,1,8,2,8,1,8,9\n");
    fsp_load_options options = LABEL("9");
    assert_refused(path, options, "--header yes or --header no");
    options.header = "no";
    assert_int_equal(loaded(path, options, NULL)->rows, 3);
    options.header = "yes";
    assert_int_equal(loaded(path, options, NULL)->rows, 2);

    fsp_model *model = fitted("unit", loaded(file_of("71,19,67,label\n1,2,3,p\n"), DEFAULTS, NULL));
    const fsp_data *probes = loaded(file_of("67,71,19\n3,1,2\n"), DEFAULTS, model);
    assert_int_equal(probes->rows, 1);
    assert_string_equal(probes->feature_names[0], "67");
}

TEST(labels_that_differ_stay_apart)
{
    assert_int_equal(
        loaded(file_of("a,label\n1,250.1\n2,250.10\n3,V27\n"), DEFAULTS, NULL)->classes, 3);
    assert_int_equal(loaded(file_of("a,label\n1,10²\n2,10³\n3,102\n"), DEFAULTS, NULL)->classes, 3);
    fsp_load_options exact = {.exact_labels = true};
    assert_int_equal(loaded(file_of("a,label\n1,hid\n2,hId\n"), exact, NULL)->classes, 2);
    assert_string_equal(label_at(loaded(file_of("a,label\n1,1.1\n2,1.10\n"), exact, NULL), 1),
                        "1.10");
}

TEST(a_cell_may_hold_an_images_pixels)
{
    const char *path = TABLE("mood,pixels,use\n", 6, "%d,1 2 3 4 5 6 7 8 %d,train\n", i % 2, i);
    const fsp_data *data = loaded(
        path, (fsp_load_options){.label = "mood", .shape_width = 3, .shape_height = 3}, NULL);
    assert_memory_equal(data->bytes + 9, "\1\2\3\4\5\6\7\10\1", 9);
    assert_int_equal(loaded(path, DEFAULTS, fitted("unit", data))->features, 9);
    path = TABLE("pixels,mood\n", 6, "1 2 3 4 5 6 7 8 0.5%s,%s\n", i == 5 ? " 1" : "", MIXED);
    assert_refused(path, DEFAULTS, "row 6 (line 7), column 1 ('pixels')");
}

TEST(a_gene_table_may_have_other_columns)
{
    const char *path =
        file_of("About,Probe,Length,1,call,2,call,3,call\n"
                "one,g1,90,7,A,8,P,9,A\ntwo,g2,80,4,A,5,P,6,A\nsix,g3,70,1,P,2,A,3,A\n");
    fsp_load_options options = IGNORE("Length");
    options.samples = "columns";
    options.ids = ONE("Probe");
    options.id_count = 1;
    options.labels = temporary_file("labels.txt", "label\np\nq\np\n", 12);
    const fsp_data *data = loaded(path, options, NULL);
    assert_values(data, (double[]){7, 4, 1, 8, 5, 2, 9, 6, 3}, 9);
    assert_string_equal(data->feature_names[2], "g3");
}

TEST(a_probes_column_has_the_models_type)
{
    const char *path = file_of("deck,a,label\nA,1,p\nB,2,q\n01,3,p\nA,4,q\nB,5,p\n");
    fsp_model *model = fitted("knn", loaded(path, DEFAULTS, NULL));
    const fsp_data *probes = loaded(file_of("a,deck\n3,01\n"), DEFAULTS, model);
    assert_string_equal(probes->categories[1].names[0], "01");
    assert_string_equal(loaded(file_of("B,3\nA,4\n"), (fsp_load_options){.header = "no"}, model)
                            ->categories[0]
                            .names[1],
                        "B");
    assert_fails(try_load(file_of("a,deck\nhigh,A\n"), DEFAULTS, model, &(fsp_data *){NULL}),
                 FSP_ERROR_DATA, "'high' is not a number");
}

TEST(a_frame_meets_the_same_rules)
{
    const fsp_column columns[] = {{"id", .numbers = (double[]){7, 8, 9, 10}},
                                  {"size", .codes = (int32_t[]){0, 1, -1, 0},
                                   .levels = {2, (const char *[]){"20", "10"}}, .category = true},
                                  {"label", .numbers = (double[]){1, 0, 1, 0}}};
    fsp_frame frame = {4, 3, .columns = columns};
    fsp_data *data;
    assert_ok(fsp_data_from_columns(test_context(), NULL, &frame, NULL, &data));
    assert_int_equal(keep_data(data)->features, 1);
    assert_string_equal(data->categories[0].names[0], "10");
    assert_near(data->reals[0], 1, 0);
    assert_string_equal(data->row_names[3], "10");
    assert_string_equal(label_at(data, 0), "1");

    const fsp_model *model = fitted("knn", data);
    frame.all_features = true;
    assert_ok(fsp_data_from_columns(test_context(), model, &frame, NULL, &data));
    assert_int_equal(keep_data(data)->features, 1);

    frame.labels = &columns[2];
    assert_ok(fsp_data_from_columns(test_context(), NULL, &frame, NULL, &data));
    assert_int_equal(keep_data(data)->features, 3);
    assert_int_equal(data->classes, 2);

    frame.labels = &(fsp_column){.codes = (int32_t[]){0, 0, 0, 1}, .levels = {1, ONE("p")}};
    assert_fails(fsp_data_from_columns(test_context(), NULL, &frame, NULL, &data), FSP_ERROR_USAGE,
                 "a level for each");
}

RUN_TESTS(TEST_CASE(bands_are_categories_and_names_lose_single_quotes),
          TEST_CASE(words_and_truth_values_are_categories), TEST_CASE(a_table_may_have_no_numbers),
          TEST_CASE(stray_words_among_numbers_are_named), TEST_CASE(text_and_dates_are_set_aside),
          TEST_CASE(a_feature_is_not_taken_for_the_label),
          TEST_CASE(what_may_give_the_labels_away_is_refused_at_once),
          TEST_CASE(ids_are_judged_on_all_rows), TEST_CASE(an_id_that_repeats_is_the_group),
          TEST_CASE(options_give_roles), TEST_CASE(a_header_of_numbers_can_be_settled),
          TEST_CASE(labels_that_differ_stay_apart), TEST_CASE(a_cell_may_hold_an_images_pixels),
          TEST_CASE(a_gene_table_may_have_other_columns),
          TEST_CASE(a_probes_column_has_the_models_type), TEST_CASE(a_frame_meets_the_same_rules))
