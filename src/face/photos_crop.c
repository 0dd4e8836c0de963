#include "face/photos_crop.h"

#include "base/parallel.h"
#include "io/folders/image_rows.h"

#include <math.h>
#include <string.h>

static const char mismatch[] = "framed unlike the training crops; crop it like them";

static bool is_near(double a, double b, double factor)
{
    return a <= factor * b && b <= factor * a;
}

static bool has_usual_proportions(const face_framing *framing, image_size size)
{
    return is_near((double)size.width * framing->photo_height,
                   (double)size.height * framing->photo_width, 1.15);
}

bool photo_is_usual(const cropping *job, image_size size)
{
    if (job->framing.detected || job->search_all)
        return false;
    return (size.width == job->size.width && size.height == job->size.height) ||
           (has_usual_proportions(&job->framing, size) &&
            is_near((double)size.width, job->framing.photo_width, 1.15));
}

static fsp_status make_room(fsp_run *run, const cropping *job, size_t count, photo_crops *crops)
{
    crops->count = count;
    TRY_ZEROS(run, &crops->memory, crops->faces, count);
    TRY_ZEROS(run, &crops->memory, crops->pixels, count * job->size.width * job->size.height);
    return FSP_OK;
}

/* The photo as one row, with a problem unless that is NULL and the photo is not blank. */
static fsp_status take_whole(fsp_run *run, const cropping *job, const listed_file *file,
                             const char *problem, photo_crops *crops)
{
    size_t area = job->size.width * job->size.height;
    grey_image image;
    FSP_TRY(photo_read(run, file->path, job->size, &image));
    FSP_TRY(make_room(run, job, 1, crops));
    memcpy(crops->pixels, image.pixels, area);
    const char *blank = blank_problem(image.pixels, area);
    crops->faces->problem = blank ? blank : problem;
    return FSP_OK;
}

/* Upright, and inside the photo at its full size. */
static fsp_face box_of(region face, image_size searched, image_size full)
{
    double scale = (double)full.width / (double)searched.width;
    double left = round(fmax(0, scale * (face.x - face.width / 2)));
    double top = round(fmax(0, scale * (face.y - face.height / 2)));
    double right = round(fmin((double)full.width, scale * (face.x + face.width / 2)));
    double bottom = round(fmin((double)full.height, scale * (face.y + face.height / 2)));
    return (fsp_face){.x = (int32_t)left,
                      .y = (int32_t)top,
                      .width = (int32_t)fmax(1, right - left),
                      .height = (int32_t)fmax(1, bottom - top)};
}

/* Ignores the region's tilt. */
static double share_inside(region area, image_size size)
{
    double width =
        fmin(area.x + area.width / 2, (double)size.width) - fmax(area.x - area.width / 2, 0);
    double height =
        fmin(area.y + area.height / 2, (double)size.height) - fmax(area.y - area.height / 2, 0);
    return width * height / (area.width * area.height);
}

static fsp_status take_faces(fsp_run *run, const cropping *job, const listed_file *file,
                             const searched_photo *photo, photo_crops *crops)
{
    FSP_TRY(make_room(run, job, photo->count, crops));
    for (size_t i = 0; i < photo->count; i++) {
        crops->faces[i] = box_of(photo->faces[i], photo->image.size, file->size);
        region area = framing_around(&job->framing, photo->faces[i]);
        if (!job->framing.detected && share_inside(area, photo->image.size) < 0.7)
            crops->faces[i].problem = mismatch;
        FSP_TRY(region_cut(run, &photo->image, area, job->size,
                           crops->pixels + i * job->size.width * job->size.height));
    }
    return FSP_OK;
}

/* Whether a photo is a crop like the training ones but for its resolution. */
static bool is_framed_alike(const face_framing *framing, image_size size,
                            const searched_photo *photo)
{
    if (!has_usual_proportions(framing, size))
        return false;
    if (!photo->count)
        return true;
    double share = photo->faces[0].width / (double)photo->image.size.width;
    return framing->width > 0 ? is_near(share, framing->width, 1.35) : share > 0.65;
}

static fsp_status crop_photo(fsp_run *run, const cropping *job, const listed_file *file,
                             photo_crops *crops)
{
    const face_framing *framing = &job->framing;
    if (photo_is_usual(job, file->size))
        return take_whole(run, job, file, NULL, crops);
    searched_photo photo = {0};
    if (job->finder)
        FSP_TRY(photo_search(run, job->finder, file, &photo));
    if (!framing->detected && is_framed_alike(framing, file->size, &photo))
        return take_whole(run, job, file, NULL, crops);
    if (photo.count && (framing->detected || framing->width > 0))
        return take_faces(run, job, file, &photo, crops);
    return take_whole(run, job, file, framing->detected ? "no face found" : mismatch, crops);
}

static fsp_status crop_task(fsp_run *run, void *shared, size_t index)
{
    const cropping *job = shared;
    const listed_file *file = &job->listing->files[index];
    photo_crops *crops = &job->photos[index];
    if (!file->unreadable)
        FSP_TRY(listing_settle(run, job->listing, index, crop_photo(run, job, file, crops)));
    if (file->unreadable) {
        FSP_TRY(make_room(run, job, 1, crops));
        crops->faces->problem = FSP_UNREADABLE_IMAGE;
    }
    return FSP_OK;
}

fsp_status photos_crop(fsp_run *run, cropping *job)
{
    size_t count = job->listing->count;
    FSP_TRY(data_check_size(run, count, job->size.width * job->size.height));
    TRY_SCRATCH_ZEROS(run, job->photos, count);
    fsp_status status = parallel_tasks(run, count, crop_task, job);
    for (size_t i = 0; i < count; i++)
        arena_move(&run->scratch, &job->photos[i].memory);
    return status;
}

fsp_status photos_gather(fsp_run *run, const cropping *job, fsp_data *data)
{
    file_listing sources = {0};
    for (size_t i = 0; i < job->listing->count; i++)
        sources.count += job->photos[i].count;
    TRY_SCRATCH(run, sources.files, sources.count);
    fsp_face *faces;
    TRY_ALLOC(run, &data->memory, faces, sources.count);
    FSP_TRY(photo_facts_attach(run, (photo_facts){faces, job->framing}, data));
    for (size_t i = 0, row = 0; i < job->listing->count; i++)
        for (size_t face = 0; face < job->photos[i].count; face++, row++) {
            sources.files[row] = job->listing->files[i];
            faces[row] = job->photos[i].faces[face];
        }
    uint8_t *pixels;
    FSP_TRY(image_rows_make(run, &sources, job->size, data, &pixels));
    for (size_t i = 0; i < job->listing->count; i++)
        pixels = mempcpy(pixels, job->photos[i].pixels, job->photos[i].count * data->features);
    return FSP_OK;
}
