/* Pipelines, and fitting, evaluating, using and storing models. */
#include "functions.h"

#include <stdio.h>
#include <stdlib.h>

static PyObject *stages(PyObject *Py_UNUSED(module), PyObject *Py_UNUSED(arguments))
{
    library_call call = {0};
    char *json = NULL;
    bool succeeded = CALL(&call, fsp_stages_describe, &json);
    return wrap_json(succeeded, json);
}

FUNCTION(parse)
{
    library_call call = {0};
    const char *text;
    if (!PyArg_ParseTuple(arguments, "s", &text))
        return NULL;
    fsp_spec *spec = NULL;
    bool succeeded = CALL(&call, fsp_spec_parse, text, &spec);
    bool takes_missing = succeeded && fsp_spec_takes_missing(spec);
    size_t width = 0, height = 0;
    if (succeeded)
        fsp_faces_crop_size(spec, &width, &height);
    return Py_BuildValue("NN(nn)", wrap_spec(succeeded, spec), PyBool_FromLong(takes_missing),
                         (Py_ssize_t)height, (Py_ssize_t)width);
}

/* A converter for "O&". The names are borrowed from the tuple. */
static int to_search(PyObject *object, void *options)
{
    fsp_search_options *search = options;
    int one_standard_error = 0;
    int parsed = PyArg_ParseTuple(object, "nnzpz", &search->folds, &search->repeats,
                                  &search->metric, &one_standard_error, &search->class_weight);
    search->one_standard_error = one_standard_error;
    return parsed;
}

FUNCTION(fit)
{
    library_call call = {0};
    const fsp_spec *spec;
    const fsp_data *data;
    fsp_search_options search = {0};
    if (!PyArg_ParseTuple(arguments, "iKO&O&O&", &call.threads, &call.seed, to_spec, &spec, to_data,
                          &data, to_search, &search))
        return NULL;
    fsp_model *model = NULL;
    bool succeeded = CALL(&call, fsp_fit, spec, data, &search, &model);
    return wrap_model(succeeded, model);
}

FUNCTION(faces_fit)
{
    library_call call = {0};
    PyObject *pipeline;
    const fsp_spec *spec = NULL;
    const fsp_data *data;
    fsp_face_options options = {0};
    if (!PyArg_ParseTuple(arguments, "iKOO&O&d", &call.threads, &call.seed, &pipeline, to_data,
                          &data, to_search, &options.search, &options.false_accept) ||
        (pipeline != Py_None && !to_spec(pipeline, (void *)&spec)))
        return NULL;
    fsp_model *model = NULL;
    bool succeeded = CALL(&call, fsp_faces_fit, spec, data, &options, &model);
    return wrap_model(succeeded, model);
}

FUNCTION(faces_change)
{
    library_call call = {0};
    const fsp_model *model;
    const char *name;
    const fsp_data *photos;
    if (!PyArg_ParseTuple(arguments, "iKO&sO&", &call.threads, &call.seed, to_model, &model, &name,
                          to_optional_data, &photos))
        return NULL;
    fsp_model *result = NULL;
    bool succeeded = photos ? CALL(&call, fsp_faces_enroll, model, name, photos, &result)
                            : CALL(&call, fsp_faces_forget, model, name, &result);
    return wrap_model(succeeded, result);
}

/* Appends a record of _TESTED_FIELDS in _training.py, and the scores, to a stream. */
static bool write_tested(void *stream, const fsp_tested_row *row)
{
    int64_t fields[] = {(int64_t)row->repeat, (int64_t)row->fold, (int64_t)row->row, row->truth,
                        row->prediction};
    return fwrite(fields, sizeof fields, 1, stream) == 1 &&
           fwrite(row->scores, sizeof *row->scores, row->classes, stream) == row->classes;
}

/* The JSON, and the records of the tested rows if they are wanted. */
static PyObject *run_evaluation(library_call *call, const fsp_spec **specs, size_t count,
                                const fsp_data *data, fsp_evaluate_options options, bool with_rows)
{
    char *json = NULL, *records = NULL;
    size_t size = 0;
    FILE *stream = open_memstream(&records, &size);
    if (!stream)
        return PyErr_NoMemory();
    options.tested = with_rows ? write_tested : NULL;
    options.user = stream;
    bool succeeded = CALL(call, fsp_evaluate, specs, count, data, &options, &json);
    bool failed_write = ferror(stream);
    if (fclose(stream) != 0 || failed_write) {
        succeeded = false;
        PyErr_NoMemory();
    }
    PyObject *text = wrap_json(succeeded, json);
    PyObject *result =
        text ? Py_BuildValue("NN", text, PyByteArray_FromStringAndSize(records, (Py_ssize_t)size))
             : NULL;
    free(records);
    return result;
}

