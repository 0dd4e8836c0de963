#include "face/loading/crops.h"

#include "base/parallel.h"
#include "face/loading/framing.h"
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
    TRY_ZEROS(run, &crops->memory, crops->embeddings, count * embedding_size(job->tools));
    return FSP_OK;
}

/* The photo as one row, with a problem unless that is NULL and the photo is not blank. */
static fsp_status take_whole(fsp_run *run, const cropping *job, const photo_source *source,
                             const char *problem, photo_crops *crops)
{
    size_t area = job->size.width * job->size.height;
    raster image;
    FSP_TRY(photo_read_grey(run, source, job->size, &image));
    FSP_TRY(make_room(run, job, 1, crops));
    memcpy(crops->pixels, image.pixels, area);
    const char *blank = blank_problem(image.pixels, area);
    crops->faces->problem = blank ? blank : problem;
    if (crops->faces->problem || !job->tools.embedder)
        return FSP_OK;
    return embed_crop(run, job->tools, source, crops->embeddings);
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

static fsp_status cut_row(fsp_run *run, const raster *image, region area, image_size size,
                          uint8_t *row)
{
    arena mark = run->scratch;
    uint8_t *pixels;
    TRY_SCRATCH(run, pixels, size.width * size.height * channel_count(image->coloured));
    FSP_TRY(region_cut(run, image, area, size, pixels));
    raster grey;
    FSP_TRY(raster_as_grey(run, &(raster){size, image->coloured, pixels}, &grey));
    memcpy(row, grey.pixels, size.width * size.height);
    arena_rewind(&run->scratch, mark);
    return FSP_OK;
}

static fsp_status take_faces(fsp_run *run, const cropping *job, const photo_source *source,
                             const found_faces *found, photo_crops *crops)
{
    const embedder *chosen = job->tools.embedder;
    FSP_TRY(make_room(run, job, job->one_face ? 1 : found->count, crops));
    crops->left_out = found->count - crops->count;
    for (size_t i = 0; i < crops->count; i++) {
        const found_face *face = &found->faces[i];
        crops->faces[i] = box_of(face->box, found->image.size, source->size);
        crops->faces[i].left_out = crops->left_out;
        region area = framing_around(&job->framing, face->aligned);
        FSP_TRY(cut_row(run, &found->image, area, job->size,
                        crops->pixels + i * job->size.width * job->size.height));
        /* A network needs the face alone, but pixels are compared with all that the crops show. */
        if (chosen)
            FSP_TRY(embed_face(run, chosen, &found->image, &face->marks,
                               crops->embeddings + i * chosen->dimensions));
        else if (!job->framing.detected && share_inside(area, found->image.size) < 0.7)
            crops->faces[i].problem = mismatch;
    }
    return FSP_OK;
}

/* Whether a photo is a crop like the training ones but for its resolution. */
static bool is_framed_alike(const face_framing *framing, image_size size, const found_faces *found)
{
    if (!has_usual_proportions(framing, size))
        return false;
    if (!found->count)
        return true;
    double share = found->faces->aligned.width / (double)found->image.size.width;
    return framing->width > 0 ? is_near(share, framing->width, 1.35) : share > 0.65;
}

static fsp_status crop_photo(fsp_run *run, const cropping *job, const photo_source *source,
                             photo_crops *crops)
{
    const face_framing *framing = &job->framing;
    if (photo_is_usual(job, source->size))
        return take_whole(run, job, source, NULL, crops);
    found_faces found = {0};
    if (job->tools.detector)
        FSP_TRY(detect_in_photo(run, job->tools.detector, source, &found));
    if (!framing->detected && is_framed_alike(framing, source->size, &found))
        return take_whole(run, job, source, NULL, crops);
    if (found.count && (framing->detected || framing->width > 0))
        return take_faces(run, job, source, &found, crops);
    return take_whole(run, job, source, framing->detected ? "no face found" : mismatch, crops);
}

static fsp_status crop_task(fsp_run *run, void *shared, size_t index)
{
    const cropping *job = shared;
    const listed_file *file = &job->listing->files[index];
    photo_crops *crops = &job->photos[index];
    photo_source source = photo_of(file);
    if (!file->unreadable)
        FSP_TRY(listing_settle(run, job->listing, index, crop_photo(run, job, &source, crops)));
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

static face_standing standing_of(fsp_face box, size_t rank, image_size photo_size)
{
    region area = {box.x + box.width / 2.0, box.y + box.height / 2.0, box.width, box.height, 0};
    return (face_standing){rank, box.width ? face_prominence(area, photo_size) : 0, box};
}

fsp_status photos_gather(fsp_run *run, const cropping *job, fsp_data *data)
{
    file_listing sources = {0};
    for (size_t i = 0; i < job->listing->count; i++)
        sources.count += job->photos[i].count;
    TRY_SCRATCH(run, sources.files, sources.count);
    fsp_face *faces;
    TRY_ALLOC(run, &data->memory, faces, sources.count);
    face_standing *standings;
    TRY_ALLOC(run, &data->memory, standings, sources.count);
    photo_facts facts = {.faces = faces, .standings = standings, .framing = job->framing};
    FSP_TRY(photo_facts_attach(run, facts, data));
    for (size_t i = 0, row = 0; i < job->listing->count; i++)
        for (size_t face = 0; face < job->photos[i].count; face++, row++) {
            sources.files[row] = job->listing->files[i];
            faces[row] = job->photos[i].faces[face];
            standings[row] = standing_of(faces[row], face, sources.files[row].size);
        }
    uint8_t *pixels;
    FSP_TRY(image_rows_make(run, &sources, job->size, data, &pixels));
    for (size_t i = 0; i < job->listing->count; i++)
        pixels = mempcpy(pixels, job->photos[i].pixels, job->photos[i].count * data->features);
    if (!job->tools.embedder)
        return FSP_OK;
    float *values;
    FSP_TRY(embeddings_add(run, job->tools.embedder, data, &values));
    for (size_t i = 0; i < job->listing->count; i++)
        values = mempcpy(values, job->photos[i].embeddings,
                         job->photos[i].count * data->embeddings.size * sizeof *values);
    return FSP_OK;
}
