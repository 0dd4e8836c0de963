/* What lies behind the public context. Code below src/api reaches it through a run. */
#pragma once

#include "base/run.h"

#include <pthread.h>

enum { MOST_WARNINGS = 32, MOST_THREADS = 1024 };

struct fsp_context {
    int threads; /* 0 for the default */
    uint64_t seed;
    fsp_callbacks callbacks;
    fsp_sharing sharing;
    char message[MESSAGE_SIZE];

    /* The call in hand. The lock guards these, the callbacks and the failures of parallel loops. */
    pthread_mutex_t lock;
    const char *task;
    double done;
    char warned[MOST_WARNINGS][MESSAGE_SIZE];
    size_t warnings;
};

static inline int context_threads(const fsp_context *context)
{
    int threads = context->threads > 0 ? context->threads : default_threads();
    return threads < MOST_THREADS ? threads : MOST_THREADS;
}
