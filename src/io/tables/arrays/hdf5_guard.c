#include "io/tables/arrays/hdf5_guard.h"

#include <hdf5.h>
#include <pthread.h>
#include <stdlib.h>

typedef struct error_handler {
    H5E_auto2_t report;
    void *user;
} error_handler;

/* Recursive, as a caller's callback may load another file. */
static pthread_mutex_t turn = PTHREAD_RECURSIVE_MUTEX_INITIALIZER_NP;

static void leave(void *handler)
{
    const error_handler *before = handler;
    H5Eclear2(H5E_DEFAULT);
    H5Eset_auto2(H5E_DEFAULT, before->report, before->user);
    pthread_mutex_unlock(&turn);
}

static void silence(void)
{
    H5Eset_auto2(H5E_DEFAULT, NULL, NULL);
}

/* HDF5 loses memory on a damaged file, and complains of that when the program ends. This runs just
 * before, as it is registered later. */
static void silence_at_exit(void)
{
    atexit(silence);
}

fsp_status hdf5_enter(fsp_run *run)
{
    error_handler *before;
    TRY_SCRATCH_ZEROS(run, before, 1);
    pthread_mutex_lock(&turn);
    H5Eget_auto2(H5E_DEFAULT, &before->report, &before->user);
    silence();
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    pthread_once(&once, silence_at_exit);
    return arena_adopt(run, &run->scratch, before, leave);
}
