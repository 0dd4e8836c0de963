#include "io/images/orientation.h"

static bool transposes(int orientation)
{
    return orientation >= 5 && orientation <= 8;
}

image_size oriented_size(image_size size, int orientation)
{
    return transposes(orientation) ? (image_size){size.height, size.width} : size;
}

fsp_status turn_upright(fsp_run *run, int orientation, raster *image)
{
    if (orientation < 2 || orientation > 8)
        return FSP_OK;
    ptrdiff_t width = (ptrdiff_t)image->size.width, height = (ptrdiff_t)image->size.height;
    bool from_right = orientation == 2 || orientation == 3 || orientation >= 7;
    bool from_bottom = orientation == 3 || orientation == 4 || orientation == 6 || orientation == 7;
    bool coloured = image->coloured;
    ptrdiff_t pixel = (ptrdiff_t)channel_count(coloured), line = width * pixel;
    const uint8_t *corner =
        image->pixels + (from_right ? line - pixel : 0) + (from_bottom ? (height - 1) * line : 0);
    ptrdiff_t column_step = from_right ? -pixel : pixel, line_step = from_bottom ? -line : line;
    ptrdiff_t across = transposes(orientation) ? line_step : column_step;
    ptrdiff_t down = transposes(orientation) ? column_step : line_step;

    image_size size = oriented_size(image->size, orientation);
    uint8_t *pixels;
    TRY_SCRATCH(run, pixels, (size_t)(line * height));
    *image = (raster){size, coloured, pixels};
    for (size_t y = 0; y < size.height; y++)
        for (size_t x = 0; x < size.width; x++, pixels += pixel)
            copy_pixel(pixels, corner + (ptrdiff_t)y * down + (ptrdiff_t)x * across, coloured);
    return FSP_OK;
}
