/* One small table, saved again in every combination of the ways in which programs save it. */
#include "tables.h"

#include "base/text.h"

#include <iconv.h>
#include <stdio.h>
#include <zlib.h>

enum { SAMPLES = 6, FEATURES = 3, MOST_CELLS = SAMPLES + 2 };

static const char *const clean[SAMPLES + 1][FEATURES + 1] = {
    {"größe", "mass", "age", "label"}, {"1.5", "-2", "9", "chèvre"}, {"0.25", "300", "4", "dog"},
    {"4", "5.75", "4.5", "chèvre"},    {"7", "1", "2", "dog"},       {"3", "1e-05", "8", "dog"},
    {"2", "6", "0.5", "chèvre"}};
static const char *const ids[SAMPLES + 1] = {"id", "s4", "s1", "s9", "s2", "s7", "s5"};

typedef enum way {
    SEMICOLONS = 1 << 0, /* with decimal commas */
    TABS = 1 << 1,
    CRLF = 1 << 2,
    QUOTES = 1 << 3,
    EMPTY_ROWS = 1 << 4,
    TITLE = 1 << 5,
    NO_HEADER = 1 << 6,
    ROW_NAMES = 1 << 7,
    IN_COLUMNS = 1 << 8,
    LABEL_FILE = 1 << 9,
    BYTE_ORDER_MARK = 1 << 10,
    UTF16 = 1 << 11,
    GZIP = 1 << 12,
    ALL_WAYS = 1 << 13
} way;

static const char *converted(const char *text, const char *encoding, size_t *size)
{
    size_t left = strlen(text), room = 2 * left + 2;
    char *result = arena_zeros(test_run(), &test_run()->scratch, room + 1, 1), *next = result;
    iconv_t converter = iconv_open(encoding, "UTF-8");
    assert_int_equal(iconv(converter, (char **)&text, &left, &next, &room), 0);
    iconv_close(converter);
    *size = (size_t)(next - result);
    return result;
}

static const char *file_of(const char *text)
{
    return temporary_file("table.csv", text, strlen(text));
}

static const char *stored(const char *name, const char *text, unsigned ways)
{
    size_t size = strlen(text);
    if (ways & UTF16)
        text = converted(text, "UTF-16", &size);
    const char *path = temporary_file(name, text, size);
    if (ways & GZIP) {
        remove(path);
        gzFile packed = gzopen(path, "wb0");
        assert_int_equal(gzwrite(packed, text, (unsigned)size), size);
        gzclose(packed);
    }
    return path;
}

static void write_line(text_builder *text, const char *const *cells, size_t count, unsigned ways)
{
    const char *separator = ways & TABS ? "\t" : ways & SEMICOLONS ? ";" : ",";
    const char *quote = ways & QUOTES ? "\"" : "";
    for (size_t j = 0; j < count; j++) {
        char cell[32];
        snprintf(cell, sizeof cell, "%s", cells[j]);
        char *point = strchr(cell, '.');
        if (point && ways & SEMICOLONS)
            *point = ',';
        assert_ok(
            text_append(test_run(), text, "%s%s%s%s", j ? separator : "", quote, cell, quote));
    }
    assert_ok(text_append(test_run(), text, "%s", ways & CRLF ? "\r\n" : "\n"));
}

static text_builder started(unsigned ways)
{
    text_builder text = text_in(&test_run()->scratch);
    if (ways & BYTE_ORDER_MARK && !(ways & UTF16))
        assert_ok(text_append(test_run(), &text, "\xEF\xBB\xBF"));
    return text;
}

static const char *saved_table(unsigned ways)
{
    const char *grid[MOST_CELLS][MOST_CELLS];
    size_t top = (ways & NO_HEADER) != 0, left = !(ways & ROW_NAMES);
    size_t rows = SAMPLES + 1 - top, columns = FEATURES + 1 + !(ways & LABEL_FILE) - left;
    bool turned = ways & IN_COLUMNS;
    for (size_t i = 0; i < rows; i++)
        for (size_t j = 0; j < columns; j++)
            grid[turned ? j : i][turned ? i : j] =
                j + left ? clean[i + top][j + left - 1] : ids[i + top];
    text_builder text = started(ways);
    if (ways & TITLE)
        write_line(&text, (const char *[]){"Animals of 2024"}, 1, ways);
    for (size_t i = 0; i < (turned ? columns : rows); i++) {
        write_line(&text, grid[i], turned ? rows : columns, ways);
        if (ways & EMPTY_ROWS)
            write_line(&text, (const char *[]){"", "", ""}, i % 2 * 3, ways);
    }
    return stored("table.csv", text.characters, ways);
}

