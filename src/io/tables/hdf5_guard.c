#include "io/tables/hdf5_guard.h"

#include <hdf5.h>
#include <pthread.h>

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

fsp_status hdf5_enter(fsp_run *run)
{
    error_handler *before;
    TRY_SCRATCH_ZEROS(run, before, 1);
    pthread_mutex_lock(&turn);
    H5Eget_auto2(H5E_DEFAULT, &before->report, &before->user);
    H5Eset_auto2(H5E_DEFAULT, NULL, NULL);
    return arena_adopt(run, &run->scratch, before, leave);
}
