/* An arena owns memory and handles and releases them together, newest first, so that a function
 * can return at any failure without cleaning up. A zeroed arena is empty. */
#pragma once

#include "facespace.h"

typedef struct fsp_run fsp_run;
typedef struct arena_block arena_block;

typedef struct arena {
    arena_block *newest;
} arena;

/* Aligned to 64 bytes. On failure they return NULL and set the run's message. */
void *arena_alloc(fsp_run *run, arena *owner, size_t count, size_t size);
void *arena_zeros(fsp_run *run, arena *owner, size_t count, size_t size);
void *arena_copy(fsp_run *run, arena *owner, const void *source, size_t count, size_t size);

/* Has the arena call release(handle), at once if this fails. A NULL handle is taken for a
 * constructor that ran out of memory. */
FSP_MUST_USE fsp_status arena_adopt(fsp_run *run, arena *owner, void *handle,
                                    void (*release)(void *));

/* A copy of an arena is a mark: this releases what was added since the copy was taken. */
void arena_rewind(arena *owner, arena mark);
/* The arena may live in one of its own blocks. */
void arena_free(arena *owner);
/* Hands everything in `source` to `owner`. */
void arena_move(arena *owner, arena *source);

/* Each points `target` at `count` elements, or returns FSP_ERROR_MEMORY from the caller. */
#define TRY_ALLOC(run, owner, target, count)                                                       \
    TRY_POINTER(target, arena_alloc(run, owner, count, sizeof *(target)))
#define TRY_ZEROS(run, owner, target, count)                                                       \
    TRY_POINTER(target, arena_zeros(run, owner, count, sizeof *(target)))
#define TRY_COPY(run, owner, target, source, count)                                                \
    TRY_POINTER(target, arena_copy(run, owner, source, count, sizeof *(target)))
#define TRY_SCRATCH(run, target, count) TRY_ALLOC(run, &(run)->scratch, target, count)
#define TRY_SCRATCH_ZEROS(run, target, count) TRY_ZEROS(run, &(run)->scratch, target, count)

#define TRY_POINTER(target, allocation)                                                            \
    do {                                                                                           \
        (target) = (allocation);                                                                   \
        if (!(target))                                                                             \
            return FSP_ERROR_MEMORY;                                                               \
    } while (0)
