#include "io/tables/formats/xlsx/dates.h"

#include "io/tables/formats/writer.h"

#include <ctype.h>
#include <math.h>
#include <stdlib.h>
#include <time.h>

enum { FORMAT_IDS = 65536, DAY = 86400, LAST_DAY = 2958465 /* of the year 9999 */ };
enum { SHOWS_DATE = SHOWS_YEAR | SHOWS_MONTH | SHOWS_DAY };

typedef struct style_list {
    uint8_t *formats; /* what each shows, by its id */
    writer *shows;
    bool in_formats, in_cell_styles;
} style_list;

/* The formats that ECMA-376 numbers, those of East Asian languages included. */
static void add_builtin_formats(uint8_t *formats)
{
    static const struct {
        uint8_t first, last, shows;
    } builtin[] = {{14, 15, SHOWS_DATE},
                   {16, 16, SHOWS_MONTH | SHOWS_DAY},
                   {17, 17, SHOWS_YEAR | SHOWS_MONTH},
                   {18, 21, SHOWS_TIME},
                   {22, 22, SHOWS_DATE | SHOWS_TIME},
                   {27, 31, SHOWS_DATE},
                   {32, 35, SHOWS_TIME},
                   {36, 36, SHOWS_DATE},
                   {45, 45, SHOWS_TIME},
                   {47, 47, SHOWS_TIME},
                   {50, 58, SHOWS_DATE}};
    for (size_t i = 0; i < COUNT_OF(builtin); i++)
        for (size_t id = builtin[i].first; id <= builtin[i].last; id++)
            formats[id] = builtin[i].shows;
}

/* Letters between quotes or brackets, or after \, _ or *, stand for themselves. Elapsed time, such
 * as [h]:mm, is a number. */
static uint8_t format_shows(const char *code)
{
    unsigned shows = 0;
    for (; *code; code++) {
        int letter = tolower((unsigned char)*code);
        if (letter == '[' && strspn(code + 1, "hmsHMS") == strcspn(code + 1, "]"))
            return 0;
        if (letter == '"' || letter == '[')
            code = strchrnul(code + 1, letter == '"' ? '"' : ']');
        else if (strchr("\\_*", letter))
            code++;
        if (!*code)
            break;
        shows |= letter == 'y'   ? SHOWS_YEAR
                 : letter == 'm' ? SHOWS_MONTH
                 : letter == 'd' ? SHOWS_DAY
                                 : (letter == 'h' || letter == 's') * SHOWS_TIME;
    }
    return (uint8_t)(shows == (SHOWS_TIME | SHOWS_MONTH) ? SHOWS_TIME : shows); /* m was minutes */
}

static void note_section(style_list *list, const char *element, bool opens)
{
    if (strcmp(element, "numFmts") == 0)
        list->in_formats = opens;
    else if (strcmp(element, "cellXfs") == 0)
        list->in_cell_styles = opens;
}

static fsp_status on_start(void *self, const char *element, const char **attributes)
{
    style_list *list = self;
    note_section(list, element, true);
    size_t id = strtoul(attribute_of(attributes, "numFmtId"), NULL, 10);
    if (list->in_formats && strcmp(element, "numFmt") == 0 && id < FORMAT_IDS)
        list->formats[id] = format_shows(attribute_of(attributes, "formatCode"));
    if (list->in_cell_styles && strcmp(element, "xf") == 0)
        write_letter(list->shows, (char)(id < FORMAT_IDS ? list->formats[id] : 0));
    return list->shows->status;
}

static fsp_status on_end(void *self, const char *element)
{
    note_section(self, element, false);
    return FSP_OK;
}

fsp_status date_styles_read(fsp_run *run, package *book, const char *part, date_styles *styles)
{
    static const part_reader reader = {.start = on_start, .end = on_end};
    style_list list = {0};
    TRY_SCRATCH_ZEROS(run, list.formats, FORMAT_IDS);
    add_builtin_formats(list.formats);
    FSP_TRY(writer_create(run, book->limit, &list.shows));
    FSP_TRY(package_read(run, book, part, &reader, &list));
    styles->shows = (const uint8_t *)list.shows->text;
    styles->count = list.shows->size;
    return FSP_OK;
}

cell_string date_format(const date_styles *styles, unsigned shows, double days)
{
    cell_string text = {""};
    if (!(days >= 0 && days <= LAST_DAY))
        return text;
    /* Day 60 is 29 February 1900, which Excel counts although there was none. */
    double to_1970 = styles->from_1904 ? 24107 : days < 60 ? 25568 : 25569;
    time_t seconds = (time_t)llround((days - to_1970) * DAY);
    struct tm parts;
    gmtime_r(&seconds, &parts);
    size_t room = sizeof text.characters;
    size_t length = shows == SHOWS_TIME && days < 1 ? strftime(text.characters, room, "%T", &parts)
                    : seconds % DAY ? strftime(text.characters, room, "%F %T", &parts)
                                    : strftime(text.characters, room, "%F", &parts);
    text.characters[length] = '\0';
    return text;
}
