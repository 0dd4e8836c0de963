#include "call.h"
#include "functions.h"

typedef struct cluster_request {
    const fsp_data *faces;
    fsp_cluster_options options;
    PyObject *crops, *report; /* paths as bytes, or None */
} cluster_request;

static bool fill(library_call *call, const cluster_request *request, int32_t *clusters)
{
    const char *folder = NULL, *page = NULL;
    if ((request->crops != Py_None && !PyArg_Parse(request->crops, "y", &folder)) ||
        (request->report != Py_None && !PyArg_Parse(request->report, "y", &page)))
        return false;
    const fsp_data *faces = request->faces;
    library_call saving = *call, reporting = *call;
    return CALL(call, fsp_faces_cluster, faces, &request->options, clusters, NULL) &&
           (!folder || CALL(&saving, fsp_clusters_save_crops, faces, clusters, folder)) &&
           (!page ||
            CALL(&reporting, fsp_report_clusters, faces, clusters, "Faces by person", page));
}

FUNCTION(cluster)
{
    library_call call = {0};
    cluster_request request = {0};
    if (!PyArg_ParseTuple(arguments, "iO&dOO", &call.threads, to_data, &request.faces,
                          &request.options.threshold, &request.crops, &request.report))
        return NULL;
    size_t size = fsp_data_table(request.faces).rows * sizeof(int32_t);
    PyObject *clusters = PyByteArray_FromStringAndSize(NULL, (Py_ssize_t)size);
    if (clusters && !fill(&call, &request, (int32_t *)(void *)PyByteArray_AsString(clusters)))
        Py_CLEAR(clusters);
    return clusters;
}

FUNCTION(data_load_vectors)
{
    library_call call = {0};
    const char *path;
    if (!PyArg_ParseTuple(arguments, "iy", &call.threads, &path))
        return NULL;
    fsp_data *data = NULL;
    bool succeeded = CALL(&call, fsp_data_load_vectors, path, NULL, &data);
    return wrap_data(succeeded, data, NULL);
}

PyMethodDef cluster_functions[] = {ENTRY(cluster), ENTRY(data_load_vectors), {0}};
