#include "tables.h"

#include <stdio.h>
#include <stdlib.h>
#include <sys/resource.h>
#include <unistd.h>
#include <zip.h>

#define TYPES "http://schemas.openxmlformats.org/officeDocument/2006/relationships/"
#define RELATION(id, type, target)                                                                 \
    "<Relationship Id='" id "' Type='" TYPES type "' Target='" target "'/>"
#define WORKSHEET(rows) "<worksheet><sheetData>" rows "</sheetData></worksheet>"
#define ROW(cells) "<row>" cells "</row>"
#define TEXT(text) "<c t='inlineStr'><is><t>" text "</t></is></c>"
#define NUMBER(value) "<c><v>" #value "</v></c>"
#define SHARED(index) "<c t='s'><v>" #index "</v></c>"
/* As Excel writes a number, which is read without expat. */
#define PLAIN(place, value) "<c r=\"" #place "\"><v>" #value "</v></c>"
#define HEADER ROW(TEXT("a") TEXT("b") TEXT("label"))
#define FIRST ROW(PLAIN(A2, 1.5) PLAIN(B2, 7) TEXT("x"))
#define OTHERS ROW(NUMBER(2) NUMBER(3) TEXT("z")) ROW(NUMBER(9) NUMBER(4E0) TEXT("x"))
#define TABLE WORKSHEET(HEADER FIRST OTHERS)
#define SHEETS(second) "<sheets><sheet name='one' r:id='1'/><sheet " second " r:id='2'/></sheets>"

typedef struct book_parts {
    const char *first, *second, *strings, *styles;
    const char *workbook; /* within its root */
} book_parts;

static void add(zip_t *zip, const char *name, const char *text)
{
    if (!text)
        return;
    zip_int64_t index = zip_file_add(zip, name, zip_source_buffer(zip, text, strlen(text), 0), 0);
    assert_int_equal(zip_set_file_compression(zip, (zip_uint64_t)index, ZIP_CM_DEFLATE, 4), 0);
}

static const char *book_of(book_parts parts)
{
    const char *path = temporary_path("book");
    zip_t *zip = zip_open(path, ZIP_CREATE | ZIP_TRUNCATE, NULL);
    add(zip, "_rels/.rels",
        "<Relationships>" RELATION("1", "officeDocument", "xl/workbook.xml") "</Relationships>");
    add(zip, "xl/workbook.xml",
        test_format("<workbook>%s</workbook>",
                    parts.workbook ? parts.workbook : SHEETS("name='two'")));
    add(zip, "xl/_rels/workbook.xml.rels",
        "<Relationships>" RELATION(
            "2", "worksheet",
            "/xl/b.xml") "<Relationship Id='1' Target='sheets/a.xml' "
                         "Type='http://purl.oclc.org/ooxml/officeDocument/relationships/worksheet'/"
                         ">" RELATION("3", "sharedStrings", "strings.xml")
                             RELATION("4", "styles", "styles.xml") "</Relationships>");
    add(zip, "xl/sheets/a.xml", parts.first);
    add(zip, "xl/b.xml", parts.second ? parts.second : WORKSHEET(ROW("<c s='1'/>")));
    add(zip, "xl/strings.xml", parts.strings);
    add(zip, "xl/styles.xml", parts.styles);
    assert_int_equal(zip_close(zip), 0);
    return path;
}

#define BOOK(...) book_of((book_parts){.first = __VA_ARGS__})

static const fsp_data *assert_table(const char *path, fsp_load_options options)
{
    const fsp_data *data = loaded(path, options, NULL);
    assert_values(data, (double[]){1.5, 7, 2, 3, 9, 4}, 6);
    assert_string_equal(label_at(data, 0), "x");
    assert_string_equal(label_at(data, 1), "z");
    return data;
}

static const char *with_repeats(const char *before, const char *piece, size_t count,
                                const char *after)
{
    char *text = test_zeros(strlen(before) + count * strlen(piece) + strlen(after) + 1, 1);
    char *next = stpcpy(text, before);
    while (count--)
        next = stpcpy(next, piece);
    stpcpy(next, after);
    return text;
}

