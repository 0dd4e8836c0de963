#include "face/loading/embeddings.h"

#include "base/parallel.h"
#include "base/text.h"
#include "data/pixels.h"
#include "face/loading/framing.h"
#include "face/photo_facts.h"
#include "io/folders/image_rows.h"

#include <string.h>

_Static_assert((int)LANDMARKS == (int)EMBEDDER_LANDMARKS, "both mean the same points");

bool embedder_is_declined(const char *choice)
{
    return choice && strcmp(choice, "none") == 0;
}

static fsp_status open_tools(fsp_run *run, const char *choice, face_tools *tools)
{
    FSP_TRY(embedder_open(run, &run->scratch, choice, &tools->embedder));
    return detector_open(run, DETECTOR_YUNET, &tools->detector);
}

fsp_status tools_for_training(fsp_run *run, const char *choice, face_tools *tools)
{
    *tools = (face_tools){0};
    if (choice)
        return embedder_is_declined(choice) ? FSP_OK : open_tools(run, choice, tools);
    detector_kind best;
    FSP_TRY(detector_choose(run, &best));
    return best == DETECTOR_YUNET && embedder_available() ? open_tools(run, NULL, tools) : FSP_OK;
}

fsp_status tools_for_network(fsp_run *run, const char *identity, const char *choice,
                             face_tools *tools)
{
    *tools = (face_tools){0};
    if (!identity)
        return FSP_OK;
    if (embedder_is_declined(choice))
        return run_fail(run, FSP_ERROR_USAGE,
                        "the model holds a network's vectors, so the embedder cannot be 'none'");
    FSP_TRY(embedder_open_recorded(run, &run->scratch, identity, choice, &tools->embedder));
    return detector_open(run, DETECTOR_YUNET, &tools->detector);
}

fsp_status embed_face(fsp_run *run, const embedder *chosen, const raster *image,
                      const landmarks *marks, float *vector)
{
    arena mark = run->scratch;
    image_size size = {chosen->width, chosen->height};
    landmarks target;
    for (size_t i = 0; i < LANDMARKS; i++)
        target.points[i] =
            (image_point){chosen->landmarks[i][0] + 0.5, chosen->landmarks[i][1] + 0.5};
    uint8_t *crop;
    TRY_SCRATCH(run, crop, RGB_CHANNELS * size.width * size.height);
    FSP_TRY(region_cut(run, image, landmarks_align(marks, &target, size), size, crop));
    FSP_TRY(embedder_embed(run, chosen, crop, vector));
    arena_rewind(&run->scratch, mark);
    return FSP_OK;
}

fsp_status embed_crop(fsp_run *run, face_tools tools, const photo_source *crop, float *vector)
{
    found_faces found;
    FSP_TRY(detect_in_crop(run, tools.detector, crop, &found));
    landmarks marks = found.count ? found.faces->marks : landmarks_usual(found.image.size);
    return embed_face(run, tools.embedder, &found.image, &marks, vector);
}

fsp_status embeddings_add(fsp_run *run, const embedder *chosen, fsp_data *data, float **values)
{
    TRY_ZEROS(run, &data->memory, *values, data->rows * chosen->dimensions);
    data->embeddings = (row_embeddings){.values = *values,
                                        .size = chosen->dimensions,
                                        .of_crops = !photo_facts_of(data).framing.detected};
    TRY_POINTER(data->embeddings.network, text_format(run, &data->memory, "%s", chosen->identity));
    return FSP_OK;
}

typedef struct row_embedding {
    face_tools tools;
    const file_listing *listing;
    const fsp_data *data;
    float *values;
} row_embedding;

static fsp_status embed_file(fsp_run *run, void *shared, size_t row)
{
    const row_embedding *job = shared;
    if (job->listing->files[row].unreadable)
        return FSP_OK;
    photo_source crop = photo_of(&job->listing->files[row]);
    float *vector = job->values + row * embedding_size(job->tools);
    return listing_settle(run, job->listing, row, embed_crop(run, job->tools, &crop, vector));
}

/* Rows may have been stretched to their size. */
static image_size true_proportions(const fsp_data *data)
{
    face_framing framing = photo_facts_of(data).framing;
    if (!framing.detected && framing.photo_width < 1)
        return (image_size){data->width, data->height};
    double tallness = framing.detected ? CROP_TALLNESS : framing.photo_height / framing.photo_width;
    return region_size((region){.width = 1, .height = tallness}, (double)data->width);
}

static fsp_status embed_pixels(fsp_run *run, void *shared, size_t row)
{
    const row_embedding *job = shared;
    fsp_data values = data_slice(job->data, row, 1), grey;
    FSP_TRY(data_as_pixels(run, &values, &grey));
    photo_source crop = {.size = true_proportions(job->data),
                         .memory = {{grey.width, grey.height}, false, grey.bytes}};
    return embed_crop(run, job->tools, &crop, job->values + row * embedding_size(job->tools));
}

fsp_status embed_rows(fsp_run *run, face_tools tools, const file_listing *listing, fsp_data *data)
{
    if (!tools.embedder)
        return FSP_OK;
    if (data->missing)
        return run_fail(run, FSP_ERROR_DATA, "a network cannot take images with missing values");
    row_embedding job = {tools, listing, data, NULL};
    FSP_TRY(embeddings_add(run, tools.embedder, data, &job.values));
    return parallel_tasks(run, data->rows, listing ? embed_file : embed_pixels, &job);
}

static fsp_status embed_view(fsp_run *run, face_tools tools, const fsp_data *images,
                             const fsp_data **result)
{
    fsp_data *view;
    TRY_COPY(run, &run->scratch, view, images, 1);
    view->memory = (arena){0};
    /* The caller's own work is what its progress measures. */
    progress_scope outer = progress_enter(run, 0);
    fsp_status status = embed_rows(run, tools, NULL, view);
    arena_move(&run->scratch, &view->memory);
    *result = view;
    return status == FSP_OK ? progress_leave(run, outer) : status;
}

static bool lacks_embeddings(const fsp_data *data)
{
    return data->width && !data->embeddings.size && !photo_facts_of(data).without_network;
}

fsp_status embeddings_for_training(fsp_run *run, embedding_use use, const fsp_data **data)
{
    if (use == EMBEDDINGS_UNUSED || !lacks_embeddings(*data))
        return FSP_OK;
    face_tools tools = {0};
    FSP_TRY(use == EMBEDDINGS_NEEDED ? open_tools(run, NULL, &tools)
                                     : tools_for_training(run, NULL, &tools));
    return embed_view(run, tools, *data, data);
}

fsp_status embeddings_for_model(fsp_run *run, const fsp_model *model, const fsp_data **data)
{
    if (!model->network)
        return FSP_OK;
    /* Plain rows of the right length are taken for the model's images. */
    fsp_data images = **data;
    if (!images.width && images.features == model->input.features) {
        images.width = model->input.width;
        images.height = model->input.height;
    }
    if (!lacks_embeddings(&images))
        return FSP_OK;
    face_tools tools;
    FSP_TRY(tools_for_network(run, model->network, NULL, &tools));
    return embed_view(run, tools, &images, data);
}
