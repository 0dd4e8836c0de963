/* Saving, loading and updating models. */
#include "api/model_kind.h"
#include "face/model/face_model.h"
#include "pipeline/file/archive.h"
#include "registry/registry.h"

#include <unistd.h>

/* Faces can be rebuilt from a model of images, and a face model holds them as they are. */
static output_access readers_of(const fsp_model *model)
{
    if (is_face_model(model))
        return OUTPUT_PRIVATE;
    return model->input.width ? OUTPUT_OWNER_ONLY : OUTPUT_SHARED;
}

fsp_status fsp_model_save(fsp_context *context, const fsp_model *model, const char *path)
{
    fsp_run run = run_begin(context, "saving");
    return run_end(&run, model_save(&run, model, path, readers_of(model)));
}

fsp_status fsp_model_to_bytes(fsp_context *context, const fsp_model *model, char **bytes,
                              size_t *size)
{
    fsp_run run = run_begin(context, "saving");
    return run_end(&run, model_to_bytes(&run, model, bytes, size));
}

static fsp_status load(fsp_run *run, model_source source, fsp_model **model)
{
    source.registry = stage_registry;
    FSP_TRY(model_load(run, source, model));
    if (!is_face_model(*model))
        return FSP_OK;
    return archive_blame(run, run_locate(run, face_model_open(run, *model), "gallery"));
}

fsp_status fsp_model_load(fsp_context *context, const char *path, fsp_model **model)
{
    fsp_run run = run_begin(context, "loading");
    *model = NULL;
    fsp_status status = run_locate(&run, load(&run, (model_source){.path = path}, model), path);
    return run_end(&run, model_finish(status, model));
}

fsp_status fsp_model_from_bytes(fsp_context *context, const char *bytes, size_t size,
                                fsp_model **model)
{
    fsp_run run = run_begin(context, "loading");
    *model = NULL;
    model_source source = {.bytes = bytes, .size = size};
    return run_end(&run, model_finish(load(&run, source, model), model));
}

fsp_status fsp_model_update(fsp_context *context, const char *path, fsp_model_change change,
                            void *user)
{
    fsp_run run = run_begin(context, "waiting");
    int descriptor = -1;
    FSP_TRY(run_end(&run, model_file_lock(&run, path, &descriptor)));
    fsp_model *model, *changed = NULL;
    fsp_status status = fsp_model_load(context, path, &model);
    if (status == FSP_OK)
        status = change(context, model, user, &changed);
    if (status == FSP_OK)
        status = fsp_model_save(context, changed, path);
    fsp_model_free(changed);
    fsp_model_free(model);
    close(descriptor);
    return status;
}
