#include "base/arena.h"

#include "base/run.h"

#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>

/* One system allocation per block, so that sanitizers see every overrun. */
struct arena_block {
    arena_block *older;
    void *handle;
    void (*release)(void *);
};

enum { ALIGNMENT = 64, PAGE = 4096, HUGE_PAGE_WORTHWHILE = 4 << 20 };

/* Faulting in a large matrix 4 kB at a time can cost more than the arithmetic on it. */
static void prefer_huge_pages(char *memory, size_t bytes)
{
#ifdef MADV_HUGEPAGE
    size_t to_page = -(uintptr_t)memory % PAGE;
    madvise(memory + to_page, bytes - to_page, MADV_HUGEPAGE);
#endif
}

void *arena_alloc(fsp_run *run, arena *owner, size_t count, size_t size)
{
    void *memory = NULL;
    if ((size && count > (SIZE_MAX / 2) / size) ||
        posix_memalign(&memory, ALIGNMENT, ALIGNMENT + count * size) != 0) {
        run_set_message(run, "out of memory: could not allocate %.1f MB",
                        (double)count * (double)size / 1e6);
        return NULL;
    }
    if (count * size >= HUGE_PAGE_WORTHWHILE)
        prefer_huge_pages(memory, count * size);
    arena_block *block = memory;
    *block = (arena_block){.older = owner->newest};
    owner->newest = block;
    return (char *)memory + ALIGNMENT;
}

void *arena_zeros(fsp_run *run, arena *owner, size_t count, size_t size)
{
    void *memory = arena_alloc(run, owner, count, size);
    return memory ? memset(memory, 0, count * size) : NULL;
}

void *arena_copy(fsp_run *run, arena *owner, const void *source, size_t count, size_t size)
{
    void *memory = arena_alloc(run, owner, count, size);
    return memory && count ? memcpy(memory, source, count * size) : memory;
}

fsp_status arena_adopt(fsp_run *run, arena *owner, void *handle, void (*release)(void *))
{
    if (!handle)
        return run_fail(run, FSP_ERROR_MEMORY, "out of memory");
    if (!arena_alloc(run, owner, 0, 0)) {
        release(handle);
        return FSP_ERROR_MEMORY;
    }
    owner->newest->handle = handle;
    owner->newest->release = release;
    return FSP_OK;
}

void arena_rewind(arena *owner, arena mark)
{
    arena_block *block = owner->newest;
    *owner = mark;
    while (block != mark.newest) {
        arena_block *older = block->older;
        if (block->release)
            block->release(block->handle);
        free(block);
        block = older;
    }
}

void arena_free(arena *owner)
{
    arena_rewind(owner, (arena){0});
}

void arena_move(arena *owner, arena *source)
{
    if (!source->newest)
        return;
    arena_block *oldest = source->newest;
    while (oldest->older)
        oldest = oldest->older;
    oldest->older = owner->newest;
    owner->newest = source->newest;
    source->newest = NULL;
}
