/* Data from arrays, data frames and files. */
#include "functions.h"

/* `format` is that of the buffer protocol. In dense data, `starts` and `columns` are None. */
static bool borrow_stored(PyObject *kept, PyObject *tuple, fsp_table *table)
{
    PyObject *values, *starts, *columns;
    const char *format;
    if (!PyArg_Parse(tuple, "(OsOO)", &values, &format, &starts, &columns) ||
        !borrow_values(kept, starts, sizeof(long) == sizeof(int64_t) ? "l" : "q", table->rows + 1,
                       "row starts", (const void **)&table->row_starts))
        return false;
    size_t count =
        table->row_starts ? (size_t)table->row_starts[table->rows] : table->rows * table->features;
    return borrow_values(kept, columns, "i", count, "indices", (const void **)&table->columns) &&
           borrow_values(kept, values, format, count, "values",
                         *format == 'B'   ? (const void **)&table->bytes
                         : *format == 'f' ? (const void **)&table->floats
                                          : (const void **)&table->reals);
}

/* Adds what is known of each row to the table's values. */
static PyObject *with_rows(PyObject *kept, int threads, fsp_table *table, PyObject *per_row)
{
    library_call call = {.threads = threads};
    PyObject *labels, *class_names, *weights, *groups;
    if (!PyArg_Parse(per_row, "(OOOO)", &labels, &class_names, &weights, &groups) ||
        !borrow_values(kept, labels, "i", table->rows, "labels", (const void **)&table->labels) ||
        !borrow_values(kept, weights, "d", table->rows, "weights",
                       (const void **)&table->weights) ||
        !borrow_values(kept, groups, "i", table->rows, "groups", (const void **)&table->groups) ||
        !borrow_texts(kept, class_names, &table->class_names, &table->classes))
        return NULL;
    fsp_data *data = NULL;
    bool succeeded = CALL(&call, fsp_data_new, table, &data);
    return wrap_data(succeeded, data, kept);
}

static PyObject *new_data(PyObject *arguments, PyObject *kept)
{
    fsp_table table = {0};
    PyObject *stored, *feature_names, *per_row;
    int threads, missing;
    size_t named;
    if (!PyArg_ParseTuple(arguments, "iO(nn)(nn)pOO", &threads, &stored, &table.rows,
                          &table.features, &table.height, &table.width, &missing, &feature_names,
                          &per_row) ||
        !borrow_stored(kept, stored, &table) ||
        !borrow_texts(kept, feature_names, &table.feature_names, &named))
        return NULL;
    if (table.feature_names && named != table.features)
        return PyErr_Format(PyExc_ValueError, "there are %zu feature names, but %zu are needed",
                            named, table.features);
    table.missing = missing;
    return with_rows(kept, threads, &table, per_row);
}

static PyObject *label_data(PyObject *arguments, PyObject *kept)
{
    PyObject *owner, *per_row;
    const fsp_data *data;
    int threads;
    if (!PyArg_ParseTuple(arguments, "iOO", &threads, &owner, &per_row) ||
        !to_data(owner, (void *)&data) || PyList_Append(kept, owner) != 0)
        return NULL;
    fsp_table table = fsp_data_table(data);
    return with_rows(kept, threads, &table, per_row);
}

static bool read_options(PyObject *kept, PyObject *tuple, fsp_load_options *options)
{
    PyObject *exclude, *ignore, *keep, *ids;
    int detect, missing, exact_labels, labelled_only;
    if (!PyArg_Parse(tuple, "((nn)(nn)OzzzzizzpzOOOzzzzppO&)", &options->height, &options->width,
                     &options->shape_height, &options->shape_width, &exclude, &options->label,
                     &options->group, &options->group_pattern, &options->label_pattern, &detect,
                     &options->labels, &options->samples, &missing, &options->embedder, &ignore,
                     &keep, &ids, &options->weight, &options->header, &options->encoding,
                     &options->worksheet, &exact_labels, &labelled_only, to_optional_data,
                     &options->training))
        return false;
    options->detect = (fsp_detection)detect;
    options->missing = missing;
    options->exact_labels = exact_labels;
    options->labelled_only = labelled_only;
    return borrow_texts(kept, exclude, &options->exclude, &options->exclude_count) &&
           borrow_texts(kept, ignore, &options->ignore, &options->ignore_count) &&
           borrow_texts(kept, keep, &options->keep, &options->keep_count) &&
           borrow_texts(kept, ids, &options->ids, &options->id_count);
}

