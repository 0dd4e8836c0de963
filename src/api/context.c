#include "base/context.h"

#include "kernels/kernels.h"
#include "linalg/blas_setup.h"

#include <stdlib.h>

const char *fsp_version(void)
{
    return FSP_VERSION;
}

const char *fsp_blas_description(void)
{
    return blas_description();
}

const char *fsp_simd_level(void)
{
    return kernels()->name;
}

void fsp_text_free(char *text)
{
    free(text);
}

fsp_context *fsp_context_new(void)
{
    fsp_context *context = blas_reserve_buffer() ? calloc(1, sizeof *context) : NULL;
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
    context->threads = threads;
}

int fsp_context_threads(const fsp_context *context)
{
    return context_threads(context);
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

const char *fsp_context_message(const fsp_context *context)
{
    return context->message;
}
