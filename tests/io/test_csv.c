#include "tables.h"

#include "base/text.h"
#include "io/tables/cell.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>

static const char *file_of(const char *text)
{
    return temporary_file("table.csv", text, strlen(text));
}

static fsp_data *table_of(const char *text)
{
    return loaded(file_of(text), DEFAULTS, NULL);
}

static const char clean[] = "a,b,kind\n1.5,-2,cat\n0.25,300,dog\n4,5,cat\n7,1,dog\n";

TEST(a_clean_table)
{
    fsp_data *data = table_of(clean);
    assert_memory_equal(data->reals, ((double[]){1.5, -2, .25, 300, 4, 5, 7, 1}),
                        8 * sizeof(double));
    assert_string_equal(data->feature_names[1], "b");
    assert_string_equal(label_at(data, 1), "dog");
    assert_string_equal(data->summary,
                        "4 rows of 2 values in 2 classes; labels from column 3 ('kind')");
    assert_memory_equal(table_of("a,y\n255.0,1\n0,2\n")->bytes, "\xFF\0", 2);
}

/* Words are recognised by how they are written, up to the next separator. */
TEST(words_that_start_alike_stay_apart)
{
    const char *const words[] = {"\"a,b\"", "\"a,c\"", "a", "eightlet", "eightlets", "eightlett"};
    char text[512] = "label,x\n", *next = text + strlen(text);
    for (size_t i = 0; i < 2 * COUNT_OF(words); i++)
        next += sprintf(next, "%s,%zu.5\n", words[i % COUNT_OF(words)], i * 7 % 5);
    fsp_data *data = table_of(text);
    assert_int_equal(data->classes, COUNT_OF(words));
    assert_string_equal(label_at(data, 7), "a,c");
    for (size_t i = 0; i < COUNT_OF(words); i++)
        assert_int_equal(data->labels[i], data->labels[i + COUNT_OF(words)]);
}

TEST(every_way_of_saving_it_reads_the_same)
{
    const char *const forms[] = {
        "\xEF\xBB\xBF\"a\",b,kind\r\n1.5,-2,cat\r\n0.25,300,dog\r\n4,5,cat\r\n7,1,dog",
        "a,b,kind\r1.5,-2,cat\r0.25,300,dog\r4,5,cat\r7,1,dog\r",
        "sep=;\na;b;kind\n1,5;-2;cat\n0,25;300;dog\n4;5;cat\n7;1;dog\n",
        "a\tb\tkind\n1.5\t-2\t\"cat\"\n.25\t3E2\tdog\n+4\t5.\tcat\n7\t1\tdog\n",
        "\"a\nx\",\"b,\"\"\",kind\n\"1,5\", -2 , \"cat\" \n\"0,25\",300,dog \n4,5,cat\n7,1,dog\n",
        "\n,a,b,kind,,\n,,,,,\n,1.5,-2,cat,,\n\n,0.25,300,dog\n,4,5,cat,\n,7,1,dog,,\n,,,\n",
        "The 5\" pets\nYear,2024\n\na,b,kind\n1.5,-2,cat\n0.25,300,dog\n4,5,cat\n7,1,dog\n",
        "Pets, by size, today\n\na,b,kind\n1.5,-2,cat\n0.25,300,dog\n4,5,cat\n7,1,dog\n",
        "Pets,,\n1.5,-2,cat\n0.25,300,dog\n4,5,cat\n7,1,dog\n",
        "CLASS,a,b\ncat,1.5,-2\ndog,0.25,300\ncat,4,5\ndog,7,1\n",
        "x,y,kind\n1.5,-2,cat\n0.25,300,dog\n4,5,cat\n7,1,dog\n",
        "400,410,label\n1.5,-2,cat\n0.25,300,dog\n4,5,cat\n7,1,dog\n",
        "0,1,2\n1.5,-2,cat\n0.25,300,dog\n4,5,cat\n7,1,dog\n",
        "\"\",a,b,kind\n\"9\",1.5,-2,cat\n\"3\",0.25,300,dog\n\"4\",4,5,cat\n\"1\",7,1,dog\n",
        "a,b,kind\n9,1.5,-2,cat\n3,0.25,300,dog\n4,4,5,cat\n1,7,1,dog\n",
        "a,PetID,b,kind\n1.5,8,-2,cat\n0.25,8,300,dog\n4,2,5,cat\n7,3,1,dog\n",
        "pet,a,b,kind\nTom,1.5,-2,cat\nRex,0.25,300,dog\nKit,4,5,cat\nMax,7,1,dog\n",
        "a,b,kind,Notes\n1.5,-2,cat,old\n0.25,300,dog,\n4,5,cat,old\n7,1,dog\n",
        "1,1.5,-2,cat\n2,0.25,300,dog\n3,4,5,cat\n4,7,1,dog\n",
    };
    fsp_data *expected = table_of(clean);
    for (size_t i = 0; i < COUNT_OF(forms); i++)
        assert_same_samples(table_of(forms[i]), expected);
}

