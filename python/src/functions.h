/* The module's functions, which _native.pyi describes. */
#pragma once

#include "objects.h"

#define FUNCTION(name) static PyObject *name(PyObject *Py_UNUSED(module), PyObject *arguments)
#define ENTRY(name)                                                                                \
    {                                                                                              \
#name, name, METH_VARARGS, NULL                                                            \
    }

extern PyMethodDef data_functions[], model_functions[], network_functions[], cluster_functions[],
    frame_functions[];
