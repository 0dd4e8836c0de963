#include "face/framing.h"

#include "base/parallel.h"
#include "data/resize.h"

#include <math.h>
#include <stdlib.h>

/* Longer sides, in pixels: of a photo that crops are cut from, and of one that is searched. */
enum { KEPT_SIDE = 1600, SEARCHED_SIDE = 960, LEAST_SIDE = 64 };
enum { SMALLEST_FACE = 24, SAMPLE = 9 };

/* A face whose box covers less of the photo than this is not a crop. */
static const double crop_share = 0.47;

fsp_status finder_load(fsp_run *run, const cascade **finder)
{
    return cascade_load(run, &run->scratch, CASCADE_FACES, finder);
}

image_size size_within(image_size size, double shortest, double longest)
{
    double side = (double)max_size(size.width, size.height);
    double scale = fmin(fmax(side, shortest), longest) / side;
    return (image_size){max_size(1, (size_t)lround(scale * (double)size.width)),
                        max_size(1, (size_t)lround(scale * (double)size.height))};
}

fsp_status photo_read(fsp_run *run, const char *path, image_size size, grey_image *image)
{
    grey_image decoded;
    FSP_TRY(image_read(run, path, size, &decoded));
    const resizer *how;
    FSP_TRY(resizer_make(run, &run->scratch, decoded.size.width, decoded.size.height, size.width,
                         size.height, &how));
    uint8_t *pixels;
    TRY_SCRATCH(run, pixels, size.width * size.height);
    *image = (grey_image){size, pixels};
    return resize_bytes(run, how, decoded.pixels, pixels);
}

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

static int wider_first(const void *left, const void *right)
{
    const region *a = left, *b = right;
    return (a->width < b->width) - (a->width > b->width);
}

typedef struct aligning {
    const cascade *finder;
    searched_photo *photo;
} aligning;

static fsp_status align_faces(fsp_run *run, void *shared, size_t begin, size_t end)
{
    const aligning *job = shared;
    for (size_t i = begin; i < end; i++)
        FSP_TRY(align_face(run, job->finder, &job->photo->image, &job->photo->faces[i]));
    return FSP_OK;
}

fsp_status photo_search(fsp_run *run, const cascade *finder, const listed_file *file,
                        searched_photo *photo)
{
    *photo = (searched_photo){0};
    image_size size = size_within(file->size, LEAST_SIDE, KEPT_SIDE);
    FSP_TRY(photo_read(run, file->path, size, &photo->image));
    region whole = region_of(size);
    double scale = fmin(1, SEARCHED_SIDE / fmax(whole.width, whole.height));
    for (const struct view *view = views; view < views + COUNT_OF(views) && !photo->count; view++) {
        region area = region_within(whole, 0, 0, view->margin, view->margin);
        area.angle = view->angle;
        double smallest = view->smallest * scale * fmin(whole.width, whole.height);
        detect_settings settings = {.smallest = fmax(SMALLEST_FACE, smallest),
                                    .least_votes = view->votes};
        FSP_TRY(region_search(run, finder, &photo->image, area, scale, &settings, &photo->faces,
                              &photo->count));
    }
    FSP_TRY(parallel_for(run, photo->count, 1, align_faces, &(aligning){finder, photo}));
    if (photo->count > 1)
        qsort(photo->faces, photo->count, sizeof *photo->faces, wider_first);
    return FSP_OK;
}

typedef struct sampling {
    const cascade *finder;
    const file_listing *listing;
    size_t count;
    region largest[SAMPLE]; /* in shares of its photo; zero if there is no face */
} sampling;

static fsp_status sample_photo(fsp_run *run, void *shared, size_t begin, size_t end)
{
    sampling *job = shared;
    for (size_t i = begin; i < end; i++) {
        /* Steps of the golden ratio do not fall in with the number of photos per person. */
        double place = ((double)i + fmod(0.618034 * (double)i, 1)) / (double)job->count;
        const listed_file *file =
            &job->listing->files[(size_t)(place * (double)job->listing->count)];
        searched_photo photo;
        FSP_TRY(run_locate(run, photo_search(run, job->finder, file, &photo), file->path));
        if (!photo.count)
            continue;
        region face = photo.faces[0], whole = region_of(photo.image.size);
        job->largest[i] = (region){face.x / whole.width, face.y / whole.height,
                                   face.width / whole.width, face.height / whole.height, 0};
    }
    return run_poll(run);
}

fsp_status framing_learn(fsp_run *run, const cascade *finder, const file_listing *listing,
                         face_framing *framing)
{
    sampling job = {finder, listing, .count = min_size(SAMPLE, listing->count)};
    FSP_TRY(parallel_for(run, job.count, 1, sample_photo, &job));
    size_t wide = 0, tight = 0;
    region sum = {0};
    for (size_t i = 0; i < job.count; i++) {
        region face = job.largest[i];
        if (face.width * face.height < crop_share) {
            wide += face.width > 0;
            continue;
        }
        tight++;
        sum = (region){sum.x + face.x, sum.y + face.y, sum.width + face.width,
                       sum.height + face.height, 0};
    }
    /* Detection suits crops too, so a third of wide photos is reason enough. */
    framing->detected = 3 * wide > job.count;
    if (framing->detected || !tight)
        return FSP_OK;
    framing->width = sum.width / (double)tight;
    framing->height = sum.height / (double)tight;
    framing->x = sum.x / (double)tight - framing->width / 2;
    framing->y = sum.y / (double)tight - framing->height / 2;
    return FSP_OK;
}

region framing_around(const face_framing *framing, region face)
{
    if (framing->detected)
        return region_within(face, 0, 0, 1, CROP_TALLNESS);
    return region_within(face, (0.5 - framing->x) / framing->width - 0.5,
                         (0.5 - framing->y) / framing->height - 0.5, 1 / framing->width,
                         1 / framing->height);
}
