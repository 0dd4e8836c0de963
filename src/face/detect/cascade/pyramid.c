/* Level k of the pyramid is the image shrunk by scale_step^k, where the cascade's window stands for
 * a box that much larger. A level is made from the last octave before it, so that the full image is
 * read only a few times. */
#include "face/detect/cascade/pyramid.h"

#include "base/limits.h"
#include "base/parallel.h"
#include "data/resize.h"
#include "face/detect/cascade/scan.h"
#include "face/detect/cascade/votes.h"

#include <math.h>
#include <stdatomic.h>

/* Flat windows are passed over: those that deviate by less than a 25th of the image's range of
 * grey, or by so little that noise would decide. */
#define FLAT_SHARE 0.04
#define FLAT_DEVIATION 2.0

enum { DEFAULT_VOTES = 4 };

typedef struct level {
    image_size size;
    size_t spacing;
    grey_image octave;
} level;

typedef struct search {
    const cascade *model;
    grey_image image;
    double least_deviation;
    level *levels;
    size_t level_count;
    face_box *windows;
    atomic_size_t window_count;
} search;

static fsp_status shrink(fsp_run *run, grey_image source, image_size size, grey_image *result)
{
    *result = source;
    if (source.size.width == size.width && source.size.height == size.height)
        return FSP_OK;
    const resizer *how;
    uint8_t *pixels;
    FSP_TRY(resizer_make(run, &run->scratch, source.size.width, source.size.height, size.width,
                         size.height, &how));
    TRY_SCRATCH(run, pixels, size.width * size.height);
    *result = (grey_image){size, pixels};
    return resize_bytes(run, how, source.pixels, pixels);
}

static fsp_status plan_levels(fsp_run *run, const detect_settings *settings, search *job)
{
    double ratio = settings->scale_step ? settings->scale_step : 1.1;
    if (!(ratio >= 1.01))
        return run_fail(run, FSP_ERROR_USAGE, "the scale step must be at least 1.01");
    double width = (double)job->image.size.width, height = (double)job->image.size.height;
    double window = (double)job->model->width;
    double last = fmin(width / window, height / (double)job->model->height);
    if (settings->largest > 0)
        last = fmin(last, settings->largest / window);
    size_t sizes = last < 1 ? 0 : (size_t)(log(last) / log(ratio)) + 1;
    TRY_SCRATCH(run, job->levels, sizes);
    grey_image octave = job->image;
    for (size_t k = 0; k < sizes; k++) {
        double scale = pow(ratio, (double)k);
        if (round(window * scale) < settings->smallest)
            continue;
        level *next = &job->levels[job->level_count++];
        /* Windows are 2 pixels apart where that is under 4 in the image, as in OpenCV. */
        *next = (level){{(size_t)lround(width / scale), (size_t)lround(height / scale)},
                        scale < 2 ? 2 : 1,
                        octave};
        if (2 * next->size.width <= octave.size.width)
            FSP_TRY(shrink(run, octave, next->size, &next->octave));
        octave = next->octave;
    }
    return FSP_OK;
}

static double least_deviation(grey_image image)
{
    uint8_t darkest = UINT8_MAX, brightest = 0;
    for (size_t i = 0; i < image.size.width * image.size.height; i++) {
        darkest = image.pixels[i] < darkest ? image.pixels[i] : darkest;
        brightest = image.pixels[i] > brightest ? image.pixels[i] : brightest;
    }
    return fmax(FLAT_SHARE * (brightest - darkest), FLAT_DEVIATION);
}

typedef struct level_search {
    search *job;
    double scale_x, scale_y;
} level_search;

static void add_window(void *user, size_t x, size_t y)
{
    const level_search *at = user;
    const cascade *model = at->job->model;
    size_t index = atomic_fetch_add(&at->job->window_count, 1);
    if (index < LIMIT_FACE_WINDOWS)
        at->job->windows[index] =
            (face_box){(double)x * at->scale_x, (double)y * at->scale_y,
                       (double)model->width * at->scale_x, (double)model->height * at->scale_y, 1};
}

static fsp_status search_levels(fsp_run *run, void *shared, size_t begin, size_t end)
{
    search *job = shared;
    for (const level *layer = job->levels + begin; layer < job->levels + end; layer++) {
        level_search at = {job, (double)job->image.size.width / (double)layer->size.width,
                           (double)job->image.size.height / (double)layer->size.height};
        scan_request request = {.model = job->model,
                                .spacing = layer->spacing,
                                .least_deviation = job->least_deviation,
                                .found = add_window,
                                .user = &at};
        FSP_TRY(shrink(run, layer->octave, layer->size, &request.image));
        FSP_TRY(cascade_scan(run, &request));
        if (job->window_count > LIMIT_FACE_WINDOWS)
            return run_fail(run, FSP_ERROR_DATA,
                            "more than %d windows look like a face; cut the image into parts",
                            LIMIT_FACE_WINDOWS);
    }
    return FSP_OK;
}

fsp_status cascade_detect(fsp_run *run, const cascade *model, const uint8_t *pixels, size_t width,
                          size_t height, const detect_settings *settings, face_box **boxes,
                          size_t *count)
{
    search job = {.model = model, .image = {{width, height}, pixels}};
    job.least_deviation = least_deviation(job.image);
    FSP_TRY(plan_levels(run, settings, &job));
    TRY_SCRATCH(run, job.windows, LIMIT_FACE_WINDOWS);
    FSP_TRY(parallel_for(run, job.level_count, 1, search_levels, &job));
    *boxes = job.windows;
    *count = job.window_count;
    return cascade_count_votes(run, settings->least_votes ? settings->least_votes : DEFAULT_VOTES,
                               *boxes, count);
}