FUNCTION(evaluate)
{
    library_call call = {0};
    PyObject *pipelines, *names;
    const fsp_data *data;
    fsp_evaluate_options options = {0};
    int test_candidates, with_rows;
    if (!PyArg_ParseTuple(arguments, "iKO!OO&O&O&znnpndp", &call.threads, &call.seed, &PyTuple_Type,
                          &pipelines, &names, to_data, &data, to_search, &options.search,
                          to_optional_data, &options.test, &options.split, &options.repeats,
                          &options.shuffles, &test_candidates, &options.strangers,
                          &options.false_accept, &with_rows))
        return NULL;
    options.test_candidates = test_candidates;
    size_t count = (size_t)PyTuple_Size(pipelines), read = 0, named = 0;
    const fsp_spec **specs = (const fsp_spec **)PyMem_Calloc(count, sizeof(void *));
    if (!specs)
        return PyErr_NoMemory();
    while (read < count &&
           to_spec(PyTuple_GetItem(pipelines, (Py_ssize_t)read), (void *)&specs[read]))
        read++;
    PyObject *kept = read == count ? PyList_New(0) : NULL, *result = NULL;
    if (kept && borrow_texts(kept, names, &options.names, &named))
        result = options.names && named != count
                     ? PyErr_Format(PyExc_ValueError, "each pipeline needs one name")
                     : run_evaluation(&call, specs, count, data, options, with_rows);
    Py_XDECREF(kept);
    PyMem_Free((void *)specs);
    return result;
}

/* A false-accept rate of 0 means the model's own. */
static fsp_status judge(fsp_context *context, const fsp_model *model, double false_accept,
                        const char *claim, const fsp_data *data, fsp_prediction *predictions,
                        double *scores)
{
    fsp_model *changed = NULL;
    fsp_status status =
        false_accept != 0 ? fsp_faces_at_rate(context, model, false_accept, &changed) : FSP_OK;
    model = changed ? changed : model;
    if (status == FSP_OK)
        status = claim ? fsp_faces_verify(context, model, claim, data, predictions)
                       : fsp_model_predict(context, model, data, predictions, scores);
    fsp_model_free(changed);
    return status;
}

FUNCTION(predict)
{
    library_call call = {0};
    const fsp_model *model;
    const fsp_data *data;
    int scored;
    double false_accept = 0;
    const char *claim = NULL;
    if (!PyArg_ParseTuple(arguments, "iO&O&p|dz", &call.threads, to_model, &model, to_data, &data,
                          &scored, &false_accept, &claim))
        return NULL;
    size_t rows = fsp_data_table(data).rows;
    size_t score_bytes = scored && !claim ? rows * fsp_model_classes(model) * sizeof(double) : 0;
    PyObject *found =
        PyByteArray_FromStringAndSize(NULL, (Py_ssize_t)(rows * sizeof(fsp_prediction)));
    PyObject *scores = found ? PyByteArray_FromStringAndSize(NULL, (Py_ssize_t)score_bytes) : NULL;
    PyObject *result = Py_BuildValue("NN", found, scores);
    if (!result)
        return NULL;
    fsp_prediction *predictions = (fsp_prediction *)PyByteArray_AsString(found);
    double *values = score_bytes ? (double *)PyByteArray_AsString(scores) : NULL;
    if (!CALL(&call, judge, model, false_accept, claim, data, predictions, values))
        Py_CLEAR(result);
    return result;
}

FUNCTION(classify)
{
    library_call call = {0};
    const fsp_model *model;
    const fsp_data *data;
    if (!PyArg_ParseTuple(arguments, "iO&O&", &call.threads, to_model, &model, to_data, &data))
        return NULL;
    size_t rows = fsp_data_table(data).rows;
    PyObject *labels = PyByteArray_FromStringAndSize(NULL, (Py_ssize_t)(rows * sizeof(int32_t)));
    if (labels &&
        !CALL(&call, fsp_model_classify, model, data, (int32_t *)PyByteArray_AsString(labels)))
        Py_CLEAR(labels);
    return labels;
}

FUNCTION(margins)
{
    library_call call = {0};
    const fsp_model *model;
    const fsp_data *data;
    if (!PyArg_ParseTuple(arguments, "iO&O&", &call.threads, to_model, &model, to_data, &data))
        return NULL;
    size_t count = fsp_data_table(data).rows * fsp_model_classes(model);
    PyObject *found = PyByteArray_FromStringAndSize(NULL, (Py_ssize_t)(count * sizeof(double)));
    if (found &&
        !CALL(&call, fsp_model_margins, model, data, (double *)PyByteArray_AsString(found)))
        Py_CLEAR(found);
    return found;
}

