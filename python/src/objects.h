/* Between Python's objects and the library's. Failures leave an exception set. */
#pragma once

#include "call.h"

bool objects_prepare(void);

/* Each owns its argument, and only frees it if the call that made it has not `succeeded`. */
PyObject *wrap_spec(bool succeeded, fsp_spec *spec);
PyObject *wrap_model(bool succeeded, fsp_model *model);
PyObject *wrap_json(bool succeeded, char *json);
/* `borrowed`, unless NULL, lives as long as the data. */
PyObject *wrap_data(bool succeeded, fsp_data *data, PyObject *borrowed);

/* Converters for "O&". None gives NULL in those that are optional. */
int to_spec(PyObject *object, void *spec);
int to_model(PyObject *object, void *model);
int to_data(PyObject *object, void *data);
int to_optional_data(PyObject *object, void *data);

/* Memory as a buffer that keeps its owner alive; None if there is none. */
PyObject *wrap_memory(PyObject *owner, const void *memory, size_t size, bool writable);
/* Likewise a table's values, their format, its row starts, its columns and (rows, features). */
PyObject *wrap_values(PyObject *owner, const fsp_table *table, bool writable);
/* A list of texts; None if there are none. */
PyObject *wrap_names(const char *const *names, size_t count);
PyObject *wrap_text(const char *text);

/* These borrow from `object` for as long as the list `kept` lives. None gives NULL. */
/* `count` contiguous values of the struct module's `format`. */
bool borrow_values(PyObject *kept, PyObject *object, const char *format, size_t count,
                   const char *what, const void **values);
/* A tuple of str, or of bytes for paths. */
bool borrow_texts(PyObject *kept, PyObject *object, const char *const **texts, size_t *count);
/* A tuple of what Column is in _columns.py, for a frame whose rows are set. */
bool borrow_columns(PyObject *kept, PyObject *object, fsp_frame *frame);
/* What for_library in _photos.py gives; not None. */
bool borrow_photos(PyObject *kept, PyObject *object, const fsp_photo **photos, size_t *count);
