/* Face models, and pictures of faces. */
#include "api/model_kind.h"
#include "api/options.h"
#include "face/annotate/annotate.h"
#include "face/loading/embeddings.h"
#include "face/model/face_model.h"
#include "registry/registry.h"

static fsp_status fit(fsp_run *run, const fsp_spec *spec, const fsp_data *data,
                      const fsp_face_options *options, fsp_model **model)
{
    FSP_TRY(model_create(run, model));
    FSP_TRY(CHECK_RESERVED(run, options));
    FSP_TRY(CHECK_RESERVED(run, &options->search));
    /* The gallery uses them, whatever the pipeline does. */
    embedding_use use = max_size(EMBEDDINGS_IF_ANY, spec ? spec_embedding_use(spec) : 0);
    FSP_TRY(embeddings_for_training(run, use, &data));
    FSP_TRY(apply_class_weight(run, &options->search, &data));
    FSP_TRY(face_model_train(run, spec, data, options, *model));
    return model_record_fit(run, spec, &options->search, *model);
}

fsp_status fsp_faces_fit(fsp_context *context, const fsp_spec *spec, const fsp_data *data,
                         const fsp_face_options *options, fsp_model **model)
{
    fsp_run run = run_begin(context, "training");
    return run_end(&run, model_finish(fit(&run, spec, data, OR_DEFAULTS(options), model), model));
}

void fsp_faces_crop_size(const fsp_spec *spec, size_t *width, size_t *height)
{
    data_form form = face_crop_form(spec);
    *width = form.width;
    *height = form.height;
}

static fsp_status require_face_model(fsp_run *run, const fsp_model *model)
{
    if (!is_face_model(model))
        return run_fail(
            run, FSP_ERROR_USAGE,
            "this is not a face model; train one with --false-accept, or on images without -p");
    return FSP_OK;
}

static fsp_status begin_change(fsp_run *run, const fsp_model *model, fsp_model **result)
{
    FSP_TRY(model_create(run, result));
    return require_face_model(run, model);
}

fsp_status fsp_faces_enroll(fsp_context *context, const fsp_model *model, const char *name,
                            const fsp_data *photos, fsp_model **result)
{
    fsp_run run = run_begin(context, "enrolling");
    fsp_status status = begin_change(&run, model, result);
    if (status == FSP_OK)
        status = embeddings_for_model(&run, model, &photos);
    if (status == FSP_OK)
        status = face_model_enroll(&run, stage_registry, model, name, photos, *result);
    return run_end(&run, model_finish(status, result));
}

fsp_status fsp_faces_forget(fsp_context *context, const fsp_model *model, const char *name,
                            fsp_model **result)
{
    fsp_run run = run_begin(context, "forgetting");
    fsp_status status = begin_change(&run, model, result);
    if (status == FSP_OK)
        status = face_model_forget(&run, stage_registry, model, name, *result);
    return run_end(&run, model_finish(status, result));
}

fsp_status fsp_faces_at_rate(fsp_context *context, const fsp_model *model, double false_accept,
                             fsp_model **result)
{
    fsp_run run = run_begin(context, "checking");
    fsp_status status = begin_change(&run, model, result);
    if (status == FSP_OK)
        status = face_model_at_rate(&run, model, false_accept, *result);
    return run_end(&run, model_finish(status, result));
}

double fsp_faces_threshold(const fsp_model *model)
{
    return is_face_model(model) ? face_model_threshold(model) : NAN;
}

static fsp_status describe(fsp_run *run, const fsp_model *model, char **json)
{
    json_t *document;
    FSP_TRY(require_face_model(run, model));
    FSP_TRY(model_describe(run, model, &document));
    FSP_TRY(face_model_describe(run, model, document));
    return document_text(run, document, json);
}

fsp_status fsp_faces_describe(fsp_context *context, const fsp_model *model, char **json)
{
    fsp_run run = run_begin(context, "describing");
    return run_end(&run, describe(&run, model, json));
}

fsp_status fsp_faces_verify(fsp_context *context, const fsp_model *model, const char *name,
                            const fsp_data *probes, fsp_prediction *predictions)
{
    fsp_run run = run_begin(context, "verifying");
    fsp_status status = require_face_model(&run, model);
    if (status == FSP_OK)
        status = embeddings_for_model(&run, model, &probes);
    if (status == FSP_OK)
        status = face_model_verify(&run, model, name, probes, predictions);
    return run_end(&run, status);
}

static fsp_status annotate(fsp_run *run, const fsp_photo *photo, const fsp_face *faces,
                           size_t count, const char *const *captions, const char *path)
{
    FSP_TRY(check_photos(run, photo, 1));
    photo_source source = {.path = photo->path ? photo->path : "photo 1",
                           .given = photo->bytes ? photo : NULL};
    return photo_annotate(run, &source, faces, count, captions, path);
}

fsp_status fsp_photo_annotate(fsp_context *context, const fsp_photo *photo, const fsp_face *faces,
                              size_t count, const char *const *captions, const char *path)
{
    fsp_run run = run_begin(context, "writing");
    return run_end(&run, annotate(&run, photo, faces, count, captions, path));
}

fsp_status fsp_faces_annotate(fsp_context *context, const fsp_data *faces, size_t first,
                              size_t count, const char *const *captions, const char *path)
{
    fsp_run run = run_begin(context, "writing");
    return run_end(&run, faces_annotate(&run, faces, first, count, captions, path));
}

fsp_status fsp_faces_save_crop(fsp_context *context, const fsp_data *faces, size_t row,
                               const char *path)
{
    fsp_run run = run_begin(context, "writing");
    return run_end(&run, faces_save_crop(&run, faces, row, path));
}