FUNCTION(transform)
{
    library_call call = {0};
    const fsp_model *model;
    const fsp_data *data;
    int named;
    if (!PyArg_ParseTuple(arguments, "iO&O&p", &call.threads, to_model, &model, to_data, &data,
                          &named))
        return NULL;
    fsp_data *output = NULL;
    bool succeeded = CALL(&call, fsp_model_transform, model, data, &output);
    PyObject *owner = wrap_data(succeeded, output, NULL); /* only its own values are used later */
    if (!owner)
        return NULL;
    fsp_table table = fsp_data_table(output);
    PyObject *result =
        Py_BuildValue("NN", wrap_values(owner, &table, true),
                      wrap_names(named ? table.feature_names : NULL, table.features));
    Py_DECREF(owner);
    return result;
}

static PyObject *report(PyObject *arguments,
                        fsp_status (*write)(fsp_context *, const fsp_model *, char **))
{
    library_call call = {0};
    const fsp_model *model;
    if (!PyArg_ParseTuple(arguments, "O&", to_model, &model))
        return NULL;
    char *json = NULL;
    bool succeeded = CALL(&call, write, model, &json);
    return wrap_json(succeeded, json);
}

FUNCTION(describe)
{
    return report(arguments, fsp_model_describe);
}

FUNCTION(faces_describe)
{
    return report(arguments, fsp_faces_describe);
}

FUNCTION(selection)
{
    return report(arguments, fsp_model_selection);
}

FUNCTION(importances)
{
    library_call call = {0};
    const fsp_model *model;
    if (!PyArg_ParseTuple(arguments, "O&", to_model, &model))
        return NULL;
    size_t count = fsp_model_features(model);
    PyObject *found = PyByteArray_FromStringAndSize(NULL, (Py_ssize_t)(count * sizeof(double)));
    if (found && !CALL(&call, fsp_model_importances, model, (double *)PyByteArray_AsString(found)))
        Py_CLEAR(found);
    return found;
}

FUNCTION(coefficients)
{
    library_call call = {0};
    const fsp_model *model;
    if (!PyArg_ParseTuple(arguments, "O&", to_model, &model))
        return NULL;
    fsp_data *table = NULL;
    bool succeeded = CALL(&call, fsp_model_coefficients, model, &table);
    return wrap_data(succeeded, table, NULL);
}

FUNCTION(array)
{
    const fsp_model *model;
    size_t stage, index;
    if (!PyArg_ParseTuple(arguments, "O&nn", to_model, &model, &stage, &index))
        return NULL;
    fsp_array found = fsp_model_array(model, stage, index);
    if (!found.name)
        return Py_NewRef(Py_None);
    PyObject *values = wrap_memory(PyTuple_GetItem(arguments, 0), found.values, found.bytes, false);
    return Py_BuildValue("sNsn(nn)", found.name, values, found.type, found.dimensions, found.rows,
                         found.columns);
}

FUNCTION(save)
{
    library_call call = {0};
    const fsp_model *model;
    const char *path;
    if (!PyArg_ParseTuple(arguments, "O&y", to_model, &model, &path))
        return NULL;
    return CALL(&call, fsp_model_save, model, path) ? Py_NewRef(Py_None) : NULL;
}

FUNCTION(load)
{
    library_call call = {0};
    const char *path;
    if (!PyArg_ParseTuple(arguments, "y", &path))
        return NULL;
    fsp_model *model = NULL;
    bool succeeded = CALL(&call, fsp_model_load, path, &model);
    return wrap_model(succeeded, model);
}

FUNCTION(to_bytes)
{
    library_call call = {0};
    const fsp_model *model;
    if (!PyArg_ParseTuple(arguments, "O&", to_model, &model))
        return NULL;
    char *bytes = NULL;
    size_t size;
    bool succeeded = CALL(&call, fsp_model_to_bytes, model, &bytes, &size);
    PyObject *result = succeeded ? PyBytes_FromStringAndSize(bytes, (Py_ssize_t)size) : NULL;
    fsp_text_free(bytes);
    return result;
}

FUNCTION(from_bytes)
{
    library_call call = {0};
    const char *bytes;
    size_t size;
    if (!PyArg_ParseTuple(arguments, "y#", &bytes, &size))
        return NULL;
    fsp_model *model = NULL;
    bool succeeded = CALL(&call, fsp_model_from_bytes, bytes, size, &model);
    return wrap_model(succeeded, model);
}

PyMethodDef model_functions[] = {ENTRY(stages),      ENTRY(parse),          ENTRY(fit),
                                 ENTRY(faces_fit),   ENTRY(faces_change),   ENTRY(evaluate),
                                 ENTRY(predict),     ENTRY(classify),       ENTRY(transform),
                                 ENTRY(describe),    ENTRY(selection),      ENTRY(array),
                                 ENTRY(save),        ENTRY(load),           ENTRY(to_bytes),
                                 ENTRY(from_bytes),  ENTRY(faces_describe), ENTRY(margins),
                                 ENTRY(importances), ENTRY(coefficients),   {0}};
