/* Data sets from files. src/io reads them, and hands photos, if there are any, to src/face. */
#include "api/model_kind.h"
#include "api/options.h"
#include "face/loading/photos.h"
#include "io/load.h"

static fsp_status settle_embedder(fsp_run *run, const fsp_model *model,
                                  const fsp_load_options *options, fsp_data **data)
{
    fsp_status status = photos_settle_embedder(run, model, options->embedder, *data);
    if (status != FSP_OK) {
        data_free(*data);
        *data = NULL;
    }
    return status;
}

fsp_status fsp_data_load(fsp_context *context, const char *path, const fsp_load_options *options,
                         fsp_data **data)
{
    fsp_run run = run_begin(context, "reading");
    options = OR_DEFAULTS(options);
    *data = NULL;
    fsp_status status = CHECK_RESERVED(&run, options);
    if (status == FSP_OK)
        status =
            load_labelled(&run, path, options, (photo_reader){.read = photos_read_training}, data);
    if (status == FSP_OK)
        status = settle_embedder(&run, NULL, options, data);
    return run_end(&run, status);
}

static fsp_status load_columns(fsp_run *run, const fsp_model *model, const fsp_frame *frame,
                               const fsp_load_options *options, fsp_data **data)
{
    *data = NULL;
    FSP_TRY(CHECK_RESERVED(run, options));
    FSP_TRY(CHECK_RESERVED(run, frame));
    data_schema schema = model ? model_schema(model) : (data_schema){0};
    return load_frame(run, frame, options, model ? &schema : NULL, data);
}

fsp_status fsp_data_from_columns(fsp_context *context, const fsp_model *model,
                                 const fsp_frame *frame, const fsp_load_options *options,
                                 fsp_data **data)
{
    fsp_run run = run_begin(context, "reading");
    return run_end(&run, load_columns(&run, model, frame, OR_DEFAULTS(options), data));
}

/* Without a model, a row for every face. */
static fsp_status load_photos(fsp_run *run, const fsp_model *model, const fsp_photo *photos,
                              size_t count, const fsp_load_options *options, batching *batches,
                              fsp_data **data)
{
    options = OR_DEFAULTS(options);
    *data = NULL;
    FSP_TRY(CHECK_RESERVED(run, options));
    FSP_TRY(check_photos(run, photos, count));
    if (!model)
        return load_unlabelled_photos(run, NULL, photos, count, options,
                                      (photo_reader){.read = photos_read_all_faces}, NULL, data);
    data_schema schema = model_schema(model);
    probe_reading reading = {.model = model, .has_gallery = is_face_model(model)};
    FSP_TRY(load_unlabelled_photos(run, &schema, photos, count, options,
                                   (photo_reader){photos_read_probes, &reading, true}, batches,
                                   data));
    return settle_embedder(run, model, options, data);
}

static fsp_status load_probes(fsp_run *run, const fsp_model *model, const char *const *paths,
                              size_t count, const fsp_load_options *options, batching *batches,
                              fsp_data **data)
{
    fsp_photo *photos;
    *data = NULL;
    FSP_TRY(photos_at(run, paths, count, &photos));
    return load_photos(run, model, photos, count, options, batches, data);
}

fsp_status fsp_data_load_probes(fsp_context *context, const fsp_model *model,
                                const char *const *paths, size_t count,
                                const fsp_load_options *options, fsp_data **data)
{
    fsp_run run = run_begin(context, "reading");
    return run_end(&run, load_probes(&run, model, paths, count, options, NULL, data));
}

fsp_status fsp_data_stream_probes(fsp_context *context, const fsp_model *model,
                                  const char *const *paths, size_t count,
                                  const fsp_load_options *options, size_t batch_size,
                                  fsp_batch_handler handle, void *user)
{
    fsp_run run = run_begin(context, "reading");
    batching batches = {.rows = batch_size, .handle = handle, .user = user};
    fsp_data *last;
    fsp_status status = load_probes(&run, model, paths, count, options, &batches, &last);
    if (status == FSP_OK)
        status = batch_deliver_rest(&run, &batches, last);
    data_free(last);
    return run_end(&run, status);
}

fsp_status fsp_data_load_vectors(fsp_context *context, const char *path,
                                 const fsp_load_options *options, fsp_data **data)
{
    fsp_run run = run_begin(context, "reading");
    options = OR_DEFAULTS(options);
    *data = NULL;
    fsp_status status = CHECK_RESERVED(&run, options);
    if (status == FSP_OK)
        status = load_unlabelled_table(&run, path, options, data);
    return run_end(&run, status);
}

fsp_status fsp_faces_detect(fsp_context *context, const char *const *paths, size_t count,
                            const fsp_load_options *options, fsp_data **faces)
{
    fsp_run run = run_begin(context, "reading");
    return run_end(&run, load_probes(&run, NULL, paths, count, options, NULL, faces));
}

static fsp_status load_training_photos(fsp_run *run, const fsp_photo *photos, size_t count,
                                       const fsp_load_options *options, fsp_data **data)
{
    *data = NULL;
    FSP_TRY(CHECK_RESERVED(run, options));
    FSP_TRY(check_photos(run, photos, count));
    FSP_TRY(load_labelled_photos(run, photos, count, options,
                                 (photo_reader){.read = photos_read_training}, data));
    return settle_embedder(run, NULL, options, data);
}

fsp_status fsp_photos_load(fsp_context *context, const fsp_photo *photos, size_t count,
                           const fsp_load_options *options, fsp_data **data)
{
    fsp_run run = run_begin(context, "reading");
    return run_end(&run, load_training_photos(&run, photos, count, OR_DEFAULTS(options), data));
}

fsp_status fsp_photos_load_probes(fsp_context *context, const fsp_model *model,
                                  const fsp_photo *photos, size_t count,
                                  const fsp_load_options *options, fsp_data **data)
{
    fsp_run run = run_begin(context, "reading");
    return run_end(&run, load_photos(&run, model, photos, count, options, NULL, data));
}

static fsp_status load_faces(fsp_run *run, const fsp_photo *photos, size_t count,
                             const fsp_load_options *options, fsp_data **faces)
{
    options = OR_DEFAULTS(options);
    FSP_TRY(CHECK_RESERVED(run, options));
    FSP_TRY(check_photos(run, photos, count));
    photo_reader reader = {photos_read_embedded, &(face_reading){0}, true};
    return load_unlabelled_photos(run, NULL, photos, count, options, reader, NULL, faces);
}

fsp_status fsp_faces_load(fsp_context *context, const char *const *paths, size_t count,
                          const fsp_load_options *options, fsp_data **faces)
{
    fsp_run run = run_begin(context, "reading");
    fsp_photo *photos;
    *faces = NULL;
    fsp_status status = photos_at(&run, paths, count, &photos);
    if (status == FSP_OK)
        status = load_faces(&run, photos, count, options, faces);
    return run_end(&run, status);
}

fsp_status fsp_photos_load_faces(fsp_context *context, const fsp_photo *photos, size_t count,
                                 const fsp_load_options *options, fsp_data **faces)
{
    fsp_run run = run_begin(context, "reading");
    *faces = NULL;
    return run_end(&run, load_faces(&run, photos, count, options, faces));
}