static PyObject *load_columns(PyObject *arguments, PyObject *kept)
{
    library_call call = {0};
    fsp_load_options options = {0};
    fsp_frame frame = {0};
    PyObject *owner, *columns, *row_names, *given;
    const fsp_model *model = NULL;
    int all_features;
    size_t named;
    if (!PyArg_ParseTuple(arguments, "iOnOOpO", &call.threads, &owner, &frame.rows, &columns,
                          &row_names, &all_features, &given) ||
        (owner != Py_None && !to_model(owner, (void *)&model)) ||
        !borrow_columns(kept, columns, &frame) ||
        !borrow_texts(kept, row_names, &frame.row_names, &named) ||
        !read_options(kept, given, &options))
        return NULL;
    if (frame.row_names && named != frame.rows)
        return PyErr_Format(PyExc_ValueError, "there are %zu row names, but %zu are needed", named,
                            frame.rows);
    frame.all_features = all_features;
    fsp_data *data = NULL;
    bool succeeded = CALL(&call, fsp_data_from_columns, model, &frame, &options, &data);
    return wrap_data(succeeded, data, owner);
}

static PyObject *load_labelled(PyObject *arguments, PyObject *kept)
{
    library_call call = {0};
    fsp_load_options options = {0};
    const char *path;
    PyObject *given;
    if (!PyArg_ParseTuple(arguments, "iyO", &call.threads, &path, &given) ||
        !read_options(kept, given, &options))
        return NULL;
    fsp_data *data = NULL;
    bool succeeded = CALL(&call, fsp_data_load, path, &options, &data);
    return wrap_data(succeeded, data, NULL);
}

typedef fsp_status photo_loader(fsp_context *, const fsp_photo *, size_t, const fsp_load_options *,
                                fsp_data **);

static PyObject *load_with(photo_loader *loader, PyObject *arguments, PyObject *kept)
{
    library_call call = {0};
    fsp_load_options options = {0};
    PyObject *listed, *given;
    const fsp_photo *photos;
    size_t count;
    if (!PyArg_ParseTuple(arguments, "iOO", &call.threads, &listed, &given) ||
        !borrow_photos(kept, listed, &photos, &count) || !read_options(kept, given, &options))
        return NULL;
    fsp_data *data = NULL;
    bool succeeded = CALL(&call, loader, photos, count, &options, &data);
    return wrap_data(succeeded, data, NULL);
}

static PyObject *load_photos(PyObject *arguments, PyObject *kept)
{
    return load_with(fsp_photos_load, arguments, kept);
}

static PyObject *load_faces(PyObject *arguments, PyObject *kept)
{
    return load_with(fsp_photos_load_faces, arguments, kept);
}

static PyObject *load_unlabelled(PyObject *arguments, PyObject *kept)
{
    library_call call = {0};
    fsp_load_options options = {0};
    PyObject *owner, *listed, *given;
    const fsp_model *model = NULL;
    const fsp_photo *photos;
    size_t count;
    if (!PyArg_ParseTuple(arguments, "iOOO", &call.threads, &owner, &listed, &given) ||
        (owner != Py_None && !to_model(owner, (void *)&model)) ||
        !borrow_photos(kept, listed, &photos, &count) || !read_options(kept, given, &options))
        return NULL;
    fsp_data *data = NULL;
    bool succeeded = CALL(&call, fsp_photos_load_probes, model, photos, count, &options, &data);
    return wrap_data(succeeded, data, owner);
}

static PyObject *embed_photos(PyObject *arguments, PyObject *kept)
{
    library_call call = {0};
    fsp_load_options options = {0};
    PyObject *listed, *given;
    const fsp_photo *photos;
    size_t count;
    int one_face;
    if (!PyArg_ParseTuple(arguments, "iOOp", &call.threads, &listed, &given, &one_face) ||
        !borrow_photos(kept, listed, &photos, &count) || !read_options(kept, given, &options))
        return NULL;
    fsp_data *data = NULL;
    bool succeeded = CALL(&call, fsp_photos_embed, photos, count, &options, one_face, &data);
    return wrap_data(succeeded, data, NULL);
}

static PyObject *compare_photos(PyObject *arguments, PyObject *kept)
{
    library_call call = {0};
    fsp_load_options options = {0};
    PyObject *pairs, *given;
    const char *path = NULL;
    const fsp_photo *photos = NULL;
    size_t count = 0;
    double rate;
    if (!PyArg_ParseTuple(arguments, "iOOd", &call.threads, &pairs, &given, &rate) ||
        !(PyBytes_Check(pairs) ? PyArg_Parse(pairs, "y", &path)
                               : borrow_photos(kept, pairs, &photos, &count)) ||
        !read_options(kept, given, &options))
        return NULL;
    char *json = NULL;
    bool succeeded =
        path ? CALL(&call, fsp_photos_compare_list, path, &options, rate, &json)
             : CALL(&call, fsp_photos_compare, photos, count / 2, &options, rate, &json);
    return wrap_json(succeeded, json);
}

