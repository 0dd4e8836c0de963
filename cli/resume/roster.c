#include "resume/roster.h"

#include "resume/checkpoint.h"

#include <pthread.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define WARNING_ENTRY SIZE_MAX /* other entries have the number of their task */

enum { MOST_WARNINGS = 100 };

typedef struct task_entry {
    size_t batch, size;
    void *record; /* if an earlier run or another process did it */
} task_entry;

static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
static struct roster {
    const session *work; /* NULL unless open */
    fsp_tasks list;
    task_entry *tasks; /* NULL until the evaluation begins */
    size_t next, done;
    checkpoint *kept;
    char *warnings[MOST_WARNINGS];
    size_t warning_count;
} roster;

static bool show_if_new(const char *message, size_t length)
{
    if (!roster.work || roster.warning_count == MOST_WARNINGS)
        return false;
    for (size_t i = 0; i < roster.warning_count; i++)
        if (strlen(roster.warnings[i]) == length && !memcmp(roster.warnings[i], message, length))
            return false;
    char *text = roster.warnings[roster.warning_count++] = allocated(strndup(message, length));
    if (!roster.work->given.quiet)
        print_message("facespace: warning: ", text);
    return true;
}

static void keep(size_t number, const void *bytes, size_t size)
{
    const char *obstacle = roster.kept ? checkpoint_add(roster.kept, number, bytes, size) : NULL;
    if (obstacle && !roster.work->given.quiet)
        fail(FSP_OK, "warning: cannot keep finished trials in %s: %s", checkpoint_path(roster.kept),
             obstacle);
}

static void take_entry(size_t number, const void *bytes, size_t size)
{
    if (number == WARNING_ENTRY)
        show_if_new(bytes, size);
    if (number >= roster.list.count || roster.tasks[number].record)
        return;
    roster.tasks[number].record = memcpy(allocated(malloc(size + 1)), bytes, size);
    roster.tasks[number].size = size;
    roster.done++;
}

static bool resume(const arguments *given)
{
    roster.kept = checkpoint_open(given->checkpoint, &roster.list, take_entry);
    if (roster.done && !given->quiet)
        fail(FSP_OK, "resuming from %s: %zu of %zu tasks are done", checkpoint_path(roster.kept),
             roster.done, roster.list.count);
    return roster.kept != NULL;
}

static bool begin(void *user, const fsp_tasks *tasks)
{
    (void)user;
    pthread_mutex_lock(&lock);
    roster.list = *tasks;
    roster.tasks = allocated(calloc(tasks->count, sizeof *roster.tasks));
    for (size_t i = 0; i < tasks->count; i++)
        roster.tasks[i].batch = tasks->batches[i];
    bool ready = roster.work->given.no_checkpoint || resume(&roster.work->given);
    pthread_mutex_unlock(&lock);
    return ready;
}

bool roster_key(fsp_tasks *tasks)
{
    pthread_mutex_lock(&lock);
    memcpy(tasks->key, roster.list.key, sizeof tasks->key);
    bool begun = roster.tasks != NULL;
    pthread_mutex_unlock(&lock);
    return begun;
}

size_t roster_claim(void *user, size_t *first)
{
    (void)user;
    pthread_mutex_lock(&lock);
    const task_entry *tasks = roster.tasks;
    size_t end = roster.next;
    while (end < roster.list.count && tasks[end].record)
        end++;
    *first = end;
    while (end < roster.list.count && !tasks[end].record && tasks[end].batch == tasks[*first].batch)
        end++;
    roster.next = end;
    pthread_mutex_unlock(&lock);
    return end - *first;
}

static void finished(void *user, size_t task, const void *record, size_t size)
{
    (void)user;
    pthread_mutex_lock(&lock);
    roster.done++;
    keep(task, record, size);
    pthread_mutex_unlock(&lock);
}

void roster_receive(size_t task, const void *record, size_t size)
{
    pthread_mutex_lock(&lock);
    take_entry(task, record, size);
    keep(task, record, size);
    pthread_mutex_unlock(&lock);
}

void roster_warn(void *user, const char *message)
{
    (void)user;
    pthread_mutex_lock(&lock);
    if (show_if_new(message, strlen(message)))
        keep(WARNING_ENTRY, message, strlen(message));
    pthread_mutex_unlock(&lock);
}

static bool wait_for_nobody(void *user)
{
    (void)user;
    return true;
}

static const void *record_of(void *user, size_t task, size_t *size)
{
    (void)user;
    *size = roster.tasks[task].size;
    return roster.tasks[task].record;
}

fsp_status roster_open(session *work, size_t processes, bool (*wait)(void *user))
{
    if (work->given.checkpoint && work->given.no_checkpoint)
        return fail(FSP_ERROR_USAGE, "give --checkpoint or --no-checkpoint, not both");
    if (work->given.no_checkpoint && processes == 1)
        return FSP_OK;
    pthread_mutex_lock(&lock);
    roster.work = work;
    pthread_mutex_unlock(&lock);
    work->callbacks.warning = roster_warn;
    fsp_context_set_callbacks(work->context, &work->callbacks);
    fsp_context_set_sharing(work->context, &(fsp_sharing){.processes = processes,
                                                          .begin = begin,
                                                          .claim = roster_claim,
                                                          .finished = finished,
                                                          .wait = wait ? wait : wait_for_nobody,
                                                          .record = record_of});
    return FSP_OK;
}

void roster_close(bool succeeded)
{
    pthread_mutex_lock(&lock);
    if (roster.kept && checkpoint_close(roster.kept, !succeeded && roster.done))
        session_note(roster.work, "The finished trials are kept; the same command will resume.");
    for (size_t i = 0; i < roster.list.count; i++)
        free(roster.tasks[i].record);
    free(roster.tasks);
    for (size_t i = 0; i < roster.warning_count; i++)
        free(roster.warnings[i]);
    roster = (struct roster){0};
    pthread_mutex_unlock(&lock);
}
