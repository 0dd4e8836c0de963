/* Writes a model file. */
#include "base/document.h"
#include "pipeline/file/archive.h"
#include "pipeline/fit/model.h"

#include <stdlib.h>

static fsp_status write_state(fsp_run *run, npz_writer *writer, const char *folder,
                              const fsp_state *state, json_t *stage)
{
    json_t *arrays, *diagnostics = json_object();
    FSP_TRY(document_set(run, stage, "diagnostics", diagnostics));
    FSP_TRY(document_add_list(run, stage, "arrays", &arrays));
    for (size_t i = 0; i < state->array_count; i++) {
        const state_array *array = &state->arrays[i];
        if (array->dimensions == 0 && array->type == ARRAY_REALS) {
            FSP_TRY(run_locate(run, array_check_finite(run, array->type, array->values, 1),
                               array->name));
            FSP_TRY(
                document_set(run, diagnostics, array->name, json_real(*(double *)array->values)));
        } else {
            FSP_TRY(document_append(run, arrays, json_string(array->name)));
            FSP_TRY(archive_add_array(run, writer, folder, array));
        }
    }
    return FSP_OK;
}

static fsp_status write_chain(fsp_run *run, npz_writer *writer, const char *prefix,
                              const chain *links, json_t *holder);

static fsp_status write_members(fsp_run *run, npz_writer *writer, const char *folder,
                                const stage_members *members, json_t *stage)
{
    json_t *list;
    FSP_TRY(document_add_list(run, stage, "members", &list));
    for (size_t i = 0; i < members->count; i++) {
        if (members->chains[i].left_out) {
            FSP_TRY(document_append(run, list, json_null()));
            continue;
        }
        const char *prefix;
        TRY_POINTER(prefix, archive_member_prefix(run, folder, i));
        FSP_TRY(document_append(run, list, json_object()));
        FSP_TRY(write_chain(run, writer, prefix, &members->chains[i], json_array_get(list, i)));
    }
    return FSP_OK;
}

/* Adds "pipeline" and "stages" to `holder`. The stages' folders start with `prefix`. */
static fsp_status write_chain(fsp_run *run, npz_writer *writer, const char *prefix,
                              const chain *links, json_t *holder)
{
    json_t *stages;
    FSP_TRY(document_set(run, holder, "pipeline", json_string(links->text)));
    FSP_TRY(document_add_list(run, holder, "stages", &stages));
    for (size_t i = 0; i < links->length; i++) {
        const chain_link *link = &links->links[i];
        const char *name = link->step->stage->name, *folder;
        json_t *stage = json_pack("{ss ss?}", "name", name, "note", link->state.note);
        FSP_TRY(document_append(run, stages, stage));
        TRY_POINTER(folder, archive_folder(run, prefix, i, name));
        FSP_TRY(write_state(run, writer, folder, &link->state, stage));
        if (link->state.members.count)
            FSP_TRY(write_members(run, writer, folder, &link->state.members, stage));
    }
    return FSP_OK;
}

static fsp_status write_input(fsp_run *run, const fsp_model *model, json_t *manifest)
{
    data_form input = model->input;
    FSP_TRY(document_set(run, manifest, "samples", json_integer((json_int_t)model->samples)));
    FSP_TRY(document_set(run, manifest, "input",
                         json_pack("{sI sI sI sI sb}", "features", (json_int_t)input.features,
                                   "width", (json_int_t)input.width, "height",
                                   (json_int_t)input.height, "levels", (json_int_t)input.levels,
                                   "column_major", model->column_major)));
    FSP_TRY(document_set(run, manifest, "class_names",
                         document_names(model->class_names, model->classes)));
    return document_set(run, manifest, "feature_names",
                        document_names(model->feature_names, input.features));
}

static fsp_status write_gallery(fsp_run *run, npz_writer *writer, const fsp_model *model,
                                json_t *manifest)
{
    json_t *gallery = json_pack("{ss ss?}", "recipe", model->recipe, "note", model->gallery.note);
    FSP_TRY(document_set(run, manifest, "gallery", gallery));
    FSP_TRY(write_state(run, writer, "gallery", &model->gallery, gallery));
    return model->judge.length ? write_chain(run, writer, "gallery/", &model->judge, gallery)
                               : FSP_OK;
}

static fsp_status write_model(fsp_run *run, const fsp_model *model, output_file *output)
{
    npz_writer *writer;
    FSP_TRY(archive_create(run, output, &writer));
    json_t *manifest = json_pack("{ss si ss?}", "format", MODEL_FORMAT, "version", MODEL_VERSION,
                                 "network", model->network);
    FSP_TRY(document_own(run, manifest));
    FSP_TRY(write_chain(run, writer, "", &model->fitted, manifest));
    FSP_TRY(model_list_search(run, model, manifest));
    FSP_TRY(write_input(run, model, manifest));
    FSP_TRY(model_list_categories(run, model, manifest));
    FSP_TRY(model_list_framing(run, model, manifest));
    if (model->recipe)
        FSP_TRY(write_gallery(run, writer, model, manifest));
    FSP_TRY(archive_finish(run, writer, manifest));
    return run_poll(run);
}

fsp_status model_save(fsp_run *run, const fsp_model *model, const char *path, output_access access)
{
    output_file *output;
    FSP_TRY(output_open(run, path, access, &output));
    FSP_TRY(write_model(run, model, output));
    return output_commit(run, output);
}

fsp_status model_to_bytes(fsp_run *run, const fsp_model *model, char **bytes, size_t *size)
{
    *bytes = NULL;
    output_file output = {.stream = open_memstream(bytes, size), .path = "memory"};
    fsp_status status = output.stream ? write_model(run, model, &output) : FSP_ERROR_FILE;
    arena_free(&run->scratch); /* the writer goes before its stream */
    if ((output.stream && fclose(output.stream) != 0) || status == FSP_ERROR_FILE)
        status = run_fail(run, FSP_ERROR_MEMORY, "out of memory");
    if (status != FSP_OK) {
        free(*bytes);
        *bytes = NULL;
    }
    return status;
}
