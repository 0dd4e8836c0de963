/* Which tasks of the program's one evaluation are taken and done. It keeps finished ones and
 * warnings in a checkpoint, and resumes from that. Any thread may call it. */
#pragma once

#include "session.h"

/* Takes over the session's tasks and warnings. `wait` is fsp_sharing's, or NULL for one process. */
FSP_MUST_USE fsp_status task_queue_open(session *work, size_t processes, bool (*wait)(void *user));
/* Does nothing unless it is open. Success removes the checkpoint. */
void task_queue_close(bool succeeded);

/* For the tasks of other processes. The key is false until the evaluation has begun. */
bool task_queue_key(fsp_tasks *tasks);
size_t task_queue_claim(void *user, size_t *first);
void task_queue_receive(size_t task, const void *record, size_t size);
/* Shows each message once. */
void task_queue_warn(void *user, const char *message);
