#include "base/text.h"
#include "tables.h"

static const char *file_of(const char *name, const char *text)
{
    return temporary_file(name, text, strlen(text));
}

#define TABLE(text) file_of("table.csv", text)
#define SHEET(text, ...) ((fsp_load_options){.labels = file_of("sheet.csv", text), __VA_ARGS__})
#define NAMES(...) ((const char *[]){__VA_ARGS__})

#define ROWS "id,A,B\ns1,1.5,7\ns2,2,3\ns3,9,4\ns4,5,8\n"
#define GENES "gene,s1,s2,s3,s4\nA,1.5,2,9,5\nB,7,3,4,8\n"
#define VISITS "stim,w,who,sample\nz,4,p,s4\nx,1,q,s1\ny,9,r,s9\nx,3,p,s3\nz,2,q,s2\n"

/* `expected` has the label of each row, run together. */
static fsp_data *labelled(const char *table, fsp_load_options options, const char *expected)
{
    fsp_data *data = loaded(TABLE(table), options, NULL);
    text_builder found = text_in(&test_run()->scratch);
    for (size_t i = 0; i < data->rows; i++)
        assert_ok(text_append(test_run(), &found, "%s", label_at(data, i)));
    assert_string_equal(found.characters, expected);
    return data;
}

TEST(a_sheet_gives_labels_groups_and_weights_and_may_list_more)
{
    const char *tables[] = {ROWS, GENES};
    for (size_t i = 0; i < COUNT_OF(tables); i++) {
        fsp_data *data = labelled(
            tables[i], SHEET(VISITS, .label = "stim", .group = "who", .weight = "w"), "xzxz");
        assert_int_equal(data->classes, 2);
        assert_memory_equal(data->groups, ((int32_t[]){1, 1, 0, 0}), 4 * sizeof(int32_t));
        assert_memory_equal(data->weights, ((double[]){1, 2, 3, 4}), 4 * sizeof(double));
        assert_contains(data->summary, "groups from 'who' of");
    }
    labelled(GENES, SHEET("a,x\nb,x\nc,x\nd,x\ne,x\ns1,x\ns2,z\ns3,x\ns4,z\n"), "xzxz");
    labelled("id,A\ns2,1.5\n", SHEET("s2,z\n"), "z");
    labelled(ROWS, SHEET(VISITS, .label = "1"), "xzxz");
    assert_refused(TABLE(ROWS), SHEET(VISITS), "such as 'stim', 'who'");
    assert_refused(TABLE(ROWS), SHEET(VISITS, .label = "stin"), "no column 'stin'");
    assert_refused(TABLE(ROWS), SHEET(VISITS, .label = "stim", .weight = "who"),
                   "no usable weight");
}

TEST(what_the_sheet_lacks_is_sought_in_the_table)
{
    const char *table = "id,A,site,kind\ns1,1.5,u,c\ns2,2,v,c\ns3,9,v,d\ns4,5,u,d\n";
    fsp_data *data = labelled(table, SHEET(VISITS, .label = "stim", .group = "site"), "xzxz");
    assert_memory_equal(data->groups, ((int32_t[]){0, 1, 1, 0}), 4 * sizeof(int32_t));
    assert_non_null(
        labelled(table, SHEET(VISITS, .label = "kind", .group = "who"), "ccdd")->groups);
    /* The table's own labels are replaced, and are no feature. */
    assert_int_equal(labelled(table, SHEET("x\nz\nx\nz\n", .label = "kind"), "xzxz")->features, 2);
}

TEST(labelled_only_uses_the_samples_that_have_a_label)
{
    const char *sheets[] = {"id,label\ns4,z\ns2,x\n", "id,label\ns1,NA\ns2,x\ns3,\ns4,z\n",
                            "label\nNA\nx\nNA\nz\n"};
    for (size_t i = 0; i < COUNT_OF(sheets); i++) {
        const char *table = i ? ROWS : GENES;
        assert_refused(TABLE(table), SHEET(sheets[i]), "--labelled-only");
        fsp_data *data = labelled(table, SHEET(sheets[i], .labelled_only = true), "xz");
        assert_values(data, (double[]){2, 3, 5, 8}, 4);
        assert_string_equal(data->row_names[1], "s4");
        assert_contains(data->summary, "left out 2 samples");
    }
}

TEST(row_numbers_are_no_names)
{
    const char *pandas = ",0,1,2\n0,.5,7,1\n1,2,3,8\n2,9,4,2\n3,5,8,1\n";
    const char *shuffled = ",0,1,2\n2,.5,7,1\n0,2,3,8\n3,9,4,2\n1,5,8,1\n";
    const char *from_r = "\"\",\"x\"\n\"1\",1\n\"2\",2\n\"3\",2\n\"4\",1\n";
    labelled(pandas, SHEET(",0\n0,1\n1,0\n2,0\n3,1\n"), "1001");
    labelled(pandas, SHEET(from_r), "1221");
    labelled(ROWS, SHEET(from_r), "1221");
    labelled(ROWS, SHEET("\"x\"\n\"1\" 1\n\"2\" 2\n\"3\" 2\n\"4\" 1\n"), "1221");
    labelled("A,B\n1.5,7\n2,3\n9,4\n5,8\n", SHEET(from_r), "1221");
    labelled(shuffled, SHEET(",y\n1,a\n3,a\n0,b\n2,b\n"), "bbaa");
    labelled(shuffled, SHEET(",y\n0,a\n1,a\n2,b\n3,b\n"), "baba");
    assert_refused(TABLE(ROWS), SHEET("patient,label\n1,x\n2,z\n3,x\n4,z\n"), "spell them alike");
    assert_refused(TABLE(",1,2,3,4\nV1,.5,2,9,5\nV2,7,3,4,8\nV3,3,1,4,2\nV4,7,9,1,1\n"),
                   SHEET(from_r), "--samples rows");
}

