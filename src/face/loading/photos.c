#include "face/loading/photos.h"

#include "base/text.h"
#include "face/loading/crops.h"
#include "face/loading/framing.h"
#include "face/loading/training_rows.h"
#include "face/model/face_model.h"
#include "io/folders/image_rows.h"
#include "methods/defaults.h"

#include <string.h>

enum { SHOWN_WIDTH = 96, UNUSED_SIDE = 16 };

static const image_size crop_size = {FACE_CROP_WIDTH, FACE_CROP_HEIGHT};
/* These crops are for people to see too, so they keep their proportions. */
static const image_size shown_size = {SHOWN_WIDTH, (size_t)(CROP_TALLNESS *SHOWN_WIDTH)};

/* Crops are usable without a detector, so unless it is needed its absence is only a warning. */
static fsp_status add_detector(fsp_run *run, detector_kind kind, bool needed, face_tools *tools)
{
    if (tools->detector)
        return FSP_OK;
    fsp_status status = detector_open(run, kind, &tools->detector);
    if (needed || status == FSP_OK)
        return status;
    run_warn(run, "photos are taken for crops of faces, unchecked: %s", run->message);
    return FSP_OK;
}

/* A row for each file, which shows all of it. */
static fsp_status read_whole(fsp_run *run, const cropping *job, fsp_data *data)
{
    progress_scope outer = progress_enter(run, job->tools.embedder ? 0.05 : 1);
    FSP_TRY(image_rows_read(run, job->listing, job->size, data));
    FSP_TRY(progress_leave(run, outer));
    outer = progress_enter(run, job->tools.embedder ? 0.95 : 0);
    FSP_TRY(embed_rows(run, job->tools, job->listing, data));
    return progress_leave(run, outer);
}

static fsp_status choose_tools_and_framing(fsp_run *run, cropping *job)
{
    const fsp_load_options *options = job->listing->options;
    face_framing *framing = &job->framing;
    /* Nothing says yet that the images are faces, so a fit makes their embeddings if it must. */
    if (options->detect == FSP_DETECT_DEFAULT && !options->embedder)
        return FSP_OK;
    FSP_TRY(tools_for_training(run, options->embedder, &job->tools));
    framing->detected = options->detect == FSP_DETECT_ALWAYS;
    if (!framing->detected && options->detect != FSP_DETECT_AUTO)
        return FSP_OK;
    FSP_TRY(detector_choose(run, &framing->detector));
    FSP_TRY(add_detector(run, framing->detector, framing->detected, &job->tools));
    if (framing->detected || !job->tools.detector)
        return FSP_OK;
    return framing_learn(run, job->tools.detector, job->listing, framing);
}

