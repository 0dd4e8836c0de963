/* The public loaders, which decide how photos become rows: whole, or as crops of their faces. */
#include "base/text.h"
#include "face/gallery.h"
#include "face/photos_crop.h"
#include "io/folders/image_rows.h"
#include "io/load.h"
#include "methods/recipe.h"
#include "pipeline/fit/model.h"

#include <string.h>

enum { SHOWN_WIDTH = 96 };

static const image_size crop_size = {FACE_CROP_WIDTH, FACE_CROP_HEIGHT};

/* Crops are usable without the cascade files, so their absence is only a warning. */
static const cascade *optional_finder(fsp_run *run)
{
    const cascade *finder;
    if (finder_load(run, &finder) == FSP_OK)
        return finder;
    run_warn(run, "photos are taken for crops of faces, unchecked: %s", run->message);
    return NULL;
}

static fsp_status check_people(fsp_run *run, const cropping *job)
{
    const file_listing *listing = job->listing;
    bool has_face = false;
    for (size_t i = 0; i < listing->count; i++) {
        const listed_file *file = &listing->files[i];
        has_face |= !job->photos[i].faces->problem;
        if (i + 1 < listing->count && strcmp(file[1].label, file->label) == 0)
            continue;
        if (!has_face)
            return run_fail(run, FSP_ERROR_DATA,
                            "%s: no face found in this or any other photo of '%s'; add a frontal "
                            "one, or give --detect never if the photos are crops",
                            file->path, file->label);
        has_face = false;
    }
    return FSP_OK;
}

/* Leaves one face for each file in the listing. */
static void keep_largest_faces(fsp_run *run, cropping *job, file_listing *listing)
{
    size_t kept = 0;
    for (size_t i = 0; i < listing->count; i++) {
        photo_crops crops = job->photos[i];
        const char *path = listing->files[i].path;
        if (crops.faces->problem) {
            run_warn(run, "%s: %s, so it is left out", path, crops.faces->problem);
            continue;
        }
        if (crops.count > 1)
            run_warn(run, "%s: %zu faces found; the largest is used", path, crops.count);
        crops.count = 1;
        job->photos[kept] = crops;
        listing->files[kept++] = listing->files[i];
    }
    listing->skipped[SKIPPED_FACELESS] = listing->count - kept;
    listing->count = kept;
}

static fsp_status read_training(fsp_run *run, const fsp_model *model, file_listing *listing,
                                fsp_data *data)
{
    (void)model;
    const fsp_load_options *options = listing->options;
    image_size common, size = {options->width, options->height};
    if (listing->sizes_can_wait)
        FSP_TRY(image_rows_read(run, listing, size, data));
    FSP_TRY(listing_common_size(run, listing, &common));
    data->framing = (face_framing){.detected = options->detect == FSP_DETECT_ALWAYS,
                                   .photo_width = (double)common.width,
                                   .photo_height = (double)common.height};
    if (listing->sizes_can_wait)
        return FSP_OK;
    const cascade *finder = NULL;
    if (options->detect == FSP_DETECT_ALWAYS)
        FSP_TRY(finder_load(run, &finder));
    if (options->detect == FSP_DETECT_AUTO)
        finder = optional_finder(run);
    if (finder && !data->framing.detected) {
        FSP_TRY(framing_learn(run, finder, listing, &data->framing));
        data->summary = "Face detection is off: the photos are taken for crops.";
    }
    if (!data->framing.detected)
        return image_rows_read(run, listing, size.width ? size : usual_row_size(common), data);

    data->summary = "Face detection is on: each photo gives an aligned crop of its face.";
    cropping job = {listing, finder, data->framing, .size = size.width ? size : crop_size};
    FSP_TRY(photos_crop(run, &job));
    FSP_TRY(check_people(run, &job));
    keep_largest_faces(run, &job, listing);
    return photos_gather(run, &job, data);
}

static fsp_status mark_problems(fsp_run *run, const file_listing *listing, bool is_face_model,
                                fsp_data *data)
{
    fsp_face *faces;
    TRY_ZEROS(run, &data->memory, faces, data->rows);
    for (size_t row = 0; row < data->rows; row++)
        if (listing->files[row].unreadable)
            faces[row].problem = FSP_UNREADABLE_IMAGE;
        else if (is_face_model)
            faces[row].problem = blank_problem(data->bytes + row * data->features, data->features);
    data->faces = faces;
    return FSP_OK;
}

