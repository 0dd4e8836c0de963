#include "objects.h"

static const char spec_name[] = "facespace.spec", model_name[] = "facespace.model",
                  data_name[] = "facespace.data";

static void release_spec(PyObject *capsule)
{
    fsp_spec_free(PyCapsule_GetPointer(capsule, spec_name));
}

static void release_model(PyObject *capsule)
{
    fsp_model_free(PyCapsule_GetPointer(capsule, model_name));
}

static void release_data(PyObject *capsule)
{
    fsp_data_free(PyCapsule_GetPointer(capsule, data_name));
    Py_DecRef(PyCapsule_GetContext(capsule));
}

PyObject *wrap_spec(bool succeeded, fsp_spec *spec)
{
    PyObject *capsule = succeeded ? PyCapsule_New(spec, spec_name, release_spec) : NULL;
    if (!capsule)
        fsp_spec_free(spec);
    return capsule;
}

PyObject *wrap_model(bool succeeded, fsp_model *model)
{
    PyObject *capsule = succeeded ? PyCapsule_New(model, model_name, release_model) : NULL;
    if (!capsule)
        fsp_model_free(model);
    return capsule;
}

PyObject *wrap_data(bool succeeded, fsp_data *data, PyObject *borrowed)
{
    PyObject *capsule = succeeded ? PyCapsule_New(data, data_name, release_data) : NULL;
    if (capsule)
        PyCapsule_SetContext(capsule, Py_XNewRef(borrowed));
    else
        fsp_data_free(data);
    return capsule;
}

PyObject *wrap_json(bool succeeded, char *json)
{
    PyObject *text = succeeded ? wrap_text(json) : NULL;
    fsp_text_free(json);
    return text;
}

int to_spec(PyObject *object, void *spec)
{
    return (*(fsp_spec **)spec = PyCapsule_GetPointer(object, spec_name)) != NULL;
}

int to_model(PyObject *object, void *model)
{
    return (*(fsp_model **)model = PyCapsule_GetPointer(object, model_name)) != NULL;
}

int to_data(PyObject *object, void *data)
{
    return (*(fsp_data **)data = PyCapsule_GetPointer(object, data_name)) != NULL;
}

int to_optional_data(PyObject *object, void *data)
{
    *(fsp_data **)data = NULL;
    return object == Py_None || to_data(object, data);
}

typedef struct memory_object {
    PyObject base;
    PyObject *owner;
    void *start;
    Py_ssize_t size;
    bool writable;
} memory_object;

static PyTypeObject *memory_type;

static int lend_memory(PyObject *self, Py_buffer *view, int flags)
{
    const memory_object *memory = (memory_object *)self;
    return PyBuffer_FillInfo(view, self, memory->start, memory->size, !memory->writable, flags);
}

static void release_memory(PyObject *self)
{
    Py_DecRef(((memory_object *)self)->owner);
    PyObject_Free(self);
    Py_DecRef((PyObject *)memory_type);
}

bool objects_prepare(void)
{
    PyType_Slot slots[] = {{Py_bf_getbuffer, lend_memory}, {Py_tp_dealloc, release_memory}, {0}};
    PyType_Spec spec = {"facespace._native.Memory", sizeof(memory_object), 0,
                        Py_TPFLAGS_DEFAULT | Py_TPFLAGS_DISALLOW_INSTANTIATION, slots};
    memory_type = (PyTypeObject *)PyType_FromSpec(&spec);
    return memory_type != NULL;
}

PyObject *wrap_memory(PyObject *owner, const void *memory, size_t size, bool writable)
{
    if (!memory)
        return Py_NewRef(Py_None);
    memory_object *object = PyObject_New(memory_object, memory_type);
    if (object)
        *object = (memory_object){object->base, Py_NewRef(owner), (void *)memory, (Py_ssize_t)size,
                                  writable};
    return (PyObject *)object;
}

PyObject *wrap_values(PyObject *owner, const fsp_table *table, bool writable)
{
    size_t count =
        table->row_starts ? (size_t)table->row_starts[table->rows] : table->rows * table->features;
    PyObject *values =
        table->reals    ? wrap_memory(owner, table->reals, count * sizeof(double), writable)
        : table->floats ? wrap_memory(owner, table->floats, count * sizeof(float), writable)
                        : wrap_memory(owner, table->bytes, count, writable);
    return Py_BuildValue(
        "(NsNN(nn))", values,
        table->reals    ? "d"
        : table->floats ? "f"
                        : "B",
        wrap_memory(owner, table->row_starts, (table->rows + 1) * sizeof(int64_t), writable),
        wrap_memory(owner, table->columns, count * sizeof(int32_t), writable), table->rows,
        table->features);
}

PyObject *wrap_text(const char *text)
{
    return PyUnicode_DecodeUTF8(text, (Py_ssize_t)strlen(text), "surrogateescape");
}

PyObject *wrap_names(const char *const *names, size_t count)
{
    PyObject *list = names ? PyList_New((Py_ssize_t)count) : Py_NewRef(Py_None);
    for (size_t i = 0; names && list && i < count; i++) {
        PyObject *name = wrap_text(names[i]);
        if (!name || PyList_SetItem(list, (Py_ssize_t)i, name) != 0)
            Py_CLEAR(list);
    }
    return list;
}

