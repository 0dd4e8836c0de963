#include "report/picture.h"

#include "data/resize.h"

#include <math.h>
#include <nettle/base64.h>

enum { LONGEST_SIDE = 192, GRID_COLUMNS = 6, GAP = 12, LINE = 15, LABEL_CHARACTERS = 18 };
enum { GRID_SIDE = FIGURE_WIDE / GRID_COLUMNS - GAP, LONE_SIDE = 280 };

static image_size scaled_to(image_size size, size_t side)
{
    size_t longest = max_size(size.width, size.height);
    return (image_size){max_size(1, size.width * side / longest),
                        max_size(1, size.height * side / longest)};
}

static fsp_status reduce(fsp_run *run, raster *image)
{
    image_size from = image->size, to = scaled_to(from, LONGEST_SIDE);
    const resizer *how;
    uint8_t *reduced;
    TRY_SCRATCH(run, reduced, to.width * to.height);
    FSP_TRY(resizer_make(run, &run->scratch, from.width, from.height, to.width, to.height, &how));
    FSP_TRY(resize_bytes(run, how, image->pixels, reduced));
    *image = (raster){.size = to, .pixels = reduced};
    return FSP_OK;
}

fsp_status picture_shade(fsp_run *run, const double *values, data_form form, value_range range,
                         raster *image)
{
    uint8_t *pixels;
    TRY_SCRATCH(run, pixels, form.features);
    double span = range.high - range.low;
    for (size_t j = 0; j < form.features; j++) {
        double level = span > 0 ? (values[j] - range.low) / span : 0.5;
        pixels[j] = (uint8_t)lround(255 * fmin(fmax(level, 0), 1));
    }
    *image = (raster){.size = {form.width, form.height}, .pixels = pixels};
    return max_size(form.width, form.height) > LONGEST_SIDE ? reduce(run, image) : FSP_OK;
}

fsp_status picture_stretch(fsp_run *run, const double *values, data_form form, raster *image)
{
    return picture_shade(run, values, form, range_of(values, form.features), image);
}

fsp_status picture_draw(fsp_run *run, page *out, const raster *image, double x, double y,
                        image_size size)
{
    const uint8_t *file;
    size_t length;
    char *text;
    FSP_TRY(png_encode(run, image, &file, &length));
    TRY_SCRATCH_ZEROS(run, text, BASE64_ENCODE_RAW_LENGTH(length) + 1);
    base64_encode_raw(text, length, file);
    page_markup(out,
                "<image x='%g' y='%g' width='%zu' height='%zu' preserveAspectRatio='none' "
                "style='image-rendering:pixelated' href='data:image/png;base64,%s'/>",
                x, y, size.width, size.height, text);
    return FSP_OK;
}

fsp_status picture_grid(fsp_run *run, page *out, const picture *pictures, size_t count,
                        const char *caption)
{
    size_t side = count == 1 ? LONE_SIDE : GRID_SIDE, columns = min_size(count, GRID_COLUMNS);
    size_t rows = (count + columns - 1) / columns, lines = pictures[0].note ? 2 : 1;
    size_t width = columns * (side + GAP) > FIGURE_HALF ? FIGURE_WIDE : FIGURE_HALF;
    image_size size = scaled_to(pictures[0].image.size, side);
    size_t cell_height = size.height + lines * LINE + GAP;
    page_figure(out, (double)width, (double)(rows * cell_height));
    for (size_t i = 0; i < count; i++) {
        size_t row = i / columns, column = i % columns;
        double middle = ((double)column + 0.5) * (double)width / (double)columns;
        double top = (double)(row * cell_height) + 4, bottom = top + (double)size.height;
        FSP_TRY(
            picture_draw(run, out, &pictures[i].image, middle - (double)size.width / 2, top, size));
        page_label(out, middle, bottom + LINE, "middle", LABEL_CHARACTERS, pictures[i].label);
        if (pictures[i].note)
            page_label(out, middle, bottom + 2 * LINE, "middle", LABEL_CHARACTERS,
                       pictures[i].note);
    }
    page_figure_end(out, "%s", caption);
    return FSP_OK;
}

fsp_status mean_image_figure(fsp_run *run, page *out, const double *mean, data_form form)
{
    picture shown = {0};
    FSP_TRY(picture_stretch(run, mean, form, &shown.image));
    TRY_TEXT(run, shown.label, "%zu x %zu pixels", form.width, form.height);
    return picture_grid(run, out, &shown, 1, "The mean image.");
}
