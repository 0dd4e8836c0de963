/* The ranks after 0. They print and write nothing: their errors go to the leader. */
#include "program.h"
#include "ranks.h"
#include "terminal/progress.h"
#include "terminal/signals.h"

#include <pthread.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static const double listening_interval = 0.05; /* seconds */

static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER; /* around MPI */
static struct {
    int ranks;
    bool joined, done;
    message *end;
    double next_listening;
} job;

static void tell(message_tag tag, size_t number, const void *bytes, size_t size)
{
    pthread_mutex_lock(&lock);
    message_send(LEADER, tag, number, bytes, size);
    pthread_mutex_unlock(&lock);
}

static message *ask(message_tag tag, const void *bytes, size_t size)
{
    pthread_mutex_lock(&lock);
    message_send(LEADER, tag, 0, bytes, size);
    message *answer = message_await(LEADER, TAG_ANSWER);
    pthread_mutex_unlock(&lock);
    return answer;
}

static bool join(void *user, const fsp_tasks *tasks)
{
    (void)user;
    message *answer = ask(TAG_JOIN, tasks->key, sizeof tasks->key);
    job.joined = answer->number;
    free(answer);
    return job.joined;
}

static size_t claim(void *user, size_t *first)
{
    (void)user;
    message *answer = ask(TAG_CLAIM, "", 0);
    size_t count = answer->number;
    memcpy(first, answer->bytes, sizeof *first);
    free(answer);
    return count;
}

static void send_record(void *user, size_t task, const void *record, size_t size)
{
    (void)user;
    tell(TAG_RECORD, task, record, size);
}

/* Before that, every rank has the same warnings. */
static void send_warning_once_joined(void *user, const char *text)
{
    (void)user;
    if (job.joined)
        tell(TAG_WARNING, 0, text, strlen(text));
}

static bool stop_here(void *user)
{
    (void)user;
    job.done = true;
    return false;
}

static bool cancelled(void *user)
{
    if (!job.end && clock_seconds() >= job.next_listening) {
        pthread_mutex_lock(&lock);
        job.end = message_poll(LEADER, TAG_END);
        pthread_mutex_unlock(&lock);
        job.next_listening = clock_seconds() + listening_interval;
    }
    return job.end || signals_cancelled(user);
}

static fsp_status follow(session *work, const command *chosen)
{
    TRY(ranks_check_command(chosen));
    work->given.quiet = true;
    work->given.report = NULL;
    work->callbacks = (fsp_callbacks){.warning = send_warning_once_joined, .cancelled = cancelled};
    fsp_context_set_callbacks(work->context, &work->callbacks);
    fsp_context_set_sharing(work->context, &(fsp_sharing){.processes = (size_t)job.ranks,
                                                          .begin = join,
                                                          .claim = claim,
                                                          .finished = send_record,
                                                          .wait = stop_here});
    return FSP_OK;
}

void worker_run(int argc, char **argv, int ranks)
{
    job.ranks = ranks;
    char *errors;
    size_t size;
    FILE *terminal = stderr;
    allocated(freopen("/dev/null", "w", stdout));
    stderr = allocated(open_memstream(&errors, &size));
    fsp_status status = program_run(argc, argv, follow);
    fclose(stderr);
    stderr = terminal;
    tell(TAG_LEAVE, job.done ? FSP_OK : status, errors, size);
    free(errors);
    free(job.end ? job.end : message_await(LEADER, TAG_END));
}
