/* Finds a workbook's parts through their relationships, and chooses the worksheet. */
#include "io/tables/formats/xlsx/xlsx.h"

#include "base/limits.h"
#include "base/text.h"
#include "io/tables/formats/xlsx/worksheet.h"

#include <stdlib.h>

enum { MOST_LISTED = 12, LONGEST_NAME = 1024 };

typedef struct sheet_entry {
    const char *name, *id;
    const char *part; /* NULL for a chart */
    bool hidden;
} sheet_entry;

typedef struct contents {
    fsp_run *run;
    workbook book;
    const char *folder; /* that targets are relative to */
    const char *main, *strings, *styles;
    sheet_entry *sheets;
    size_t count;
} contents;

static bool is_true(const char *value)
{
    return strcmp(value, "1") == 0 || strcmp(value, "true") == 0;
}

/* Strict and transitional types differ only before their last word. */
static const char **part_of_type(contents *found, const char *type, const char *id)
{
    const char *slash = strrchr(type, '/'), *word = slash ? slash + 1 : type;
    if (strcmp(word, "officeDocument") == 0)
        return &found->main;
    if (strcmp(word, "sharedStrings") == 0)
        return &found->strings;
    if (strcmp(word, "styles") == 0)
        return &found->styles;
    for (size_t i = 0; i < found->count && strcmp(word, "worksheet") == 0; i++)
        if (strcmp(found->sheets[i].id, id) == 0)
            return &found->sheets[i].part;
    return NULL;
}

static fsp_status on_relationship(void *self, const char *element, const char **attributes)
{
    contents *found = self;
    if (strcmp(element, "Relationship") != 0)
        return FSP_OK;
    const char *target = attribute_of(attributes, "Target");
    const char **part =
        part_of_type(found, attribute_of(attributes, "Type"), attribute_of(attributes, "Id"));
    if (part && !*part)
        TRY_TEXT(found->run, *part, "%s%.*s", *target == '/' ? "" : found->folder, LONGEST_NAME,
                 target + (*target == '/'));
    return FSP_OK;
}

static fsp_status on_workbook(void *self, const char *element, const char **attributes)
{
    contents *found = self;
    fsp_run *run = found->run;
    if (strcmp(element, "workbookPr") == 0)
        found->book.styles.from_1904 |= is_true(attribute_of(attributes, "date1904"));
    if (strcmp(element, "calcPr") == 0)
        found->book.uncalculated = is_true(attribute_of(attributes, "fullCalcOnLoad"));
    if (strcmp(element, "sheet") != 0)
        return FSP_OK;
    if (found->count == LIMIT_WORKSHEETS)
        return run_fail(run, FSP_ERROR_DATA, "the workbook is past the limit of %d worksheets",
                        LIMIT_WORKSHEETS);
    sheet_entry *sheet = &found->sheets[found->count++];
    *sheet = (sheet_entry){.hidden = strcasestr(attribute_of(attributes, "state"), "hidden")};
    TRY_TEXT(run, sheet->name, "%.*s", LONGEST_NAME, attribute_of(attributes, "name"));
    TRY_TEXT(run, sheet->id, "%.*s", LONGEST_NAME, attribute_of(attributes, "id"));
    return FSP_OK;
}

static fsp_status list_contents(fsp_run *run, contents *found)
{
    static const part_reader relationships = {.start = on_relationship};
    package *parts = &found->book.parts;
    FSP_TRY(package_read(run, parts, "_rels/.rels", &relationships, found));
    if (!found->main)
        return package_damaged(run, "its main part is missing");
    TRY_SCRATCH(run, found->sheets, LIMIT_WORKSHEETS);
    FSP_TRY(package_read(run, parts, found->main, &(part_reader){.start = on_workbook}, found));
    if (!found->count)
        return run_fail(run, FSP_ERROR_DATA,
                        "this Office document has no worksheet; save its table as .xlsx or CSV");
    const char *slash = strrchr(found->main, '/'), *file = slash ? slash + 1 : found->main, *list;
    TRY_TEXT(run, found->folder, "%.*s", (int)(file - found->main), found->main);
    TRY_TEXT(run, list, "%s_rels/%s.rels", found->folder, file);
    return package_read(run, parts, list, &relationships, found);
}

