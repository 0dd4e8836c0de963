#include "face/photos.h"

#include "base/text.h"
#include "face/model/face_model.h"
#include "face/photos_crop.h"
#include "io/folders/image_rows.h"
#include "methods/defaults.h"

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
    listing->rejection = (counted_noun){"photo without a face", "photos without a face"};
    listing->skipped[SKIPPED_REJECTED] = listing->count - kept;
    listing->count = kept;
}

fsp_status photos_read_training(fsp_run *run, void *unused, file_listing *listing, fsp_data *data)
{
    (void)unused;
    const fsp_load_options *options = listing->options;
    image_size common, size = {options->width, options->height};
    FSP_TRY(listing_common_size(run, listing, &common));
    face_framing framing = {.detected = options->detect == FSP_DETECT_ALWAYS,
                            .photo_width = (double)common.width,
                            .photo_height = (double)common.height};
    const cascade *finder = NULL;
    if (options->detect == FSP_DETECT_ALWAYS)
        FSP_TRY(finder_load(run, &finder));
    if (options->detect == FSP_DETECT_AUTO)
        finder = optional_finder(run);
    if (finder && !framing.detected) {
        FSP_TRY(framing_learn(run, finder, listing, &framing));
        data->summary = "Face detection is off: the photos are taken for crops.";
    }
    if (!framing.detected) {
        FSP_TRY(image_rows_read(run, listing, size.width ? size : usual_row_size(common), data));
        return photo_facts_attach(run, (photo_facts){.framing = framing}, data);
    }
    listing->cut_out = true;

    data->summary = "Face detection is on: each photo gives an aligned crop of its face.";
    cropping job = {listing, finder, framing, .size = size.width ? size : crop_size};
    FSP_TRY(photos_crop(run, &job));
    FSP_TRY(check_people(run, &job));
    keep_largest_faces(run, &job, listing);
    return photos_gather(run, &job, data);
}

static fsp_status mark_problems(fsp_run *run, const file_listing *listing, bool check_blanks,
                                fsp_data *data)
{
    fsp_face *faces;
    TRY_ZEROS(run, &data->memory, faces, data->rows);
    for (size_t row = 0; row < data->rows; row++)
        if (listing->files[row].unreadable)
            faces[row].problem = FSP_UNREADABLE_IMAGE;
        else if (check_blanks)
            faces[row].problem = blank_problem(data->bytes + row * data->features, data->features);
    return photo_facts_attach(run, (photo_facts){.faces = faces}, data);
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

static fsp_status read_faces(fsp_run *run, probe_reading *reading, file_listing *listing,
                             cropping job, fsp_data *data)
{
    if (job.framing.detected || job.search_all)
        FSP_TRY(finder_load(run, &job.finder));
    else
        job.finder = optional_finder(run);
    if (reading->has_gallery)
        FSP_TRY(face_model_locate_faces(run, job.finder, reading->model, &job.framing));
    FSP_TRY(photos_crop(run, &job));
    FSP_TRY(photos_gather(run, &job, data));
    listing->cut_out = job.framing.detected;
    for (size_t row = 0; row < data->rows; row++)
        reading->faces += row_face(data, row).width > 0;
    size_t found = reading->faces;
    if (found && !job.framing.detected)
        run_warn(run, "the model was trained on crops, and some photos are framed otherwise; their "
                      "faces are cut out to match, but known people may come out as unknown");
    if (found || job.framing.detected)
        TRY_POINTER(data->summary, text_format(run, &data->memory, "Found %zu face%s.", found,
                                               found == 1 ? "" : "s"));
    return FSP_OK;
}

fsp_status photos_read_probes(fsp_run *run, void *self, file_listing *listing, fsp_data *data)
{
    probe_reading *reading = self;
    const fsp_model *model = reading->model;
    fsp_detection detect = listing->options->detect;
    cropping job = {.listing = listing,
                    .framing = model->framing,
                    .size = {model->input.width, model->input.height},
                    .search_all = detect == FSP_DETECT_ALWAYS};
    if (!job.framing.photo_width) {
        job.framing.photo_width = (double)job.size.width;
        job.framing.photo_height = (double)job.size.height;
    }
    bool may_search = reading->has_gallery || job.framing.detected || job.search_all;
    if (may_search && detect != FSP_DETECT_NEVER && needs_search(&job))
        return read_faces(run, reading, listing, job, data);
    FSP_TRY(image_rows_read(run, listing, job.size, data));
    return mark_problems(run, listing, reading->has_gallery, data);
}

fsp_status photos_read_all_faces(fsp_run *run, void *unused, file_listing *listing, fsp_data *data)
{
    (void)unused;
    /* These crops are for people to see too, so they keep their proportions. */
    image_size size = {SHOWN_WIDTH, (size_t)(SHOWN_WIDTH * CROP_TALLNESS)};
    cropping job = {.listing = listing, .framing.detected = true, .size = size};
    return read_faces(run, &(probe_reading){0}, listing, job, data);
}
