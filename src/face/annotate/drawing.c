#include "face/annotate/drawing.h"

#include "face/annotate/lettering.h"
#include "face/annotate/placement.h"

#include <math.h>

/* Sizes of text are the heights of its lines, in pixels. */
enum {
    SMALLEST_TEXT = 11,
    EASY_TEXT = 14,
    FEWEST_LINES_PER_SIDE = 30,
    MOST_LINES_PER_SIDE = 80,
    CAPTION_WIDTH_IN_LINES = 10,
    SIDE_PER_STROKE = 500
};

/* A box and its caption share one of these. All are light enough for black text. */
static const uint8_t palette[][RGB_CHANNELS] = {
    {255, 214, 10}, {110, 220, 255}, {255, 160, 200}, {150, 240, 130}, {255, 255, 255}};

/* Each face takes the colour whose nearest use is farthest away, so that neighbours differ. */
static void choose_colours(const rectangle *faces, size_t count, uint8_t *colours)
{
    for (size_t i = 0; i < count; i++) {
        double farthest = -1;
        for (size_t colour = 0; colour < COUNT_OF(palette); colour++) {
            double nearest = INFINITY;
            for (size_t j = 0; j < i; j++)
                if (colours[j] == colour)
                    nearest =
                        fmin(nearest, hypot(faces[i].x - faces[j].x, faces[i].y - faces[j].y));
            if (nearest > farthest) {
                farthest = nearest;
                colours[i] = (uint8_t)colour;
            }
        }
    }
}

static void fill(canvas picture, rectangle area, const uint8_t *colour)
{
    for (int y = area.y; y < area.y + area.height; y++)
        for (int x = area.x; x < area.x + area.width; x++)
            canvas_blend(picture, x, y, colour, UINT8_MAX);
}

static void draw_box(canvas picture, rectangle box, int stroke, const uint8_t *colour)
{
    fill(picture, (rectangle){box.x, box.y, box.width, stroke}, colour);
    fill(picture, (rectangle){box.x, box.y + box.height - stroke, box.width, stroke}, colour);
    fill(picture, (rectangle){box.x, box.y, stroke, box.height}, colour);
    fill(picture, (rectangle){box.x + box.width - stroke, box.y, stroke, box.height}, colour);
}

static double clamp(double value, int start, int length)
{
    return fmax(start, fmin(value, start + length));
}

/* A line from the face's box to the nearest point of its caption, which may have had to move. */
static void draw_leader(canvas picture, rectangle face, rectangle caption, int stroke,
                        const uint8_t *colour)
{
    double end_x = clamp(face.x + face.width / 2.0, caption.x, caption.width - stroke);
    double end_y = clamp(face.y + face.height / 2.0, caption.y, caption.height - stroke);
    double x = clamp(end_x, face.x, face.width - stroke);
    double y = clamp(end_y, face.y, face.height - stroke);
    int steps = 1 + (int)hypot(end_x - x, end_y - y);
    for (int i = 0; i <= steps; i++)
        fill(picture,
             (rectangle){(int)(x + (end_x - x) * i / steps), (int)(y + (end_y - y) * i / steps),
                         stroke, stroke},
             colour);
}

typedef struct caption_layout {
    text_block *texts;
    rectangle *places; /* of width 0 where there is no caption */
    size_t without_room;
} caption_layout;

static fsp_status lay_out(fsp_run *run, canvas picture, const rectangle *faces,
                          const char *const *captions, size_t count, int text_size,
                          caption_layout *layout)
{
    int margins = text_size / 2;
    int widest = (int)fmin(CAPTION_WIDTH_IN_LINES * text_size, picture.width - margins);
    TRY_SCRATCH_ZEROS(run, layout->texts, count);
    TRY_SCRATCH_ZEROS(run, layout->places, count);
    for (size_t i = 0; i < count; i++) {
        if (!captions[i] || !*captions[i])
            continue;
        text_block *text = &layout->texts[i];
        FSP_TRY(text_typeset(run, captions[i], text_size, widest, text));
        layout->places[i] = (rectangle){0, 0, text->width + margins, text->height + margins / 2};
    }
    layout->without_room = place_captions(picture, faces, layout->places, count);
    return FSP_OK;
}

/* A third of the faces' mean width, within limits that suit the picture. */
static int best_text_size(int longer_side, const rectangle *faces, size_t count)
{
    double width = 0, least = fmax(EASY_TEXT, (double)longer_side / MOST_LINES_PER_SIDE);
    for (size_t i = 0; i < count; i++)
        width += faces[i].width ? faces[i].width : longer_side;
    return (int)fmax(least,
                     fmin(width / (double)count / 3, (double)longer_side / FEWEST_LINES_PER_SIDE));
}

fsp_status draw_faces(fsp_run *run, canvas picture, const rectangle *faces,
                      const char *const *captions, size_t count)
{
    int longer_side = (int)fmax(picture.width, picture.height);
    int stroke = 1 + longer_side / SIDE_PER_STROKE;
    uint8_t *colours;
    TRY_SCRATCH(run, colours, count);
    choose_colours(faces, count, colours);
    for (size_t i = 0; i < count; i++)
        if (faces[i].width)
            draw_box(picture, faces[i], stroke, palette[colours[i]]);
    if (!captions || count == 0)
        return FSP_OK;

    caption_layout layout = {0};
    for (int size = best_text_size(longer_side, faces, count);; size = size * 4 / 5) {
        FSP_TRY(
            lay_out(run, picture, faces, captions, count, (int)fmax(size, SMALLEST_TEXT), &layout));
        if (layout.without_room == 0 || size <= SMALLEST_TEXT)
            break;
    }
    if (layout.without_room)
        run_warn(run, "the picture has no room for %zu of its captions", layout.without_room);

    for (size_t i = 0; i < count; i++)
        if (faces[i].width && layout.places[i].width)
            draw_leader(picture, faces[i], layout.places[i], stroke, palette[colours[i]]);
    for (size_t i = 0; i < count; i++) {
        rectangle place = layout.places[i];
        const text_block *text = &layout.texts[i];
        if (place.width == 0)
            continue;
        fill(picture, place, palette[colours[i]]);
        FSP_TRY(text_draw(run, text, picture, place.x + (place.width - text->width) / 2,
                          place.y + (place.height - text->height) / 2));
    }
    return FSP_OK;
}