TEST(strings_are_inline_or_shared_and_may_be_rich)
{
    assert_table(BOOK(TABLE), DEFAULTS);
    const fsp_data *data = assert_table(
        BOOK(WORKSHEET(ROW(SHARED(1) SHARED(2) SHARED(0)) FIRST OTHERS),
             .strings = "<sst><si><r><t>la</t></r> <r><rPr><b/></rPr><t>bel</t></r>"
                        "<rPh><t>guide</t></rPh></si><si><t>a, &quot;b&quot; &amp; c</t></si>"
                        "<si><t>caf_x00E9_ _x005F_x0041_</t></si></sst>"),
        DEFAULTS);
    assert_string_equal(data->feature_names[0], "a, \"b\" & c");
    assert_string_equal(data->feature_names[1], "café _x0041_");
    assert_refused(BOOK(WORKSHEET(ROW(SHARED(0)))), DEFAULTS, "a cell's text is missing");
}

TEST(prefixes_comments_titles_and_gaps_make_no_difference)
{
    assert_table(BOOK("<x:worksheet xmlns:x='main'><x:sheetData>" HEADER
                      "<x:row><x:c><x:v>1.5</x:v></x:c><!-- </c>" PLAIN(B2, 8) "-->\n" PLAIN(B2, 7)
                          TEXT("x") "</x:row>" OTHERS "</x:sheetData></x:worksheet>"),
                 DEFAULTS);
    assert_table(
        BOOK(WORKSHEET(ROW(TEXT(
            "A merged title") "<c s='1'/><c s='1'/>") "<row r='4'><c r='F4' s='1'/></row>" HEADER
                           FIRST "<row/>" OTHERS "<row r='1048576'><c r='XFD1048576' "
                                                      "s='1'/></row>")),
        DEFAULTS);
}

TEST(gaps_and_errors_are_missing_values)
{
    const char *path =
        BOOK(WORKSHEET(ROW(TEXT("label") TEXT("a") TEXT("b")) ROW(TEXT("x") PLAIN(C2, 7)) ROW(
            TEXT("z") NUMBER(2)) ROW(TEXT("x") "<c t='e'><f>1/0</f><v>#DIV/0!</v></c>" NUMBER(4))));
    const fsp_data *data = loaded(path, (fsp_load_options){.missing = true}, NULL);
    assert_int_equal(data->features, 2);
    assert_true(isnan(value_at(data, 0)) && isnan(value_at(data, 3)) && isnan(value_at(data, 4)));
    assert_near(value_at(data, 1) + value_at(data, 2) + value_at(data, 5), 13, 0);
    assert_contains(test_warnings(), "cell B4 holds an error");
}

#define WITH_FORMULA(value)                                                                        \
    WORKSHEET(HEADER ROW(NUMBER(1.5) "<c><f>3+4</f>" value "</c><c t='str'><f>A9</f><v>x</v></c>") \
                  OTHERS)

TEST(formulas_give_their_stored_values)
{
    assert_table(BOOK(WITH_FORMULA("<v>7</v>")), DEFAULTS);
    assert_refused(BOOK(WITH_FORMULA("<v/>")), DEFAULTS, "cell B2 was never calculated");
    assert_refused(
        BOOK(WORKSHEET(HEADER ROW(NUMBER(1) "<c><f>3+4</f><v>0</v></c>" TEXT("x")) OTHERS),
             .workbook = SHEETS("name='two'") "<calcPr fullCalcOnLoad='1'/>"),
        DEFAULTS, "cell B2 was never calculated");
}

#define STYLED(style, value) "<c r=\"B1\" s=\"" #style "\"><v>" #value "</v></c>"
#define STYLES                                                                                     \
    "<styleSheet><numFmts><numFmt numFmtId='164' formatCode='[$-409]yyyy\\-mm\\-dd hh:mm'/>"       \
    "<numFmt numFmtId='165' formatCode='[Red]0.0 \"days\"'/></numFmts>"                            \
    "<cellStyleXfs><xf numFmtId='14'/></cellStyleXfs><cellXfs><xf numFmtId='0'/>"                  \
    "<xf numFmtId='16'/><xf numFmtId='164'/><xf numFmtId='165'/><xf numFmtId='20'/></cellXfs>"     \
    "</styleSheet>"