fsp_status photos_read_training(fsp_run *run, void *unused, file_listing *listing, fsp_data *data)
{
    (void)unused;
    const fsp_load_options *options = listing->options;
    image_size common, size = {options->width, options->height};
    FSP_TRY(listing_common_size(run, listing, &common));
    cropping job = {
        .listing = listing,
        .framing = {.photo_width = (double)common.width, .photo_height = (double)common.height}};
    FSP_TRY(choose_tools_and_framing(run, &job));
    if (!job.framing.detected) {
        if (options->detect == FSP_DETECT_AUTO && job.tools.detector)
            data->summary = "Face detection is off: the photos are taken for crops.";
        job.size = size.width ? size : usual_row_size(common);
        FSP_TRY(photo_facts_attach(
            run,
            (photo_facts){.framing = job.framing, .unsearched = options->detect != FSP_DETECT_AUTO},
            data));
        return read_whole(run, &job, data);
    }
    listing->cut_out = true;
    data->summary = "Face detection is on: each photo gives an aligned crop of its face.";
    job.size = size.width ? size : crop_size;
    FSP_TRY(photos_crop(run, &job));
    return training_rows_gather(run, &job, listing, data);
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
    return photo_facts_attach(
        run,
        (photo_facts){.faces = faces, .unsearched = listing->options->detect == FSP_DETECT_NEVER},
        data);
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

/* Gives a job its detector, and the place of a face in the model's crops. */
static fsp_status prepare_search(fsp_run *run, const probe_reading *reading, cropping *job)
{
    face_framing *framing = &job->framing;
    FSP_TRY(
        add_detector(run, framing->detector, framing->detected || job->search_all, &job->tools));
    if (reading->has_gallery)
        FSP_TRY(face_model_locate_faces(run, job->tools.detector, reading->model, framing));
    if (job->tools.embedder && !framing->detected && !framing->width)
        framing_assume_usual(framing);
    return FSP_OK;
}

static fsp_status read_faces(fsp_run *run, probe_reading *reading, file_listing *listing,
                             cropping job, fsp_data *data)
{
    const face_framing *framing = &job.framing;
    bool warned = reading->faces > 0;
    if (!reading->prepared)
        FSP_TRY(prepare_search(run, reading, &job));
    FSP_TRY(photos_crop(run, &job));
    FSP_TRY(photos_gather(run, &job, data));
    listing->cut_out = framing->detected;
    for (size_t row = 0; row < data->rows; row++)
        reading->faces += row_face(data, row).width > 0;
    size_t found = reading->faces;
    if (found && !warned && !framing->detected && !job.tools.embedder)
        run_warn(run, "the model was trained on crops, and some photos are framed otherwise; their "
                      "faces are cut out to match, but known people may come out as unknown");
    if (found || framing->detected)
        TRY_POINTER(data->summary, text_format(run, &data->memory, "Found %zu face%s.", found,
                                               found == 1 ? "" : "s"));
    return FSP_OK;
}

static fsp_status begin_probes(fsp_run *run, const probe_reading *reading,
                               const fsp_load_options *options, cropping *job)
{
    const fsp_model *model = reading->model;
    *job = (cropping){.tools = reading->tools,
                      .framing = reading->prepared ? reading->framing : model->framing,
                      .size = {model->input.width, model->input.height},
                      .search_all = options->detect == FSP_DETECT_ALWAYS};
    if (reading->prepared)
        return FSP_OK;
    if (!job->framing.photo_width) {
        job->framing.photo_width = (double)job->size.width;
        job->framing.photo_height = (double)job->size.height;
    }
    return tools_for_network(run, model->network, options->embedder, &job->tools);
}

static bool may_search(const probe_reading *reading, fsp_detection detect)
{
    const fsp_model *model = reading->model;
    return detect != FSP_DETECT_NEVER && (reading->has_gallery || model->network ||
                                          model->framing.detected || detect == FSP_DETECT_ALWAYS);
}

fsp_status photos_prepare_probes(fsp_run *run, probe_reading *reading,
                                 const fsp_load_options *options)
{
    cropping job;
    FSP_TRY(begin_probes(run, reading, options, &job));
    if (may_search(reading, options->detect))
        FSP_TRY(prepare_search(run, reading, &job));
    reading->tools = job.tools;
    reading->framing = job.framing;
    reading->prepared = true;
    return FSP_OK;
}

fsp_status photos_read_probes(fsp_run *run, void *self, file_listing *listing, fsp_data *data)
{
    probe_reading *reading = self;
    cropping job;
    FSP_TRY(begin_probes(run, reading, listing->options, &job));
    job.listing = listing;
    if (may_search(reading, listing->options->detect) && needs_search(&job))
        return read_faces(run, reading, listing, job, data);
    FSP_TRY(read_whole(run, &job, data));
    return mark_problems(run, listing, reading->has_gallery, data);
}

fsp_status photos_read_all_faces(fsp_run *run, void *unused, file_listing *listing, fsp_data *data)
{
    (void)unused;
    cropping job = {.listing = listing, .framing.detected = true, .size = shown_size};
    FSP_TRY(detector_choose(run, &job.framing.detector));
    return read_faces(run, &(probe_reading){0}, listing, job, data);
}

fsp_status photos_read_embedded(fsp_run *run, void *self, file_listing *listing, fsp_data *data)
{
    face_reading *reading = self;
    cropping job = {.listing = listing, .size = shown_size, .one_face = reading->one_face};
    FSP_TRY(tools_for_training(run, listing->options->embedder, &job.tools));
    if (reading->vectors_only)
        job.size = job.tools.embedder ? (image_size){UNUSED_SIDE, UNUSED_SIDE} : crop_size;
    if (listing->options->detect == FSP_DETECT_NEVER) {
        FSP_TRY(photo_facts_attach(run, (photo_facts){0}, data));
        FSP_TRY(read_whole(run, &job, data));
        return mark_problems(run, listing, true, data);
    }
    job.framing.detected = true;
    FSP_TRY(detector_choose(run, &job.framing.detector));
    probe_reading found = {.faces = reading->faces};
    FSP_TRY(read_faces(run, &found, listing, job, data));
    reading->faces = found.faces;
    return FSP_OK;
}

fsp_status photos_settle_embedder(fsp_run *run, const fsp_model *model, const char *choice,
                                  fsp_data *data)
{
    if (!choice || !data->width || data->embeddings.size)
        return FSP_OK;
    photo_facts facts = photo_facts_of(data);
    facts.without_network = embedder_is_declined(choice);
    FSP_TRY(photo_facts_attach(run, facts, data));
    face_tools tools;
    FSP_TRY(model ? tools_for_network(run, model->network, choice, &tools)
                  : tools_for_training(run, choice, &tools));
    return embed_rows(run, tools, NULL, data);
}
