#include "face/annotate/lettering.h"

#ifdef FSP_WITHOUT_CODECS

/* Such a build has no font, and refuses to save the picture. */
fsp_status text_typeset(fsp_run *run, const char *text, int line_height, int widest,
                        text_block *block)
{
    (void)run, (void)text, (void)widest;
    *block = (text_block){.line_height = line_height};
    return FSP_OK;
}

fsp_status text_draw(fsp_run *run, const text_block *block, canvas picture, int left, int top)
{
    (void)run, (void)block, (void)picture, (void)left, (void)top;
    return FSP_OK;
}

#else

#include <math.h>
#include <stb/stb_truetype.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <utf8proc.h>

__asm__(".pushsection .rodata\n"
        ".globl caption_font\n"
        ".hidden caption_font\n"
        "caption_font: .incbin \"" FSP_FONT_FILE "\"\n"
        ".popsection");
extern const uint8_t caption_font[] __attribute__((visibility("hidden")));

enum { LONGEST_CODE = sizeof "U+10FFFF " };

typedef struct sized_font {
    stbtt_fontinfo outlines;
    float scale; /* from the font's units to pixels */
} sized_font;

static sized_font font_at(int line_height)
{
    sized_font font;
    stbtt_InitFont(&font.outlines, caption_font, 0);
    font.scale = stbtt_ScaleForPixelHeight(&font.outlines, (float)line_height);
    return font;
}

/* In whole pixels, which keeps small letters sharp. */
static int advance(const sized_font *font, int32_t character)
{
    int units;
    stbtt_GetCodepointHMetrics(&font->outlines, character, &units, NULL);
    return (int)lroundf(font->scale * (float)units);
}

/* Accents are first joined to their letters, as macOS stores them apart in folders' names. */
static fsp_status spell(fsp_run *run, const sized_font *font, const char *text, int32_t **spelt,
                        size_t *count)
{
    utf8proc_uint8_t *composed;
    utf8proc_ssize_t size = utf8proc_map((const uint8_t *)text, 0, &composed,
                                         UTF8PROC_NULLTERM | UTF8PROC_STABLE | UTF8PROC_COMPOSE);
    if (size < 0 && size != UTF8PROC_ERROR_NOMEM)
        return run_fail(run, FSP_ERROR_USAGE, "a caption is not UTF-8 text");
    FSP_TRY(arena_adopt(run, &run->scratch, composed, free));
    TRY_SCRATCH(run, *spelt, (size_t)size * LONGEST_CODE + 1);
    *count = 0;
    for (const uint8_t *next = composed; *next;) {
        int32_t character;
        next += utf8proc_iterate(next, -1, &character);
        if (stbtt_FindGlyphIndex(&font->outlines, character)) {
            (*spelt)[(*count)++] = character;
            continue;
        }
        char code[2 * LONGEST_CODE];
        snprintf(code, sizeof code, "U+%04X%s", (unsigned)character,
                 *next && *next != ' ' ? " " : "");
        for (const char *letter = code; *letter; letter++)
            (*spelt)[(*count)++] = (uint8_t)*letter;
    }
    return FSP_OK;
}

/* How many characters go on the first line: whole words if possible, and at least one. */
static size_t line_length(const sized_font *font, const int32_t *text, size_t count, int widest)
{
    size_t word_end = 0;
    int width = 0;
    for (size_t i = 0; i < count; i++) {
        if (text[i] == ' ')
            word_end = i;
        width += advance(font, text[i]);
        if (width > widest && i > 0)
            return word_end ? word_end : i;
        if (text[i] == '-' || text[i] == '_')
            word_end = i + 1;
    }
    return count;
}

static bool reads_leftwards(int32_t character)
{
    int direction = utf8proc_get_property(character)->bidi_class;
    return direction == UTF8PROC_BIDI_CLASS_R || direction == UTF8PROC_BIDI_CLASS_AL;
}

/* Reverses each stretch of Hebrew or Arabic words. */
static void order_for_display(int32_t *line, size_t count)
{
    for (size_t first = 0; first < count; first++) {
        if (!reads_leftwards(line[first]))
            continue;
        size_t last = first;
        for (size_t i = first; i < count && (reads_leftwards(line[i]) || line[i] == ' '); i++)
            last = line[i] == ' ' ? last : i;
        for (size_t left = first, right = last; left < right; left++, right--) {
            int32_t character = line[left];
            line[left] = line[right];
            line[right] = character;
        }
        first = last;
    }
}

fsp_status text_typeset(fsp_run *run, const char *text, int line_height, int widest,
                        text_block *block)
{
    sized_font font = font_at(line_height);
    int32_t *characters = NULL;
    size_t count = 0;
    text_line *lines;
    FSP_TRY(spell(run, &font, text, &characters, &count));
    TRY_SCRATCH(run, lines, count + 1);
    *block = (text_block){lines, .line_height = line_height};
    for (size_t at = 0; at < count;) {
        size_t length = line_length(&font, characters + at, count - at, widest);
        order_for_display(characters + at, length);
        lines[block->line_count++] = (text_line){characters + at, length};
        int width = 0;
        for (size_t i = 0; i < length; i++)
            width += advance(&font, characters[at++]);
        block->width = width > block->width ? width : block->width;
        block->height += line_height;
        at += at < count && characters[at] == ' ';
    }
    return FSP_OK;
}

static fsp_status draw_character(fsp_run *run, const sized_font *font, int32_t character,
                                 canvas picture, int pen, int baseline)
{
    static const uint8_t black[RGB_CHANNELS] = {0};
    int left, top, right, bottom;
    stbtt_GetCodepointBitmapBox(&font->outlines, character, font->scale, font->scale, &left, &top,
                                &right, &bottom);
    int width = right - left, height = bottom - top;
    arena mark = run->scratch;
    uint8_t *coverage;
    TRY_SCRATCH_ZEROS(run, coverage, (size_t)width * (size_t)height + 1);
    stbtt_MakeCodepointBitmap(&font->outlines, coverage, width, height, width, font->scale,
                              font->scale, character);
    for (int y = 0; y < height; y++)
        for (int x = 0; x < width; x++)
            canvas_blend(picture, pen + left + x, baseline + top + y, black,
                         coverage[y * width + x]);
    arena_rewind(&run->scratch, mark);
    return FSP_OK;
}

fsp_status text_draw(fsp_run *run, const text_block *block, canvas picture, int left, int top)
{
    sized_font font = font_at(block->line_height);
    int ascent;
    stbtt_GetFontVMetrics(&font.outlines, &ascent, NULL, NULL);
    int baseline = top + (int)lroundf(font.scale * (float)ascent);
    for (const text_line *line = block->lines; line < block->lines + block->line_count; line++) {
        int pen = left;
        for (size_t i = 0; i < line->count; i++) {
            FSP_TRY(draw_character(run, &font, line->characters[i], picture, pen, baseline));
            pen += advance(&font, line->characters[i]);
        }
        baseline += block->line_height;
    }
    return FSP_OK;
}

#endif