static bool all_are_usual(const cropping *job, const file_listing *listing)
{
    for (size_t i = 0; i < listing->count; i++)
        if (!listing->files[i].unreadable && !photo_is_usual(job, listing->files[i].size))
            return false;
    return true;
}

/* The first batch decides for all, by the whole listing. */
static bool needs_search(const cropping *job)
{
    const file_listing *listing = job->listing;
    if (!listing->batches)
        return !all_are_usual(job, listing);
    if (listing->files == listing->whole->files)
        listing->batches->searched = !all_are_usual(job, listing->whole);
    return listing->batches->searched;
}

static fsp_status read_faces(fsp_run *run, const fsp_model *model, cropping job, fsp_data *data)
{
    if (job.framing.detected || job.search_all)
        FSP_TRY(finder_load(run, &job.finder));
    else
        job.finder = optional_finder(run);
    if (model && model->gallery.array_count > 0)
        FSP_TRY(gallery_locate_faces(run, job.finder, model, &job.framing));
    FSP_TRY(photos_crop(run, &job));
    FSP_TRY(photos_gather(run, &job, data));
    data->framing = job.framing;
    size_t found = 0;
    for (size_t row = 0; row < data->rows; row++)
        found += data->faces[row].width > 0;
    if (job.listing->batches)
        found = job.listing->batches->faces += found;
    if (found && !job.framing.detected)
        run_warn(run, "the model was trained on crops, and some photos are framed otherwise; their "
                      "faces are cut out to match, but known people may come out as unknown");
    if (found || job.framing.detected)
        TRY_POINTER(data->summary, text_format(run, &data->memory, "Found %zu face%s.", found,
                                               found == 1 ? "" : "s"));
    return FSP_OK;
}

static fsp_status read_probes(fsp_run *run, const fsp_model *model, file_listing *listing,
                              fsp_data *data)
{
    fsp_detection detect = listing->options->detect;
    cropping job = {.listing = listing,
                    .framing = model->framing,
                    .size = {model->input.width, model->input.height},
                    .search_all = detect == FSP_DETECT_ALWAYS};
    if (!job.framing.photo_width) {
        job.framing.photo_width = (double)job.size.width;
        job.framing.photo_height = (double)job.size.height;
    }
    bool is_face_model = model->gallery.array_count > 0;
    bool may_search = is_face_model || job.framing.detected || job.search_all;
    if (may_search && detect != FSP_DETECT_NEVER && needs_search(&job))
        return read_faces(run, model, job, data);
    FSP_TRY(image_rows_read(run, listing, job.size, data));
    return mark_problems(run, listing, is_face_model, data);
}

static fsp_status read_all_faces(fsp_run *run, const fsp_model *model, file_listing *listing,
                                 fsp_data *data)
{
    /* These crops are for people to see too, so they keep their proportions. */
    image_size size = {SHOWN_WIDTH, (size_t)(SHOWN_WIDTH * CROP_TALLNESS)};
    cropping job = {.listing = listing, .framing.detected = true, .size = size};
    return read_faces(run, model, job, data);
}

fsp_status fsp_data_load(fsp_context *context, const char *path, const fsp_load_options *options,
                         fsp_data **data)
{
    return load_labelled(context, path, options, read_training, data);
}

fsp_status fsp_data_load_probes(fsp_context *context, const fsp_model *model,
                                const char *const *paths, size_t count,
                                const fsp_load_options *options, fsp_data **data)
{
    return load_unlabelled(context, model, paths, count, options, read_probes, data);
}

fsp_status fsp_data_stream_probes(fsp_context *context, const fsp_model *model,
                                  const char *const *paths, size_t count,
                                  const fsp_load_options *options, size_t batch_size,
                                  fsp_batch_handler handle, void *user)
{
    batching batches = {.rows = batch_size, .handle = handle, .user = user};
    return load_in_batches(context, model, paths, count, options, read_probes, &batches);
}

fsp_status fsp_faces_detect(fsp_context *context, const char *const *paths, size_t count,
                            const fsp_load_options *options, fsp_data **faces)
{
    return load_unlabelled(context, NULL, paths, count, options, read_all_faces, faces);
}
