/* Rank 0. While its serving thread lives, no other calls MPI. */
#include "program.h"
#include "ranks.h"
#include "resume/task_queue.h"
#include "terminal/signals.h"

#include <mpi.h>
#include <pthread.h>
#include <stdatomic.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static struct {
    int ranks;
    atomic_int working; /* the other ranks that have not left */
    atomic_bool over;   /* the command has returned */
    atomic_bool failed; /* another rank has, and this is the first */
    int failed_rank;
    char *failure;
} job;

static void record_failure(int rank, const char *text)
{
    if (job.failed)
        return;
    job.failed_rank = rank;
    job.failure = allocated(strdup(text));
    job.failed = true;
}

static void admit(const message *request)
{
    fsp_tasks ours;
    if (task_queue_key(&ours) && memcmp(ours.key, request->bytes, sizeof ours.key) != 0)
        record_failure(request->source,
                       "facespace: its data, pipelines, options or version differ from rank 0's; "
                       "every rank must read the same files");
    message_send(request->source, TAG_ANSWER, !job.failed && !job.over, "", 0);
}

static void handle(const message *request)
{
    if (request->tag == TAG_JOIN) {
        admit(request);
    } else if (request->tag == TAG_CLAIM) {
        size_t first = 0, count = job.failed ? 0 : task_queue_claim(NULL, &first);
        message_send(request->source, TAG_ANSWER, count, &first, sizeof first);
    } else if (request->tag == TAG_RECORD) {
        task_queue_receive(request->number, request->bytes, request->size);
    } else if (request->tag == TAG_WARNING) {
        task_queue_warn(NULL, request->bytes);
    } else {
        if (request->number != FSP_OK)
            record_failure(request->source, request->bytes);
        job.working--;
    }
}

static void serve_one(int tag)
{
    message *request = message_poll(MPI_ANY_SOURCE, tag);
    if (request)
        handle(request);
    else
        message_pause();
    free(request);
}

/* Ranks that are ready sooner than this one wait to join. */
static void *serve(void *unused)
{
    for (fsp_tasks ours; !job.over;)
        serve_one(task_queue_key(&ours) ? MPI_ANY_TAG : TAG_LEAVE);
    for (int rank = 1; rank < job.ranks; rank++)
        message_send(rank, TAG_END, 0, "", 0);
    while (job.working)
        serve_one(MPI_ANY_TAG);
    return unused;
}

static bool cancelled(void *user)
{
    return job.failed || signals_cancelled(user);
}

static bool wait_for_others(void *user)
{
    while (job.working && !cancelled(user))
        message_pause();
    return !cancelled(user);
}

static fsp_status lead(session *work, const command *chosen)
{
    TRY(ranks_check_command(chosen));
    work->callbacks.cancelled = cancelled;
    return task_queue_open(work, (size_t)job.ranks, wait_for_others);
}

fsp_status leader_run(int argc, char **argv, int ranks)
{
    job.ranks = ranks;
    job.working = ranks - 1;
    pthread_t server;
    allocated(pthread_create(&server, NULL, serve, NULL) == 0 ? &server : NULL);
    fsp_status status = program_run(argc, argv, lead);
    /* Any other failure is this rank's own, and has been shown. */
    if (status == FSP_CANCELLED && job.failed && !signals_cancelled(NULL)) {
        char prefix[32];
        snprintf(prefix, sizeof prefix, "rank %d: ", job.failed_rank);
        print_message(prefix, job.failure);
    }
    job.over = true;
    pthread_join(server, NULL);
    free(job.failure);
    return status;
}
