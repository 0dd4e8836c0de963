/* Pictures of faces: a crop, or a photo with boxes and captions. */
#include "face/annotate.h"

#include "base/output.h"
#include "face/photo.h"
#include "face/photo_facts.h"
#include "io/images/png_encode.h"

#include <math.h>
#include <string.h>

#pragma GCC diagnostic ignored "-Wunused-function"
#include <stb/stb_easy_font.h>

/* The range of a picture's longer side, and the pixels of it for each unit of a stroke. */
enum { SHORTEST_SIDE = 480, LONGEST_SIDE = 1600, SIDE_PER_UNIT = 500 };
enum { CAPTION_LENGTH = 60, CAPTION_HEIGHT = 12, STROKES_PER_LETTER = 16 };

static const uint8_t yellow[3] = {255, 214, 10}, black[3] = {0, 0, 0};

typedef struct canvas {
    image_size size;
    uint8_t *pixels;
    double unit;
} canvas;

static fsp_status save_png(fsp_run *run, const raster *image, const char *path)
{
    const uint8_t *file;
    size_t size;
    FSP_TRY(png_encode(run, image, &file, &size));
    output_file *output;
    FSP_TRY(output_open(run, path, OUTPUT_SHARED, &output));
    fwrite(file, 1, size, output->stream);
    return output_commit(run, output);
}

static void fill(const canvas *picture, double left, double top, double right, double bottom,
                 const uint8_t colour[3])
{
    size_t end_x = min_size((size_t)fmax(0, right), picture->size.width);
    size_t end_y = min_size((size_t)fmax(0, bottom), picture->size.height);
    for (size_t y = (size_t)fmax(0, top); y < end_y; y++)
        for (size_t x = (size_t)fmax(0, left); x < end_x; x++)
            memcpy(picture->pixels + 3 * (y * picture->size.width + x), colour, 3);
}

/* The font has printable ASCII alone; any other character becomes one '?'. */
static void to_ascii(const char *caption, char text[CAPTION_LENGTH + 1])
{
    size_t length = 0;
    for (; *caption && length < CAPTION_LENGTH; caption++)
        if ((*caption & 0xC0) != 0x80)
            text[length++] = (char)(*caption >= ' ' && *caption <= '~' ? *caption : '?');
    text[length] = '\0';
}

/* Above the point if there is room, and inside the picture. */
static void draw_caption(const canvas *picture, double left, double bottom, const char *caption)
{
    char text[CAPTION_LENGTH + 1];
    to_ascii(caption, text);
    double unit = picture->unit, width = unit * (stb_easy_font_width(text) + 4);
    double top = fmax(0, bottom - unit * CAPTION_HEIGHT);
    left = fmax(0, fmin(left, (double)picture->size.width - width));
    fill(picture, left, top, left + width, top + unit * CAPTION_HEIGHT, yellow);
    struct corner {
        float x, y, z, colour;
    } strokes[CAPTION_LENGTH * STROKES_PER_LETTER][4];
    int count = stb_easy_font_print(2, 2, text, NULL, strokes, sizeof strokes);
    for (int i = 0; i < count; i++)
        fill(picture, left + unit * strokes[i][0].x, top + unit * strokes[i][0].y,
             left + unit * strokes[i][2].x, top + unit * strokes[i][2].y, black);
}

static void draw_box(const canvas *picture, fsp_face face, double scale)
{
    double left = scale * face.x, right = left + scale * face.width;
    double top = scale * face.y, bottom = top + scale * face.height, unit = picture->unit;
    fill(picture, left, top, right, top + unit, yellow);
    fill(picture, left, bottom - unit, right, bottom, yellow);
    fill(picture, left, top, left + unit, bottom, yellow);
    fill(picture, right - unit, top, right, bottom, yellow);
}

/* `scale` is from the photo's pixels to the picture's. */
static fsp_status open_canvas(fsp_run *run, const char *path, canvas *picture, double *scale)
{
    image_size full;
    FSP_TRY(image_measure(run, path, &full));
    if (!full.width)
        return run_fail(run, FSP_ERROR_DATA, "this is not an image, so it cannot be annotated");
    image_size size = size_within(full, SHORTEST_SIDE, LONGEST_SIDE);
    raster colour;
    FSP_TRY(photo_read_colour(run, &(photo_source){.size = full, .path = path}, &colour));
    *scale = (double)size.width / (double)full.width;
    *picture = (canvas){
        size, .unit = 1 + floor((double)max_size(size.width, size.height) / SIDE_PER_UNIT)};
    TRY_SCRATCH(run, picture->pixels, 3 * size.width * size.height);
    return raster_resize(run, &colour, size, picture->pixels);
}

fsp_status faces_annotate(fsp_run *run, const fsp_data *faces, size_t first, size_t count,
                          const char *const *captions, const char *path)
{
    if (!faces->row_names || first >= faces->rows || count > faces->rows - first)
        return run_fail(run, FSP_ERROR_USAGE, "the rows to annotate must come from a photo");
    const char *source = faces->row_names[first];
    canvas picture;
    double scale;
    FSP_TRY(run_locate(run, open_canvas(run, source, &picture, &scale), source));
    for (size_t i = 0; i < count; i++)
        if (row_face(faces, first + i).width)
            draw_box(&picture, row_face(faces, first + i), scale);
    for (size_t i = 0; captions && i < count; i++) {
        fsp_face face = row_face(faces, first + i);
        if (captions[i])
            draw_caption(&picture, scale * face.x, scale * face.y, captions[i]);
    }
    return save_png(run, &(raster){picture.size, true, picture.pixels}, path);
}

fsp_status faces_save_crop(fsp_run *run, const fsp_data *faces, size_t row, const char *path)
{
    if (row >= faces->rows || !faces->bytes || !faces->width)
        return run_fail(run, FSP_ERROR_USAGE, "row %zu is not an 8-bit image", row + 1);
    raster crop = {{faces->width, faces->height}, false, faces->bytes + row * faces->features};
    return save_png(run, &crop, path);
}
