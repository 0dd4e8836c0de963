#include "call.h"
#include "functions.h"

static PyObject *networks(PyObject *Py_UNUSED(module), PyObject *Py_UNUSED(arguments))
{
    library_call call = {0};
    char *json = NULL;
    bool succeeded = CALL(&call, fsp_networks_describe, &json);
    return wrap_json(succeeded, json);
}

static PyObject *get_networks(PyObject *Py_UNUSED(module), PyObject *Py_UNUSED(arguments))
{
    library_call call = {0};
    if (!call_begin(&call) || !call_end(&call, fsp_networks_get(call.context)))
        return NULL;
    return Py_NewRef(Py_None);
}

PyMethodDef network_functions[] = {ENTRY(networks), ENTRY(get_networks), {0}};