TEST(names_are_never_matched_by_guess)
{
    const char *from_r = "gene,X1.A,X1.B,c.d\nA,1.5,2,9\nB,7,3,4\n";
    labelled(from_r, SHEET("id,label\nc d,x\n1-B,z\n1-A,x\n"), "xzx");
    assert_refused(TABLE(from_r), SHEET("id,label\nc d,x\n1-B,z\n1-A,x\n1+A,z\n"), "check.names");

    const char *pairs = "label,left,right\nx,s1,s2\nz,s2,s1\nx,s3,s4\nz,s4,s3\n";
    assert_refused(TABLE(ROWS), SHEET(pairs), "choose with --id");
    labelled(ROWS, SHEET(pairs, .ids = NAMES("right"), .id_count = 1), "zxzx");

    const char *nameless = "A,B\n1.5,7\n2,3\n9,4\n", *named = "sample,label\nk,x\nl,z\nm,x\n";
    assert_refused(TABLE(nameless), SHEET(named), "--ignore 'sample'");
    labelled(nameless, SHEET(named, .ignore = NAMES("sample"), .ignore_count = 1), "xzx");
}

TEST(a_patient_that_repeats_is_the_group)
{
    const char *sheet = "id,Patient_ID,label\ns1,p,x\ns2,p,z\ns3,q,x\ns4,r,z\n";
    fsp_data *data = labelled(ROWS, SHEET(sheet), "xzxz");
    assert_memory_equal(data->groups, ((int32_t[]){0, 0, 1, 2}), 4 * sizeof(int32_t));
    assert_contains(data->summary, "an id that repeats");
    assert_null(
        labelled(ROWS, SHEET(sheet, .ignore = NAMES("patient_id"), .ignore_count = 1), "xzxz")
            ->groups);
}

TEST(a_feature_that_gives_the_sheets_labels_away_is_refused)
{
    text_builder table = text_in(&test_run()->scratch), sorted = table, mixed = table;
    for (int i = 0; i < 40; i++) {
        assert_ok(text_append(test_run(), &table, "%d.5,%d.5,%d\n", i * 7 % 11, i * i, i % 2));
        assert_ok(text_append(test_run(), &sorted, "%d\n", i / 20));
        assert_ok(text_append(test_run(), &mixed, "%d\n", i % 2 + 5));
    }
    const char *path = TABLE(table.characters);
    assert_refused(path, SHEET(sorted.characters), "column 2 follows the order");
    assert_refused(path, SHEET(mixed.characters), "column 3 is the labels in another form");
    assert_int_equal(
        loaded(path, SHEET(mixed.characters, .ignore = NAMES("3"), .ignore_count = 1), NULL)
            ->features,
        2);
}

TEST(a_series_matrix_has_its_own_sheet)
{
    const char *series = "!Series_title\t\"T\"\n!Sample_title\ta\tb\tc\td\n"
                         "!Sample_organism_ch1\tHomo\tHomo\tHomo\tHomo\n"
                         "!Sample_characteristics_ch1\tstate: x\tstate: z\tstate: x\tstate: z\n"
                         "!series_matrix_table_begin\nID_REF\ts1\ts2\ts3\ts4\nA\t1.5\t2\t9\t5\n"
                         "B\t7\t3\t4\t8\n!series_matrix_table_end\n";
    assert_contains(labelled(series, DEFAULTS, "xzxz")->summary, "labels from 'state'");
    labelled(series, LABEL("title"), "abcd");
    labelled(series, SHEET("u\nu\nv\nv\n"), "uuvv");
    labelled(ROWS, SHEET(series, .label = "state"), "xzxz");
    assert_refused(TABLE(series), LABEL("stage"), "'state'");
}

TEST(cls_files)
{
    labelled(ROWS, SHEET("4 2 1\n# A B\nB A A B\n"), "BAAB");
    labelled(ROWS, SHEET("4\t2\t1\t\r\n#A\tB\r\n1\t0\t0\t1\r\n"), "BAAB");
    labelled(ROWS, SHEET("4 2 1\n# A B\nu v v u"), "ABBA");
    assert_refused(TABLE(ROWS), SHEET("4 2 1\n# A B\n0 1 0\n"), "promises 4 labels");
    assert_refused(TABLE(ROWS), SHEET("4 2 1\n# A B\n0 1 2 0\n"), "3 different labels");
    assert_refused(TABLE(ROWS), SHEET("100000001 2 1\n# A B\n0\n"), "past the limit");
    assert_refused(TABLE(ROWS), SHEET("#numeric\n#age\n3 4 5 6\n"), "measurements");
}

RUN_TESTS(TEST_CASE(a_sheet_gives_labels_groups_and_weights_and_may_list_more),
          TEST_CASE(what_the_sheet_lacks_is_sought_in_the_table),
          TEST_CASE(labelled_only_uses_the_samples_that_have_a_label),
          TEST_CASE(row_numbers_are_no_names), TEST_CASE(names_are_never_matched_by_guess),
          TEST_CASE(a_patient_that_repeats_is_the_group),
          TEST_CASE(a_series_matrix_has_its_own_sheet), TEST_CASE(cls_files),
          TEST_CASE(a_feature_that_gives_the_sheets_labels_away_is_refused))
