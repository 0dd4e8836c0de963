/* A file of numbered entries that only grows, and that belongs to the evaluation with one key. */
#pragma once

#include "facespace.h"

typedef struct checkpoint checkpoint;
typedef void entry_reader(size_t number, const void *bytes, size_t size);

/* Passes on the whole entries of an earlier run. Without a path the file is in the user's cache
 * folder, begins once the run has lasted some seconds, and is no cause of failure; abandoned
 * ones there are removed. NULL, after a message, if the path cannot serve. */
checkpoint *checkpoint_open(const char *path, const fsp_tasks *tasks, entry_reader *take);
const char *checkpoint_path(const checkpoint *kept);
/* Returns NULL or, once, why nothing more can be kept. */
const char *checkpoint_add(checkpoint *kept, size_t number, const void *bytes, size_t size);
/* Returns whether a file remains. */
bool checkpoint_close(checkpoint *kept, bool needed);
