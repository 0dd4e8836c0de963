#include "base/parallel.h"

#include "base/context.h"
#include "base/pool.h"
#include "base/random.h"

#include <stdatomic.h>
#include <string.h>

typedef struct loop {
    fsp_run *parent;
    size_t pieces;
    task_body piece;
    void *shared;
    bool as_tasks, side_by_side;
    atomic_size_t next;
    size_t failed_piece;
    fsp_status status;
} loop;

/* Pieces start in order, so the lowest that fails is the same on any number of threads. */
static void record_failure(loop *work, size_t piece, fsp_status status, const char *message)
{
    atomic_store(&work->next, work->pieces);
    pthread_mutex_lock(&work->parent->context->lock);
    if (work->status == FSP_OK || piece < work->failed_piece) {
        work->status = status;
        work->failed_piece = piece;
        memcpy(work->parent->message, message, MESSAGE_SIZE);
    }
    pthread_mutex_unlock(&work->parent->context->lock);
}

static void take_pieces(void *shared)
{
    loop *work = shared;
    const fsp_run *parent = work->parent;
    double unreported = parent->progress.size - parent->progress.reported;
    fsp_run run = {
        .context = parent->context,
        .threads = work->side_by_side ? 1 : parent->threads,
        .beside_others = work->side_by_side || parent->beside_others,
        .seed = parent->seed,
        .metric = parent->metric,
    };
    for (size_t piece; (piece = atomic_fetch_add(&work->next, 1)) < work->pieces;) {
        if (work->as_tasks) {
            run.seed = seed_mix(parent->seed, piece);
            run.progress = (progress_scope){.size = unreported / (double)work->pieces};
        }
        fsp_status status = work->piece(&run, work->shared, piece);
        if (status == FSP_OK && work->as_tasks)
            status = run_progress(&run, 1);
        arena_free(&run.scratch);
        if (status != FSP_OK)
            record_failure(work, piece, status, run.message);
    }
}

static fsp_status run_loop(loop *work, bool worth_threads)
{
    size_t threads = min_size((size_t)work->parent->threads, work->pieces);
    work->side_by_side = worth_threads && threads > 1;
    if (work->side_by_side)
        pool_share((int)threads - 1, take_pieces, work);
    else
        take_pieces(work);
    return work->status;
}

typedef struct ranges {
    size_t count, grain;
    range_body body;
    void *shared;
} ranges;

static fsp_status run_range(fsp_run *run, void *shared, size_t piece)
{
    const ranges *all = shared;
    size_t begin = piece * all->grain;
    return all->body(run, all->shared, begin, min_size(begin + all->grain, all->count));
}

fsp_status parallel_for(fsp_run *run, size_t count, size_t grain, range_body body, void *shared)
{
    ranges all = {count, max_size(grain, 1), body, shared};
    size_t pieces = (count + all.grain - 1) / all.grain;
    loop work = {.parent = run, .pieces = pieces, .piece = run_range, .shared = &all};
    return run_loop(&work, true);
}

fsp_status parallel_tasks(fsp_run *run, size_t count, task_body body, void *shared)
{
    loop work = {.parent = run, .pieces = count, .piece = body, .shared = shared, .as_tasks = true};
    fsp_status status = run_loop(&work, 2 * count > (size_t)run->threads);
    run->progress.reported = run->progress.size;
    return status;
}