static const char *saved_labels(unsigned ways)
{
    bool named = ways & ROW_NAMES;
    text_builder text = started(ways);
    for (size_t i = (ways & NO_HEADER) != 0; i <= SAMPLES; i++) {
        size_t row = named && i ? SAMPLES + 1 - i : i;
        const char *cells[] = {ids[row], clean[row][FEATURES]};
        write_line(&text, cells + !named, 1 + named, ways);
    }
    return stored("labels.csv", text.characters, ways);
}

static fsp_data *clean_table(void)
{
    return loaded(saved_table(0), DEFAULTS, NULL);
}

TEST(every_combination_reads_the_same)
{
    const fsp_data *expected = clean_table();
    assert_int_equal(expected->rows, SAMPLES);
    assert_near(value_at(expected, 7), 5.75, 0);
    assert_string_equal(label_at(expected, 2), "chèvre");
    for (unsigned ways = 0; ways < ALL_WAYS; ways++) {
        bool turned = ways & IN_COLUMNS;
        if (turned && ways & NO_HEADER && !(ways & LABEL_FILE))
            continue; /* no name marks the labels' row */
        if (ways >= BYTE_ORDER_MARK && ways % 7)
            continue; /* these are undone before anything is read */
        arena mark = test_run()->scratch;
        fsp_load_options options = {.labels = ways & LABEL_FILE ? saved_labels(ways) : NULL};
        if (turned && ways & LABEL_FILE && !(ways & ROW_NAMES))
            options.samples = "columns";
        const char *path = saved_table(ways);
        fsp_data *data;
        if (try_load(path, options, NULL, &data) != FSP_OK)
            fail_msg("ways %#x: %s", ways, fsp_context_message(test_context()));
        assert_same_samples(data, expected);
        if (!(ways & NO_HEADER))
            assert_string_equal(data->feature_names[0], "größe");
        fsp_data_free(data);
        remove(path); /* overwriting would wait for the disk */
        if (options.labels)
            remove(options.labels);
        arena_rewind(&test_run()->scratch, mark);
    }
}

TEST(as_excel_r_and_pandas_write_it)
{
    const char *const forms[] = {
        "sep=;\r\na;b;kind\r\n1,5;-2;cat\r\n0,25;3,00E+02;dog\r\n4;5;cat\r\n",
        /* write.csv, write.csv2, and write.table with tabs and as it comes */
        "\"\",\"a\",\"b\",\"kind\"\n\"1\",1.5,-2,\"cat\"\n\"2\",0.25,300,\"dog\"\n\"3\",4,5,"
        "\"cat\"\n",
        "\"\";\"a\";\"b\";\"kind\"\n\"1\";1,5;-2;\"cat\"\n\"2\";0,25;300;\"dog\"\n\"3\";4;5;"
        "\"cat\"\n",
        "a\tb\tkind\n1\t1.5\t-2\tcat\n2\t0.25\t300\tdog\n3\t4\t5\tcat\n",
        "\"a\" \"b\" \"kind\"\n\"1\" 1.5 -2 \"cat\"\n\"2\" 0.25 300 \"dog\"\n\"3\" 4 5 \"cat\"\n",
        "a b kind\n1 1.5 -2 cat\n2 0.25 300 dog\n3 4 5 cat\n",
        "# a b kind\n  1.5   -2 cat\n 0.25  300 dog \n    4    5 cat\n",
        /* to_csv, once and twice */
        ",a,b,kind\n0,1.5,-2,cat\n1,0.25,300,dog\n2,4.0,5,cat\n",
        ",Unnamed: 0,a,b,kind\n0,0,1.5,-2,cat\n1,1,0.25,300,dog\n2,2,4.0,5,cat\n",
    };
    fsp_data *expected =
        loaded(file_of("a,b,kind\n1.5,-2,cat\n0.25,300,dog\n4,5,cat\n"), DEFAULTS, NULL);
    for (size_t i = 0; i < COUNT_OF(forms); i++) {
        fsp_data *data = loaded(file_of(forms[i]), DEFAULTS, NULL);
        assert_same_samples(data, expected);
        assert_string_equal(data->feature_names[1], "b");
    }
}

