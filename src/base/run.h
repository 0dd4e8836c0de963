/* A run is one thread's share of one call into the library: its scratch memory, thread budget,
 * seed, progress and error message. */
#pragma once

#include "base/arena.h"
#include "base/system.h"

#define FSP_TRY(call)                                                                              \
    do {                                                                                           \
        fsp_status tried = (call);                                                                 \
        if (tried != FSP_OK)                                                                       \
            return tried;                                                                          \
    } while (0)

#define PRINTF_LIKE(position) __attribute__((format(printf, position, (position) + 1)))
#define COUNT_OF(array) (sizeof(array) / sizeof *(array))

enum { MESSAGE_SIZE = 1024 };

/* The part of the whole call that the work in hand stands for, and how much of it is reported. */
typedef struct progress_scope {
    double size, reported;
} progress_scope;

struct fsp_run {
    fsp_context *context;
    arena scratch; /* whoever calls a stage or a loop body rewinds it afterwards */
    int threads;
    bool beside_others; /* it is one of the threads of a parallel loop */
    uint64_t seed;      /* already mixed with the trial, fold and stage */
    const char *metric; /* the name of what searches and stages go by; NULL if the data decides */
    progress_scope progress;
    char message[MESSAGE_SIZE];
};

/* Every public function is `run_end(&run, work(&run, ...))`. `task` names it in progress reports.
 */
fsp_run run_begin(fsp_context *context, const char *task);
fsp_status run_end(fsp_run *run, fsp_status status);

/* A message starts in lower case and names the file, row, stage or value, then the remedy. */
#define run_fail(run, status, ...) (run_set_message(run, __VA_ARGS__), (status))
PRINTF_LIKE(2) void run_set_message(fsp_run *run, const char *format, ...);
/* If `status` is a failure, puts "where: " before its message. */
static inline fsp_status run_locate(fsp_run *run, fsp_status status, const char *where)
{
    if (status != FSP_OK && status != FSP_CANCELLED)
        run_set_message(run, "%s: %s", where, run->message);
    return status;
}
PRINTF_LIKE(2) void run_warn(fsp_run *run, const char *format, ...);

typedef struct warning_list {
    char (*texts)[MESSAGE_SIZE];
    size_t count;
} warning_list;

/* Copies those of the call so far, sorted, so that their order does not depend on the threads. Not
 * for the body of a parallel loop. */
FSP_MUST_USE fsp_status run_warnings(fsp_run *run, arena *owner, warning_list *list);

/* Both return FSP_CANCELLED when the user has asked to stop; long loops call one of them. */
FSP_MUST_USE fsp_status run_poll(fsp_run *run);
FSP_MUST_USE fsp_status run_progress(fsp_run *run, double fraction_of_scope);

/* Between these two, run_progress speaks of work that is `share` of the enclosing scope. */
progress_scope progress_enter(fsp_run *run, double share);
FSP_MUST_USE fsp_status progress_leave(fsp_run *run, progress_scope outer);

/* NULL unless the caller shares evaluations. */
const fsp_sharing *run_sharing(const fsp_run *run);

static inline size_t min_size(size_t a, size_t b)
{
    return a < b ? a : b;
}

static inline size_t max_size(size_t a, size_t b)
{
    return a > b ? a : b;
}
