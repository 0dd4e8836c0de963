/* ARFF, GEO, GCT and Orange's tables, and the formats that are only named. */
#include "tables.h"

#include <stdio.h>

static const char *file_of(const char *text)
{
    return temporary_file("table", text, strlen(text));
}

/* As saved on Unix and on Windows. Returns the latter. */
static const fsp_data *assert_reads(const char *text, fsp_load_options options)
{
    char *windows = test_zeros(2 * strlen(text) + 4, 1), *next = stpcpy(windows, "\xEF\xBB\xBF");
    for (const char *letter = text; *letter; *next++ = *letter++)
        if (*letter == '\n')
            *next++ = '\r';
    const fsp_data *data = loaded(file_of(windows), options, NULL);
    assert_values(data, (double[]){1.5, 7, 0, 3, 9, 0, 5, 8}, 8);
    for (size_t i = 0; i < data->rows; i++)
        assert_string_equal(label_at(data, i), i % 2 ? "z" : "x");
    assert_same_samples(loaded(file_of(text), options, NULL), data);
    return data;
}

#define ATTRIBUTES "@relation r\n@attribute a real\n@attribute b numeric\n@attribute class {x,z}\n"
#define ARFF ATTRIBUTES "@data\n"

TEST(arff_has_comments_quotes_and_any_letter_case)
{
    const fsp_data *data = assert_reads(
        "% It's \"made up\n\n@RELATION 'a b'\n@Attribute 'it\\'s, \"a\"'\tREAL [0,9] % note\n"
        "@attribute \"b %\" Integer\n@attribute when date \"yyyy-MM-dd HH:mm\"\n"
        "@attribute note string\n@attribute CLASS{ 'x' , z }\n@DATA\n"
        "1.5,7,\"2020-01-01 10:00\",'a, \\'b\\'',x % note\n% more\n\n0 3 ? same 'z'\n"
        "9,\t0, ?, same, \"x\"\n5,8,?,same,z",
        DEFAULTS);
    assert_string_equal(data->feature_names[0], "it's, \"a\"");
    assert_string_equal(data->feature_names[1], "b %");
}

TEST(arff_rows_may_be_sparse_and_weighted)
{
    assert_null(assert_reads(ARFF "{0 1.5, 1 7}\n{1 3,2 z}\n{0 9}\n5,8,z\n", DEFAULTS)->weights);
    const fsp_data *data =
        assert_reads(ARFF "1.5,7,x\n{1 3,2 z}, {2.5}\n9,0,x,{4}\n5,8,z", DEFAULTS);
    assert_near(data->weights[1] / data->weights[0], 2.5, 1e-15);
    assert_near(data->weights[2] / data->weights[3], 4, 1e-15);
}

#define CODED                                                                                      \
    "@relation r\n@attribute code {10,2,3}\n@attribute y real\n@attribute play {no,yes}\n@data\n"  \
    "10,1,no\n2,5,yes\n3,?,yes\n2,2,no\n"

TEST(arff_declares_its_categories_and_its_label)
{
    const fsp_data *data = loaded(file_of(CODED), (fsp_load_options){.missing = true}, NULL);
    assert_int_equal(data->categories[0].count, 3);
    assert_int_equal(data->categories[1].count, 0);
    assert_true(isnan(value_at(data, 5)));
    assert_string_equal(label_at(data, 1), "yes");
    assert_contains(data->summary, "the last attribute");
    data = loaded(file_of(CODED), (fsp_load_options){.missing = true, .label = "code"}, NULL);
    assert_string_equal(label_at(data, 0), "10");
    assert_null(strstr(data->summary, "last attribute"));
    data = loaded(file_of("@relation r\n@attribute class {x,z}\n@attribute b {p,q}\n@data\n"
                          "x,p\nz,p\nx,q\nz,q\n"),
                  DEFAULTS, NULL);
    assert_string_equal(label_at(data, 1), "z");
}

TEST(arff_levels_may_have_spaces_without_quotes)
{
    const fsp_data *data =
        loaded(file_of("@relation r\n@attribute grade {very good,bad}\n@attribute b {p q}\n"
                       "@attribute class {x,z}\n@data\nvery good,p x\nbad,q z\n"),
               DEFAULTS, NULL);
    assert_string_equal(data->categories[0].names[1], "very good");
    assert_string_equal(label_at(data, 1), "z");
}

TEST(arff_does_not_choose_a_label_among_inner_attributes)
{
    assert_refused(file_of("@relation r\n@attribute died {no,yes}\n@attribute port {p,q}\n"
                           "@attribute fare real\n@data\nno,p,1.5\nyes,p,7\nno,q,3\nyes,q,2\n"),
                   DEFAULTS, "choose with --label");
}

