#include "face/photo.h"

#include "data/resize.h"
#include "io/images/source.h"

#include <math.h>
#include <string.h>

image_size size_within(image_size size, double shortest, double longest)
{
    double side = (double)max_size(size.width, size.height);
    double scale = fmin(fmax(side, shortest), longest) / side;
    return (image_size){max_size(1, (size_t)lround(scale * (double)size.width)),
                        max_size(1, (size_t)lround(scale * (double)size.height))};
}

fsp_status raster_resize(fsp_run *run, const raster *image, image_size size, uint8_t *pixels)
{
    const resizer *how;
    FSP_TRY(resizer_make(run, &run->scratch, image->size.width, image->size.height, size.width,
                         size.height, &how));
    return (image->coloured ? resize_rgb : resize_bytes)(run, how, image->pixels, pixels);
}

fsp_status raster_at_size(fsp_run *run, const raster *image, image_size size, raster *result)
{
    raster source = *image;
    *result = source;
    if (source.size.width == size.width && source.size.height == size.height)
        return FSP_OK;
    uint8_t *pixels;
    TRY_SCRATCH(run, pixels, size.width * size.height * channel_count(source.coloured));
    *result = (raster){size, source.coloured, pixels};
    return raster_resize(run, &source, size, pixels);
}

fsp_status raster_as_grey(fsp_run *run, const raster *image, raster *result)
{
    grey_image grey = {image->size, image->pixels};
    if (image->coloured)
        FSP_TRY(grey_from_colour(run, (colour_image){image->size, image->pixels}, &grey));
    *result = (raster){grey.size, false, grey.pixels};
    return FSP_OK;
}

static fsp_status make_coloured(fsp_run *run, raster *image)
{
    if (image->coloured)
        return FSP_OK;
    size_t area = image->size.width * image->size.height;
    uint8_t *pixels;
    TRY_SCRATCH(run, pixels, RGB_CHANNELS * area);
    for (size_t i = 0; i < area; i++)
        memset(pixels + RGB_CHANNELS * i, image->pixels[i], RGB_CHANNELS);
    *image = (raster){image->size, true, pixels};
    return FSP_OK;
}

static fsp_status read_source(fsp_run *run, const photo_source *source, image_size wanted,
                              bool coloured, raster *image)
{
    fsp_photo photo = source->given ? *source->given : (fsp_photo){.path = source->path};
    return source_read(run, &photo, wanted, coloured, image);
}

fsp_status photo_read_grey(fsp_run *run, const photo_source *source, image_size size, raster *image)
{
    FSP_TRY(source->path ? read_source(run, source, size, false, image)
                         : raster_as_grey(run, &source->memory, image));
    return raster_at_size(run, image, size, image);
}

fsp_status photo_read_colour(fsp_run *run, const photo_source *source, raster *image)
{
    if (source->path)
        return read_source(run, source, (image_size){0}, true, image);
    FSP_TRY(raster_at_size(run, &source->memory, source->size, image));
    return make_coloured(run, image);
}
