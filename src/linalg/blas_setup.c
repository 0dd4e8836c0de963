/* Without threads, OpenBLAS hands out its work buffers with no lock, and in any build it retries a
 * failed allocation for ever. So the linker sends its two calls for buffers here. */
#include "linalg/blas_setup.h"

#include <cblas.h>
#include <pthread.h>
#include <stdatomic.h>
#include <sys/mman.h>
#include <time.h>

/* It stands before the buffer, and keeps it aligned to a page. */
typedef struct buffer_head {
    _Alignas(4096) atomic_bool taken;
    struct buffer_head *next;
} buffer_head;

/* As many as were ever in use at once. Only the pages that BLAS touches cost memory. */
static buffer_head *_Atomic buffers;

static void release_parents_buffers(void)
{
    for (buffer_head *buffer = buffers; buffer; buffer = buffer->next)
        buffer->taken = false;
}

__attribute__((constructor)) static void watch_forks(void)
{
    pthread_atfork(NULL, NULL, release_parents_buffers);
}

static bool add_buffer(void)
{
    buffer_head *buffer = mmap(NULL, sizeof *buffer + BLAS_BUFFER_BYTES, PROT_READ | PROT_WRITE,
                               MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0);
    if (buffer == MAP_FAILED)
        return false;
    while (!atomic_compare_exchange_weak(&buffers, &buffer->next, buffer))
        continue;
    return true;
}

bool blas_reserve_buffer(void)
{
    return buffers || add_buffer();
}

static bool take(buffer_head *buffer)
{
    return !buffer->taken && !atomic_exchange(&buffer->taken, true);
}

static buffer_head *take_any(void)
{
    buffer_head *buffer = buffers;
    while (buffer && !take(buffer))
        buffer = buffer->next;
    return buffer;
}

void *take_buffer(int unused) __asm__("__wrap_blas_memory_alloc");
void return_buffer(void *buffer) __asm__("__wrap_blas_memory_free");

/* Where there is no room for another buffer, threads take turns. */
void *take_buffer(int unused)
{
    (void)unused;
    static _Thread_local buffer_head *last; /* still in this core's cache */
    if (!last || !take(last))
        while (!(last = take_any()))
            if (!add_buffer())
                nanosleep(&(struct timespec){.tv_nsec = 100000}, NULL);
    return last + 1;
}

void return_buffer(void *buffer)
{
    ((buffer_head *)buffer - 1)->taken = false;
}

const char *blas_description(void)
{
    return openblas_get_config();
}
