/* Adding and removing people. Nobody else's photos are looked at again: the stored vectors are
 * copied, and the gallery is fitted to them. Only a pipeline of the user's is refitted whole. */
#include "base/limits.h"
#include "base/text.h"
#include "data/pixels.h"
#include "face/enrolment/faceless.h"
#include "face/enrolment/names.h"
#include "face/enrolment/repeats.h"
#include "face/enrolment/subjects.h"
#include "face/model/copies.h"
#include "face/model/fit.h"
#include "io/tables/spellings.h"

#include <string.h>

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

static fsp_status refuse_photo(fsp_run *run, const fsp_data *photos, size_t row,
                               const char *problem, const char *remedy)
{
    return run_fail(run, FSP_ERROR_DATA, "%s: %s; nothing was enrolled%s",
                    photos->row_names ? photos->row_names[row] : "a photo", problem, remedy);
}

/* `faces` are the photos in the model's form. */
static fsp_status check_faces(fsp_run *run, const fsp_model *model, const fsp_data *photos,
                              const fsp_data *faces)
{
    photo_facts facts = photo_facts_of(photos);
    for (size_t i = 0; i < photos->rows; i++)
        if (row_face(photos, i).problem && !(facts.standings && facts.standings[i].rank))
            return refuse_photo(run, photos, i, row_face(photos, i).problem, "");
    if (facts.unsearched)
        return FSP_OK;
    const char **problems;
    fsp_data samples = samples_as_data(model);
    FSP_TRY(faceless_find(run, &samples, faces, model->framing, &problems));
    for (size_t i = 0; i < photos->rows; i++)
        if (problems[i] && !row_face(photos, i).width)
            return refuse_photo(run, photos, i, problems[i],
                                ". If it is a crop of a face, give --detect never");
    return FSP_OK;
}

/* Fills `result` with the model's samples and then the faces, each a group of its own. `people` are
 * the model's samples, with any new name among their classes. */
static fsp_status add_faces(fsp_run *run, const fsp_model *model, fsp_data people, fsp_data faces,
                            int32_t label, fsp_model *result)
{
    int32_t *labels, *groups;
    TRY_SCRATCH(run, labels, faces.rows);
    TRY_SCRATCH(run, groups, faces.rows);
    for (size_t i = 0; i < faces.rows; i++) {
        labels[i] = label;
        groups[i] = (int32_t)(model->samples + i);
    }
    faces.labels = labels;
    faces.groups = groups;
    fsp_state added = {0};
    fsp_status status = samples_store(run, &faces, &added);
    arena_move(&run->scratch, &added.memory);
    FSP_TRY(status);
    people.rows += faces.rows;
    FSP_TRY(begin_change(run, model, &people, result));
    return join_samples(run, &model->gallery, &added, result);
}

/* Leaves one of `faces` for each photo that is kept. The model's samples count as photos of one. */
static fsp_status keep_subjects(fsp_run *run, const fsp_model *model, fsp_data people,
                                const face_standing *standings, int32_t label, fsp_data *faces)
{
    size_t old = model->samples, photos = 0, *rows, count;
    for (size_t i = 0; i < faces->rows; i++)
        photos += !standings || standings[i].rank == 0;
    if (photos == faces->rows)
        return FSP_OK;
    fsp_model *joined;
    FSP_TRY(model_in_scratch(run, &joined));
    FSP_TRY(add_faces(run, model, people, *faces, label, joined));
    fsp_data all = samples_as_data(joined);
    /* Or else a bystander in someone else's photo would get the new name. */
    if (photos == 1 && people.classes > model->classes)
        FSP_TRY(copies_refuse(run, joined, old, 1, faces->row_names));
    face_standing *all_standings;
    const char **names;
    TRY_SCRATCH_ZEROS(run, all_standings, all.rows);
    TRY_SCRATCH_ZEROS(run, names, all.rows);
    memcpy(all_standings + old, standings, faces->rows * sizeof *standings);
    memcpy(names + old, faces->row_names, faces->rows * sizeof *names);
    all.row_names = names;
    FSP_TRY(subjects_choose(run, &all, all_standings, &rows, &count));
    if (count == old)
        return refuse_photo(run, faces, 0, "no face agrees with the person's other photos",
                            ". Crop the photo to the person");
    return data_take_rows(run, &all, rows + old, count - old, faces);
}

static fsp_status keep_new_photos(fsp_run *run, const fsp_data *people, int32_t label,
                                  fsp_data *faces)
{
    fsp_data own, all = *faces;
    size_t *rows, count = 0;
    TRY_SCRATCH(run, rows, people->rows);
    for (size_t i = 0; i < people->rows; i++)
        if (people->labels[i] == label)
            rows[count++] = i;
    FSP_TRY(data_take_rows(run, people, rows, count, &own));
    all.labels = NULL;
    FSP_TRY(repeats_leave_out(run, &own, &all, &rows, &count));
    return data_take_rows(run, &all, rows, count, faces);
}

static fsp_status add_class(fsp_run *run, const char *name, fsp_data *samples, int32_t *label)
{
    FSP_TRY(name_check(run, name));
    if (samples->classes == LIMIT_CLASSES)
        return run_fail(run, FSP_ERROR_DATA, "a model holds at most %u people", LIMIT_CLASSES);
    const char **names;
    TRY_SCRATCH(run, names, samples->classes + 1);
    memcpy(names, samples->class_names, samples->classes * sizeof *names);
    FSP_TRY(spelling_in_form(run, name, FORM_SHOWN, &names[samples->classes]));
    samples->class_names = names;
    *label = (int32_t)samples->classes++;
    return FSP_OK;
}

fsp_status face_model_enroll(fsp_run *run, stage_list registry, const fsp_model *model,
                             const char *name, const fsp_data *photos, fsp_model *result)
{
    int32_t label;
    FSP_TRY(person_find(run, model, name, &label));
    fsp_data people = samples_as_data(model), pixels = data_slice(photos, 0, photos->rows), faces;
    if (label < 0)
        FSP_TRY(add_class(run, name, &people, &label));
    else if (strcmp(name, model->class_names[label]) != 0)
        run_warn(run, "'%s' is taken for '%s', as they differ only in spaces, case or encoding",
                 name, model->class_names[label]);
    if (model->input.width)
        FSP_TRY(data_as_pixels(run, photos, &pixels));
    FSP_TRY(model_conform(run, model, &pixels, &faces));
    FSP_TRY(check_faces(run, model, photos, &faces));
    FSP_TRY(keep_subjects(run, model, people, photo_facts_of(photos).standings, label, &faces));
    if (model->input.width)
        FSP_TRY(keep_new_photos(run, &people, label, &faces));
    if (faces.rows) {
        FSP_TRY(add_faces(run, model, people, faces, label, result));
        FSP_TRY(copies_refuse(run, result, model->samples, faces.rows, faces.row_names));
    } else {
        FSP_TRY(begin_change(run, model, &people, result));
        FSP_TRY(copy_others(run, &model->gallery, INT32_MAX /* nobody's label */, result));
    }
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