static const char *label_of(const char *content, const char *workbook)
{
    const char *sheet = test_format(
        WORKSHEET(ROW(TEXT("a") TEXT("label")) ROW(NUMBER(5) "%s") ROW(NUMBER(2) TEXT("z"))),
        content);
    return label_at(loaded(BOOK(sheet, .styles = STYLES, .workbook = workbook), DEFAULTS, NULL), 0);
}

TEST(dates_and_truth_values_are_written_out)
{
    assert_string_equal(label_of("<c t='b'><v>1</v></c>", NULL), "TRUE");
    assert_string_equal(label_of(STYLED(3, 44441), NULL), "44441");
    assert_string_equal(label_of(STYLED(2, 44441.75), NULL), "2021-09-02 18:00:00");
    assert_string_equal(label_of(STYLED(2, 1), NULL), "1900-01-01");
    assert_string_equal(label_of(STYLED(4, 0.5), NULL), "12:00:00");
    assert_string_equal(label_of(STYLED(2, 1), "<workbookPr date1904='1'/>" SHEETS("name='b'")),
                        "1904-01-02");
    assert_string_equal(test_warnings(), "");
    assert_string_equal(label_of(STYLED(1, 44441), NULL), "2021-09-02");
    assert_contains(test_warnings(), "gene names such as SEPT2");
}

#define NOTES WORKSHEET(ROW(TEXT("Read me")))
#define NAMED(name) ((fsp_load_options){.worksheet = (name)})

TEST(the_worksheet_is_named_unless_only_one_has_values)
{
    const char *path = BOOK(NOTES, .second = TABLE);
    assert_refused(path, DEFAULTS, "'one', 'two' have values; choose one with --worksheet");
    assert_table(path, NAMED("Two"));
    assert_table(path, NAMED("2"));
    assert_refused(path, NAMED("3"), "one of 'one', 'two'");
    assert_table(BOOK(NOTES, .second = TABLE, .workbook = SHEETS("name='1'")), NAMED("1"));
    path = BOOK(TABLE, .second = NOTES, .workbook = SHEETS("name='two' state='veryHidden'"));
    assert_contains(assert_table(path, DEFAULTS)->summary, "worksheet 'one'");
}

TEST(cells_may_lie_across_the_pieces_that_are_unpacked)
{
    enum { ROWS = 9000 };
    const fsp_data *data =
        loaded(BOOK(with_repeats("<worksheet>" HEADER, FIRST, ROWS, OTHERS "</worksheet>")),
               DEFAULTS, NULL);
    assert_int_equal(data->rows, ROWS + 2);
    for (size_t i = 0; i < ROWS; i++)
        assert_true(value_at(data, 2 * i) == 1.5 && value_at(data, 2 * i + 1) == 7);
}

TEST(damage_is_refused)
{
    assert_refused(BOOK("<worksheet>" HEADER FIRST), DEFAULTS, "the workbook is damaged");
    /* The checksum stands 30 bytes before the name, in the list at the archive's end. */
    char bytes[4096];
    FILE *sound = fopen(BOOK(TABLE), "rb");
    size_t size = fread(bytes, 1, sizeof bytes, sound);
    fclose(sound);
    char *name = memmem(bytes, size, "PK\1\2", 4);
    name =
        memmem(name, size - (size_t)(name - bytes), "xl/sheets/a.xml", strlen("xl/sheets/a.xml"));
    name[-30] ^= 1;
    assert_refused(temporary_file("changed", bytes, size), DEFAULTS, "a part cannot be unpacked");
    assert_refused(BOOK(NULL), DEFAULTS, "a part is missing");
    assert_refused(BOOK(WORKSHEET(ROW(PLAIN(B1, 1) PLAIN(A1, 1)))), DEFAULTS, "out of order");
    assert_refused(BOOK(WORKSHEET(ROW(PLAIN(XFE1, 1)))), DEFAULTS, "past the last column");
    assert_refused(BOOK(WORKSHEET("<row r='1048577'>" NUMBER(1) "</row>")), DEFAULTS, "a row");
}

