/* One call into the library, made without the GIL. */
#pragma once

#include <Python.h>

#include "facespace.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

typedef struct library_call {
    int threads; /* the caller may set these two */
    unsigned long long seed;

    fsp_context *context;
    PyThreadState *python;
    FILE *warnings; /* messages, each ended by a zero; opened by the first */
    char *warning_text;
    size_t warning_size;
    double next_check;        /* when to run Python's signal handlers */
    bool raised;              /* one of them has set an exception */
    bool may_watch, watching; /* for SIGINT, on behalf of the other threads */
} library_call;

/* Adds FacespaceWarning to the module. Like all here, returns false with an exception set. */
bool calls_prepare(PyObject *module);
bool call_begin(library_call *call);
bool call_end(library_call *call, fsp_status status);

/* Whether function(context, ...) succeeded. The arguments are evaluated without the GIL. */
#define CALL(call, function, ...)                                                                  \
    (call_begin(call) && call_end(call, function((call)->context, __VA_ARGS__)))