TEST(classes_are_in_natural_order)
{
    fsp_data *data = table_of("a,label\n0,s10\n0,10\n0,1\n0,s2\n0,2\n0,1\n0,-1\n");
    const char *const names[] = {"-1", "1", "2", "10", "s2", "s10"};
    assert_int_equal(data->classes, COUNT_OF(names));
    for (size_t k = 0; k < COUNT_OF(names); k++)
        assert_string_equal(data->class_names[k], names[k]);
    assert_int_equal(data->labels[2], data->labels[5]);
    assert_int_equal(table_of("a,label\n0,1.0\n0,01\n0,2\n0,1\n")->classes, 2);
}

TEST(the_label_column_can_be_given)
{
    const char *path = file_of("a,Dose,b\n5,1,7\n3,2,8\n");
    assert_refused(path, DEFAULTS, "with --label");
    assert_refused(path, LABEL("4"), "from 1 to 3");
    assert_memory_equal(loaded(path, LABEL("dose"), NULL)->bytes, "\5\7\3\10", 4);
    assert_string_equal(label_at(loaded(path, LABEL("3"), NULL), 1), "8");
}

TEST(faults_and_doubts_are_named)
{
    const char *const cases[][2] = {
        {"a,b,y\n1,2,p\n\n3,NA,q\n", "row 2 (line 4), column 2 ('b'): the value is missing"},
        {"1,,,p\n3,4,5,q\n3,4,5,p\n", "row 1 (line 1), column 2: the value is missing"},
        {",,p\n3,4,q\n3,4,p\n", "row 1 (line 1), column 1: the value is missing"},
        {"a,b,y\n1x,2x,p\n3,4,q\n5,6,q\n", "'1x' is not a number"},
        {"a,b,y\n1,1e999,p\n", "not a finite number"},
        {"a,b,y\n1,5%,p\n3,6%,q\n", "'5%' is not a number"},
        {"a,b,y\n1,2,p\n3,4,\n", "the label is missing"},
        {"a,b,y\n1,2,p\n3,4\n5,6,p\n", "(line 3) has 2 cells"},
        {"a,b,y\n1,2,p\n3,4,q,5\n5,6,p\n", "(line 3) has 4 cells"},
        {"a,b,y\n1,2,\"p\n3,4,q\n", "line 2 has a stray or unclosed quote"},
        {"a;b;y\n1,5;1.234;p\n", "one decimal mark"},
        {"a,b,y\n\"1,234\",5,p\n", "decimals or thousands"},
        {"a,sex,kind\n1,m,p\n2,m,p\n", "column 2 ('sex') or column 3 ('kind')"},
        {"a,y\n1,Cat\n2,cat\n", "differ only in letter case"},
        {"a,y\n1,Zo\xEB\n", "not UTF-8"},
        {"400,410,kind\n5,5,p\n3,2,p\n3,1,p\n", "could be a header"},
        {"a,b,y\n", "no rows of numbers"},
        {"", "empty"},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++)
        assert_refused(file_of(cases[i][0]), DEFAULTS, cases[i][1]);
}

TEST(probes_need_only_the_models_columns)
{
    fsp_model *model = fitted("unit", table_of(clean));
    fsp_data *data = loaded(file_of("note,B,id,a\n5%,2,k7,1\n,4,k8,3\n"), DEFAULTS, model);
    assert_memory_equal(data->bytes, "\2\1\4\3", 4);
    assert_null(data->labels);
    assert_string_equal(data->row_names[1], "k8");
    assert_contains(data->summary, "ids: column 3 ('id'); not used: column 1 ('note')");

    data = loaded(file_of("1,2,dog\n"), DEFAULTS, model);
    assert_string_equal(label_at(data, 0), "dog");
    assert_string_equal(data->row_names[0], "row 1");
    assert_int_equal(loaded(file_of("1,7\n2,7\n3,7\n4,7\n"), DEFAULTS, model)->features, 2);
    assert_null(loaded(file_of("a,b,label\n1,2,?\n3,4,dog\n"), DEFAULTS, model)->labels);
    assert_fails(try_load(file_of("a,c\n1,2\n"), DEFAULTS, model, &data), FSP_ERROR_DATA,
                 "no column 'b'");

    model = fitted("unit", table_of("400,410,label\n1,2,p\n"));
    assert_int_equal(loaded(file_of("400,410\n3,4\n"), DEFAULTS, model)->rows, 1);
}

TEST(images_follow_the_models_order)
{
    fsp_load_options shape = {.shape_width = 3, .shape_height = 2};
    const char *path = file_of("1,4,2,5,3,6,p\n0,0,0,0,0,0,p\n");
    fsp_data *data = loaded(path, shape, NULL);
    assert_memory_equal(data->bytes, "\1\4\2\5\3\6", 6);
    data->column_major = true;
    assert_memory_equal(loaded(path, DEFAULTS, fitted("unit", data))->bytes, "\1\2\3\4\5\6", 6);
}