static const char *archive_of(const char *first, const char *second)
{
    const char *path = temporary_path("archive");
    zip_t *zip = zip_open(path, ZIP_CREATE | ZIP_TRUNCATE, NULL);
    add(zip, first, "text");
    add(zip, second, "text");
    assert_int_equal(zip_close(zip), 0);
    return path;
}

TEST(other_archives_are_named)
{
    assert_refused(archive_of("mimetype", "content.xml"), DEFAULTS, "(.ods)");
    assert_refused(archive_of("_rels/.rels", "xl/workbook.bin"), DEFAULTS, "(.xlsb)");
    assert_refused(archive_of("train.csv", "test.csv"), DEFAULTS, "unpack it: unzip '/");
}

/* Allows this much more than the process has, which under a sanitizer is vast. */
static struct rlimit cap_memory(size_t more)
{
    char pages[32];
    FILE *sizes = fopen("/proc/self/statm", "r");
    assert_non_null(fgets(pages, sizeof pages, sizes));
    fclose(sizes);
    struct rlimit before;
    getrlimit(RLIMIT_AS, &before);
    size_t held = strtoul(pages, NULL, 10) * (size_t)getpagesize();
    setrlimit(RLIMIT_AS, &(struct rlimit){held + more, before.rlim_max});
    return before;
}

static void assert_refused_in_little_memory(const char *path, const char *words)
{
    struct rlimit before = cap_memory(400000000);
    fsp_status status = try_load(path, DEFAULTS, NULL, &(fsp_data *){NULL});
    setrlimit(RLIMIT_AS, &before);
    assert_fails(status, FSP_ERROR_DATA, words);
}

TEST(a_small_workbook_cannot_stand_for_a_huge_one)
{
    assert_refused_in_little_memory(
        BOOK(with_repeats("<worksheet>", "<a/><a/><a/><a/>", 2100000, "</worksheet>")),
        "unpacks past the limit of 32000000 bytes");
    assert_refused_in_little_memory(
        BOOK(WORKSHEET(HEADER FIRST "<row r='1048576'>" PLAIN(XFD1048576, 1) "</row>")),
        "reaches to cell XFD1048576");
    assert_refused_in_little_memory(
        BOOK(with_repeats("<worksheet>", ROW(PLAIN(XFD1, 1)), 100000, "</worksheet>")),
        "past the limit");
    assert_refused_in_little_memory(
        BOOK(
            "<!DOCTYPE w [<!ENTITY a 'aaaa'><!ENTITY b '&a;&a;&a;'>]>" WORKSHEET(ROW(TEXT("&b;")))),
        "declares a document type");
    assert_refused_in_little_memory(
        BOOK(with_repeats("<worksheet>", ROW(SHARED(0) SHARED(0) SHARED(0) SHARED(0)), 250000,
                          "</worksheet>"),
             .strings = with_repeats("<sst><si><t>", "long", 8000, "</t></si></sst>")),
        "as text, the table is past the limit");
    assert_refused_in_little_memory(BOOK(with_repeats("", "<a>", 100000, "")), "nested too deeply");
    assert_refused_in_little_memory(BOOK(with_repeats("<a b='", "long", 1100000, "'/>")),
                                    "past the limit of 4000000 bytes");
}

RUN_TESTS(TEST_CASE(strings_are_inline_or_shared_and_may_be_rich),
          TEST_CASE(prefixes_comments_titles_and_gaps_make_no_difference),
          TEST_CASE(gaps_and_errors_are_missing_values),
          TEST_CASE(formulas_give_their_stored_values),
          TEST_CASE(dates_and_truth_values_are_written_out),
          TEST_CASE(the_worksheet_is_named_unless_only_one_has_values),
          TEST_CASE(cells_may_lie_across_the_pieces_that_are_unpacked),
          TEST_CASE(damage_is_refused), TEST_CASE(other_archives_are_named),
          TEST_CASE(a_small_workbook_cannot_stand_for_a_huge_one))
