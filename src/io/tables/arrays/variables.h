/* Files of named arrays: which array holds the samples, and which the labels. Whatever the format,
 * an array is described as a MATLAB variable, with its first index varying fastest. */
#pragma once

#include "io/tables/formats.h"

#include <matio.h>

typedef struct unread_variable {
    const char *name;
    const char *cause;  /* and its remedy */
    bool may_be_labels; /* whatever its name */
} unread_variable;

typedef struct variable_set {
    matvar_t **variables;
    size_t count;
    unread_variable *unread;
    size_t unread_count;
    bool stacks_end_in_samples; /* a stack of images is h x w x n, not n x h x w */
    void *source;
    fsp_status (*read_contents)(fsp_run *run, void *source, matvar_t *variable);
    /* Optional: a sparse matrix that the file spreads over several arrays, and how it gives data
     * whose sizes are set its values. */
    const matvar_t *assembled;
    fsp_status (*take_assembled)(fsp_run *run, const struct variable_set *file,
                                 bool samples_in_columns, fsp_data *data);
} variable_set;

/* A stack also gives the data its width and height; the pixels keep their order. */
FSP_MUST_USE fsp_status variables_read(fsp_run *run, const table_request *request,
                                       variable_set *file, fsp_data *data);