TEST(faults_of_arff_are_named_with_their_lines)
{
    assert_refused(file_of(ARFF "1,2,x\n%\n1,2\n"), DEFAULTS,
                   "line 8 ends where ARFF needs a value");
    assert_refused(file_of(ARFF "1,2,x,4\n"), DEFAULTS, "line 6 has '4'");
    assert_refused(file_of(ARFF "1,tall,x\n"), DEFAULTS, "a number for 'b'");
    assert_refused(file_of(ARFF "1,2,'x\n"), DEFAULTS, "unclosed quote");
    assert_refused(file_of(ARFF "{1 2, 0 1}\n"), DEFAULTS, "above the one before");
    assert_refused(file_of(ARFF "{3 2}\n"), DEFAULTS, "an attribute's index");
    assert_refused(file_of(ARFF "1,2,x\n%\n3,?,z\n4,5,x\n"), DEFAULTS, "line 8");
    assert_fails(
        try_load(file_of(CODED), (fsp_load_options){.header = "no"}, NULL, &(fsp_data *){NULL}),
        FSP_ERROR_USAGE, "leave out --header");
    assert_refused(file_of(ATTRIBUTES), DEFAULTS, "@data");
    assert_refused(file_of("@relation r\n@attribute bag relational\n"), DEFAULTS,
                   "'bag' is relational");
}

TEST(sparse_arff_has_a_limit)
{
    enum { SIDE = 10001 };
    char *text = test_zeros(SIDE, 32), *next = stpcpy(text, "@relation r\n");
    for (int j = 0; j < SIDE; j++)
        next += sprintf(next, "@attribute w%d real\n", j);
    next = stpcpy(next, "@data\n");
    for (int i = 0; i < SIDE; i++)
        next = stpcpy(next, "{7 1}\n");
    assert_refused(file_of(text), DEFAULTS, "past the limit of 100000000 cells");
}

#define SAMPLES                                                                                    \
    "!Series_title\t\"A \"study\"\n\n!Sample_title\t\"x\"\t\"z\"\t\"x\"\t\"z\"\n"                  \
    "!Sample_source_name_ch1\t\"x\"\t\"z\"\t\"x\"\t\"z\"\n"                                        \
    "!Sample_characteristics_ch1\t\"age: 3\"\t\"state: z\"\t\"age: 4\"\t\"donor: q, r\"\n"         \
    "!Sample_characteristics_ch1\t\"state: x\"\t\"donor: p\"\t\"state:x\"\t\"state: z\"\n"         \
    "!Sample_characteristics_ch1\t\"donor: p\"\t\"\"\t\"donor: q, r\"\t\"\"\n"                     \
    "!series_matrix_table_begin\n\"ID_REF\"\t\"G1\"\t\"G2\"\t\"G3\"\t\"G4\"\n"
#define PROBES "7892501\t1.5\t0\t9\t5\n7892502\t7\t3\t0\t8\n"
#define TABLE_END "!series_matrix_table_end\n"

static fsp_load_options labels_in(const char *text)
{
    return (fsp_load_options){.labels = temporary_file("labels", text, strlen(text))};
}

TEST(a_series_matrix_has_its_own_sample_sheet)
{
    const char *text = SAMPLES PROBES TABLE_END;
    const fsp_data *data =
        assert_reads(text, (fsp_load_options){.label = "state", .group = "donor"});
    assert_string_equal(data->feature_names[0], "7892501");
    assert_string_equal(data->row_names[3], "G4");
    assert_true(data->groups[0] == data->groups[1] && data->groups[2] == data->groups[3] &&
                data->groups[1] != data->groups[2]);
    assert_reads(text, LABEL("title"));
    assert_reads(text, LABEL("source_name"));
    assert_reads(text, labels_in("label\nx\nz\nx\nz\n"));
    assert_refused(file_of(text), DEFAULTS, "state");
}

TEST(a_series_matrix_may_lack_values)
{
    const fsp_data *data = loaded(file_of(SAMPLES PROBES "g\t1\tnull\t\t2\n" TABLE_END),
                                  (fsp_load_options){.label = "state", .missing = true}, NULL);
    assert_true(isnan(value_at(data, 5)) && isnan(value_at(data, 8)));
    assert_refused(file_of(SAMPLES PROBES), LABEL("state"), "truncated");
    assert_refused(file_of(SAMPLES TABLE_END), LABEL("state"), "this file as --labels");
    fsp_load_options options = labels_in(SAMPLES TABLE_END);
    options.label = "state";
    assert_reads("gene,G1,G2,G3,G4\nA,1.5,0,9,5\nB,7,3,0,8\n", options);
}