/* Hands a new reference, which may be NULL, over to the list. */
static bool keep(PyObject *kept, PyObject *object)
{
    bool added = object && PyList_Append(kept, object) == 0;
    Py_XDECREF(object);
    return added;
}

bool borrow_values(PyObject *kept, PyObject *object, const char *format, size_t count,
                   const char *what, const void **values)
{
    *values = NULL;
    if (object == Py_None)
        return true;
    PyObject *holder = PyMemoryView_FromObject(object);
    Py_buffer view;
    if (!keep(kept, holder) ||
        PyObject_GetBuffer(holder, &view, PyBUF_C_CONTIGUOUS | PyBUF_FORMAT) != 0)
        return false;
    /* A format may spell out the machine's own byte order, as those of MATLAB files' arrays do. */
    bool spells_order = strspn(view.format, PY_LITTLE_ENDIAN ? "@=<" : "@=>!") > 0;
    if (strcmp(view.format + spells_order, format) != 0)
        PyErr_Format(PyExc_TypeError, "%s must have format '%s'", what, format);
    else if ((size_t)(view.len / view.itemsize) != count)
        PyErr_Format(PyExc_ValueError, "there are %zd %s, but %zu are needed",
                     view.len / view.itemsize, what, count);
    *values = view.buf;
    PyBuffer_Release(&view);
    return !PyErr_Occurred();
}

/* Keeps the tuple, and gives `size` bytes for each of its items. */
static void *room_for_items(PyObject *kept, PyObject *tuple, size_t size, size_t *count)
{
    Py_ssize_t items = PyTuple_Size(tuple);
    if (items < 0 || !keep(kept, Py_NewRef(tuple)))
        return NULL;
    *count = (size_t)items;
    PyObject *storage = PyByteArray_FromStringAndSize(NULL, items * (Py_ssize_t)size);
    return keep(kept, storage) ? PyByteArray_AsString(storage) : NULL;
}

bool borrow_texts(PyObject *kept, PyObject *object, const char *const **texts, size_t *count)
{
    *texts = NULL;
    *count = 0;
    if (object == Py_None)
        return true;
    const char **pointers = (const char **)room_for_items(kept, object, sizeof *pointers, count);
    for (size_t i = 0; pointers && i < *count; i++) {
        PyObject *text = PyTuple_GetItem(object, (Py_ssize_t)i);
        if (!PyArg_Parse(text, PyBytes_Check(text) ? "y" : "s", &pointers[i]))
            return false;
    }
    *texts = pointers;
    return pointers != NULL;
}

static bool borrow_column(PyObject *kept, PyObject *tuple, size_t rows, fsp_column *column)
{
    PyObject *numbers, *codes, *levels;
    int category;
    *column = (fsp_column){0};
    if (!PyArg_Parse(tuple, "(zOOOp)", &column->name, &numbers, &codes, &levels, &category))
        return false;
    column->category = category;
    return borrow_values(kept, numbers, "d", rows, "numbers", (const void **)&column->numbers) &&
           borrow_values(kept, codes, "i", rows, "codes", (const void **)&column->codes) &&
           borrow_texts(kept, levels, &column->levels.names, &column->levels.count);
}

bool borrow_columns(PyObject *kept, PyObject *object, fsp_frame *frame)
{
    fsp_column *columns = room_for_items(kept, object, sizeof *columns, &frame->column_count);
    for (size_t j = 0; columns && j < frame->column_count; j++)
        if (!borrow_column(kept, PyTuple_GetItem(object, (Py_ssize_t)j), frame->rows, &columns[j]))
            return false;
    frame->columns = columns;
    return columns != NULL;
}

static bool borrow_photo(PyObject *kept, PyObject *tuple, fsp_photo *photo)
{
    PyObject *content;
    int format;
    if (!PyArg_Parse(tuple, "(yzOi(nn))", &photo->path, &photo->label, &content, &format,
                     &photo->height, &photo->width))
        return false;
    photo->format = (fsp_photo_format)format;
    if (content == Py_None)
        return true;
    PyObject *holder = PyMemoryView_FromObject(content);
    Py_buffer view;
    if (!keep(kept, holder) || PyObject_GetBuffer(holder, &view, PyBUF_C_CONTIGUOUS) != 0)
        return false;
    photo->bytes = view.buf;
    photo->size = (size_t)view.len;
    PyBuffer_Release(&view);
    return true;
}

bool borrow_photos(PyObject *kept, PyObject *object, const fsp_photo **photos, size_t *count)
{
    fsp_photo *filled = room_for_items(kept, object, sizeof *filled, count);
    for (size_t i = 0; filled && i < *count; i++) {
        filled[i] = (fsp_photo){0};
        if (!borrow_photo(kept, PyTuple_GetItem(object, (Py_ssize_t)i), &filled[i]))
            return false;
    }
    *photos = filled;
    return filled != NULL;
}
