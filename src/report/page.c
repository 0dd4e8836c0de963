#include "report/page.h"

#include "base/text.h"

#include <stdarg.h>
#include <string.h>

enum { TEXT_SIZE = 4096 };

static void write_escaped(page *out, const char *text, size_t length)
{
    for (size_t i = 0; i < length; i++) {
        if (strchr("<>&\"'", text[i]))
            fprintf(out->stream, "&#%d;", text[i]);
        else /* XML, and so a saved SVG, cannot hold control characters. */
            fputc((unsigned char)text[i] < ' ' ? ' ' : text[i], out->stream);
    }
}

__attribute__((format(printf, 2, 0))) static void write_text(page *out, const char *format,
                                                             va_list arguments)
{
    char text[TEXT_SIZE];
    bool cut = vsnprintf(text, sizeof text, format, arguments) >= TEXT_SIZE;
    write_escaped(out, text, strlen(text));
    if (cut)
        fputs("…", out->stream);
}

#define WRITE_TEXT(out, format)                                                                    \
    do {                                                                                           \
        va_list arguments;                                                                         \
        va_start(arguments, format);                                                               \
        write_text(out, format, arguments);                                                        \
        va_end(arguments);                                                                         \
    } while (0)

void page_markup(page *out, const char *format, ...)
{
    const char *section = out->section;
    out->section = NULL;
    if (section)
        page_heading(out, "%s", section);
    va_list arguments;
    va_start(arguments, format);
    vfprintf(out->stream, format, arguments);
    va_end(arguments);
}

void page_text(page *out, const char *format, ...)
{
    WRITE_TEXT(out, format);
}

void page_long_text(page *out, const char *text)
{
    write_escaped(out, text, strlen(text));
}

void page_element(page *out, const char *tag, const char *format, ...)
{
    page_markup(out, "<%s>", tag);
    WRITE_TEXT(out, format);
    page_markup(out, "</%.*s>", (int)strcspn(tag, " "), tag);
}

static void restore_locale(void *handle)
{
    uselocale(((page *)handle)->locale);
}

fsp_status page_open(fsp_run *run, const char *path, output_access readers, const char *title,
                     page **out)
{
    page *opened;
    TRY_SCRATCH_ZEROS(run, opened, 1);
    FSP_TRY(output_open(run, path, readers, &opened->file));
    opened->stream = opened->file->stream;
    opened->locale = use_plain_locale();
    FSP_TRY(arena_adopt(run, &run->scratch, opened, restore_locale));

    page_markup(opened, "%s", page_head);
    page_element(opened, "title", "%s", title);
    page_markup(opened, "</head><body><main>\n");
    page_element(opened, "h1", "%s", title);
    *out = opened;
    return FSP_OK;
}

fsp_status page_close(fsp_run *run, page *out)
{
    out->section = NULL;
    page_element(out, "footer", "Made by facespace %s.", FSP_VERSION);
    page_markup(out, "</main><script>%s</script></body></html>\n", page_script);
    return output_commit(run, out->file);
}

void page_table(page *out, const char *layout, const char *header)
{
    out->layout = layout;
    out->cells = 0;
    page_markup(out, "<div class='table'><table><thead><tr>");
    for (; *layout; layout++) {
        size_t length = strcspn(header, "|");
        page_markup(out, "<th class='%c'>", *layout);
        write_escaped(out, header, length);
        header += length + (header[length] == '|');
    }
    page_markup(out, "<tbody>\n");
}

void page_cell(page *out, const char *format, ...)
{
    size_t column = out->cells++ % strlen(out->layout);
    page_markup(out, "%s<td class='%c'>", column ? "" : "\n<tr>", out->layout[column]);
    WRITE_TEXT(out, format);
}

void page_table_end(page *out)
{
    page_markup(out, "</table></div>\n");
}

void page_figure(page *out, double width, double height)
{
    out->figures++;
    page_markup(out,
                "<figure class='%s'><svg xmlns='http://www.w3.org/2000/svg' role='img' "
                "aria-labelledby='caption%zu' width='%.0f' height='%.0f' viewBox='0 0 %.0f %.0f' "
                "font-family='Helvetica,Arial,sans-serif' font-size='12' fill='#222'>"
                "<rect width='100%%' height='100%%' fill='#fff'/>\n",
                width <= FIGURE_HALF ? "half" : "wide", out->figures, width, height, width, height);
}

void page_figure_end(page *out, const char *caption, ...)
{
    page_markup(out, "</svg><figcaption><span id='caption%zu'><b>Figure %zu.</b> ", out->figures,
                out->figures);
    WRITE_TEXT(out, caption);
    page_markup(out, "</span> <button value='svg'>Save SVG</button> "
                     "<button value='png'>Save PNG</button></figcaption></figure>\n");
}

/* The bytes of the first `count` characters. */
static size_t prefix_bytes(const char *text, size_t count)
{
    size_t bytes = 0;
    for (; text[bytes]; bytes++)
        if ((text[bytes] & 0xc0) != 0x80 && count-- == 0)
            break;
    return bytes;
}

void page_label(page *out, double x, double y, const char *anchor, size_t most, const char *text)
{
    page_markup(out, "<text x='%.1f' y='%.1f' text-anchor='%s'>", x, y, anchor);
    size_t characters = 0;
    for (const char *next = text; *next; next++)
        characters += (*next & 0xc0) != 0x80;
    if (characters > most) {
        size_t head = most / 2, tail = most - min_size(most, head + 1);
        page_element(out, "title", "%s", text);
        write_escaped(out, text, prefix_bytes(text, head));
        page_markup(out, "…");
        text += prefix_bytes(text, characters - tail);
    }
    write_escaped(out, text, strlen(text));
    page_markup(out, "</text>\n");
}
