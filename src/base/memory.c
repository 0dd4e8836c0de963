#include "base/memory.h"

#include <math.h>
#include <pthread.h>
#include <stdatomic.h>
#include <time.h>

/* About what the allocator may have in hand, which the system counts as taken. */
static const double small_need = 64e6;

fsp_status memory_check(fsp_run *run, double need, const char *remedy)
{
    double available = need > small_need ? memory_available("") : INFINITY;
    if (need <= available + small_need)
        return FSP_OK;
    return run_fail(run, FSP_ERROR_MEMORY,
                    "it needs at least %.2f GB of memory, and %.2f GB is available; %s%s",
                    need / 1e9, available / 1e9, remedy,
                    run->beside_others ? "; trials run side by side, so fewer --threads leave more"
                                       : "");
}

static atomic_size_t claimed;
static _Thread_local size_t claimed_here;

static void forget_other_threads(void)
{
    claimed = claimed_here;
}

__attribute__((constructor)) static void watch_forks(void)
{
    pthread_atfork(NULL, NULL, forget_other_threads);
}

static void release_claim(void *bytes)
{
    claimed -= *(size_t *)bytes;
    claimed_here -= *(size_t *)bytes;
}

/* What others have already filled counts twice, which can only make this wait. A thread that holds
 * a claim never waits, or two could wait for each other. */
static bool try_claim(size_t bytes)
{
    size_t others = claimed;
    if (others && !claimed_here && (double)others + (double)bytes > memory_available(""))
        return false;
    return atomic_compare_exchange_strong(&claimed, &others, others + bytes);
}

fsp_status memory_claim(fsp_run *run, double need, const char *remedy)
{
    if (need <= small_need)
        return FSP_OK;
    size_t *bytes;
    TRY_COPY(run, &run->scratch, bytes, &(size_t){(size_t)need}, 1);
    while (!try_claim(*bytes)) {
        FSP_TRY(run_poll(run));
        nanosleep(&(struct timespec){.tv_nsec = 10000000}, NULL);
    }
    claimed_here += *bytes;
    FSP_TRY(arena_adopt(run, &run->scratch, bytes, release_claim));
    return memory_check(run, need, remedy);
}
