#include "base/run.h"

#include "base/context.h"

#include <math.h>
#include <stdarg.h>
#include <stdio.h>
#include <string.h>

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
    for (size_t i = 0; i < context->warnings; i++)
        if (strcmp(context->warned[i], message) == 0)
            return false;
    if (context->warnings == MOST_WARNINGS)
        return false;
    memcpy(context->warned[context->warnings++], message, strlen(message) + 1);
    return true;
}

void run_warn(fsp_run *run, const char *format, ...)
{
    fsp_context *context = run->context;
    char message[MESSAGE_SIZE];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(message, sizeof message, format, arguments);
    va_end(arguments);

    pthread_mutex_lock(&context->lock);
    if (is_new_warning(context, message) && context->callbacks.warning)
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
