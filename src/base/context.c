/* How a call into the library takes its run from the context, and reports back to it. */
#include "base/context.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

const fsp_sharing *run_sharing(const fsp_run *run)
{
    return run->context->sharing.begin ? &run->context->sharing : NULL;
}

fsp_run run_begin(fsp_context *context, const char *task)
{
    context->task = task;
    context->done = 0;
    context->warnings = 0;
    return (fsp_run){
        .context = context,
        .threads = context_threads(context),
        .seed = context->seed,
        .progress = {.size = 1},
    };
}

static int alphabetically(const void *first, const void *second)
{
    return strcmp(first, second);
}

fsp_status run_warnings(fsp_run *run, arena *owner, warning_list *list)
{
    size_t count = run->context->warnings;
    *list = (warning_list){0};
    if (count == 0)
        return FSP_OK;
    char(*texts)[MESSAGE_SIZE];
    TRY_POINTER(texts, arena_zeros(run, owner, count, MESSAGE_SIZE));
    memcpy(texts, run->context->warned, count * MESSAGE_SIZE);
    qsort(texts, count, MESSAGE_SIZE, alphabetically);
    *list = (warning_list){texts, count};
    return FSP_OK;
}

fsp_status run_end(fsp_run *run, fsp_status status)
{
    arena_free(&run->scratch);
    snprintf(run->context->message, MESSAGE_SIZE, "%s", status == FSP_OK ? "" : run->message);
    return status;
}