TEST(a_code_page_is_refused_only_where_it_matters)
{
    size_t size;
    const char *text = "Größen\r\na;label;notes\r\n1,5;cat;café\r\n2;dog;\r\n";
    assert_same_samples(loaded(file_of(converted(text, "WINDOWS-1252", &size)), DEFAULTS, NULL),
                        loaded(file_of("a,label\n1.5,cat\n2,dog\n"), DEFAULTS, NULL));
    assert_refused(file_of(converted("größe;label\r\n1;cat\r\n", "WINDOWS-1252", &size)), DEFAULTS,
                   "'CSV UTF-8'");
    assert_refused(temporary_file("cut.txt", "\xFF\xFE\x31\0\x32", 5), DEFAULTS, "UTF-16");
}

TEST(what_is_no_sample_or_label_is_not_taken_for_one)
{
    assert_refused(file_of("label,a\np,1\nq,2\np,4\nTotal,7\n"), DEFAULTS, "totals");
    assert_int_equal(loaded(file_of("label,a\np,1\nsum,2\np,4\nsum,3\n"), DEFAULTS, NULL)->rows, 4);

    const char *path = file_of("id,a\nk,5\nl,2\nm,4\n");
    const char *const forms[] = {"label,id\nq,l\np,k\np,m\n", "My pets\n\nlabel\np\nq\np\n"};
    for (size_t i = 0; i < COUNT_OF(forms); i++) {
        fsp_load_options options = {.labels = stored("labels.csv", forms[i], 0)};
        assert_memory_equal(loaded(path, options, NULL)->labels, ((int32_t[]){0, 1, 0}),
                            3 * sizeof(int32_t));
    }
    assert_refused(path, (fsp_load_options){.labels = stored("labels.csv", "id\nk\nm\nl\n", 0)},
                   "only the samples' names");
}

TEST(unicode_forms_are_one_name)
{
    const char *path = file_of("a,g,label\n1,\uFF11,e\u0301te\u0301\n2,1,été\n3,é,\uFF43at\n"
                               "4,e\u0301,cat\u00A0\n5,1,cat\n6,1,m²\n");
    fsp_data *data = loaded(path, (fsp_load_options){.group = "g"}, NULL);
    assert_int_equal(data->classes, 3);
    assert_string_equal(label_at(data, 0), "été");
    assert_string_equal(label_at(data, 2), "cat");
    assert_string_equal(label_at(data, 5), "m²");
    assert_memory_equal(data->groups, ((int32_t[]){0, 0, 1, 1, 0, 0}), 6 * sizeof(int32_t));

    assert_refused(file_of("a,y\n1,cat\n2,cat-2\n3,cat.\n"), DEFAULTS, "or a full stop");
    assert_refused(file_of("a,y\n1,a\n2,A\n3,a.\n"), DEFAULTS, "or a full stop");
    assert_refused(file_of("a,y\n1,Été\n2,été\n"), DEFAULTS, "letter case");
    assert_int_equal(loaded(file_of("a,y\n1,Éa\n2,éa\n3,sp.\n"), DEFAULTS, NULL)->classes, 3);
}

TEST(a_model_keeps_its_spellings)
{
    fsp_data *train = loaded(file_of("e\u0301,m2,m²,label\n1,2,3,x\n"), DEFAULTS, NULL);
    train->class_names = (const char *[]){"e\u0301te\u0301"};
    fsp_data *probe =
        loaded(file_of("m²,m2,É,label\n3,2,1,été\n"), DEFAULTS, fitted("unit", train));
    assert_string_equal(probe->feature_names[0], "m²");
    assert_string_equal(probe->feature_names[2], "e\u0301");
    assert_string_equal(label_at(probe, 0), "e\u0301te\u0301");
}

RUN_TESTS(TEST_CASE(every_combination_reads_the_same), TEST_CASE(as_excel_r_and_pandas_write_it),
          TEST_CASE(a_code_page_is_refused_only_where_it_matters),
          TEST_CASE(what_is_no_sample_or_label_is_not_taken_for_one),
          TEST_CASE(unicode_forms_are_one_name), TEST_CASE(a_model_keeps_its_spellings))
