/* Python runs signal handlers on its main thread, with the GIL. So when that thread polls, it takes
 * the GIL now and then to run them. But it may also be waiting for the library's other threads,
 * which never take the GIL: they learn of Ctrl-C from a handler put before Python's own. */
#include "call.h"

#include <pthread.h>
#include <signal.h>
#include <stdatomic.h>
#include <time.h>

static const double seconds_between_checks = 0.1;

static PyObject *warning_class, *in_pythons_words, *get_handler, *default_handler;
static unsigned long main_thread;
static struct sigaction pythons_action;
static atomic_bool interrupted;

static void note_interrupt(int number)
{
    atomic_store(&interrupted, true);
    pythons_action.sa_handler(number);
}

static bool watch_interrupts(void)
{
    struct sigaction action;
    sigaction(SIGINT, NULL, &action);
    if (action.sa_flags & SA_SIGINFO || action.sa_handler == SIG_DFL ||
        action.sa_handler == SIG_IGN || action.sa_handler == note_interrupt)
        return false;
    pythons_action = action;
    action.sa_handler = note_interrupt;
    return sigaction(SIGINT, &action, NULL) == 0;
}

static void run_handlers_if_due(library_call *call)
{
    struct timespec time;
    clock_gettime(CLOCK_MONOTONIC_COARSE, &time);
    double now = (double)time.tv_sec + (double)time.tv_nsec * 1e-9;
    if (call->next_check > now)
        return;
    if (call->next_check > 0) {
        PyEval_RestoreThread(call->python);
        call->raised = PyErr_CheckSignals() != 0;
        call->python = PyEval_SaveThread();
    }
    call->next_check = now + seconds_between_checks;
}

static bool is_cancelled(void *user)
{
    library_call *call = user;
    if (call->raised || (call->watching && atomic_load(&interrupted)))
        return true;
    if (PyThread_get_thread_ident() == main_thread) {
        run_handlers_if_due(call);
    } else if (call->may_watch) {
        call->may_watch = false;
        call->watching = watch_interrupts();
    }
    return call->raised;
}

static void keep_warning(void *user, const char *message)
{
    library_call *call = user;
    if (!call->warnings)
        call->warnings = open_memstream(&call->warning_text, &call->warning_size);
    if (call->warnings)
        fwrite(message, 1, strlen(message) + 1, call->warnings);
}

bool call_begin(library_call *call)
{
    fsp_callbacks callbacks = {.warning = keep_warning, .user = call};
    if (PyThread_get_thread_ident() == main_thread) {
        PyObject *handler = PyObject_CallFunction(get_handler, "i", SIGINT);
        if (!handler)
            return false;
        call->may_watch = handler == default_handler; /* another might not mean to stop */
        Py_DECREF(handler);
        callbacks.cancelled = is_cancelled;
    }
    call->context = fsp_context_new();
    if (!call->context) {
        PyErr_NoMemory();
        return false;
    }
    fsp_context_set_threads(call->context, call->threads);
    fsp_context_set_seed(call->context, call->seed);
    fsp_context_set_callbacks(call->context, &callbacks);
    call->python = PyEval_SaveThread();
    return true;
}

/* NULL with an exception set. */
static PyObject *translated(const char *message)
{
    return PyObject_CallFunction(in_pythons_words, "N", PyUnicode_FromFormat("%s", message));
}

static void issue_warnings(library_call *call)
{
    enum { USERS_FRAME = 2 };
    fclose(call->warnings);
    for (size_t at = 0; at < call->warning_size && !PyErr_Occurred();
         at += strlen(call->warning_text + at) + 1) {
        PyObject *message = translated(call->warning_text + at);
        if (message)
            PyErr_WarnFormat(warning_class, USERS_FRAME, "%U", message);
        Py_XDECREF(message);
    }
    free(call->warning_text);
}

static PyObject *exception_for(fsp_status status)
{
    switch (status) {
    case FSP_ERROR_FILE:
        return PyExc_OSError;
    case FSP_ERROR_MEMORY:
        return PyExc_MemoryError;
    case FSP_ERROR_NUMERIC:
        return PyExc_ArithmeticError;
    case FSP_CANCELLED:
        return PyExc_KeyboardInterrupt;
    default:
        return PyExc_ValueError;
    }
}

bool call_end(library_call *call, fsp_status status)
{
    if (call->watching) {
        sigaction(SIGINT, &pythons_action, NULL);
        atomic_store(&interrupted, false);
    }
    PyEval_RestoreThread(call->python);
    if (status == FSP_CANCELLED && !call->raised)
        PyErr_CheckSignals();
    if (call->warnings)
        issue_warnings(call);
    if (status != FSP_OK && !PyErr_Occurred()) {
        PyObject *message = translated(fsp_context_message(call->context));
        if (message)
            PyErr_SetObject(exception_for(status), message);
        Py_XDECREF(message);
    }
    fsp_context_free(call->context);
    return !PyErr_Occurred();
}

static void become_main_thread(void)
{
    main_thread = PyThread_get_thread_ident();
}

static PyObject *imported(const char *module_name, const char *name)
{
    PyObject *module = PyImport_ImportModule(module_name);
    PyObject *member = module ? PyObject_GetAttrString(module, name) : NULL;
    Py_XDECREF(module);
    return member;
}

static bool find_main_thread(void)
{
    PyObject *find = imported("threading", "main_thread");
    PyObject *thread = find ? PyObject_CallNoArgs(find) : NULL;
    PyObject *identity = thread ? PyObject_GetAttrString(thread, "ident") : NULL;
    if (identity)
        main_thread = PyLong_AsUnsignedLong(identity);
    Py_XDECREF(identity);
    Py_XDECREF(thread);
    Py_XDECREF(find);
    return !PyErr_Occurred();
}

bool calls_prepare(PyObject *module)
{
    pthread_atfork(NULL, NULL, become_main_thread);
    /* signal.getsignal wraps this one, and takes longer than a small prediction. */
    get_handler = imported("_signal", "getsignal");
    default_handler = get_handler ? imported("signal", "default_int_handler") : NULL;
    in_pythons_words = default_handler ? imported("facespace._messages", "in_pythons_words") : NULL;
    if (!in_pythons_words || !find_main_thread())
        return false;
    warning_class = PyErr_NewExceptionWithDoc(
        "facespace.FacespaceWarning", "A warning from the library.", PyExc_UserWarning, NULL);
    return PyModule_AddObjectRef(module, "FacespaceWarning", warning_class) == 0;
}