static fsp_status list_sheet(fsp_run *run, const sheet_entry *sheet, size_t before,
                             text_builder *list)
{
    if (before >= MOST_LISTED)
        return before == MOST_LISTED ? text_append(run, list, " and more") : FSP_OK;
    return text_append(run, list, "%s'%s'", before ? ", " : "",
                       cell_excerpt(cell_of(sheet->name)).characters);
}

/* A name comes before a number, since worksheets are often called 2023 or the like. */
static fsp_status find_sheet(fsp_run *run, const contents *found, const char *wanted,
                             const sheet_entry **chosen)
{
    char *end;
    size_t number = strtoul(wanted, &end, 10);
    *chosen = !*end && number >= 1 && number <= found->count ? &found->sheets[number - 1] : NULL;
    text_builder list = text_in(&run->scratch);
    for (size_t i = 0; i < found->count; i++) {
        if (strcasecmp(found->sheets[i].name, wanted) == 0)
            *chosen = &found->sheets[i];
        FSP_TRY(list_sheet(run, &found->sheets[i], i, &list));
    }
    if (!*chosen)
        return run_fail(run, FSP_ERROR_DATA,
                        "there is no worksheet '%s'; give --worksheet one of %s",
                        cell_excerpt(cell_of(wanted)).characters, list.characters);
    if (!(*chosen)->part)
        return run_fail(run, FSP_ERROR_DATA, "'%s' is a chart; give --worksheet one with cells",
                        (*chosen)->name);
    return FSP_OK;
}

/* The one that is visible and has values. */
static fsp_status only_sheet(fsp_run *run, contents *found, bool for_labels,
                             const sheet_entry **chosen)
{
    text_builder list = text_in(&run->scratch);
    size_t count = 0;
    for (const sheet_entry *sheet = found->sheets; sheet < found->sheets + found->count; sheet++) {
        bool has_values = false;
        if (sheet->part && !sheet->hidden)
            FSP_TRY(worksheet_has_values(run, &found->book, sheet->part, &has_values));
        if (has_values) {
            *chosen = sheet;
            FSP_TRY(list_sheet(run, sheet, count++, &list));
        }
    }
    if (!count)
        return run_fail(run, FSP_ERROR_DATA, "no visible worksheet has any values");
    if (count > 1)
        return run_fail(run, FSP_ERROR_DATA, "the worksheets %s have values; %s", list.characters,
                        for_labels ? "choose one with --worksheet or, if the table is a workbook "
                                     "too, save the labels as a file of their own"
                                   : "choose one with --worksheet");
    return FSP_OK;
}

fsp_status xlsx_unwrap(fsp_run *run, package parts, const char *wanted, bool for_labels,
                       table_request *request)
{
    contents found = {.run = run, .book.parts = parts, .folder = ""};
    workbook *book = &found.book;
    const sheet_entry *sheet;
    FSP_TRY(list_contents(run, &found));
    FSP_TRY(wanted ? find_sheet(run, &found, wanted, &sheet)
                   : only_sheet(run, &found, for_labels, &sheet));
    /* Some writers name these parts without writing them. */
    if (found.strings && package_has(&parts, found.strings))
        FSP_TRY(shared_strings_read(run, &book->parts, found.strings, &book->strings));
    if (found.styles && package_has(&parts, found.styles))
        FSP_TRY(date_styles_read(run, &book->parts, found.styles, &book->styles));
    writer *text;
    FSP_TRY(worksheet_read(run, book, sheet->part, &text));
    request->declared =
        (declared_layout){.separator = ',',
                          .workbook = true,
                          .worksheet = !wanted && found.count > 1 ? sheet->name : NULL};
    return writer_hand_over(text, request);
}
