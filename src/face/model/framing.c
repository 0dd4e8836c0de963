/* Where the face lies in a gallery's crops. The loader measures this on the photos, but a face
 * model may hold only what follows from its crops, or a forgotten person would leave a trace in it.
 * So it holds no box, and the few probes that need one have it measured here.
 */
#include "base/parallel.h"
#include "face/detect/detector.h"
#include "face/model/samples.h"

enum { SAMPLE = 9, SEARCHED_SIDE = 96 };

typedef struct survey {
    const face_detector *detector;
    const fsp_data *crops;
    size_t count;
    image_size size;      /* in the proportions of the photos */
    region found[SAMPLE]; /* zero where there is no face */
} survey;

static fsp_status survey_crop(fsp_run *run, void *shared, size_t index)
{
    survey *job = shared;
    const fsp_data *crops = job->crops;
    size_t row = index * crops->rows / job->count;
    photo_source crop = {
        .size = job->size,
        .memory = {{crops->width, crops->height}, false, crops->bytes + row * crops->features}};
    found_faces found;
    FSP_TRY(detect_in_crop(run, job->detector, &crop, &found));
    if (found.count)
        job->found[index] = found.faces->aligned;
    return FSP_OK;
}

fsp_status face_model_locate_faces(fsp_run *run, const face_detector *detector,
                                   const fsp_model *model, face_framing *framing)
{
    if (!detector || framing->detected || framing->width > 0 || model->framing.photo_width < 1)
        return FSP_OK;
    fsp_data crops = samples_as_data(model);
    survey job = {detector, &crops, .count = min_size(SAMPLE, crops.rows)};
    image_size usual = {(size_t)framing->photo_width, (size_t)framing->photo_height};
    job.size = size_within(usual, SEARCHED_SIDE, SEARCHED_SIDE);
    FSP_TRY(parallel_tasks(run, job.count, survey_crop, &job));

    double faces = 0;
    for (size_t i = 0; i < job.count; i++)
        faces += job.found[i].width > 0;
    double across = faces * (double)job.size.width, down = faces * (double)job.size.height;
    for (const region *face = job.found; faces > 0 && face < job.found + job.count; face++) {
        framing->x += (face->x - face->width / 2) / across;
        framing->y += (face->y - face->height / 2) / down;
        framing->width += face->width / across;
        framing->height += face->height / down;
    }
    return FSP_OK;
}