static PyObject *annotate_photo(PyObject *arguments, PyObject *kept)
{
    library_call call = {0};
    PyObject *listed, *texts, *numbers;
    const fsp_photo *photo;
    const char *const *captions, *path;
    const int32_t(*boxes)[4];
    size_t photos, count;
    if (!PyArg_ParseTuple(arguments, "OOOy", &listed, &texts, &numbers, &path) ||
        !borrow_photos(kept, listed, &photo, &photos) ||
        !borrow_texts(kept, texts, &captions, &count) ||
        !borrow_values(kept, numbers, "i", 4 * count, "boxes", (const void **)&boxes))
        return NULL;
    if (photos != 1)
        return PyErr_Format(PyExc_ValueError, "give one photo to annotate");
    fsp_face *faces = PyMem_Calloc(count, sizeof *faces);
    if (!faces)
        return PyErr_NoMemory();
    for (size_t i = 0; i < count; i++)
        faces[i] = (fsp_face){
            .x = boxes[i][0], .y = boxes[i][1], .width = boxes[i][2], .height = boxes[i][3]};
    bool succeeded = CALL(&call, fsp_photo_annotate, photo, faces, count, captions, path);
    PyMem_Free(faces);
    return succeeded ? Py_NewRef(Py_None) : NULL;
}

static PyObject *with_list(PyObject *(*function)(PyObject *, PyObject *), PyObject *arguments)
{
    PyObject *kept = PyList_New(0);
    PyObject *result = kept ? function(arguments, kept) : NULL;
    Py_XDECREF(kept);
    return result;
}

FUNCTION(data_new)
{
    return with_list(new_data, arguments);
}

FUNCTION(data_label)
{
    return with_list(label_data, arguments);
}

FUNCTION(data_from_columns)
{
    return with_list(load_columns, arguments);
}

FUNCTION(data_load)
{
    return with_list(load_labelled, arguments);
}

FUNCTION(data_load_photos)
{
    return with_list(load_photos, arguments);
}

FUNCTION(data_load_faces)
{
    return with_list(load_faces, arguments);
}

FUNCTION(data_load_probes)
{
    return with_list(load_unlabelled, arguments);
}

FUNCTION(embed)
{
    return with_list(embed_photos, arguments);
}

FUNCTION(compare)
{
    return with_list(compare_photos, arguments);
}

FUNCTION(photo_annotate)
{
    return with_list(annotate_photo, arguments);
}

FUNCTION(data_table)
{
    const fsp_data *data;
    if (!PyArg_ParseTuple(arguments, "O&", to_data, &data))
        return NULL;
    PyObject *owner = PyTuple_GetItem(arguments, 0);
    fsp_table table = fsp_data_table(data);
    size_t codes = table.rows * sizeof(int32_t);
    return Py_BuildValue(
        "{sN sn s(nn) sN sN sN sN sN sN sN sN}", "values", wrap_values(owner, &table, false),
        "rows", table.rows, "shape", table.height, table.width, "labels",
        wrap_memory(owner, table.labels, codes, false), "groups",
        wrap_memory(owner, table.groups, codes, false), "weights",
        wrap_memory(owner, table.weights, table.rows * sizeof(double), false), "class_names",
        wrap_names(table.class_names, table.classes), "feature_names",
        wrap_names(table.feature_names, table.features), "row_names",
        wrap_names(table.row_names, table.rows), "missing", PyBool_FromLong(table.missing),
        "summary", wrap_text(fsp_data_summary(data)));
}

FUNCTION(data_describe)
{
    library_call call = {0};
    const fsp_data *data;
    if (!PyArg_ParseTuple(arguments, "O&", to_data, &data))
        return NULL;
    char *json = NULL;
    bool succeeded = CALL(&call, fsp_data_describe, data, &json);
    return wrap_json(succeeded, json);
}

FUNCTION(data_face)
{
    const fsp_data *data;
    size_t row;
    if (!PyArg_ParseTuple(arguments, "O&n", to_data, &data, &row))
        return NULL;
    fsp_face face = fsp_data_face(data, row);
    return Py_BuildValue("(iiii)z", face.x, face.y, face.width, face.height, face.problem);
}

FUNCTION(default_pipeline)
{
    const fsp_data *data;
    if (!PyArg_ParseTuple(arguments, "O&", to_data, &data))
        return NULL;
    return wrap_text(fsp_default_pipeline(data));
}

PyMethodDef data_functions[] = {
    ENTRY(data_new),        ENTRY(data_label),       ENTRY(data_from_columns),
    ENTRY(data_describe),   ENTRY(data_load),        ENTRY(data_load_photos),
    ENTRY(data_load_faces), ENTRY(data_load_probes), ENTRY(data_table),
    ENTRY(data_face),       ENTRY(photo_annotate),   ENTRY(embed),
    ENTRY(compare),         ENTRY(default_pipeline), {0}};
