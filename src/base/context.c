/* How a call into the library takes its run from the context, and reports back to it. */
#include "base/context.h"

#include <stdio.h>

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

fsp_status run_end(fsp_run *run, fsp_status status)
{
    arena_free(&run->scratch);
    snprintf(run->context->message, MESSAGE_SIZE, "%s", status == FSP_OK ? "" : run->message);
    return status;
}
