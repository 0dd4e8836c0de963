/* Streams of frames. */
#include "functions.h"

static const char frames_name[] = "facespace.frames";

static void release_frames(PyObject *capsule)
{
    fsp_frames_free(PyCapsule_GetPointer(capsule, frames_name));
    Py_DecRef(PyCapsule_GetContext(capsule));
}

static int to_frames(PyObject *object, void *frames)
{
    return (*(fsp_frames **)frames = PyCapsule_GetPointer(object, frames_name)) != NULL;
}

FUNCTION(frames_new)
{
    library_call call = {0};
    const fsp_model *model;
    int detect;
    if (!PyArg_ParseTuple(arguments, "iO&i", &call.threads, to_model, &model, &detect))
        return NULL;
    fsp_load_options options = {.detect = (fsp_detection)detect};
    fsp_frames *frames = NULL;
    bool succeeded = CALL(&call, fsp_frames_new, model, &options, &frames);
    PyObject *capsule = succeeded ? PyCapsule_New(frames, frames_name, release_frames) : NULL;
    if (capsule)
        PyCapsule_SetContext(capsule, Py_NewRef(PyTuple_GetItem(arguments, 1)));
    else
        fsp_frames_free(frames);
    return capsule;
}

FUNCTION(frames_feed)
{
    library_call call = {0};
    fsp_frames *frames;
    Py_buffer bytes;
    if (!PyArg_ParseTuple(arguments, "O&y*", to_frames, &frames, &bytes))
        return NULL;
    bool succeeded = CALL(&call, fsp_frames_feed, frames, bytes.buf, (size_t)bytes.len);
    PyBuffer_Release(&bytes);
    return succeeded ? Py_NewRef(Py_None) : NULL;
}

FUNCTION(frames_next)
{
    library_call call = {0};
    fsp_frames *frames;
    if (!PyArg_ParseTuple(arguments, "iO&", &call.threads, to_frames, &frames))
        return NULL;
    fsp_data *data = NULL;
    bool succeeded = CALL(&call, fsp_frames_next, frames, &data);
    return succeeded && !data ? Py_NewRef(Py_None) : wrap_data(succeeded, data, NULL);
}

PyMethodDef frame_functions[] = {ENTRY(frames_new), ENTRY(frames_feed), ENTRY(frames_next), {0}};
