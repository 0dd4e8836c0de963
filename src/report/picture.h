/* Images in a page, as PNG inside a figure's SVG. */
#pragma once

#include "base/sort.h"
#include "base/text.h"
#include "data/data.h"
#include "io/images/encode.h"
#include "report/page.h"

typedef struct picture {
    raster image;
    const char *label, *note; /* two lines below it; the note is optional */
} picture;

/* A grey image of a row of that form, in scratch, reduced if it is large. `range` goes from black
 * to white. */
FSP_MUST_USE fsp_status picture_shade(fsp_run *run, const double *values, data_form form,
                                      value_range range, raster *image);
/* The same from its darkest value to its lightest. */
FSP_MUST_USE fsp_status picture_stretch(fsp_run *run, const double *values, data_form form,
                                        raster *image);

/* Fills a rectangle of the open figure. */
FSP_MUST_USE fsp_status picture_draw(fsp_run *run, page *out, const raster *image, double x,
                                     double y, image_size size);
/* One figure of pictures that have one size. */
FSP_MUST_USE fsp_status picture_grid(fsp_run *run, page *out, const picture *pictures, size_t count,
                                     const char *caption);
FSP_MUST_USE fsp_status mean_image_figure(fsp_run *run, page *out, const double *mean,
                                          data_form form);
