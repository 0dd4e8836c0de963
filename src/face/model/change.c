/* Adding and removing people. Nobody else's photos are looked at again: the stored vectors are
 * copied, and the gallery is fitted to them. Only a pipeline of the user's is refitted whole. */
#include "base/limits.h"
#include "base/text.h"
#include "data/pixels.h"
#include "face/model/fit.h"

#include <string.h>
#include <strings.h>

static fsp_status check_new_name(fsp_run *run, const char *name)
{
    json_t *text = json_string(name);
    bool valid = text;
    json_decref(text);
    if (!valid || !name[strspn(name, " \t\r\n")])
        return run_fail(run, FSP_ERROR_USAGE, "a name must be UTF-8 text that is not blank");
    if (strcasecmp(name, "unknown") == 0)
        return run_fail(run, FSP_ERROR_USAGE,
                        "'%s' is the answer for strangers; choose another name", name);
    return FSP_OK;
}

/* The faces of one photo are consecutive rows of one name, the most prominent first. */
static bool shares_photo(const fsp_data *photos, size_t row, size_t other)
{
    return row_face(photos, row).width && photos->row_names &&
           strcmp(photos->row_names[row], photos->row_names[other]) == 0;
}

static fsp_status prominent_faces(fsp_run *run, const fsp_data *photos, fsp_data *faces)
{
    size_t *rows, count = 0;
    TRY_SCRATCH(run, rows, photos->rows);
    for (size_t i = 0; i < photos->rows; i++) {
        if (count == 0 || !shares_photo(photos, i, rows[count - 1])) {
            rows[count++] = i;
            continue;
        }
        run_warn(run, "%s: of several faces, the most prominent is enrolled", photos->row_names[i]);
    }
    FSP_TRY(data_take_rows(run, photos, rows, count, faces));
    for (size_t i = 0; i < count; i++)
        if (row_face(photos, rows[i]).problem)
            return run_fail(run, FSP_ERROR_DATA, "%s: %s; nothing was enrolled",
                            faces->row_names ? faces->row_names[i] : "a photo",
                            row_face(photos, rows[i]).problem);
    return FSP_OK;
}

/* Starts `result` as the model with these samples and classes, and as yet no arrays. */
static fsp_status begin_change(fsp_run *run, const fsp_model *model, const fsp_data *samples,
                               fsp_model *result)
{
    result->framing = model->framing;
    TRY_POINTER(result->recipe, text_format(run, &result->memory, "%s", model->recipe));
    return model_remember_input(run, samples, true, result);
}

static fsp_status finish_change(fsp_run *run, stage_list registry, const fsp_model *model,
                                fsp_model *result)
{
    FSP_TRY(samples_renumber_groups(run, &result->gallery));
    FSP_TRY(samples_store_options(run, samples_options(model), &result->gallery));
    return fit_to_samples(run, registry, result);
}

static size_t row_bytes(const state_array *array)
{
    return array->columns * array_element_size(array->type);
}

/* Like `old`, with a row for each of the result's samples. */
static fsp_status add_like(fsp_run *run, const state_array *old, fsp_model *result, char **values)
{
    state_array array = *old;
    array.rows = result->samples;
    TRY_POINTER(array.name, text_format(run, &result->memory, "%s", old->name));
    FSP_TRY(state_add(run, &result->gallery, &array));
    *values = array.values;
    return FSP_OK;
}

static fsp_status join_samples(fsp_run *run, const fsp_state *old, const fsp_state *added,
                               fsp_model *result)
{
    for (const state_array *first = old->arrays; first < old->arrays + old->array_count; first++) {
        if (first->dimensions == 0)
            continue;
        const state_array *second;
        char *values;
        FSP_TRY(
            state_expect(run, added, first->name, first->type, ANY_SIZE, first->columns, &second));
        FSP_TRY(add_like(run, first, result, &values));
        memcpy(mempcpy(values, first->values, first->rows * row_bytes(first)), second->values,
               second->rows * row_bytes(first));
    }
    return FSP_OK;
}