#define GENES "NAME\tDescription\ts1\ts2\ts3\ts4\n11\t780\t1.5\t0\t9\t5\n12\t5982\t7\t3\t0\t8\n"

TEST(gct_describes_its_genes_and_its_samples)
{
    fsp_load_options options = labels_in("4 2 1\n# x z\n0 1 0 1\n");
    assert_string_equal(assert_reads("#1.2\n2\t4\n" GENES, options)->feature_names[1], "12");
    assert_reads("#1.2\t\t\t\t\t\n2\t4\t\t\t\t\n" GENES "\n", options);
    assert_refused(file_of("#1.2\n3\t4\n" GENES), options, "promises 3 genes, but the file has 2");
    assert_refused(file_of("#1.2\n2\t5\n" GENES), options, "the 5 samples of line 2");
    assert_refused(file_of("#1.2\n1\t4\nNAME\tD\ts1\ts2\ts3\ts4\ng\tna\t1\tlost\t2\t3\n"), options,
                   "'lost' is not a number");
    assert_reads("#1.3\n2\t4\t2\t2\nid\tsymbol\tlength\ts1\ts2\ts3\ts4\n"
                 "dose\tna\tna\t1\t-666\t2\t2\nkind\tna\tna\tx\tz\tx\tz\n"
                 "a\tA\t100\t1.5\t0\t9\t5\nb\tB\t200\t7\t3\t0\t8\n",
                 LABEL("kind"));
}

TEST(orange_has_three_lines_of_header)
{
    const fsp_data *data = assert_reads(
        "kind\ta\tb\tscore\tmass\nx z\tcontinuous\tc\tc\tc\nclass\t\tunit=cm\tmeta\tweight\n"
        "x\t1.5\t7\t.1\t1\nz\t0\t3\t.7\t3\nx\t9\t0\t.2\t1\nz\t5\t8\t.9\t1\n",
        DEFAULTS);
    assert_near(data->weights[1] / data->weights[0], 3, 1e-15);
    data = loaded(file_of("a\tlabel\nd\td\n\t\n1\tx\n2\tz\n2\tx\n1\tz\n"), DEFAULTS, NULL);
    assert_int_equal(data->rows, 4);
    assert_int_equal(data->categories[0].count, 2);
    /* Single letters are not enough. */
    data = loaded(file_of("a\tlabel\nc\td\nm\tc\nc\tc\nm\td\n"), DEFAULTS, NULL);
    assert_int_equal(data->rows, 4);
}

#define assert_named(name, content, words)                                                         \
    assert_refused(temporary_file(name, content, sizeof(content) - 1), DEFAULTS, words)

TEST(other_formats_are_named_with_a_conversion)
{
    assert_named("a", "PAR1\x15\4\x15", "Parquet file, which is not read; convert it: python -c");
    assert_named("it's $(a)", "ARROW1\0\0", "/it'\\''s $(a)'");
    assert_named("two\nlines", "ARROW1\0\0", "' FILE");
    assert_named("a", "RDX3\nX\n\0\0\0\3", "get(load(");
    assert_named("a.rds",
                 "\xFD"
                 "7zXZ\0\0",
                 "readRDS(");
    assert_named("a.csv.xz",
                 "\xFD"
                 "7zXZ\0\0",
                 "xz -dc");
    assert_named("a", "\xD0\xCF\x11\xE0\xA1\xB1\x1A\xE1", "(.xls)");
    assert_named("a", "[\n {\"a\": 1}]", "this is JSON,");
    assert_named("a", "{\"a\": 1}\n{\"a\": 2}\n", "lines=True");
    assert_named("a", "^DATABASE = GeoMiame\n", "series matrix");
    assert_reads("PAR1,[b],label\n1.5,7,x\n0,3,z\n9,0,x\n5,8,z\n", DEFAULTS);
}

RUN_TESTS(TEST_CASE(arff_has_comments_quotes_and_any_letter_case),
          TEST_CASE(arff_levels_may_have_spaces_without_quotes),
          TEST_CASE(arff_does_not_choose_a_label_among_inner_attributes),
          TEST_CASE(arff_rows_may_be_sparse_and_weighted),
          TEST_CASE(arff_declares_its_categories_and_its_label),
          TEST_CASE(faults_of_arff_are_named_with_their_lines), TEST_CASE(sparse_arff_has_a_limit),
          TEST_CASE(a_series_matrix_has_its_own_sample_sheet),
          TEST_CASE(a_series_matrix_may_lack_values),
          TEST_CASE(gct_describes_its_genes_and_its_samples),
          TEST_CASE(orange_has_three_lines_of_header),
          TEST_CASE(other_formats_are_named_with_a_conversion))
