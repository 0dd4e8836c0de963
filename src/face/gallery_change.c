/* Adding and removing people: the crops change, and the model is fitted to them anew. */
#include "data/pixels.h"
#include "face/gallery.h"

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

static int64_t face_area(const fsp_data *photos, size_t row)
{
    return (int64_t)row_face(photos, row).width * row_face(photos, row).height;
}

/* The faces of one photo are consecutive rows of one name. */
static bool shares_photo(const fsp_data *photos, size_t row, size_t other)
{
    return face_area(photos, row) && photos->row_names &&
           strcmp(photos->row_names[row], photos->row_names[other]) == 0;
}

static fsp_status largest_faces(fsp_run *run, const fsp_data *photos, fsp_data *faces)
{
    size_t *rows, count = 0;
    TRY_SCRATCH(run, rows, photos->rows);
    for (size_t i = 0; i < photos->rows; i++) {
        if (count == 0 || !shares_photo(photos, i, rows[count - 1])) {
            rows[count++] = i;
            continue;
        }
        run_warn(run, "%s: of several faces, the largest is enrolled", photos->row_names[i]);
        if (face_area(photos, i) > face_area(photos, rows[count - 1]))
            rows[count - 1] = i;
    }
    FSP_TRY(data_take_rows(run, photos, rows, count, faces));
    for (size_t i = 0; i < count; i++)
        if (row_face(photos, rows[i]).problem)
            return run_fail(run, FSP_ERROR_DATA, "%s: %s; nothing was enrolled",
                            faces->row_names ? faces->row_names[i] : "a photo",
                            row_face(photos, rows[i]).problem);
    return FSP_OK;
}

static fsp_status add_class(fsp_run *run, const char *name, fsp_data *crops, int32_t *label)
{
    FSP_TRY(check_new_name(run, name));
    const char **names;
    TRY_SCRATCH(run, names, crops->classes + 1);
    memcpy(names, crops->class_names, crops->classes * sizeof *names);
    names[crops->classes] = name;
    crops->class_names = names;
    *label = (int32_t)crops->classes++;
    return FSP_OK;
}

/* Each new crop is a group of its own. */
static fsp_status add_crops(fsp_run *run, const fsp_data *added, int32_t label, fsp_data *crops)
{
    size_t old = crops->rows, rows = old + added->rows, size = crops->features;
    uint8_t *bytes;
    int32_t *labels, *groups;
    TRY_SCRATCH(run, bytes, rows * size);
    TRY_SCRATCH(run, labels, rows);
    TRY_SCRATCH(run, groups, rows);
    memcpy(bytes, crops->bytes, old * size);
    memcpy(bytes + old * size, added->bytes, added->rows * size);
    for (size_t i = 0; i < rows; i++) {
        labels[i] = i < old ? crops->labels[i] : label;
        groups[i] = (int32_t)(i < old ? data_group(crops, i) : i);
    }
    crops->rows = rows;
    crops->bytes = bytes;
    crops->labels = labels;
    crops->groups = crops->groups ? groups : NULL;
    return FSP_OK;
}

fsp_status gallery_enroll(fsp_run *run, const fsp_model *model, const char *name,
                          const fsp_data *photos, fsp_model *result)
{
    int32_t label;
    FSP_TRY(gallery_find(run, model, name, &label));
    fsp_data crops = gallery_crops(model), faces, pixels, added;
    if (label < 0)
        FSP_TRY(add_class(run, name, &crops, &label));
    FSP_TRY(largest_faces(run, photos, &faces));
    FSP_TRY(data_as_pixels(run, &faces, &pixels));
    FSP_TRY(model_conform(run, model, &pixels, &added));
    FSP_TRY(add_crops(run, &added, label, &crops));
    return gallery_refit(run, model, &crops, result);
}

/* For a class that has no rows left. */
static fsp_status remove_class(fsp_run *run, int32_t label, fsp_data *crops)
{
    const char **names;
    int32_t *labels;
    TRY_SCRATCH(run, names, crops->classes);
    TRY_SCRATCH(run, labels, crops->rows);
    crops->classes--;
    for (size_t i = 0; i < crops->classes; i++)
        names[i] = crops->class_names[i + (i >= (size_t)label)];
    for (size_t i = 0; i < crops->rows; i++)
        labels[i] = crops->labels[i] - (crops->labels[i] > label);
    crops->class_names = names;
    crops->labels = labels;
    return FSP_OK;
}

fsp_status gallery_forget(fsp_run *run, const fsp_model *model, const char *name, fsp_model *result)
{
    int32_t label;
    FSP_TRY(gallery_require(run, model, name, &label));
    fsp_data crops = gallery_crops(model), others;
    size_t *rows, count = 0;
    TRY_SCRATCH(run, rows, crops.rows);
    for (size_t i = 0; i < crops.rows; i++)
        if (crops.labels[i] != label)
            rows[count++] = i;
    if (count == 0)
        return run_fail(run, FSP_ERROR_USAGE,
                        "'%s' is the only person in the model; delete its file instead", name);
    FSP_TRY(data_take_rows(run, &crops, rows, count, &others));
    FSP_TRY(remove_class(run, label, &others));
    return gallery_refit(run, model, &others, result);
}
