/* A workbook stores a date as a number of days. Only the style of its cell says that it is one. */
#pragma once

#include "io/tables/formats/xlsx/package.h"

/* What a style shows of a number. With none of these, it is a plain number. */
enum { SHOWS_YEAR = 1, SHOWS_MONTH = 2, SHOWS_DAY = 4, SHOWS_TIME = 8 };

typedef struct date_styles {
    const uint8_t *shows;
    size_t count;
    bool from_1904; /* days are counted from then, as old Macs did */
} date_styles;

/* In scratch. */
FSP_MUST_USE fsp_status date_styles_read(fsp_run *run, package *book, const char *part,
                                         date_styles *styles);

static inline unsigned style_shows(const date_styles *styles, size_t style)
{
    return style < styles->count ? styles->shows[style] : 0;
}

/* In ISO 8601. Empty if the number is no date. */
cell_string date_format(const date_styles *styles, unsigned shows, double days);
