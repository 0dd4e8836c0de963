#include "io/images/source.h"

#include "io/images/format.h"

/* The bytes of a pixel, and which of them hold its colours. */
typedef struct pixel_layout {
    size_t size, red, green, blue;
} pixel_layout;

static const pixel_layout layouts[] = {
    [FSP_PHOTO_GREY] = {1, 0, 0, 0},
    [FSP_PHOTO_RGB] = {3, 0, 1, 2},
    [FSP_PHOTO_BGR] = {3, 2, 1, 0},
    [FSP_PHOTO_RGBA] = {4, 0, 1, 2},
};

static size_t stride_of(const fsp_photo *photo)
{
    return photo->stride ? photo->stride : photo->width * layouts[photo->format].size;
}

static fsp_status check_pixels(fsp_run *run, const fsp_photo *photo)
{
    if ((size_t)photo->format >= COUNT_OF(layouts))
        return run_fail(run, FSP_ERROR_USAGE, "its format is none of fsp_photo_format");
    if (!photo->width || !photo->height)
        return run_fail(run, FSP_ERROR_USAGE, "pixels need a width and a height");
    FSP_TRY(image_check_size(run, (image_size){photo->width, photo->height}));
    size_t line = photo->width * layouts[photo->format].size, stride = stride_of(photo);
    if (stride < line)
        return run_fail(run, FSP_ERROR_USAGE, "a stride of %zu bytes is less than a line's %zu",
                        stride, line);
    if (photo->size < line || (photo->size - line) / stride < photo->height - 1)
        return run_fail(run, FSP_ERROR_USAGE, "%zu bytes are too few for %zu lines, %zu apart",
                        photo->size, photo->height, stride);
    return FSP_OK;
}

fsp_status source_measure(fsp_run *run, const fsp_photo *photo, image_size *size)
{
    if (!photo->bytes)
        return image_measure(run, photo->path, size);
    if (photo->format == FSP_PHOTO_ENCODED && (photo->width || photo->height))
        return run_fail(run, FSP_ERROR_USAGE, "pixels need a format, such as FSP_PHOTO_RGB");
    if (photo->format == FSP_PHOTO_ENCODED)
        return image_measure_bytes(run, (byte_span){photo->bytes, photo->size}, size);
    FSP_TRY(check_pixels(run, photo));
    *size = (image_size){photo->width, photo->height};
    return FSP_OK;
}

static void convert_line(const uint8_t *given, pixel_layout layout, size_t width, bool coloured,
                         uint8_t *line)
{
    for (size_t x = 0; x < width; x++, given += layout.size) {
        uint8_t colour[] = {given[layout.red], given[layout.green], given[layout.blue]};
        convert_pixels(colour, RGB_CHANNELS, 1, coloured, line + x * channel_count(coloured), 1);
    }
}

static fsp_status read_pixels(fsp_run *run, const fsp_photo *photo, bool coloured, raster *image)
{
    size_t line = photo->width * channel_count(coloured), stride = stride_of(photo);
    *image = (raster){{photo->width, photo->height}, coloured, photo->bytes};
    if (photo->format == (coloured ? FSP_PHOTO_RGB : FSP_PHOTO_GREY) && stride == line)
        return FSP_OK;
    uint8_t *pixels;
    TRY_SCRATCH(run, pixels, line * photo->height);
    for (size_t y = 0; y < photo->height; y++)
        convert_line(photo->bytes + y * stride, layouts[photo->format], photo->width, coloured,
                     pixels + y * line);
    image->pixels = pixels;
    return FSP_OK;
}

fsp_status source_read(fsp_run *run, const fsp_photo *photo, image_size wanted, bool coloured,
                       raster *image)
{
    if (!photo->bytes)
        return image_read_raster(run, photo->path, wanted, coloured, image);
    if (photo->format == FSP_PHOTO_ENCODED)
        return image_decode(run, (byte_span){photo->bytes, photo->size}, wanted, coloured, image);
    return read_pixels(run, photo, coloured, image);
}
