/* The parallel loops. Threads are used at one level at a time: a body that runs beside others gets
 * a run with one thread. Each call of a body has its scratch rewound afterwards, and the first
 * failure ends the loop and supplies the message. */
#pragma once

#include "base/run.h"

typedef fsp_status (*range_body)(fsp_run *run, void *shared, size_t begin, size_t end);
typedef fsp_status (*task_body)(fsp_run *run, void *shared, size_t index);

/* Covers 0..count in pieces of `grain`. The pieces do not depend on the number of threads. */
FSP_MUST_USE fsp_status parallel_for(fsp_run *run, size_t count, size_t grain, range_body body,
                                     void *shared);

/* For large independent jobs, which fill the current progress scope in equal parts. Task i has a
 * seed of its own. Too few tasks to occupy the threads run in turn, each with all of them. */
FSP_MUST_USE fsp_status parallel_tasks(fsp_run *run, size_t count, task_body body, void *shared);

/* A grain that makes a piece worth handing to a thread, given one item's elementary operations. */
static inline size_t grain_for(size_t operations_per_item)
{
    return max_size(1, (size_t)(1 << 16) / max_size(1, operations_per_item));
}
