#include "base/pool.h"

#include "base/system.h"

#include <pthread.h>
#include <signal.h>
#include <stdatomic.h>
#include <stdbool.h>

/* Long enough to bridge the gap between a solver's loops, and to cost little on a busy machine. */
static const double seconds_before_sleep = 50e-6;

typedef struct job {
    void (*work)(void *shared);
    void *shared;
    int seats; /* how many more helpers may join */
    atomic_uint helping;
    struct job *next;
} job;

typedef struct thread_pool {
    pthread_mutex_t lock;
    pthread_cond_t job_posted, helper_left;
    job *jobs;
    atomic_uint posts;
    int threads;
} thread_pool;

#define EMPTY_POOL                                                                                 \
    {                                                                                              \
        .lock = PTHREAD_ADAPTIVE_MUTEX_INITIALIZER_NP, .job_posted = PTHREAD_COND_INITIALIZER,     \
        .helper_left = PTHREAD_COND_INITIALIZER                                                    \
    }

static thread_pool pool = EMPTY_POOL;

static void forget_parents_threads(void)
{
    pool = (thread_pool)EMPTY_POOL;
}

__attribute__((constructor)) static void watch_forks(void)
{
    pthread_atfork(NULL, NULL, forget_parents_threads);
}

/* Called and left with the lock held. The counter changes only under the lock. */
static void await_change(const atomic_uint *counter, pthread_cond_t *announcement)
{
    unsigned before = *counter;
    pthread_mutex_unlock(&pool.lock);
    double deadline = seconds_now() + seconds_before_sleep;
    while (*counter == before && seconds_now() < deadline)
        continue;
    pthread_mutex_lock(&pool.lock);
    if (*counter == before)
        pthread_cond_wait(announcement, &pool.lock);
}

static void help_with(job *open)
{
    open->seats--;
    open->helping++;
    pthread_mutex_unlock(&pool.lock);
    open->work(open->shared);
    pthread_mutex_lock(&pool.lock);
    open->seats = 0;
    if (--open->helping == 0)
        pthread_cond_broadcast(&pool.helper_left);
}

static void *serve(void *unused)
{
    pthread_mutex_lock(&pool.lock);
    for (;;) {
        job *open = pool.jobs;
        while (open && open->seats == 0)
            open = open->next;
        if (open)
            help_with(open);
        else
            await_change(&pool.posts, &pool.job_posted);
    }
    return unused;
}

/* The host's signals stay with the host's threads. If the system grants fewer threads, the work
 * is merely slower. */
static void grow_to(int threads)
{
    sigset_t all_but_faults, hosts;
    sigfillset(&all_but_faults);
    sigdelset(&all_but_faults, SIGSEGV);
    sigdelset(&all_but_faults, SIGBUS);
    pthread_sigmask(SIG_SETMASK, &all_but_faults, &hosts);
    for (pthread_t thread; pool.threads < threads && !pthread_create(&thread, NULL, serve, NULL);) {
        pthread_detach(thread);
        pool.threads++;
    }
    pthread_sigmask(SIG_SETMASK, &hosts, NULL);
}

static void post(job *ours)
{
    int seats = ours->seats;
    pthread_mutex_lock(&pool.lock);
    if (pool.threads < seats)
        grow_to(seats);
    ours->next = pool.jobs;
    pool.jobs = ours;
    pool.posts++;
    pthread_mutex_unlock(&pool.lock);
    for (int i = 0; i < seats; i++)
        pthread_cond_signal(&pool.job_posted);
}

/* It waits only for helpers that have joined, never for one that has yet to be given a core. */
static void withdraw(job *ours)
{
    pthread_mutex_lock(&pool.lock);
    job **link = &pool.jobs;
    while (*link != ours)
        link = &(*link)->next;
    *link = ours->next;
    while (ours->helping)
        await_change(&ours->helping, &pool.helper_left);
    pthread_mutex_unlock(&pool.lock);
}

void pool_share(int helpers, void (*work)(void *shared), void *shared)
{
    job ours = {.work = work, .shared = shared, .seats = helpers};
    post(&ours);
    work(shared);
    withdraw(&ours);
}
