/* An HTML page being written. Every function but page_markup escapes what it formats, and cuts it
 * at a few thousand bytes. Failed writes are reported by page_close. */
#pragma once

#include "base/output.h"

#include <locale.h>

typedef struct page {
    output_file *file;
    FILE *stream;
    size_t figures;
    const char *section; /* a heading that is written if anything follows it */
    const char *layout;  /* of the open table */
    size_t cells;
    locale_t locale; /* the caller's; numbers are written in the C locale while a page is open */
} page;

extern const char page_head[], page_script[];

/* In scratch. */
FSP_MUST_USE fsp_status page_open(fsp_run *run, const char *path, output_access readers,
                                  const char *title, page **out);
FSP_MUST_USE fsp_status page_close(fsp_run *run, page *out);

/* Never pass it text from the user. */
PRINTF_LIKE(2) void page_markup(page *out, const char *format, ...);
PRINTF_LIKE(2) void page_text(page *out, const char *format, ...);
/* Is never cut. */
void page_long_text(page *out, const char *text);
/* `tag` may carry attributes: "p class='lead'". */
PRINTF_LIKE(3) void page_element(page *out, const char *tag, const char *format, ...);

#define page_heading(out, ...) page_element(out, "h2", __VA_ARGS__)
#define page_subheading(out, ...) page_element(out, "h3", __VA_ARGS__)
#define page_paragraph(out, ...) page_element(out, "p", __VA_ARGS__)

/* `layout` has a letter for each column: l(eft), r(ight) or c(ode). `header` is names joined by |.
 * Cells fill the rows in order. */
void page_table(page *out, const char *layout, const char *header);
PRINTF_LIKE(2) void page_cell(page *out, const char *format, ...);
void page_table_end(page *out);

/* A figure is one SVG, styled by attributes alone so that it looks the same once saved. Text is
 * 12 units high. Figures up to half the page's width stand side by side. */
enum { FIGURE_WIDE = 960, FIGURE_HALF = 468 };
void page_figure(page *out, double width, double height);
PRINTF_LIKE(2) void page_figure_end(page *out, const char *caption, ...);
/* Text in a figure. `anchor` is "start", "middle" or "end". Past `most` characters, the middle is
 * left out and shows on hovering. */
void page_label(page *out, double x, double y, const char *anchor, size_t most, const char *text);
