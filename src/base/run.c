#include "base/run.h"

#include "base/random.h"

#include <math.h>
#include <omp.h>
#include <pthread.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>

enum { MOST_WARNINGS = 32, MOST_THREADS = 1024 };

struct fsp_context {
    int threads;
    uint64_t seed;
    fsp_callbacks callbacks;
    fsp_sharing sharing;
    char message[MESSAGE_SIZE];

    /* The call in hand. The lock guards these and the callbacks. */
    pthread_mutex_t lock;
    const char *task;
    double done;
    uint64_t warned[MOST_WARNINGS];
    size_t warnings;
    int callers_threads; /* BLAS takes its thread count from OpenMP's, which is the caller's too */
};

const char *fsp_version(void)
{
    return FSP_VERSION;
}

void fsp_text_free(char *text)
{
    free(text);
}

fsp_context *fsp_context_new(void)
{
    fsp_context *context = calloc(1, sizeof *context);
    if (context)
        pthread_mutex_init(&context->lock, NULL);
    return context;
}

void fsp_context_free(fsp_context *context)
{
    if (context)
        pthread_mutex_destroy(&context->lock);
    free(context);
}

void fsp_context_set_threads(fsp_context *context, int threads)
{
    context->threads = threads < MOST_THREADS ? threads : MOST_THREADS;
}

void fsp_context_set_seed(fsp_context *context, uint64_t seed)
{
    context->seed = seed;
}

void fsp_context_set_callbacks(fsp_context *context, const fsp_callbacks *callbacks)
{
    context->callbacks = callbacks ? *callbacks : (fsp_callbacks){0};
}

void fsp_context_set_sharing(fsp_context *context, const fsp_sharing *sharing)
{
    context->sharing = sharing ? *sharing : (fsp_sharing){0};
}

const fsp_sharing *run_sharing(const fsp_run *run)
{
    return run->context->sharing.begin ? &run->context->sharing : NULL;
}

const char *fsp_context_message(const fsp_context *context)
{
    return context->message;
}

fsp_run run_begin(fsp_context *context, const char *task)
{
    context->task = task;
    context->done = 0;
    context->warnings = 0;
    context->callers_threads = omp_get_max_threads();
    return (fsp_run){
        .context = context,
        .threads = context->threads > 0 ? context->threads : context->callers_threads,
        .seed = context->seed,
        .progress = {.size = 1},
    };
}

fsp_status run_end(fsp_run *run, fsp_status status)
{
    arena_free(&run->scratch);
    omp_set_num_threads(run->context->callers_threads);
    snprintf(run->context->message, MESSAGE_SIZE, "%s", status == FSP_OK ? "" : run->message);
    return status;
}

void run_set_message(fsp_run *run, const char *format, ...)
{
    char message[MESSAGE_SIZE]; /* the arguments may include the old message */
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(message, sizeof message, format, arguments);
    va_end(arguments);
    memcpy(run->message, message, strlen(message) + 1);
}

/* The same warning from every fold of every trial would bury the results. */
static bool is_new_warning(fsp_context *context, const char *message)
{
    uint64_t hash = hash_bytes(message, strlen(message));
    for (size_t i = 0; i < context->warnings; i++)
        if (context->warned[i] == hash)
            return false;
    if (context->warnings == MOST_WARNINGS)
        return false;
    context->warned[context->warnings++] = hash;
    return true;
}

void run_warn(fsp_run *run, const char *format, ...)
{
    fsp_context *context = run->context;
    if (!context->callbacks.warning)
        return;
    char message[MESSAGE_SIZE];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(message, sizeof message, format, arguments);
    va_end(arguments);

    pthread_mutex_lock(&context->lock);
    if (is_new_warning(context, message))
        context->callbacks.warning(context->callbacks.user, message);
    pthread_mutex_unlock(&context->lock);
}

fsp_status run_poll(fsp_run *run)
{
    fsp_context *context = run->context;
    if (!context->callbacks.cancelled)
        return FSP_OK;
    pthread_mutex_lock(&context->lock);
    bool cancelled = context->callbacks.cancelled(context->callbacks.user);
    pthread_mutex_unlock(&context->lock);
    return cancelled ? run_fail(run, FSP_CANCELLED, "cancelled") : FSP_OK;
}

fsp_status run_progress(fsp_run *run, double fraction_of_scope)
{
    fsp_context *context = run->context;
    double gain = run->progress.size * fmin(fraction_of_scope, 1) - run->progress.reported;
    if (gain > 0 && context->callbacks.progress) {
        run->progress.reported += gain;
        pthread_mutex_lock(&context->lock);
        context->done = fmin(context->done + gain, 1);
        context->callbacks.progress(context->callbacks.user, context->task, context->done);
        pthread_mutex_unlock(&context->lock);
    }
    return run_poll(run);
}

progress_scope progress_enter(fsp_run *run, double share)
{
    progress_scope outer = run->progress;
    run->progress = (progress_scope){.size = fmin(outer.size * share, outer.size - outer.reported)};
    outer.reported += run->progress.size;
    return outer;
}

fsp_status progress_leave(fsp_run *run, progress_scope outer)
{
    fsp_status status = run_progress(run, 1);
    run->progress = outer;
    return status;
}

double seconds_now(void)
{
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return (double)now.tv_sec + (double)now.tv_nsec * 1e-9;
}
