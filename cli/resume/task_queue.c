#include "resume/task_queue.h"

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
static struct task_queue {
    const session *work; /* NULL unless open */
    fsp_tasks list;
    task_entry *tasks; /* NULL until the evaluation begins */
    size_t next, done;
    checkpoint *kept;
    char *warnings[MOST_WARNINGS];
    size_t warning_count;
} queue;

static bool show_if_new(const char *message, size_t length)
{
    if (!queue.work || queue.warning_count == MOST_WARNINGS)
        return false;
    for (size_t i = 0; i < queue.warning_count; i++)
        if (strlen(queue.warnings[i]) == length && !memcmp(queue.warnings[i], message, length))
            return false;
    char *text = queue.warnings[queue.warning_count++] = allocated(strndup(message, length));
    if (!queue.work->given.quiet)
        print_message("facespace: warning: ", text);
    return true;
}

static void keep(size_t number, const void *bytes, size_t size)
{
    const char *obstacle = queue.kept ? checkpoint_add(queue.kept, number, bytes, size) : NULL;
    if (obstacle && !queue.work->given.quiet)
        fail(FSP_OK, "warning: cannot keep finished trials in %s: %s", checkpoint_path(queue.kept),
             obstacle);
}

static void take_entry(size_t number, const void *bytes, size_t size)
{
    if (number == WARNING_ENTRY)
        show_if_new(bytes, size);
    if (number >= queue.list.count || queue.tasks[number].record)
        return;
    queue.tasks[number].record = memcpy(allocated(malloc(size + 1)), bytes, size);
    queue.tasks[number].size = size;
    queue.done++;
}

static bool resume(const arguments *given)
{
    queue.kept = checkpoint_open(given->checkpoint, &queue.list, take_entry);
    if (queue.done && !given->quiet)
        fail(FSP_OK, "resuming from %s: %zu of %zu tasks are done", checkpoint_path(queue.kept),
             queue.done, queue.list.count);
    return queue.kept != NULL;
}

static bool begin(void *user, const fsp_tasks *tasks)
{
    (void)user;
    pthread_mutex_lock(&lock);
    queue.list = *tasks;
    queue.tasks = allocated(calloc(tasks->count, sizeof *queue.tasks));
    for (size_t i = 0; i < tasks->count; i++)
        queue.tasks[i].batch = tasks->batches[i];
    bool ready = queue.work->given.no_checkpoint || resume(&queue.work->given);
    pthread_mutex_unlock(&lock);
    return ready;
}

bool task_queue_key(fsp_tasks *tasks)
{
    pthread_mutex_lock(&lock);
    memcpy(tasks->key, queue.list.key, sizeof tasks->key);
    bool begun = queue.tasks != NULL;
    pthread_mutex_unlock(&lock);
    return begun;
}

size_t task_queue_claim(void *user, size_t *first)
{
    (void)user;
    pthread_mutex_lock(&lock);
    const task_entry *tasks = queue.tasks;
    size_t end = queue.next;
    while (end < queue.list.count && tasks[end].record)
        end++;
    *first = end;
    while (end < queue.list.count && !tasks[end].record && tasks[end].batch == tasks[*first].batch)
        end++;
    queue.next = end;
    pthread_mutex_unlock(&lock);
    return end - *first;
}

static void finished(void *user, size_t task, const void *record, size_t size)
{
    (void)user;
    pthread_mutex_lock(&lock);
    queue.done++;
    keep(task, record, size);
    pthread_mutex_unlock(&lock);
}

void task_queue_receive(size_t task, const void *record, size_t size)
{
    pthread_mutex_lock(&lock);
    take_entry(task, record, size);
    keep(task, record, size);
    pthread_mutex_unlock(&lock);
}

void task_queue_warn(void *user, const char *message)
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
    *size = queue.tasks[task].size;
    return queue.tasks[task].record;
}

static const char *warning_at(void *user, size_t index)
{
    (void)user;
    return index < queue.warning_count ? queue.warnings[index] : NULL;
}

fsp_status task_queue_open(session *work, size_t processes, bool (*wait)(void *user))
{
    if (work->given.checkpoint && work->given.no_checkpoint)
        return fail(FSP_ERROR_USAGE, "give --checkpoint or --no-checkpoint, not both");
    if (work->given.no_checkpoint && processes == 1)
        return FSP_OK;
    pthread_mutex_lock(&lock);
    queue.work = work;
    pthread_mutex_unlock(&lock);
    work->callbacks.warning = task_queue_warn;
    fsp_context_set_callbacks(work->context, &work->callbacks);
    fsp_context_set_sharing(work->context, &(fsp_sharing){.processes = processes,
                                                          .begin = begin,
                                                          .claim = task_queue_claim,
                                                          .finished = finished,
                                                          .wait = wait ? wait : wait_for_nobody,
                                                          .record = record_of,
                                                          .warning = warning_at});
    return FSP_OK;
}

void task_queue_close(bool succeeded)
{
    pthread_mutex_lock(&lock);
    if (queue.kept && checkpoint_close(queue.kept, !succeeded && queue.done))
        session_note(queue.work, "The finished trials are kept; the same command will resume.");
    for (size_t i = 0; i < queue.list.count; i++)
        free(queue.tasks[i].record);
    free(queue.tasks);
    for (size_t i = 0; i < queue.warning_count; i++)
        free(queue.warnings[i]);
    queue = (struct task_queue){0};
    pthread_mutex_unlock(&lock);
}
