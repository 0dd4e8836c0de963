#include "functions.h"

PyMODINIT_FUNC PyInit__native(void);

PyMODINIT_FUNC PyInit__native(void)
{
    static PyModuleDef definition = {PyModuleDef_HEAD_INIT, .m_name = "facespace._native",
                                     .m_size = -1, .m_methods = data_functions};
    PyObject *module = PyModule_Create(&definition);
    if (module && (PyModule_AddFunctions(module, model_functions) != 0 ||
                   PyModule_AddFunctions(module, network_functions) != 0 ||
                   PyModule_AddFunctions(module, cluster_functions) != 0 ||
                   PyModule_AddFunctions(module, frame_functions) != 0 ||
                   PyModule_AddStringConstant(module, "version", fsp_version()) != 0 ||
                   !objects_prepare() || !calls_prepare(module)))
        Py_CLEAR(module);
    return module;
}