/* Each new sample is a group of its own. */
static fsp_status describe_new(fsp_run *run, const fsp_model *model, const fsp_data *photos,
                               int32_t label, fsp_state *added)
{
    fsp_data faces, pixels, samples;
    FSP_TRY(prominent_faces(run, photos, &faces));
    pixels = faces;
    if (model->input.width)
        FSP_TRY(data_as_pixels(run, &faces, &pixels));
    FSP_TRY(model_conform(run, model, &pixels, &samples));
    int32_t *labels, *groups;
    TRY_SCRATCH(run, labels, samples.rows);
    TRY_SCRATCH(run, groups, samples.rows);
    for (size_t i = 0; i < samples.rows; i++) {
        labels[i] = label;
        groups[i] = (int32_t)(model->samples + i);
    }
    samples.labels = labels;
    samples.groups = groups;
    fsp_status status = samples_store(run, &samples, added);
    arena_move(&run->scratch, &added->memory);
    return status;
}

static fsp_status add_class(fsp_run *run, const char *name, fsp_data *samples, int32_t *label)
{
    FSP_TRY(check_new_name(run, name));
    if (samples->classes == LIMIT_CLASSES)
        return run_fail(run, FSP_ERROR_DATA, "a model holds at most %u people", LIMIT_CLASSES);
    const char **names;
    TRY_SCRATCH(run, names, samples->classes + 1);
    memcpy(names, samples->class_names, samples->classes * sizeof *names);
    names[samples->classes] = name;
    samples->class_names = names;
    *label = (int32_t)samples->classes++;
    return FSP_OK;
}

fsp_status face_model_enroll(fsp_run *run, stage_list registry, const fsp_model *model,
                             const char *name, const fsp_data *photos, fsp_model *result)
{
    int32_t label;
    FSP_TRY(person_find(run, model, name, &label));
    fsp_data samples = samples_as_data(model);
    if (label < 0)
        FSP_TRY(add_class(run, name, &samples, &label));
    fsp_state added = {0};
    FSP_TRY(describe_new(run, model, photos, label, &added));
    samples.rows += state_find(&added, "labels")->rows;
    FSP_TRY(begin_change(run, model, &samples, result));
    FSP_TRY(join_samples(run, &model->gallery, &added, result));
    return finish_change(run, registry, model, result);
}

static fsp_status remove_class(fsp_run *run, int32_t label, fsp_data *samples)
{
    const char **names;
    TRY_SCRATCH(run, names, samples->classes);
    samples->classes--;
    for (size_t i = 0; i < samples->classes; i++)
        names[i] = samples->class_names[i + (i >= (size_t)label)];
    samples->class_names = names;
    size_t kept = 0;
    for (size_t i = 0; i < samples->rows; i++)
        kept += samples->labels[i] != label;
    samples->rows = kept;
    return FSP_OK;
}

static fsp_status copy_others(fsp_run *run, const fsp_state *old, int32_t label, fsp_model *result)
{
    const int32_t *old_labels = state_values(old, "labels");
    for (const state_array *array = old->arrays; array < old->arrays + old->array_count; array++) {
        if (array->dimensions == 0)
            continue;
        char *values;
        FSP_TRY(add_like(run, array, result, &values));
        for (size_t i = 0; i < array->rows; i++)
            if (old_labels[i] != label)
                values = mempcpy(values, (const char *)array->values + i * row_bytes(array),
                                 row_bytes(array));
    }
    int32_t *labels = state_find(&result->gallery, "labels")->values;
    for (size_t i = 0; i < result->samples; i++)
        labels[i] -= labels[i] > label;
    return FSP_OK;
}

fsp_status face_model_forget(fsp_run *run, stage_list registry, const fsp_model *model,
                             const char *name, fsp_model *result)
{
    int32_t label;
    FSP_TRY(person_require(run, model, name, &label));
    fsp_data samples = samples_as_data(model);
    FSP_TRY(remove_class(run, label, &samples));
    if (samples.rows == 0)
        return run_fail(run, FSP_ERROR_USAGE,
                        "'%s' is the only person in the model; delete its file instead", name);
    FSP_TRY(begin_change(run, model, &samples, result));
    FSP_TRY(copy_others(run, &model->gallery, label, result));
    return finish_change(run, registry, model, result);
}
