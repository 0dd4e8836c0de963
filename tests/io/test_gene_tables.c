#include "tables.h"

#include "pipeline/fit/model.h"

static const char *file_of(const char *name, const char *text)
{
    return temporary_file(name, text, strlen(text));
}

static const char *table(const char *text)
{
    return file_of("table.csv", text);
}

static fsp_load_options with_labels(const char *text)
{
    return (fsp_load_options){.labels = file_of("labels.txt", text)};
}

static void assert_reads(const char *text, fsp_load_options options)
{
    const char *plain = file_of("plain.csv", "A,B,label\n1.5,7,x\n2,3,z\n9,4,x\n5,8,z\n");
    assert_same_samples(loaded(table(text), options, NULL), loaded(plain, DEFAULTS, NULL));
}

#define ROWS "id,A,B\ns1,1.5,7\ns2,2,3\ns3,9,4\ns4,5,8\n"
#define GENES "gene,s1,s2,s3,s4\nA,1.5,2,9,5\nB,7,3,4,8\n"
#define NAMED "s4,z\ns1,x\ns3,x\ns2,z\n"

TEST(labels_come_from_a_file)
{
    assert_reads(ROWS, with_labels("x\nz\nx\nz\n"));
    assert_reads(ROWS, with_labels("kind\r\nx\r\nz\r\nx\r\nz"));
    assert_reads(ROWS, with_labels(NAMED));
    assert_reads(ROWS, with_labels("sample,kind\n" NAMED));
    assert_reads(ROWS, with_labels("id;class;age\ns4;z;1\ns1;x;2\ns3;x;3\ns2;z;4\n"));
    assert_reads("A,class,B\n1.5,0,7\n2,1,3\n9,0,4\n5,1,8\n", with_labels("x\nz\nx\nz\n"));
}

TEST(labels_that_do_not_match_are_named)
{
    assert_refused(table(ROWS), with_labels("x\nz\nx\n"), "3 labels for 4 samples");
    assert_refused(table(ROWS), with_labels("kind\nx\nz\nx\n"), "'kind' could be a header");
    assert_refused(table(ROWS), with_labels("s1,x\ns2,z\ns3,x\n"), "'s4'");
    assert_refused(table(ROWS), with_labels(NAMED "s1,z\n"), "'s1' is listed twice");
    assert_refused(table(ROWS), with_labels("s1 x\ns2 z\ns3 x\ns4 z\n"), "a comma or a tab");
}

TEST(samples_may_be_columns)
{
    assert_reads(GENES, with_labels(NAMED));
    assert_reads("s1,s2,s3,s4,gene\n1.5,2,9,5,A\n7,3,4,8,B\n", with_labels(NAMED));
    assert_reads("gene,s1,s2,s3,s4\n7157,1.5,2,9,5\n672,7,3,4,8\n", with_labels(NAMED));
    assert_reads(GENES "Class,x,z,x,z\n", DEFAULTS);
    assert_reads(GENES "tumour,x,z,x,z\n", LABEL("tumour"));
    assert_reads("class,x,z,x,z\nA,1.5,2,9,5\nB,7,3,4,8\n", DEFAULTS);
    assert_reads("gene,1,2,3,4\nA,1.5,2,9,5\nB,7,3,4,8\nlabel,x,z,x,z\n", DEFAULTS);
    assert_reads("s1\ts2\ts3\ts4\nA\t1.5\t2\t9\t5\nB\t7\t3\t4\t8\n", with_labels(NAMED));
    assert_reads("Name,Description,s1,s2,s3,s4\nA,\"a, b\",1.5,2,9,5\nB,c,7,3,4,8\n",
                 with_labels(NAMED));
    fsp_load_options options = with_labels("x\nz\nx\nz\n");
    assert_refused(table(GENES), options, "--samples columns");
    options.samples = "columns";
    assert_reads(GENES, options);
    assert_reads("1.5,2,9,5\n7,3,4,8\n", options);
    fsp_data *data = loaded(table(GENES), options, NULL);
    assert_string_equal(data->feature_names[1], "B");
    assert_string_equal(data->row_names[3], "s4");
}

TEST(faults_and_doubts_in_columns_are_named)
{
    assert_refused(table(GENES "C,1,NA,2,3\n"), with_labels(NAMED), "line 4 ('C'), sample 2");
    assert_refused(table(GENES "C,1,2,3\n"), with_labels(NAMED), "line 4 has fewer cells");
    assert_refused(table("id,a,b\nu,1,5\nv,4,2\n"), with_labels("0\n1\n"), "--samples rows");
    assert_refused(table("id,a,class\nu,1,5\nlabel,4,2\n"), DEFAULTS, "--samples rows");
}

TEST(a_model_finds_its_features_in_the_first_column)
{
    fsp_model model = {.input = {.features = 2}, .feature_names = (const char *[]){"A", "B"}};
    fsp_data *data = loaded(table("gene,p,q\nA,1,2\nC,NA,0\nB,3,4\n"), DEFAULTS, &model);
    assert_memory_equal(data->bytes, "\1\3\2\4", 4);
    assert_string_equal(data->row_names[1], "q");
}

RUN_TESTS(TEST_CASE(labels_come_from_a_file), TEST_CASE(labels_that_do_not_match_are_named),
          TEST_CASE(samples_may_be_columns), TEST_CASE(faults_and_doubts_in_columns_are_named),
          TEST_CASE(a_model_finds_its_features_in_the_first_column))