TEST(a_long_table_is_read_in_chunks)
{
    enum { ROWS = 60000 };
    fsp_run *run = test_run();
    text_builder text = text_in(&run->scratch);
    assert_ok(text_append(run, &text, "visit,a,y\n"));
    for (int i = 0; i < ROWS; i++)
        assert_ok(text_append(run, &text, "%d,%d,\"line\n%d\"\n", i, i % 200, i % 3));
    assert_ok(text_append(run, &text, "%d,0.5,last\n", ROWS));
    fsp_data *data = table_of(text.characters);
    assert_int_equal(data->features, 1);
    for (int i = 0; i < ROWS; i++)
        assert_true(data->reals[i] == i % 200 && data->labels[i] == 1 + i % 3);
    assert_near(data->reals[ROWS], 0.5, 0);
    assert_ok(text_append(run, &text, "0,,last\n"));
    assert_refused(file_of(text.characters), DEFAULTS, "row 60002 (line 120003)");
}

TEST(numbers_equal_those_of_strtod)
{
    random_stream stream = {1};
    for (int i = 0; i < 400000; i++) {
        char text[80];
        double drawn = random_normal(&stream) * pow(10, (double)random_below(&stream, 40) - 20);
        /* Decimals close to halfway between two doubles are the hard ones. */
        long double halfway = ((long double)drawn + nextafter(drawn, 0)) / 2;
        int digits = (int)random_below(&stream, 22);
        int length = snprintf(text, sizeof text, i % 2 ? "%.*Le" : "%.*Lf", digits, halfway);
        double value;
        assert_true(is_number(cell_read((cell){text, (size_t)length}, &value)));
        assert_near(value, strtod(text, NULL), 0);
        double in_row;
        const char *next = text;
        /* The digits of the next cell must not be taken in. */
        snprintf(text + length, sizeof text - (size_t)length, ";12345678");
        assert_int_equal(cells_read_numbers(&next, text + length + 1 + i % 9, ';', ~0U, &in_row, 1),
                         1);
        assert_memory_equal(&in_row, &value, sizeof value);
    }
}

TEST(a_failed_allocation_is_reported)
{
    const char *path = file_of("id,a,y\n\"p\",1.5,1\nq,2,2\n");
    for (long successes = 0;; successes++) {
        fsp_data *data = NULL;
        fail_allocation_after(successes);
        fsp_status status = try_load(path, DEFAULTS, NULL, &data);
        bool failed = fail_allocation_after(-1);
        fsp_data_free(data);
        assert_int_equal(status, failed ? FSP_ERROR_MEMORY : FSP_OK);
        if (!failed)
            break;
    }
}

/* Most line ends here lie between quotes, so most chunks start elsewhere than was first thought. */
TEST(cells_of_several_lines_cross_chunks)
{
    enum { ROWS = 30000 };
    text_builder text = text_in(&test_run()->scratch);
    assert_ok(text_append(test_run(), &text, "a,b,c,notes,label\n"));
    for (size_t i = 0; i < ROWS; i++)
        assert_ok(text_append(test_run(), &text,
                              "%zu,2,3,\"one\n1,2,3,two,x\n4,5,6,three,\",%s\n\n", i % 97,
                              i % 2 ? "odd" : "even"));
    const fsp_data *data = loaded(
        temporary_file("notes.csv", text.characters, strlen(text.characters)), DEFAULTS, NULL);
    assert_int_equal(data->rows, ROWS);
    for (size_t i = 0; i < ROWS; i++)
        assert_near(value_at(data, 3 * i), (double)(i % 97), 0);
    assert_ok(text_append(test_run(), &text, "7\n"));
    assert_refused(temporary_file("short.csv", text.characters, strlen(text.characters)), DEFAULTS,
                   "row 30001 (line 120002)");
}

TEST(thousands_of_labels_are_told_apart)
{
    enum { CLASSES = 9000 };
    text_builder text = text_in(&test_run()->scratch);
    assert_ok(text_append(test_run(), &text, "a,label\n"));
    for (int i = 0; i < 2 * CLASSES; i++)
        assert_ok(text_append(test_run(), &text, "0.5,kind%d\n", i % CLASSES));
    const fsp_data *data = loaded(
        temporary_file("kinds.csv", text.characters, strlen(text.characters)), DEFAULTS, NULL);
    assert_int_equal(data->classes, CLASSES);
    for (size_t i = 0; i < data->rows; i++)
        assert_int_equal(data->labels[i], i % CLASSES);
}

RUN_TESTS(TEST_CASE(thousands_of_labels_are_told_apart),
          TEST_CASE(cells_of_several_lines_cross_chunks), TEST_CASE(a_clean_table),
          TEST_CASE(words_that_start_alike_stay_apart),
          TEST_CASE(every_way_of_saving_it_reads_the_same), TEST_CASE(classes_are_in_natural_order),
          TEST_CASE(the_label_column_can_be_given), TEST_CASE(faults_and_doubts_are_named),
          TEST_CASE(probes_need_only_the_models_columns), TEST_CASE(images_follow_the_models_order),
          TEST_CASE(a_long_table_is_read_in_chunks), TEST_CASE(numbers_equal_those_of_strtod),
          TEST_CASE(a_failed_allocation_is_reported))
