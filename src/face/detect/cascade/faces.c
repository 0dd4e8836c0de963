#include "face/detect/cascade/faces.h"

#include "base/parallel.h"
#include "face/align/symmetry.h"
#include "face/detect/cascade/pyramid.h"

#include <math.h>

/* Longer sides, in pixels: of a photo that crops are cut from, and of one that is searched. */
enum { KEPT_SIDE = 1600, SEARCHED_SIDE = 960, LEAST_SIDE = 64 };
/* Widths of faces, in pixels: the least that is searched for, and that of a second look. */
enum { SMALLEST_FACE = 24, MEASURED_FACE = 40 };

/* The ways to look at a photo, tried in turn until one shows a face. The cascade needs room around
 * a face and bears a tilt of about 15 degrees. Later views ask for larger and surer faces, because
 * each is another chance of a false one. */
static const struct view {
    double margin, angle;
    double smallest; /* share of the shorter side */
    size_t votes;
} views[] = {
    {1, 0, 0, 4},
    {1.5, 0, 0.5, 3},
    {1.3, 0.4, 0.1, 6},
    {1.3, -0.4, 0.1, 6},
};

static const struct view *const view_of_crop = &views[1];

/* Runs the cascade on the region, cut at `scale` pixels for each of the photo's, to which
 * `settings` refer. The results are regions of the photo, in scratch and largest first. */
static fsp_status region_search(fsp_run *run, const cascade *model, const raster *photo,
                                region area, double scale, const detect_settings *settings,
                                region **found, size_t *count)
{
    image_size size = region_size(area, scale);
    uint8_t *view;
    TRY_SCRATCH(run, view, size.width * size.height);
    FSP_TRY(region_cut(run, photo, area, size, view));
    face_box *boxes;
    FSP_TRY(cascade_detect(run, model, view, size.width, size.height, settings, &boxes, count));
    TRY_SCRATCH(run, *found, *count);
    double width = (double)size.width, height = (double)size.height;
    for (size_t i = 0; i < *count; i++) {
        face_box box = boxes[i];
        (*found)[i] = region_within(area, (box.x + box.width / 2) / width - 0.5,
                                    (box.y + box.height / 2) / height - 0.5, box.width / width,
                                    box.height / height);
    }
    return FSP_OK;
}

/* The photo's edge and a tilt both bias the first box. A closer look, upright and with room all
 * round, gives the same box for a face however its photo frames it. */
static fsp_status measure_again(fsp_run *run, const cascade *finder, const raster *photo,
                                region *face)
{
    detect_settings settings = {.smallest = 0.75 * MEASURED_FACE, .scale_step = 1.04};
    region *found;
    size_t count;
    FSP_TRY(region_search(run, finder, photo, region_within(*face, 0, 0, 1.8, 1.8),
                          MEASURED_FACE / face->width, &settings, &found, &count));
    for (size_t i = 0; i < count; i++)
        if (hypot(found[i].x - face->x, found[i].y - face->y) < 0.2 * face->width) {
            *face = found[i];
            break;
        }
    return FSP_OK;
}

typedef struct aligning {
    const cascade *finder;
    const region *boxes;
    found_faces *found;
} aligning;

static fsp_status align_faces(fsp_run *run, void *shared, size_t begin, size_t end)
{
    const aligning *job = shared;
    const raster *image = &job->found->image;
    for (size_t i = begin; i < end; i++) {
        region face = job->boxes[i];
        FSP_TRY(turn_to_axis(run, image, &face));
        FSP_TRY(measure_again(run, job->finder, image, &face));
        FSP_TRY(turn_to_axis(run, image, &face));
        job->found->faces[i] = (found_face){.box = face, .aligned = face};
        job->found->faces[i].box.angle = 0;
    }
    return FSP_OK;
}

static fsp_status search_view(fsp_run *run, const cascade *finder, const struct view *view,
                              found_faces *found)
{
    region whole = region_of(found->image.size), *boxes;
    region area = region_within(whole, 0, 0, view->margin, view->margin);
    area.angle = view->angle;
    double scale = fmin(1, SEARCHED_SIDE / fmax(whole.width, whole.height));
    double smallest = view->smallest * scale * fmin(whole.width, whole.height);
    detect_settings settings = {.smallest = fmax(SMALLEST_FACE, smallest),
                                .least_votes = view->votes};
    FSP_TRY(
        region_search(run, finder, &found->image, area, scale, &settings, &boxes, &found->count));
    TRY_SCRATCH(run, found->faces, found->count);
    return parallel_for(run, found->count, 1, align_faces, &(aligning){finder, boxes, found});
}

static fsp_status read_grey(fsp_run *run, const photo_source *source, found_faces *found)
{
    return photo_read_grey(run, source, size_within(source->size, LEAST_SIDE, KEPT_SIDE),
                           &found->image);
}

static fsp_status search_photo(fsp_run *run, void *finder, const photo_source *source,
                               found_faces *found)
{
    FSP_TRY(read_grey(run, source, found));
    for (size_t i = 0; i < COUNT_OF(views) && !found->count; i++)
        FSP_TRY(search_view(run, finder, &views[i], found));
    return FSP_OK;
}

static fsp_status search_crop(fsp_run *run, void *finder, const photo_source *source,
                              found_faces *found)
{
    FSP_TRY(read_grey(run, source, found));
    return search_view(run, finder, view_of_crop, found);
}

fsp_status cascade_detector_open(fsp_run *run, face_detector *detector)
{
    const cascade *finder;
    FSP_TRY(cascade_load(run, &run->scratch, CASCADE_FACES, &finder));
    *detector = (face_detector){DETECTOR_CASCADE, (void *)finder, search_photo, search_crop};
    return FSP_OK;
}
